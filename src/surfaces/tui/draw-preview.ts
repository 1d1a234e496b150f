import { fromHome } from '../../model/paths.ts'
import { highlightsIn } from '../../model/search/snippet.ts'
import { checkoutName, GONE_MARK, snoozeText, stateLabel } from '../../model/state-words.ts'
import { momentOf } from '../../model/time.ts'
import { runsWithin, withMatches } from '../../ui/markdown/blocks.ts'
import { fitted } from '../../ui/terminal/columns.ts'
import { type Paint, statePaint } from '../../ui/terminal/palette.ts'
import { spansOfRuns } from '../../ui/terminal/runs.ts'
import { rowOf, type Span } from '../../ui/terminal/spans.ts'
import { matchesKey } from './matches.ts'
import { compare, lineBeside, linesAt, moved, type Place, rowsAt } from './page.ts'
import { marked, type Style } from './spans.ts'
import { factsOf, layoutOf, MARGIN, pageOf, previewNeedles, type Row, type State } from './state.ts'

/** With fewer messages, a word about counting would only flicker. */
const COUNTED_AT_ONCE = 500

export function drawPreview(state: State, style: Style): string[] {
  const { bold, dim, red, yellow } = style.palette
  const { preview: size, isBeside } = layoutOf(state)
  if (!state.preview || size.height === 0) return []
  const { row } = state.preview
  const needles = previewNeedles(state)
  const title: Span = [fitted(row.title ?? '(no prompt yet)', size.width - 6), bold]
  const isUnderList = !isBeside && state.view === 'list'
  const paints: Record<string, Paint> = { wants: yellow, failed: red, concern: yellow, gone: red }
  const facts = factsOf(state, style.now).map(([label, text]): Span[] => [
    [margin(label), paints[label] ?? dim],
    ...marked(text, highlightsIn(text, needles), style.palette.match),
  ])
  const count = state.view === 'list' && state.matches?.places.length !== 0 ? matchCount(state) : ''
  const note = state.preview.isLoading ? 'Reading…' : count && `${count} · shift ← →`
  const lacks = row.missing?.length ? `lacks ${row.missing.join(', ')}` : ''
  const gap: Span[] = [[margin('')], [note && `${note}  `, dim], [lacks, yellow]]
  return [
    isUnderList ? rowOf([['─ ', dim], title, [' ']], size.width, ['─', dim]) : rowOf([['  '], title], size.width),
    ...[whereAndWhen(row, style), ...facts, gap, ...conversation(state, style)].map((spans) =>
      rowOf(spans, size.width),
    ),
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
    sourceGone && [GONE_MARK, red],
    // Before the folder, which may fill the row.
    checkout && [checkout, green],
    worktree && ['worktree', dim],
    cwd && [fromHome(cwd, home), cyan],
    [momentOf(updatedAt), dim],
  ]
  return parts.flatMap((part): Span[] => (part ? [['  '], part] : []))
}

/** Such as "match 2 of 7". */
export function matchCount(state: State): string {
  const [page, { match, matches }] = [pageOf(state), state]
  if (matches?.key !== matchesKey(page)) {
    return page.needles.length > 0 && page.messages.length > COUNTED_AT_ONCE ? 'counting matches…' : ''
  }
  const { places } = matches
  const row = match && moved(page, match, 0)
  const index = row ? places.findIndex((place) => compare(place, row) >= 0) : -1
  const next = places[index]
  if (row && next && compare(moved(page, next, 0), row) === 0) return `match ${index + 1} of ${places.length}`
  return places.length === 0 ? 'no match' : `${places.length} ${places.length === 1 ? 'match' : 'matches'}`
}

function conversation(state: State, { palette }: Style): Span[][] {
  const { bold, dim, cyan, magenta } = palette
  const page = pageOf(state)
  const { height } = page
  const needles = previewNeedles(state)
  const speakers: Record<string, Paint> = { prompt: (text) => bold(cyan(text)), reply: magenta }
  const current = state.match && moved(page, state.match, 0)
  // The list has a mark of its own, for the selected row.
  const mark = state.view === 'read' ? '▌' : '›'
  const rows: Span[][] = []
  for (let place: Place | undefined = state.place; place && rows.length < height; place = lineBeside(page, place, 1)) {
    const line = linesAt(page, place.message)[place.line]
    if (!line) break
    const { speaker, kind, text, lead, hang } = line
    const runs = withMatches(line.runs, (whole) => highlightsIn(whole, needles))
    for (const [row, [from, to]] of rowsAt(page, place).entries()) {
      if (from < place.at && to <= place.at) continue
      const isAt = current && compare(current, { ...place, at: from }) === 0
      const end = from + text.slice(from, to).trimEnd().length
      const [within = []] = runsWithin(runs, [[from, end]])
      rows.push([
        [isAt ? mark : ' ', cyan],
        [margin(row === 0 ? speaker : '').slice(1), speakers[kind] ?? dim],
        ...spansOfRuns([...(row === 0 ? lead : hang), ...within], palette, speakers[kind] ? undefined : dim),
      ])
    }
  }
  return rows.slice(0, height)
}
