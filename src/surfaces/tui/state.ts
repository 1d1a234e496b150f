// Everything that the screen shows, and where on the screen it goes.

import type { Filter, Found } from '../../engine/api.ts'
import type { ReviewPane } from '../../features/review/public.ts'
import { type Recap, shownOutcome } from '../../model/recap.ts'
import { folded } from '../../model/search/words.ts'
import type { Message, OpenSession, Session } from '../../model/session.ts'
import { failureText, goneAdvice } from '../../model/state-words.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { wrapped } from '../../ui/terminal/spans.ts'
import { EMPTY, type Field, textOf } from './field.ts'
import type { Seek } from './matches.ts'
import { type Page, type Place, START } from './page.ts'
import type { Markdown } from './transcript.ts'

export interface Row
  extends Session,
    Pick<Found, 'snippet' | 'highlights' | 'matchedIn'>,
    Partial<Pick<Found, 'matchedAt' | 'missing' | 'letters'>> {
  live?: OpenSession | undefined
}

export interface Scope {
  client: string | undefined
  isHere: boolean
  sort: 'score' | 'time' | 'client'
  titlesOnly: boolean
}

export interface Listing {
  /** The first few of `total`. */
  rows: Row[]
  total: number
  needles: string[]
  isGuess: boolean
  /** Those that have sessions. */
  clients: string[]
  /** Some words or filters were typed. */
  isNarrowed?: boolean
  /** Those that were typed. */
  filter?: Filter | undefined
  whyNone?: string | undefined
  /** These two are about a filter in the query line: see `Asked`. */
  hint?: string | undefined
  problem?: string | undefined
}

export interface Preview {
  row: Row
  recap: Recap | undefined
  messages: Message[]
  markdown?: Markdown
  /** Only the row is known yet. */
  isLoading?: boolean
}

/** What a key asks of the world outside the screen. */
export type Action =
  | { type: 'offer-new'; row: Row | undefined }
  | { type: 'resume' | 'cd' | 'copy' | 'dismiss'; row: Row; folder?: string }
  | { type: 'new'; client: string; folder: string }

/** What a key asks of the picker itself. */
export type Control = 'quit' | 'suspend' | 'redraw' | 'review'

export interface Question {
  title: string
  options: { label: string; action: Action }[]
  selected: number
}

export interface State {
  size: Size
  view: 'list' | 'read' | 'review' | 'help'
  /** Only in the review. */
  pane: ReviewPane | undefined
  question: Question | undefined
  query: Field
  scope: Scope
  listing: Listing
  /** All that are open, whatever the query. */
  open: OpenSession[]
  /** The rows from before anything was typed. A branch keeps what tells it from theirs. */
  unfiltered: Row[]
  selected: number
  /** The user chose this row, so the selection follows it when the list changes. */
  isChosen: boolean
  top: number
  preview: Preview | undefined
  /** What is looked for in the preview. */
  find: Field
  place: Place
  /** The user went to the end, so the preview stays there as the session grows. */
  isAtEnd: boolean
  match: Place | undefined
  /** The match that is being looked for, which can take a while in a long session. */
  seek: Seek | undefined
  /** All of them, once they are counted. `key` says for which words and width. */
  matches: { key: string; places: Place[] } | undefined
  /** The needles of the list that the preview's row is from. The list may be a key ahead. */
  previewedFor: string[]
  /** In place of the keys, until the next one. */
  message: string | undefined
  /** Shown for as long as they are true. */
  warnings: string[]
  /** From 0 to 1, while a large index runs. */
  indexing: number | undefined
  /** The index has been brought up to date once. */
  isCurrent: boolean
}

export function initialState(size: Size, typed = ''): State {
  return {
    ...{
      size,
      view: 'list',
      pane: undefined,
      question: undefined,
      message: undefined,
      warnings: [],
      open: [],
      unfiltered: [],
      indexing: undefined,
      isCurrent: false,
    },
    ...{
      query: { before: typed, after: '' },
      scope: { client: undefined, isHere: false, sort: 'score', titlesOnly: false },
    },
    listing: { rows: [], total: 0, needles: [], isGuess: false, clients: [] },
    ...{ selected: 0, isChosen: false, top: 0, preview: undefined, find: EMPTY, place: START, match: undefined },
    ...{ isAtEnd: false, seek: undefined, matches: undefined, previewedFor: [] },
  }
}

