// perch's entries in a settings file of the form {"hooks": {"<event>": [entry, ...]}}.
// An entry is a handler, or a group with handlers under its own "hooks".
import { getNodeValue } from 'jsonc-parser/lib/esm/main.js'
import type { Json } from '../../model/json.ts'
import { isPerchHook } from '../spool/command.ts'
import {
  appended,
  insideOf,
  itemsOf,
  keyOf,
  type Node,
  nodeAt,
  type Path,
  parseSettings,
  withInside,
  without,
} from './document.ts'

/** One entry for each event. */
export type Entries = Record<string, Json>

/** The file before perch first changed it. It tells the user's empty lists from those that perch added. */
export interface Original {
  /** Undefined when there was no file. */
  text: string | undefined
}

const EMPTY = '{}\n'
const isBlank = (text: string | undefined): boolean => !text?.trim()
const filled = (text: string | undefined): string => (text?.trim() ? text : (text ?? '') + EMPTY)

/** Where perch's entries are: a whole entry, or a handler in a group that has others' too. */
function ownPaths(root: Node): Path[] {
  const hooks = nodeAt(root, ['hooks'])
  if (hooks && hooks.type !== 'object') throw new Error('"hooks" is not an object')
  const isOwn = (handler: Node): boolean =>
    itemsOf(handler).some(({ children }) => children?.[1]?.type === 'string' && isPerchHook(children[1].value))
  return itemsOf(hooks)
    .map(keyOf)
    .flatMap((event) =>
      itemsOf(nodeAt(hooks, [event])).flatMap((entry, index) => {
        const path = ['hooks', event, index]
        const handlers = itemsOf(nodeAt(entry, ['hooks']))
        if (isOwn(entry) || (handlers.length > 0 && handlers.every(isOwn))) return [path]
        return handlers.flatMap((handler, at) => (isOwn(handler) ? [[...path, 'hooks', at]] : []))
      }),
    )
}

export function wiredEvents(text: string | undefined): string[] {
  return [...new Set(ownPaths(parseSettings(filled(text))).map(([, event]) => String(event)))]
}

/** Leaves alone each entry that is already right, and drops perch's others. `defaults` are top-level keys that the client requires. */
export function withEntries(
  current: string | undefined,
  entries: Entries,
  defaults: Json,
  original?: Original,
): string {
  let text = filled(current)
  const root = parseSettings(text)
  for (const event of Object.keys(entries)) checkList(nodeAt(root, ['hooks', event]), event)
  const present = new Set<string>()
  const stale = ownPaths(root).filter((path) => {
    const [event, node] = [String(path[1]), nodeAt(root, path)]
    if (present.has(event) || !node || canonical(getNodeValue(node)) !== canonical(entries[event])) return true
    return !present.add(event)
  })
  text = removed(text, stale, original)
  for (const [key, value] of Object.entries(defaults)) if (!nodeAt(root, [key])) text = added(text, [key], value)
  for (const [event, entry] of Object.entries(entries))
    if (!present.has(event)) text = added(text, ['hooks', event], [entry])
  return text
}

/** Undefined when perch made the file and nothing else is in it. */
export function withoutEntries(current: string | undefined, defaults: Json, original?: Original): string | undefined {
  const paths = ownPaths(parseSettings(filled(current)))
  if (current === undefined || paths.length === 0) return current
  let text = removed(current, paths, original)
  if (!original) return text
  // Hooks that the user added meanwhile depend on the defaults too.
  const [before, after] = [parseSettings(filled(original.text)), parseSettings(text)]
  if (entryCount(after) <= entryCount(before)) {
    for (const key of Object.keys(defaults)) if (!nodeAt(before, [key])) text = removed(text, [[key]], original)
  }
  return isBlank(original.text) && text.trim() === EMPTY.trim() ? original.text : text
}

function entryCount(root: Node): number {
  return itemsOf(nodeAt(root, ['hooks'])).flatMap(({ children }) => itemsOf(children?.[1])).length
}

function checkList(list: Node | undefined, event: string): void {
  if (list && list.type !== 'array') throw new Error(`"hooks.${event}" is not a list`)
  const isSound = (entry: Node): boolean =>
    entry.type === 'object' && (nodeAt(entry, ['hooks'])?.type ?? 'array') === 'array'
  if (!itemsOf(list).every(isSound)) throw new Error(`"hooks.${event}" holds something that is not a hook`)
}

/** Clients rewrite their settings with the keys in another order. */
function canonical(value: unknown): string {
  const sorted = (_: string, each: unknown): unknown =>
    each && typeof each === 'object'
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
      : each
  return JSON.stringify(value, sorted)
}

/** Puts `value` at `path`, making what is missing on the way. A list that is there gets the value's item. */
function added(text: string, path: string[], value: unknown): string {
  const root = parseSettings(text)
  const list = nodeAt(root, path)
  if (list && Array.isArray(value)) return appended(text, list, value[0])
  const [parentPath, key = ''] = [path.slice(0, -1), path.at(-1)]
  const parent = nodeAt(root, parentPath)
  return parent ? appended(text, parent, value, key) : added(text, parentPath, { [key]: value })
}

/** From the last to the first, so that the indexes in the paths stay valid. */
function removed(text: string, paths: Path[], original: Original | undefined): string {
  return paths.reduceRight((rest: string, path) => pruned(rest, path, filled(original?.text)), text)
}

/** A container that this leaves empty goes too, unless the user had it. */
function pruned(text: string, path: Path, original: string): string {
  const parentPath = path.slice(0, -1)
  const root = parseSettings(text)
  const [parent, node] = [nodeAt(root, parentPath), nodeAt(root, path)]
  if (!parent || !node) return text
  const rest = without(text, parent, node.parent?.type === 'property' ? node.parent : node)
  const left = nodeAt(parseSettings(rest), parentPath)
  if (!left || !isBlank(insideOf(rest, left))) return rest
  const had = nodeAt(parseSettings(original), parentPath)
  if (!had) return pruned(rest, parentPath, original)
  return withInside(rest, left, isBlank(insideOf(original, had)) ? insideOf(original, had) : '')
}
