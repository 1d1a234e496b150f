// How input and news change the state. Pure: whatever else must happen is returned as an action.

import type { Review, ReviewPane } from '../../features/review/public.ts'
import { LIMITS } from '../../model/limits.ts'
import { isSameSession } from '../../model/session.ts'
import type { InputEvent } from '../../ui/terminal/input.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { EMPTY, edited, type Field, textOf, typed } from './field.ts'
import {
  type Action,
  type Control,
  HEAD_ROWS,
  type Listing,
  layoutOf,
  type Preview,
  pageOf,
  previewNeedles,
  type Question,
  reviewSize,
  type Scope,
  type State,
  selectedRow,
} from './state.ts'
import { bestMatch, compare, lastPlace, moved, nextMatch, type Place, START } from './transcript.ts'

type Step = [State, (Action | Control | undefined)?]

const WHEEL_ROWS = 3
/** Node calls Ctrl-J "enter", and Enter "return". */
const STEPS: Record<string, number> = { up: -1, 'ctrl-p': -1, 'ctrl-k': -1, down: 1, 'ctrl-n': 1, enter: 1 }
const PAGES: Record<string, number> = { pageup: -1, pagedown: 1 }
const ANYWHERE: Record<string, Control> = { 'ctrl-c': 'quit', 'ctrl-z': 'suspend', 'ctrl-l': 'redraw' }
const NEXT_SORT = { score: 'time', time: 'client', client: 'score' } as const
/** Two, since some terminals take Ctrl-V to paste. */
const REVIEW_KEYS = ['ctrl-v', 'shift-tab']
const NEIGHBOURS: Record<string, number> = { left: -1, right: 1 }
const ON_ROW = { return: 'resume', 'ctrl-g': 'cd', 'ctrl-y': 'copy', 'ctrl-x': 'dismiss' } as const

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))

export function update(before: State, event: InputEvent): Step {
  const state: State = { ...before, message: undefined }
  const key = event.type === 'key' ? event.name : ''
  if (ANYWHERE[key]) return [state, ANYWHERE[key]]
  if (state.question) return answer(state, state.question, key)
  if (state.view === 'help') return [{ ...state, view: 'list' }]
  if (state.pane) return reviewInput(state, state.pane, event)
  if (event.type === 'click' || event.type === 'wheel') return pointed(state, event)

  const field = state.view === 'read' ? state.find : state.query
  const text = event.type === 'text' ? event.text : undefined
  if (key === 'f1' || (text === '?' && !textOf(field))) return [{ ...state, view: 'help', find: EMPTY }]
  const changed = text === undefined ? edited(field, key) : typed(field, text)
  if (changed) return [withField(state, changed)]
  if (text) return [{ ...state, message: `A query can have at most ${LIMITS.queryChars} characters.` }]
  return (state.view === 'read' ? readerKey(state, key) : listKey(state, key)) ?? rowKey(state, key)
}

function listKey(state: State, key: string): Step | undefined {
  const { scope, listing, selected } = state
  const by = STEPS[key] ?? (PAGES[key] ?? 0) * layoutOf(state).list.height
  if (by) return [select({ ...state, isChosen: true }, selected + by)]
  const scoped = (change: Partial<Scope>): Step => [{ ...state, scope: { ...scope, ...change }, isChosen: false }]
  switch (key) {
    case 'escape':
      return [state, 'quit']
    case 'tab':
      return [read(state)]
    case 'ctrl-f':
      return scoped({ client: listing.clients[listing.clients.indexOf(scope.client ?? '') + 1] })
    case 'ctrl-r':
      return scoped({ isHere: !scope.isHere })
    case 'ctrl-s':
      return scoped({ sort: NEXT_SORT[scope.sort] })
    case 'ctrl-t':
      return scoped({ titlesOnly: !scope.titlesOnly })
    default:
      return undefined
  }
}

function readerKey(state: State, key: string): Step | undefined {
  if (key === 'escape' || key === 'tab') return [{ ...state, view: 'list', find: EMPTY }]
  if (key === 'ctrl-n' || key === 'ctrl-p' || (key === 'return' && textOf(state.find))) {
    const match = nextMatch(pageOf(state), previewNeedles(state), state.match ?? state.place, key === 'ctrl-p' ? -1 : 1)
    return [match ? showMatch(state, match) : { ...state, message: 'No match in this session.' }]
  }
  const by = STEPS[key] ?? (PAGES[key] ?? 0) * Math.max(1, pageOf(state).height - 1)
  return by ? [scroll(state, by)] : undefined
}

