// How keys, news and time change the state. Pure: whatever else must happen is returned as an action.
import { isSameSession, needsUser, type OpenSession } from '../../model/session.ts'
import type { InputEvent } from '../../ui/terminal/input.ts'
import type { Size } from '../../ui/terminal/screen.ts'
import { helpLines } from './help.ts'
import { bodySize, HEAD_ROWS, indexIn, pageOf, type State } from './state.ts'

export interface Action {
  type: 'jump' | 'review' | 'snooze' | 'dismiss' | 'close'
  session: OpenSession
}

export type Control = 'quit' | 'suspend' | 'redraw'
type Step = [State, (Action | Control | undefined)?]
/** Which session a key means, in a list of that order. */
type Aim = (sessions: OpenSession[]) => OpenSession | undefined

/** A key that comes this soon after a change was pressed before the user could see it. */
export const REACTION_MS = 600
/** Keys this close together are one gesture: the digits of a number, or a move and what is done there. */
export const GESTURE_MS = 1000
/** After so long without a key, the list goes back to its top. */
export const LEFT_ALONE_MS = 30_000
const MESSAGE_MS = 8000

const ANYWHERE = new Map<string, Control>([
  ['ctrl-c', 'quit'],
  ['ctrl-d', 'quit'],
  ['ctrl-z', 'suspend'],
  ['ctrl-l', 'redraw'],
])
/** In the review `d` is the diff, so Ctrl-X dismisses too, as in the picker. */
const ACTIONS = new Map<string, Action['type']>([
  ['return', 'jump'],
  ['r', 'review'],
  ['s', 'snooze'],
  ['d', 'dismiss'],
  ['ctrl-x', 'dismiss'],
  ['x', 'close'],
])

export const told = (state: State, text: string, ok: boolean, at: number): State => ({
  ...state,
  message: { text, ok, at },
})

export function update(before: State, event: InputEvent, now: number): Step {
  // Pasted text is not keys, whatever it spells.
  const key = event.type === 'key' ? event.name : event.type === 'text' && event.text.length === 1 ? event.text : ''
  const state: State = { ...before, message: undefined, clearing: undefined, digits: '', keyAt: now }
  if (ANYWHERE.has(key)) return [state, ANYWHERE.get(key)]
  if (before.clearing) return key === 'y' ? [state, { type: 'close', session: before.clearing }] : [state]
  if (state.help !== undefined) return [inHelp(state, state.help, stepOf(state, event, key))]
  if (state.review) return inReview(state, state.review, event, key)
  if (key === 'q') return [state, 'quit']
  if (key === '?' || key === 'f1') return [{ ...state, help: 0 }]
  if (/^\d$/.test(key)) return [byNumber(state, now - before.keyAt < GESTURE_MS ? before.digits : '', key, now)]
  if (key === 'tab' || key === 'shift-tab') return [toNextInNeed(state, key === 'tab' ? 1 : -1, now)]
  if (event.type === 'click') return [clicked(state, event.y, now)]
  const by = stepOf(state, event, key)
  if (by) return [aimed(state, (sessions) => stepped(sessions, state.selected, by), now)]
  const type = ACTIONS.get(key)
  return type ? acted(state, type, now) : [state]
}

function stepOf(state: State, event: InputEvent, key: string): number {
  if (event.type === 'wheel') return event.by
  const page = Math.max(1, bodySize(state).height - 2)
  const steps: [string[], number][] = [
    [['down', 'j', 'ctrl-n'], 1],
    [['up', 'k', 'ctrl-p'], -1],
    [['pagedown'], page],
    [['pageup'], -page],
    [['end', 'G'], Number.POSITIVE_INFINITY],
    [['home', 'g'], Number.NEGATIVE_INFINITY],
  ]
  return steps.find(([keys]) => keys.includes(key))?.[1] ?? 0
}

function stepped(sessions: OpenSession[], from: OpenSession | undefined, by: number): OpenSession | undefined {
  return sessions[Math.max(0, Math.min(indexIn(sessions, from) + by, sessions.length - 1))]
}

function select(state: State, selected: OpenSession | undefined, now: number): State {
  return { ...state, selected, top: pageOf({ ...state, selected }, now).above.length }
}

/** Selects, and notes whether the same key would have meant another session a moment ago. */
function aimed(state: State, aim: Aim, now: number): State {
  const { before, misaimedAt } = state
  const target = aim(state.sessions)
  const isMisaimed = before && now - before.movedAt < REACTION_MS && !isSameSession(aim(before.sessions), target)
  const goesOn = misaimedAt !== undefined && now - misaimedAt < GESTURE_MS
  return { ...select(state, target, now), misaimedAt: isMisaimed || goesOn ? now : undefined }
}

