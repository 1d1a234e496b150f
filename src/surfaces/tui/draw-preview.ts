import { fromHome } from '../../model/paths.ts'
import { highlightsIn } from '../../model/search/snippet.ts'
import { checkoutName, snoozeText, stateLabel } from '../../model/state-words.ts'
import { momentOf } from '../../model/time.ts'
import { fitted } from '../../ui/terminal/columns.ts'
import { type Paint, statePaint } from '../../ui/terminal/palette.ts'
import { rowOf, type Span, wrapped } from '../../ui/terminal/spans.ts'
import { marked, type Style } from './spans.ts'
import { factsOf, layoutOf, MARGIN, pageOf, previewNeedles, type Row, type State } from './state.ts'
import { compare } from './transcript.ts'

export function drawPreview(state: State, style: Style): string[] {
  const { bold, dim, red, yellow } = style.palette
  const { preview: size, isBeside } = layoutOf(state)
  if (!state.preview || size.height === 0) return []
  const { row } = state.preview
  const needles = previewNeedles(state)
  const title: Span = [fitted(row.title ?? '(no prompt yet)', size.width - 6), bold]
  const isUnderList = !isBeside && state.view === 'list'
  const paints: Record<string, Paint> = { wants: yellow, failed: red, concern: yellow }
  const facts = factsOf(state, style.now).map(([label, text]): Span[] => [
    [margin(label), paints[label] ?? dim],
    ...marked(text, highlightsIn(text, needles), style.palette.match),
  ])
  return [
    isUnderList ? rowOf([['─ ', dim], title, [' ']], size.width, ['─', dim]) : rowOf([['  '], title], size.width),
    ...[whereAndWhen(row, style), ...facts, [], ...conversation(state, style)].map((spans) => rowOf(spans, size.width)),
  ]
}

const margin = (label: string): string => `  ${label.slice(0, MARGIN - 3)}`.padEnd(MARGIN)

function whereAndWhen(row: Row, { palette, home, now }: Style): Span[] {
  const { live, cwd, worktree, sourceGone, updatedAt } = row
  const [checkout, snooze] = [checkoutName(row), live && snoozeText(live, now)]
  const { dim, cyan, green, red } = palette
  const parts: (Span | false | null | undefined | '')[] = [
    live && [`[${live.number}] ${stateLabel(live)}`, statePaint(live, palette)],
    snooze && [snooze, dim],
    sourceGone && ['transcript gone', red],
    // Before the folder, which may fill the row.
    checkout && [checkout, green],
    worktree && ['worktree', dim],
    cwd && [fromHome(cwd, home), cyan],
    [momentOf(updatedAt), dim],
  ]
  return parts.flatMap((part): Span[] => (part ? [['  '], part] : []))
}

function conversation(state: State, { palette }: Style): Span[][] {
  const { bold, dim, cyan, magenta } = palette
  const { lines, width, height } = pageOf(state)
  const needles = previewNeedles(state)
  const speakers: Record<string, Paint> = { prompt: (text) => bold(cyan(text)), reply: magenta }
  const rows: Span[][] = []
  for (const [offset, { speaker, kind, text }] of lines.slice(state.place.line, state.place.line + height).entries()) {
    if (rows.length >= height) break
    const matches = highlightsIn(text, needles)
    for (const [row, [from, to]] of wrapped(text, width).entries()) {
      if (offset === 0 && row < state.place.row) continue
      const isAt =
        state.view === 'read' && state.match && !compare(state.match, { line: state.place.line + offset, row })
      const end = from + text.slice(from, to).trimEnd().length
      rows.push([
        [isAt ? '▌' : ' ', cyan],
        [margin(row === 0 ? speaker : '').slice(1), speakers[kind] ?? dim],
        ...marked(text, matches, palette.match, speakers[kind] ? undefined : dim, [from, end]),
      ])
    }
  }
  return rows.slice(0, height)
}