function reviewInput(state: State, pane: ReviewPane, event: InputEvent): Step {
  const changed = pane.after(event)
  if (changed) return [{ ...state, pane: changed }]
  const key = event.type === 'key' ? event.name : event.type === 'text' ? event.text : ''
  if (['escape', 'q', ...REVIEW_KEYS].includes(key)) return [{ ...state, view: 'list', pane: undefined }]
  const by = NEIGHBOURS[key]
  if (!by) return event.type === 'key' ? rowKey(state, key) : [state]
  return state.listing.rows[state.selected + by] ? [select(state, state.selected + by), 'review'] : [state]
}

function rowKey(state: State, key: string): Step {
  if (REVIEW_KEYS.includes(key) && selectedRow(state)) return [state, 'review']
  if (key === 'shift-up' || key === 'shift-down') return [scroll(state, key === 'shift-up' ? -1 : 1)]
  if (key === 'ctrl-o') return [state, { type: 'offer-new', row: selectedRow(state) }]
  const [row, type] = [selectedRow(state), ON_ROW[key as keyof typeof ON_ROW]]
  return row && type ? [state, { type, row }] : [state]
}

function answer(state: State, question: Question, key: string): Step {
  if (key === 'escape') return [{ ...state, question: undefined }]
  if (key === 'return') return [{ ...state, question: undefined }, question.options[question.selected]?.action]
  const selected = clamp(question.selected + (STEPS[key] ?? 0), 0, question.options.length - 1)
  return [{ ...state, question: { ...question, selected } }]
}

function pointed(state: State, event: Extract<InputEvent, { x: number }>): Step {
  const { list } = layoutOf(state)
  const y = event.y - HEAD_ROWS
  const isOnList = event.x < list.width && y < list.height
  if (event.type === 'wheel') {
    return [
      isOnList ? select({ ...state, isChosen: true }, state.selected + event.by) : scroll(state, event.by * WHEEL_ROWS),
    ]
  }
  if (!isOnList || y < 0 || !state.listing.rows[state.top + y]) return [state]
  if (state.isChosen && state.top + y === state.selected) return rowKey(state, 'return')
  return [select({ ...state, isChosen: true }, state.top + y)]
}

const read = (state: State): State =>
  selectedRow(state) ? scroll({ ...state, view: 'read', isChosen: true }, 0) : state

function withField(state: State, field: Field): State {
  if (state.view === 'list') {
    return { ...state, query: field, isChosen: state.isChosen && textOf(field) === textOf(state.query) }
  }
  return textOf(field) === textOf(state.find) ? { ...state, find: field } : atBestMatch({ ...state, find: field })
}

function select(state: State, wanted: number): State {
  const { length } = state.listing.rows
  const { height } = layoutOf({ ...state, view: 'list' }).list
  const selected = clamp(wanted, 0, length - 1)
  return {
    ...state,
    selected,
    top: clamp(Math.min(state.top, length - height), Math.max(0, selected - height + 1), selected),
  }
}

function scroll(state: State, by: number): State {
  const page = pageOf(state)
  const [wanted, last] = [moved(page, state.place, by), lastPlace(page, page.height)]
  return { ...state, place: compare(wanted, last) < 0 ? wanted : last }
}

function showMatch(state: State, match: Place): State {
  return scroll({ ...state, match, place: match }, -Math.floor(pageOf(state).height / 3))
}

function atBestMatch(state: State): State {
  const match = bestMatch(pageOf(state), previewNeedles(state))
  return match ? showMatch(state, match) : { ...state, match }
}

export function withListing(state: State, listing: Listing): State {
  const kept = state.isChosen ? listing.rows.findIndex((row) => isSameSession(row, selectedRow(state))) : 0
  const unfiltered = textOf(state.query).trim() ? state.unfiltered : listing.rows
  return select({ ...state, listing, unfiltered }, kept < 0 ? state.selected : kept)
}

/** A session that grows while it is being read stays where the reader is. */
export function withPreview(state: State, preview: Preview | undefined): State {
  const isKept = state.isChosen && isSameSession(preview?.row, state.preview?.row)
  if (!isKept) return atBestMatch({ ...state, preview, place: START })
  return scroll({ ...state, preview, place: state.place.line < (preview?.lines.length ?? 0) ? state.place : START }, 0)
}

export function withPane(state: State, pane: ReviewPane): State {
  return { ...state, view: 'review', pane, isChosen: true, find: EMPTY }
}

export function withReview(state: State, review: Review | undefined): State {
  if (review) return { ...state, pane: state.pane?.showing(review) }
  return { ...state, view: 'list', pane: undefined, message: 'That session has just been forgotten.' }
}

export function resized(state: State, size: Size): State {
  return scroll(select({ ...state, size, pane: state.pane?.resized(reviewSize(size)) }, state.selected), 0)
}
