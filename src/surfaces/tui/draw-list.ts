import { highlightsIn, type Range, type Snippet } from '../../model/search/snippet.ts'
import { clientWithLabel, groupOf, type OpenSession } from '../../model/session.ts'
import { GONE_MARK, MARKS, reasonOf } from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { dayOf, duration } from '../../model/time.ts'
import { fitted, padded, widthOf } from '../../ui/terminal/columns.ts'
import { statePaint } from '../../ui/terminal/palette.ts'
import { placeLabels } from '../../ui/terminal/places.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { rowOf, type Span, widthOfSpans } from '../../ui/terminal/spans.ts'
import { shortLabel } from '../../ui/terminal/status-rows.ts'
import { marked, type Style } from './spans.ts'
import type { Row, State } from './state.ts'

const STATE_COLUMNS = 10
const DAYS_AS_AGE = 30 * 86_400_000
const SNIPPET_LEAD = 8
/** With less, a title or a snippet could not be read. The snippet gives way, since the preview has its passage. */
const TITLE_COLUMNS = 30
const SNIPPET_COLUMNS = 22
const TITLE_SHARE = 0.45
/** Letters that were cut off are shown in much less, since nothing else says why the row is there. */
const LETTERS_FROM_COLUMNS = 16
const CLIENT_COLUMNS = 16
const PLACE_COLUMNS = 36
/** What the place keeps when a search's titles and snippets need the room. */
const LEAST_PLACE_COLUMNS = 16
const PLACE_SHARE = { wide: 0.27, narrow: 0.42 }
/** With less room after the title, what a session is doing is left to the preview. */
const DOING_FROM_COLUMNS = 12
/** The most that a concern takes of the title's room. */
const NOTE_SHARE = 0.7
/** In a narrower pane, the client and the state's word would leave the title no room. */
const WIDE_FROM_COLUMNS = 60
/** The least that a title keeps beside the words that its row lacks, and beside the mark of a gone transcript. */
const LACKS_TITLE_COLUMNS = 32
const GONE_TITLE_COLUMNS = 20

export function drawList(state: State, { width, height }: Size, { palette, now }: Style): string[] {
  const { bold, dim, cyan, magenta, red, yellow, match } = palette
  const { rows, needles } = state.listing
  if (rows.length === 0) return [rowOf([[`  ${whyEmpty(state)}`, dim]], width)]
  const client = (row: Row): string => fitted(inertLine(clientWithLabel(row)), CLIENT_COLUMNS)
  const clientWidth = Math.max(...rows.map((row) => widthOf(client(row))))
  const isWide = width >= WIDE_FROM_COLUMNS
  const numberWidth = Math.max(
    0,
    ...[...state.open, ...rows.flatMap(({ live }) => live ?? [])].map(({ number }) => `[${number}] `.length),
  )
  const isSearch = rows.some(({ snippet }) => snippet)
  // Results that are all history need no room for a number and a state.
  const hasStates = isWide && (!isSearch || rows.some(({ live }) => live))
  const whenOf = ({ live, updatedAt }: Row): Span[] => {
    if (!live) return [[hasStates ? `${' '.repeat(numberWidth)}  ${ago(updatedAt, now)}` : ago(updatedAt, now), dim]]
    return [
      [padded(`[${live.number}]`, numberWidth), bold],
      [isWide ? padded(shortLabel(live), STATE_COLUMNS) : MARKS[groupOf(live)], statePaint(live, palette)],
      [age(now - live.since).padStart(4), dim],
    ]
  }
  const whenWidth = hasStates
    ? numberWidth + STATE_COLUMNS + 4
    : Math.max(...rows.map((row) => widthOfSpans(whenOf(row))))
  const gap = isWide ? 2 : 1
  const spare = width - 3 - whenWidth - clientWidth - 4 * gap - TITLE_COLUMNS - SNIPPET_COLUMNS
  const placeRoom = Math.min(
    isSearch ? Math.max(LEAST_PLACE_COLUMNS, spare) : PLACE_COLUMNS,
    PLACE_COLUMNS,
    Math.floor(width * PLACE_SHARE[isWide ? 'wide' : 'narrow']),
  )
  // Among those that the query leaves out too, or a branch would lose the part that tells it from theirs.
  const places = placeLabels([...rows, ...state.open, ...state.unfiltered], placeRoom).slice(0, rows.length)
  const placeWidth = Math.max(...places.map(widthOf))

  return rows.slice(state.top, state.top + height).map((row, index) => {
    const isSelected = state.top + index === state.selected
    const { live } = row
    const when = whenOf(row)
    const place = places[state.top + index] ?? ''
    const inPlace = lettersInPlace(row, place)
    const lead: Span[] = [
      [isSelected ? '▌ ' : '  ', cyan],
      ...when,
      [' '.repeat(Math.max(0, whenWidth - widthOfSpans(when)) + gap)],
      ...(isWide ? [[padded(client(row), clientWidth + gap), magenta] as Span] : []),
      ...marked(padded(place, placeWidth + gap), inPlace ?? [], match, cyan),
    ]
    const note = live ? fitted(noteOf(live), Math.floor((width - widthOfSpans(lead)) * NOTE_SHARE)) : ''
    if (note) lead.push([`${note}  `, live?.failure ? red : yellow])
    if (row.sourceGone) {
      const isRoomy = width - widthOfSpans(lead) >= GONE_MARK.length + GONE_TITLE_COLUMNS
      lead.push([isRoomy ? `${GONE_MARK}  ` : 'gone ', red])
    }
    const lacks = row.missing?.length ? `  lacks ${inertLine(row.missing.join(', '))}` : ''
    const rest = width - 1 - widthOfSpans(lead)
    const tail = rest - widthOf(lacks) >= LACKS_TITLE_COLUMNS ? lacks : ''
    const room = rest - widthOf(tail)
    const title = fitted(row.title ?? '(no prompt yet)', room)
    const inTitle = row.letters?.title ?? highlightsIn(title, needles)
    const matched = row.letters ? hiddenLetters(row, title, inPlace) : inTitle.length === 0 ? matchOf(row) : undefined
    const beside = fitted(title, Math.max(Math.floor(room * TITLE_SHARE), row.letters ? 0 : TITLE_COLUMNS))
    const hasRoom = row.letters ? room >= LETTERS_FROM_COLUMNS : room - widthOf(beside) - gap >= SNIPPET_COLUMNS
    const snippet = hasRoom ? matched : undefined
    const shown = snippet ? beside : title
    const doing = !snippet && room - widthOf(title) >= DOING_FROM_COLUMNS && (live?.asks || live?.doing)
    const inShown = shown === row.title ? inTitle : inTitle.filter(([, end]) => end < shown.length)
    const spans: Span[] = [
      ...lead,
      ...marked(
        shown,
        row.letters ? inShown : inTitle,
        match,
        isSelected ? bold : row.resume || live ? undefined : dim,
      ),
      ...(snippet ? [['  '] as Span, ...marked(snippet.text, snippet.highlights, match, dim)] : []),
      ...(doing ? [[`  ↳ ${doing}`, dim] as Span] : []),
    ]
    return `${rowOf(spans, width - 1 - widthOf(tail))}${yellow(tail)} `
  })
}

