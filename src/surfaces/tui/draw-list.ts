import { highlightsIn } from '../../model/search/snippet.ts'
import { clientWithLabel, groupOf, type OpenSession } from '../../model/session.ts'
import { MARKS, reasonOf } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { dayOf, duration } from '../../model/time.ts'
import { fitted, padded, widthOf } from '../../ui/terminal/columns.ts'
import { statePaint } from '../../ui/terminal/palette.ts'
import { placeLabels } from '../../ui/terminal/places.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { rowOf, type Span, widthOfSpans } from '../../ui/terminal/spans.ts'
import { shortLabel } from '../../ui/terminal/status-rows.ts'
import { textOf } from './field.ts'
import { marked, type Style } from './spans.ts'
import type { Row, State } from './state.ts'

const STATE_COLUMNS = 10
const DAYS_AS_AGE = 30 * 86_400_000
const SNIPPET_LEAD = 8
const CLIENT_COLUMNS = 16
const PLACE_COLUMNS = 36
const PLACE_SHARE = { wide: 0.27, narrow: 0.42 }
/** With less room after the title, what a session is doing is left to the preview. */
const DOING_FROM_COLUMNS = 12
/** The most that a concern takes of the title's room. */
const NOTE_SHARE = 0.7
/** In a narrower pane, the client and the state's word would leave the title no room. */
const WIDE_FROM_COLUMNS = 60

export function drawList(state: State, { width, height }: Size, { palette, now }: Style): string[] {
  const { bold, dim, cyan, magenta, red, yellow, match } = palette
  const { rows, needles } = state.listing
  if (rows.length === 0) return [rowOf([[`  ${whyEmpty(state)}`, dim]], width)]
  const client = (row: Row): string => fitted(inertLine(clientWithLabel(row)), CLIENT_COLUMNS)
  const clientWidth = Math.max(...rows.map((row) => widthOf(client(row))))
  const isWide = width >= WIDE_FROM_COLUMNS
  const placeRoom = Math.min(PLACE_COLUMNS, Math.floor(width * PLACE_SHARE[isWide ? 'wide' : 'narrow']))
  // Among those that the query leaves out too, or a branch would lose the part that tells it from theirs.
  const places = placeLabels([...rows, ...state.open, ...state.unfiltered], placeRoom).slice(0, rows.length)
  const placeWidth = Math.max(...places.map(widthOf))
  const numberWidth = Math.max(
    0,
    ...[...state.open, ...rows.flatMap(({ live }) => live ?? [])].map(({ number }) => `[${number}] `.length),
  )
  const whenOf = ({ live, updatedAt }: Row): Span[] => {
    if (!live) return [[isWide ? `${' '.repeat(numberWidth)}  ${ago(updatedAt, now)}` : ago(updatedAt, now), dim]]
    return [
      [padded(`[${live.number}]`, numberWidth), bold],
      [isWide ? padded(shortLabel(live), STATE_COLUMNS) : MARKS[groupOf(live)], statePaint(live, palette)],
      [age(now - live.since).padStart(4), dim],
    ]
  }
  const whenWidth = isWide ? numberWidth + STATE_COLUMNS + 4 : Math.max(...rows.map((row) => widthOfSpans(whenOf(row))))
  const gap = isWide ? 2 : 1

  return rows.slice(state.top, state.top + height).map((row, index) => {
    const isSelected = state.top + index === state.selected
    const { live } = row
    const when = whenOf(row)
    const lead: Span[] = [
      [isSelected ? '▌ ' : '  ', cyan],
      ...when,
      [' '.repeat(Math.max(0, whenWidth - widthOfSpans(when)) + gap)],
      ...(isWide ? [[padded(client(row), clientWidth + gap), magenta] as Span] : []),
      [padded(places[state.top + index] ?? '', placeWidth + gap), cyan],
    ]
    const note = live ? fitted(noteOf(live), Math.floor((width - widthOfSpans(lead)) * NOTE_SHARE)) : ''
    if (note) lead.push([`${note}  `, live?.failure ? red : yellow])
    const room = width - 1 - widthOfSpans(lead)
    const title = fitted(row.title ?? '(no prompt yet)', room)
    const inTitle = highlightsIn(title, needles)
    const snippet = inTitle.length === 0 ? matchOf(row) : ''
    const shown = snippet ? fitted(title, Math.floor(room * 0.45)) : title
    const doing = !snippet && room - widthOf(title) >= DOING_FROM_COLUMNS && (live?.asks || live?.doing)
    return rowOf(
      [
        ...lead,
        ...marked(shown, inTitle, match, isSelected ? bold : row.resume || live ? undefined : dim),
        ...(snippet ? [['  '] as Span, ...marked(snippet, highlightsIn(snippet, needles), match, dim)] : []),
        ...(doing ? [[`  ↳ ${doing}`, dim] as Span] : []),
      ],
      width - 1,
    ).concat(' ')
  })
}

/** What the state alone would hide, in a few words. The preview has the evidence. */
function noteOf(live: OpenSession): string {
  return reasonOf(live) ?? live.concerns[0]?.brief ?? ''
}

const age = (ms: number): string => duration(ms).replace(/ .*/, '')

function ago(at: number, now: number): string {
  return now - at < DAYS_AS_AGE ? `${age(now - at)} ago` : dayOf(at)
}

function matchOf(row: Row): string {
  if (row.matchedIn === 'commit' || row.matchedIn === 'pullRequest') return row.snippet ?? ''
  return (row.matchedIn === 'output' ? '(output) ' : '') + fromFirstMatch(row)
}

/** A row has little room, and the match must be in it. */
function fromFirstMatch({ snippet, highlights: [first] }: Row): string {
  if (!snippet || !first) return ''
  if (first[0] <= SNIPPET_LEAD) return snippet
  const space = snippet.indexOf(' ', first[0] - SNIPPET_LEAD)
  return `…${snippet.slice(space >= 0 && space < first[0] ? space + 1 : first[0])}`
}

function whyEmpty({ query, scope, isCurrent }: State): string {
  if (!isCurrent) return 'Reading your sessions…'
  const isNarrowed = textOf(query).trim() || scope.client || scope.isHere
  return isNarrowed ? 'No session matches.' : 'No sessions yet. `perch doctor` says where perch looked.'
}
