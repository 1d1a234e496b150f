// The forms in which clients record an edit's lines.
import { structuredPatch } from 'diff'
import type { Change } from '../../model/events.ts'
import { objects } from '../../model/json.ts'

const CONTEXT_LINES = 3
/** Comparing takes time by the square of this. Past it, the old lines count as removed and the new as added. */
const MAX_DIFFERENCES = 1000

/** From the whole file before and after. */
export function rewritten(before: string, after: string): Change {
  return before === '' ? { content: after } : { diff: diffOf(before, after, true) }
}

/** From pieces of a file and what took their places, which may begin and end within a line. */
export function replaced(pieces: [before: string, after: string][]): Change {
  return { diff: pieces.map(([before, after]) => diffOf(before, after, false)).join('\n') }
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
  return text && start >= 0 ? { diff: text.slice(start).split('\n').filter(isHunkLine).join('\n') } : undefined
}

const isHunkLine = (line: unknown): boolean => typeof line === 'string' && /^(?:[-+ ]|@@)/.test(line)

function diffOf(before: string, after: string, isNumbered: boolean): string {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`)
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_DIFFERENCES, stripTrailingCr: true }
  const patch = structuredPatch('', '', ended(before), ended(after), undefined, undefined, options)
  const signed = (sign: string, text: string): string[] =>
    ended(text)
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line)
  if (!patch) return ['@@', ...signed('-', before), ...signed('+', after)].join('\n')
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      isNumbered ? `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@` : '@@',
      ...lines,
    ])
    .join('\n')
}

export interface PatchedFile {
  /** For a moved file, its new name. */
  path: string
  movedFrom?: string
  isDeleted: boolean
  change?: Change
}

const PATCH_SECTION = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm

/** From the text that `apply_patch` takes. Several clients offer that tool, for OpenAI's models. */
export function fromPatch(patch: string): PatchedFile[] {
  const sections = [...patch.matchAll(PATCH_SECTION)]
  return sections.map(({ 0: head, 1: verb, 2: path = '', 3: movedTo, index }, at) => {
    const body = patch.slice(index + head.length, sections[at + 1]?.index).split(/^\*\*\* End Patch/m, 1)[0] ?? ''
    const lines = body.split(/\r?\n/).filter(isHunkLine)
    const change =
      verb === 'Add'
        ? { content: lines.map((line) => `${line.slice(1)}\n`).join('') }
        : { diff: (lines[0]?.startsWith('@@') ? lines : ['@@', ...lines]).join('\n') }
    const isDeleted = verb === 'Delete'
    return { path: movedTo ?? path, ...(movedTo && { movedFrom: path }), isDeleted, ...(!isDeleted && { change }) }
  })
}