export const selectedRow = ({ listing, selected }: State): Row | undefined => listing.rows[selected]

export function previewNeedles({ find, previewedFor }: State): string[] {
  const wanted = folded(textOf(find).normalize()).trim()
  return wanted ? [wanted] : previewedFor
}

export interface Layout {
  /** It starts at the left edge, below the head. */
  list: Size
  preview: Size
  isBeside: boolean
}

/** The query and the rule below it. The keys take one more row, at the foot. */
export const HEAD_ROWS = 2
/** The preview's margin, which names the speaker. */
export const MARGIN = 10
const BESIDE_FROM_COLUMNS = 150
/** What a row needs for both a title and a snippet. */
const LIST_COLUMNS = 100
const LEAST_PREVIEW_COLUMNS = 59
const PREVIEW_FROM_ROWS = 14
const CONCERNS_SHOWN = 2
/** The preview's title and folder, and the gap above the conversation. */
const PREVIEW_HEAD_ROWS = 3
const LEAST_CONVERSATION_ROWS = 4
const NONE: Size = { width: 0, height: 0 }

export function layoutOf({ size: { width, height: rows }, view }: State): Layout {
  const height = Math.max(1, rows - HEAD_ROWS - 1)
  if (view === 'read') return { list: NONE, preview: { width, height }, isBeside: false }
  if (width >= BESIDE_FROM_COLUMNS) {
    const left = Math.max(Math.floor(width * 0.55), Math.min(LIST_COLUMNS, width - 1 - LEAST_PREVIEW_COLUMNS))
    return { list: { width: left, height }, preview: { width: width - left - 1, height }, isBeside: true }
  }
  if (height < PREVIEW_FROM_ROWS) return { list: { width, height }, preview: NONE, isBeside: false }
  const above = Math.floor(height * 0.45)
  return { list: { width, height: above }, preview: { width, height: height - above }, isBeside: false }
}

/** The review has the whole screen but for the keys. */
export const reviewSize = ({ width, height }: Size): Size => ({ width, height: Math.max(1, height - 1) })

/** What stays above the conversation, a row each, as label and text. */
export function factsOf(state: State, now = 0): [string, string][] {
  if (!state.preview || state.view === 'read') return []
  const { row, recap } = state.preview
  const facts: [string, string | null | undefined][] = [
    ['wants', row.live?.asks],
    ['doing', row.live?.state === 'working' ? row.live.doing : null],
    ['failed', row.failure && (failureText(row.failure, now) || 'its client gave no reason')],
    ...row.concerns.slice(0, CONCERNS_SHOWN).map(({ says }): [string, string] => ['concern', says]),
  ]
  const recapped: typeof facts = [
    ['asked', recap?.request],
    [recap?.by ? (recap.outdated ? 'earlier' : 'did') : 'said', recap && shownOutcome(recap)],
    ['next', recap?.next.join(' · ')],
  ]
  const isKnown = (fact: (typeof facts)[number]): fact is [string, string] => Boolean(fact[1])
  if (!row.sourceGone) return [...facts, ...recapped].filter(isKnown)
  const advice = goneAdvice(row)
  const rows = wrapped(advice, textWidth(state)).map((range, at): [string, string] => [
    at ? '' : 'gone',
    advice.slice(...range),
  ])
  const kept = [...rows, ...facts.filter(isKnown)]
  // The conversation is what is left of it, so the recap gives way.
  const room = layoutOf(state).preview.height - PREVIEW_HEAD_ROWS - LEAST_CONVERSATION_ROWS - kept.length
  return [...kept, ...recapped.filter(isKnown).slice(0, Math.max(0, room))]
}

const textWidth = (state: State): number =>
  Math.max(10, (layoutOf(state).preview.width || state.size.width) - MARGIN - 1)

/** The part of the preview that scrolls: what the title, the folder, the facts and a gap leave. */
export function pageOf(state: State): Page & { height: number } {
  const { preview } = state
  return {
    messages: preview?.messages ?? [],
    session: preview?.row ?? { client: '', cwd: null },
    markdown: preview?.markdown,
    width: textWidth(state),
    needles: previewNeedles(state),
    height: Math.max(0, layoutOf(state).preview.height - PREVIEW_HEAD_ROWS - factsOf(state).length),
  }
}
