// The parts of the review. Each can be drawn whole, or folded to a number of rows with the most important first.

import { isWithin } from '../../../model/paths.ts'
import { plainText } from '../../../model/plain-line.ts'
import { failureText } from '../../../model/state-words.ts'
import { clip, inert, oneLine, plural } from '../../../model/text.ts'
import { COMMIT_NOTES, type EditedFile, NOT_KEPT } from '../../../model/work/work.ts'
import { fitted } from '../../../ui/terminal/columns.ts'
import type { Paint } from '../../../ui/terminal/palette.ts'
import { type Span, widthOfSpans } from '../../../ui/terminal/spans.ts'
import { counts, cutRow, fittedEnd, hanging, nameOf, type Row, type Shown, type Style, wrappedLine } from './rows.ts'

export interface Section {
  label: string
  paint?: Paint
  /** Its share of the rows that are left when every section has one. */
  weight: number
  whole: Row[]
  /** For fewer rows than `whole` has. */
  folded(height: number): Row[]
}

export interface Context extends Style {
  /** What the labels leave. */
  width: number
  now: number
}

/** A message can be a megabyte. `perch show --full` has the rest. */
const TEXT_CHARS = { asked: 2000, says: 6000 }
const ROWS_FOR_COUNT = 4
const ROWS_FOR_LINES = 6

export const more = (count: number, { palette }: Style): Span => [`… ${count} more`, palette.dim]

/** Each item is a lead and a text. Folded, the first ones are wrapped as far as there is room. */
function list(items: [lead: Span[], text: string][], context: Context): Pick<Section, 'whole' | 'folded'> {
  const { width } = context
  const wrappedItems = items.map(([lead, text]) => hanging(lead, text, width))
  return {
    whole: wrappedItems.flat(),
    folded(height) {
      // In few rows, the count shares the last one.
      const isTight = height < ROWS_FOR_COUNT
      const shown = items.slice(0, items.length <= height || isTight ? height : height - 1)
      const hidden = items.length - shown.length
      let spare = hidden > 0 ? 0 : height - shown.length
      const rows = shown.flatMap(([lead, text], index): Row[] => {
        const all = wrappedItems[index] ?? []
        const count = Math.min(all.length, spare + 1)
        spare -= count - 1
        if (count === all.length) return all
        if (count === 1) return [[...lead, [text]]]
        return [...all.slice(0, count - 1), [...(all[count - 1] ?? []), [' …']]]
      })
      if (hidden === 0) return rows
      if (!isTight) return [...rows, [more(hidden, context)]]
      const tail: Row = [['  '], more(hidden, context)]
      return [...rows.slice(0, -1), [...cutRow(rows.at(-1) ?? [], width - widthOfSpans(tail)), ...tail]]
    },
  }
}

/** Folded, it loses its blank lines, rules and Markdown's marks. In few rows, its lines run together. */
function prose(given: string, chars: number, { width }: Context): Pick<Section, 'whole' | 'folded'> {
  const text = inert(clip(given.trim(), chars)).replace(/\n\s*\n/g, '\n\n')
  const rowsOf = (lines: string[]): string[] => lines.flatMap((line) => wrappedLine(line.trimEnd(), width))
  const lines = plainText(text).split('\n')
  const worded = lines.filter((line) => /[\p{L}\p{N}]/u.test(line))
  const kept = worded.length > 0 ? worded : lines
  const [apart, together] = [rowsOf(kept), rowsOf([oneLine(kept.join(' '))])]
  return {
    whole: rowsOf(text.split('\n')).map((row) => [[row]]),
    folded(height) {
      const rows = height >= Math.min(apart.length, ROWS_FOR_LINES) ? apart : together
      const last = rows.length > height && fitted(`${rows[height - 1]} …`, width)
      return rows.slice(0, height).map((row, index) => [[(index === height - 1 && last) || row]])
    },
  }
}

export function alarms({ failure, concerns, asks, isPartial }: Shown, context: Context): Section[] {
  const { red, yellow } = context.palette
  const why = failure && (failureText(failure, context.now) || 'its client gave no reason')
  const said = concerns.map(({ says }): [Span[], string] => [[['! ', yellow]], says])
  return [
    ...(why ? [{ label: 'failed', paint: red, weight: 4, ...prose(why, TEXT_CHARS.asked, context) }] : []),
    ...(asks ? [{ label: 'wants', paint: yellow, weight: 2, ...prose(asks, TEXT_CHARS.asked, context) }] : []),
    { label: said.length > 1 ? 'concerns' : 'concern', paint: yellow, weight: 8, ...list(said, context) },
    ...(isPartial ? [{ label: 'record', paint: yellow, weight: 2, ...list([[[], NOT_KEPT]], context) }] : []),
  ]
}

