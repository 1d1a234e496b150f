// The forms in which clients record an edit's lines.
import { structuredPatch } from 'diff'
import type { Change, SessionEvent } from '../../model/events.ts'
import { object, objects } from '../../model/json.ts'

const CONTEXT_LINES = 3
/** Comparing takes time by the square of this. Past it, the old lines count as removed and the new as added. */
const MAX_DIFFERENCES = 1000

/** From the whole file before and after. */
export function rewritten(before: string, after: string): Change {
  return before === '' ? { content: after } : { diff: diffOf(before, after, true) }
}

/** From pieces of a file and what took their places, which may begin and end within a line. */
export function replaced(pieces: [before: string, after: string][]): Change {
  return { diff: pieces.flatMap(([before, after]) => diffOf(before, after, false) || []).join('\n') }
}

/** The same, from a tool's arguments, each with the two pieces under these keys. Undefined when any lacks one. */
export function fromArguments(edits: unknown[], oldKey: string, newKey: string): Change | undefined {
  const pieces = edits.flatMap((edit): [string, string][] => {
    const { [oldKey]: before, [newKey]: after } = object(edit)
    return typeof before === 'string' && typeof after === 'string' ? [[before, after]] : []
  })
  return pieces.length > 0 && pieces.length === edits.length ? replaced(pieces) : undefined
}

/** From the argument that holds a whole file. */
export function fromContent(content: unknown): Change | undefined {
  return typeof content === 'string' ? { content } : undefined
}

/** From the `diff` package's hunks. Undefined when there are none. */
export function fromHunks(hunks: unknown): Change | undefined {
  const lines = objects(hunks).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) =>
    Array.isArray(lines) ? [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines] : [],
  )
  return lines.length > 0 ? { diff: lines.filter(isHunkLine).join('\n') } : undefined
}

/** From one file's unified diff, with or without its header. Undefined when it has no hunk. */
export function fromUnified(text: string | undefined): Change | undefined {
  const start = text?.search(/^@@/m) ?? -1
  return text && start >= 0 ? { diff: text.slice(start).split(/\r?\n/).filter(isHunkLine).join('\n') } : undefined
}

const HUNK_HEAD = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/

/** The same, for a client that may have cut the diff. Undefined unless each hunk has the lines that its head counts. */
export function fromUncut(text: string | undefined): Change | undefined {
  const change = fromUnified(text)
  if (!change || !('diff' in change)) return undefined
  let [before, after] = [0, 0]
  for (const line of change.diff.split('\n')) {
    const head = HUNK_HEAD.exec(line)
    if (head && (before !== 0 || after !== 0)) return undefined
    if (head) [before, after] = [Number(head[1] ?? 1), Number(head[2] ?? 1)]
    else [before, after] = [before - Number(line[0] !== '+'), after - Number(line[0] !== '-')]
  }
  return before === 0 && after === 0 ? change : undefined
}

const isHunkLine = (line: unknown): boolean => typeof line === 'string' && /^(?:[-+ ]|@@)/.test(line)

function diffOf(before: string, after: string, isNumbered: boolean): string {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`)
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_DIFFERENCES, stripTrailingCr: true }
  const patch = structuredPatch('', '', ended(before), ended(after), undefined, undefined, options)
  const signed = (sign: string, text: string): string[] =>
    ended(text)
      .split(/\r?\n/)
      .slice(0, -1)
      .map((line) => sign + line)
  if (!patch) return ['@@', ...signed('-', before), ...signed('+', after)].join('\n')
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      isNumbered ? `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@` : '@@',
      ...lines.map((line) => line.replace(/\r$/, '')),
    ])
    .join('\n')
}

export interface PatchedFile {
  /** For a moved file, its new name. */
  path: string
  movedFrom?: string | undefined
  isDeleted?: boolean
  isNew?: true | undefined
  change?: Change | undefined
}

const PATCH_SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm

/** From the text that `apply_patch` takes. Several clients offer that tool, for OpenAI's models. */
export function fromPatch(patch: string): PatchedFile[] {
  const sections = [...patch.matchAll(PATCH_SECTION)]
  return sections.map(({ 0: head, 1: verb, 2: path = '', 3: movedTo, index }, at) => {
    const body = patch.slice(index + head.length, sections[at + 1]?.index).split(/^\*\*\* End Patch/m, 1)[0] ?? ''
    const all = body.replace(/^\r?\n/, '').split(/\r?\n/)
    const end = all.findLastIndex(isHunkLine) + 1
    // An empty line between others is one of context, without its space.
    const lines = all.slice(0, end).flatMap((line) => (line === '' ? ' ' : isHunkLine(line) ? line : []))
    const change =
      verb === 'Add'
        ? { content: lines.map((line) => `${line.slice(1)}\n`).join('') }
        : { diff: (lines[0]?.startsWith('@@') ? lines : ['@@', ...lines]).join('\n') }
    const isDeleted = verb === 'Delete'
    const names = movedTo ? { path: movedTo.trim(), movedFrom: path.trim() } : { path: path.trim() }
    return { ...names, isDeleted, ...(!isDeleted && { change }), isNew: verb === 'Add' || undefined }
  })
}

/** For the files of a call that has succeeded. */
export function editEvents(id: string, files: PatchedFile[]): SessionEvent[] {
  return files.map((file) => editEvent(id, file))
}

export function editEvent(
  id: string | undefined,
  { path, movedFrom, isDeleted, isNew, change }: PatchedFile,
): SessionEvent {
  return isDeleted
    ? { type: 'fileDeleted', id, path, change }
    : { type: 'fileWritten', id, path, movedFrom, change, isNew }
}