/** Where the label of the row's place has the letters. Undefined if it leaves out a name that has some. */
function lettersInPlace({ letters, project, branch }: Row, label: string): Range[] | undefined {
  if (!letters) return []
  const shifted = (ranges: Range[], by: number): Range[] => ranges.map(([from, to]) => [from + by, to + by])
  const branchAt = label.indexOf(` (${branch}`)
  if (letters.project.length > 0 && !label.startsWith(project ?? '')) return undefined
  if (letters.branch.length > 0 && branchAt < 0) return undefined
  return [...letters.project, ...shifted(letters.branch, branchAt + 2)]
}

/** The text with the letters, where the row has cut them off. */
function hiddenLetters(row: Row, title: string, inPlace: Range[] | undefined): Snippet | undefined {
  const { title: inTitle = [], branch = [], project = [] } = row.letters ?? {}
  if (title !== row.title && inTitle.some(([, end]) => end >= title.length)) return fromFirstMatch(row.title, inTitle)
  if (inPlace) return undefined
  return branch.length > 0 ? fromFirstMatch(row.branch, branch) : fromFirstMatch(row.project, project)
}

/** What the state alone would hide, in a few words. The preview has the evidence. */
function noteOf(live: OpenSession): string {
  return reasonOf(live) ?? live.concerns[0]?.brief ?? ''
}

const age = (ms: number): string => duration(ms).replace(/ .*/, '')

function ago(at: number, now: number): string {
  return now - at < DAYS_AS_AGE ? `${age(now - at)} ago` : dayOf(at)
}

function matchOf({ matchedIn, snippet, highlights }: Row): Snippet | undefined {
  if (matchedIn === 'commit' || matchedIn === 'pullRequest') return { text: snippet ?? '', highlights }
  return fromFirstMatch(snippet, highlights, matchedIn === 'output' ? '(output) ' : '')
}

/** A row has little room, and the match must be in it. */
function fromFirstMatch(text: string | null, highlights: Range[], label = ''): Snippet | undefined {
  const start = highlights[0]?.[0]
  if (!text || start === undefined) return undefined
  const space = text.indexOf(' ', start - SNIPPET_LEAD)
  const from = start <= SNIPPET_LEAD ? 0 : space >= 0 && space < start ? space + 1 : start
  const lead = label + (from > 0 ? '…' : '')
  const shift = lead.length - from
  return { text: lead + text.slice(from), highlights: highlights.map(([start, end]) => [start + shift, end + shift]) }
}

function whyEmpty({ listing, scope, isCurrent }: State): string {
  if (!isCurrent) return 'Reading your sessions…'
  const isNarrowed = listing.isNarrowed || scope.client || scope.isHere
  return isNarrowed ? 'No session matches.' : 'No sessions yet. `perch doctor` says where perch looked.'
}