function byNumber(state: State, earlier: string, digit: string, now: number): State {
  const known = [...state.sessions, ...(state.before?.sessions ?? [])].map(({ number }) => String(number))
  const goesOn = known.some((number) => number.length > earlier.length && number.startsWith(earlier))
  const digits = goesOn ? earlier + digit : digit
  const aim: Aim = (sessions) => sessions.find(({ number }) => String(number) === digits)
  const next = { ...aimed({ ...state, misaimedAt: undefined }, aim, now), digits }
  const mayFollow = state.sessions.some(({ number }) => String(number).startsWith(digits))
  return mayFollow ? next : told(next, `There is no [${digits}].`, false, now)
}

function toNextInNeed(state: State, by: 1 | -1, now: number): State {
  const inNeed = state.sessions.filter(needsUser)
  if (inNeed.length === 0) return told(state, 'No session needs you.', true, now)
  const at = indexIn(inNeed, state.selected)
  const next = inNeed.at(at < 0 ? Math.min(by, 0) : (at + by) % inNeed.length)
  return { ...select(state, next, now), misaimedAt: undefined }
}

function clicked(state: State, y: number, now: number): State {
  const session = pageOf(state, now).lines[y - HEAD_ROWS]?.session
  if (!session) return state
  return { ...select(state, session, now), misaimedAt: now - state.shiftedAt < REACTION_MS ? now : undefined }
}

function acted(state: State, type: Action['type'], now: number): Step {
  const { selected: session, misaimedAt } = state
  if (state.sessions.length === 0) return [state]
  if (!session) return [told(state, 'Choose a session first: ↑ ↓, or its number.', false, now)]
  if (misaimedAt !== undefined && now - misaimedAt < GESTURE_MS) {
    const text = `The list has just moved. Press the key again if you mean [${session.number}].`
    return [told({ ...state, misaimedAt: undefined }, text, false, now)]
  }
  return type === 'close' ? [{ ...state, clearing: session }] : [state, { type, session }]
}

function inHelp(state: State, top: number, by: number): State {
  const { width, height } = bodySize(state)
  return { ...state, help: by ? Math.max(0, Math.min(top + by, helpLines(width).length - height)) : undefined }
}

function inReview(state: State, review: NonNullable<State['review']>, event: InputEvent, key: string): Step {
  const pane = review.pane.after(event.type === 'text' && 'jk'.includes(key) ? asArrow(key) : event)
  if (pane) return [{ ...state, review: { ...review, pane } }]
  const list = { ...state, review: undefined }
  if (['escape', 'q', 'r'].includes(key)) return [list]
  const type = ACTIONS.get(key)
  return type && type !== 'close' ? [list, { type, session: review.session }] : [state]
}

const asArrow = (key: string): InputEvent => ({ type: 'key', name: { j: 'down', k: 'up' }[key] ?? '' })

export function withSessions(state: State, sessions: OpenSession[], now: number): State {
  const current = (session: OpenSession | undefined): OpenSession | undefined => sessions[indexIn(sessions, session)]
  const orderOf = (list: OpenSession[]): string =>
    JSON.stringify(list.map((each) => [each.number, each.client, each.id]))
  const linesOf = (each: State): string => orderOf(pageOf(each, now).lines.map(({ session }) => session))
  const { before, review } = state
  const isFirst = before === undefined
  const isSettled = !before || now - before.movedAt >= REACTION_MS
  const next: State = {
    ...state,
    sessions,
    // When its session goes, no other takes its place: a key may be on its way.
    selected: isFirst && state.hasKeys ? sessions[0] : current(state.selected),
    clearing: current(state.clearing),
    review: review && { ...review, session: current(review.session) ?? review.session },
  }
  if (isFirst) return { ...next, before: { sessions, movedAt: 0 } }
  if (orderOf(sessions) !== orderOf(state.sessions)) {
    next.before = { sessions: isSettled ? state.sessions : before.sessions, movedAt: now }
  }
  const settled = afterTime(select(next, next.selected, now), now)
  return linesOf(settled) === linesOf(state) ? settled : { ...settled, shiftedAt: now }
}

/** A pane that is left alone shows those that need the user, and not a selection that has sunk out of view. */
export function afterTime(state: State, now: number): State {
  const message = state.message && now - state.message.at < MESSAGE_MS ? state.message : undefined
  if (state.top === 0 || now - state.keyAt < LEFT_ALONE_MS || state.review) return { ...state, message }
  const atTop = { ...state, message, top: 0, clearing: undefined }
  return pageOf(atTop, now).above.length === 0 ? atTop : { ...atTop, selected: undefined }
}

export function resized(state: State, size: Size, now: number): State {
  const { review, help } = state
  const next = select({ ...state, size, help: help && 0 }, state.selected, now)
  return { ...next, review: review && { ...review, pane: review.pane.resized(bodySize(next)) } }
}