export function words({ asked: [first, last], promptCount, says }: Shown, context: Context): Section[] {
  const between = promptCount > 2 ? `(prompt ${promptCount}) ` : ''
  return [
    ...(first ? [{ label: 'asked', weight: 1.5, ...prose(first, TEXT_CHARS.asked, context) }] : []),
    ...(last ? [{ label: 'then', weight: 1.5, ...prose(between + last, TEXT_CHARS.asked, context) }] : []),
    says
      ? { label: 'says', weight: 3, ...prose(says, TEXT_CHARS.says, context) }
      : note('says', first ? 'no reply to the last prompt' : 'nothing', context),
  ]
}

export function note(label: string, text: string, { palette }: Style): Section {
  const whole: Row[] = [[[text, palette.dim]]]
  return { label, weight: 0, whole, folded: () => whole }
}

export function files(review: Shown, context: Context): Section {
  const { edits, uncommitted } = review
  if (edits.length === 0) return note('files', 'no edits recorded', context)
  const { palette, width } = context
  const { dim, yellow } = palette
  const open = new Set(uncommitted)
  // What lies outside the project is mostly the agent's own notes and scratch files.
  const folders = [review.cwd, review.worktree, review.projectPath]
  const ranks = new Map(
    edits.map(({ path }) => [
      path,
      open.has(path) ? 2 : Number(folders.some((folder) => folder && isWithin(folder, path))),
    ]),
  )
  const rank = ({ path }: EditedFile): number => ranks.get(path) ?? 0
  const size = ({ added, removed }: EditedFile): number => (added ?? 0) + (removed ?? 0)
  const ordered = edits.toSorted((a, b) => rank(b) - rank(a) || size(b) - size(a))
  const countsWidth = edits.reduce((most, file) => Math.max(most, widthOfSpans(counts(file, palette))), 0)
  const rows = ordered.map((file): Row => {
    const lead = counts(file, palette)
    lead.push([' '.repeat(countsWidth + 2 - widthOfSpans(lead))])
    const marks: Span[] = []
    if (file.isDeleted) marks.push(['  deleted', dim])
    if (open.has(file.path)) marks.push(['  uncommitted', yellow])
    const name = nameOf(file.path, review, context)
    return [...lead, [fittedEnd(name, width - widthOfSpans([...lead, ...marks]))], ...marks]
  })
  const total = totalOf(review, context)
  return {
    label: 'files',
    weight: 5,
    whole: [total, ...rows],
    folded: (height) =>
      height <= 2
        ? [total, ...rows.slice(0, height - 1)]
        : [total, ...rows.slice(0, height - 2), [more(rows.length - height + 2, context)]],
  }
}

function totalOf({ edits, uncommitted }: Shown, { palette }: Context): Row {
  const { dim, yellow } = palette
  const known = edits.filter(({ added }) => added !== null)
  const sum = (key: 'added' | 'removed'): number => known.reduce((total, file) => total + (file[key] ?? 0), 0)
  const lines =
    known.length > 0 ? [[', '] as Span, ...counts({ added: sum('added'), removed: sum('removed') }, palette)] : []
  const git: Span =
    uncommitted === null
      ? ['git cannot tell what is uncommitted', dim]
      : uncommitted.length > 0
        ? [`${uncommitted.length} uncommitted`, yellow]
        : ['none uncommitted']
  return [[plural(edits.length, 'file')], ...lines, [' · ', dim], git]
}

export function results({ commits, pullRequests, todos }: Shown, context: Context): Section[] {
  const { cyan, dim, yellow } = context.palette
  const made = commits
    .toReversed()
    .map(({ sha, subject, status }): [Span[], string] => [
      [[(sha ?? '?').slice(0, 7).padEnd(7), status ? yellow : sha ? cyan : dim], ['  ']],
      (status ? `(${COMMIT_NOTES[status]}) ` : '') + (subject ?? '(subject not known)'),
    ])
  const opened = pullRequests.toReversed().map(({ number, url }): [Span[], string] => [[[`#${number}  `, cyan]], url])
  const left = todos.map(({ status, content }): [Span[], string] => [
    [[status === 'in_progress' ? '◐ ' : '○ ', dim]],
    content,
  ])
  return [
    { label: made.length > 1 ? 'commits' : 'commit', weight: 2, ...list(made, context) },
    { label: opened.length > 1 ? 'PRs' : 'PR', weight: 1, ...list(opened, context) },
    { label: 'to do', weight: 2, ...list(left, context) },
  ]
}
