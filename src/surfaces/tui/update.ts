// How input and news change the state. Pure: whatever else must happen is returned as an action.

import type { Review, ReviewPane } from '../../features/review/public.ts'
import { LIMITS } from '../../model/limits.ts'
import { isSameSession } from '../../model/session.ts'
import type { InputEvent } from '../../ui/terminal/input.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { EMPTY, edited, type Field, textOf, typed } from './field.ts'
import { passageOf, seekFirst } from './matches.ts'
import { compare, lastPlace, linesAt, moved, type Place, START } from './page.ts'
import {
  type Action,
  type Control,
  HEAD_ROWS,
  type Listing,
  layoutOf,
  type Preview,
  pageOf,
  type Question,
  reviewSize,
  type Scope,
  type State,
  selectedRow,
} from './state.ts'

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
const SCROLLS: Record<string, number> = { 'shift-up': -1, 'shift-down': 1 }
const MATCH_STEPS: Record<string, 1 | -1> = { 'shift-left': -1, 'shift-right': 1 }
/** Both, since many terminals keep one for their own scrolling. */
const ENDS: Record<string, 1 | -1> = { 'shift-home': -1, 'ctrl-home': -1, 'shift-end': 1, 'ctrl-end': 1 }
/** They act on the preview, which must be the selected row's by then. */
export const PREVIEW_KEYS = ['tab', ...Object.keys({ ...SCROLLS, ...MATCH_STEPS, ...ENDS })]
/** They go on from the current match, which must have been found by then. */
export const MATCH_KEYS = ['ctrl-n', 'ctrl-p', 'return', ...Object.keys(MATCH_STEPS)]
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

  if (state.view === 'read' && (key === 'home' || key === 'end')) return [toEnd(state, key === 'end' ? 1 : -1)]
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
  if (key === 'escape' || key === 'tab')
    return [refitted({ ...state, view: 'list', find: EMPTY, seek: undefined }, state)]
  if (key === 'ctrl-n' || key === 'ctrl-p' || (key === 'return' && textOf(state.find))) {
    return [toMatch(state, key === 'ctrl-p' ? -1 : 1)]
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
  if (SCROLLS[key]) return [scroll(state, SCROLLS[key])]
  if (MATCH_STEPS[key]) return [toMatch(state, MATCH_STEPS[key])]
  if (ENDS[key]) return [toEnd(state, ENDS[key])]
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
  selectedRow(state) ? refitted({ ...state, view: 'read', isChosen: true }, state) : state

function withField(state: State, field: Field): State {
  if (state.view === 'list') {
    return { ...state, query: field, isChosen: state.isChosen && textOf(field) === textOf(state.query) }
  }
  const changed = { ...state, find: field }
  if (textOf(field) === textOf(state.find)) return changed
  return scroll({ ...changed, match: undefined, seek: textOf(field).trim() ? seekFirst() : undefined }, 0)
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
  if (state.isAtEnd && by >= 0) return { ...state, place: lastPlace(page, page.height) }
  // Down to the foot of the pane and back, so that the end is drawn only when it is near.
  const below = Math.max(0, page.height - 1)
  const foot = moved(page, moved(page, state.place, by), below)
  const isAtEnd = by > 0 && compare(moved(page, foot, 1), foot) === 0
  return { ...state, place: moved(page, foot, -below), isAtEnd }
}

function toEnd(state: State, end: 1 | -1): State {
  return scroll({ ...state, place: START, isAtEnd: end > 0, match: undefined, seek: undefined }, 0)
}

function isInView(state: State, place: Place): boolean {
  const page = pageOf(state)
  const row = moved(page, place, 0)
  return compare(row, state.place) >= 0 && compare(row, moved(page, state.place, page.height - 1)) <= 0
}

/** From the current match, or from the top of the pane once that has been scrolled away. */
function toMatch(state: State, by: 1 | -1): State {
  const page = pageOf(state)
  if (page.needles.length === 0) return { ...state, message: 'Type the words to find first.' }
  const current = state.match && isInView(state, state.match) ? state.match : undefined
  const edge = by > 0 ? state.place : moved(page, state.place, page.height - 1)
  return { ...state, seek: { from: current ?? edge, by, orThere: !current, isAsked: true } }
}

/** With the outcome of its `seek`. */
export function withMatch(state: State, match: Place | undefined): State {
  const message = !match && state.seek?.isAsked ? 'No match in this session.' : state.message
  return showMatch({ ...state, seek: undefined, message }, match)
}

function showMatch(state: State, match: Place | undefined): State {
  if (!match) return { ...state, match }
  const page = pageOf(state)
  return scroll({ ...state, match, isAtEnd: false, place: moved(page, match, -Math.floor(page.height / 3)) }, 0)
}

/** For a pane of another size. A match that was in view stays so. */
function refitted(state: State, before: State): State {
  const [fitted, { match }] = [scroll(state, 0), before]
  const isLost = match && !state.isAtEnd && isInView(before, match) && !isInView(fitted, match)
  return isLost ? showMatch(fitted, match) : fitted
}

export function withListing(state: State, listing: Listing): State {
  const kept = state.isChosen ? listing.rows.findIndex((row) => isSameSession(row, selectedRow(state))) : 0
  const unfiltered = listing.isNarrowed ? state.unfiltered : listing.rows
  return select({ ...state, listing, unfiltered }, kept < 0 ? state.selected : kept)
}

/** It opens on the row's snippet. A session that grows while it is being read stays where the reader is. */
export function withPreview(state: State, preview: Preview | undefined): State {
  const isSame = !state.preview?.isLoading && isSameSession(preview?.row, state.preview?.row)
  const changed = {
    ...state,
    preview,
    previewedFor: state.listing.needles,
    matches: isSame ? state.matches : undefined,
  }
  const openedOn = ({ preview, previewedFor }: State): string =>
    JSON.stringify([previewedFor, preview?.row.matchedIn, preview?.row.matchedAt])
  const page = pageOf(changed)
  const has = ({ message, line }: Place): boolean => line < linesAt(page, message).length
  const isKept = isSame && (openedOn(changed) === openedOn(state) || state.view === 'read') && has(state.place)
  if (isKept) return scroll({ ...changed, match: state.match && has(state.match) ? state.match : undefined }, 0)
  const passage = preview && passageOf(page, preview.row)
  // A commit or a pull request is from no message, but one may name it.
  const seek = !passage && preview?.row.snippet && preview.row.matchedIn !== 'heading' ? seekFirst() : undefined
  return showMatch({ ...changed, place: START, isAtEnd: false, seek }, passage)
}

export function withPane(state: State, pane: ReviewPane): State {
  return { ...state, view: 'review', pane, isChosen: true, find: EMPTY }
}

export function withReview(state: State, review: Review | undefined): State {
  if (review) return { ...state, pane: state.pane?.showing(review) }
  return { ...state, view: 'list', pane: undefined, message: 'That session has just been forgotten.' }
}

export function resized(state: State, size: Size): State {
  return refitted(select({ ...state, size, pane: state.pane?.resized(reviewSize(size)) }, state.selected), state)
}
