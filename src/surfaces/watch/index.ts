// Runs the screen of `status --watch`: keys and updates change the state, which is then drawn.
import type { ActionResult, SessionApi, Update } from '../../engine/api.ts'
import { Failure, Outdated, warningLines } from '../../model/errors.ts'
import { isSameSession, type OpenSession } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import { type InputEvent, readInput } from '../../ui/terminal/input.ts'
import { paletteFor } from '../../ui/terminal/palette.ts'
import { Screen } from '../../ui/terminal/screen.ts'
import { draw } from './draw.ts'
import { bodySize, initialState, type State } from './state.ts'
import { type Action, afterTime, resized, told, update, withSessions } from './update.ts'

export interface WatchScreen {
  show(update: Update): void
  /** Resolves when the user quits. */
  ended: Promise<void>
  close(): void
}

const MINUTE_MS = 60_000
const CLOCK_MS = { fast: 1000, slow: 5000 }

/** The terminal is taken over at the first update, so that an error before it is printed as any other. */
export function watchScreen(sessions: SessionApi, env: Environment, why: boolean): WatchScreen {
  const hasKeys = process.stdin.isTTY === true
  const screen = new Screen(hasKeys)
  let state = initialState({ size: screen.size, palette: paletteFor(), why, hasKeys })
  let [isOpen, isOver, isReading] = [false, false, false]
  let clock: NodeJS.Timeout | undefined
  let stopReading = (): void => {}
  let reviewedFor = ''
  /** Actions run in the order of their keys. */
  let turns: Promise<unknown> = Promise.resolve()
  let [finish, fail] = [(): void => {}, (_: unknown): void => {}]
  const ended = new Promise<void>((resolve, reject) => {
    ;[finish, fail] = [resolve, reject]
  })

  function set(next: State): void {
    if (isOver) return
    const now = Date.now()
    state = next
    screen.show(draw(state, now))
    clearTimeout(clock)
    // Only an age under a minute counts seconds.
    const isTicking = state.message || state.sessions.some(({ since }) => now - since < MINUTE_MS)
    clock = setTimeout(() => set(afterTime(state, Date.now())), isTicking ? CLOCK_MS.fast : CLOCK_MS.slow)
    readReview().catch(report)
  }

  /** A refusal is shown. Anything else ends the command. */
  function report(error: unknown): void {
    if (error instanceof Failure && !(error instanceof Outdated)) tell({ ok: false, message: error.message })
    else fail(error)
  }

  const tell = ({ message, ok }: ActionResult): void => set(told(state, message, ok, Date.now()))

  /** One read at a time, since git may be slow and the session busy. */
  async function readReview(): Promise<void> {
    if (!state.review || isReading) return
    const { session, pane } = state.review
    const wanted = JSON.stringify([session, pane.wantsDiffs])
    if (reviewedFor === wanted) return
    ;[reviewedFor, isReading] = [wanted, true]
    const { reviewOf } = await import('../../features/review/public.ts')
    const review = await reviewOf({ sessions, env }, session, { diffs: pane.wantsDiffs, cached: true }).finally(() => {
      isReading = false
    })
    const shown = state.review
    if (!shown || !isSameSession(shown.session, session)) return set(state)
    if (!review) return set(told({ ...state, review: undefined }, 'It has nothing to review yet.', false, Date.now()))
    const open = state.sessions.find((each) => isSameSession(each, session))
    set({ ...state, review: { ...shown, pane: shown.pane.showing({ ...review, ...open }) } })
  }

  async function openReview(session: OpenSession): Promise<void> {
    const { ReviewPane } = await import('../../features/review/public.ts')
    const pane = ReviewPane.open({ palette: state.palette, home: env.home }, bodySize(state))
    reviewedFor = ''
    set({ ...state, review: { session, pane } })
  }

  function perform({ type, session }: Action): Promise<ActionResult> {
    if (type === 'dismiss') return sessions.act('dismiss', { sessions: [session] })
    if (type === 'snooze') return sessions.act('snooze', { session, minutes: session.snoozedUntil ? 0 : undefined })
    return sessions.act(type === 'jump' ? 'jump' : 'close', { session })
  }

  /** Keys that are typed ahead of the review wait for it, or its `d` would dismiss. */
  let opening: Promise<void> | undefined

  function onInput(event: InputEvent): void {
    if (opening) return void opening.then(() => onInput(event)).catch(fail)
    const [next, action] = update(state, event, Date.now())
    if (action === 'redraw') screen.forget()
    set(next)
    if (action === 'quit') turns.then(finish, fail)
    else if (action === 'suspend') screen.suspend()
    else if (typeof action !== 'object') return
    else if (action.type !== 'review') turns = turns.then(() => perform(action)).then(tell, report)
    else {
      opening = openReview(action.session)
        .catch(fail)
        .finally(() => {
          opening = undefined
        })
    }
  }

  function onResize(): void {
    screen.forget()
    set(resized(state, screen.size, Date.now()))
  }

  function open(): void {
    isOpen = true
    process.on('uncaughtException', fail)
    process.stdout.on('resize', onResize)
    if (hasKeys) stopReading = readInput(process.stdin, onInput)
    screen.open()
  }

  return {
    ended,
    show({ sessions: listed, warnings }) {
      if (isOver) return
      if (!isOpen) open()
      const now = Date.now()
      const next = withSessions({ ...state, size: screen.size, warnings: warningLines(warnings) }, listed, now)
      // A warning takes a row from the review.
      set(bodySize(next).height === bodySize(state).height ? next : resized(next, next.size, now))
    },
    close() {
      isOver = true
      clearTimeout(clock)
      stopReading()
      process.off('uncaughtException', fail)
      process.stdout.off('resize', onResize)
      screen.close()
    },
  }
}
