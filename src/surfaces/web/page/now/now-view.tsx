// Who needs the user: every open session of every project, the most urgent first.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import { couldNotTell, noneOpen, type Warning, warningLines } from '../../../../model/errors.ts'
import { countByGroup, needsUser, type OpenSession, STATUS_GROUPS } from '../../../../model/session.ts'
import { type Act, NOTHING_TO, type Said, send } from '../../../../ui/page/actions.tsx'
import { go, keyOf, Link, toReview, toSession } from '../../../../ui/page/address.tsx'
import { useEscape, useKeys } from '../../../../ui/page/keyboard.ts'
import { useAnswer } from '../../../../ui/page/requests.ts'
import { Command } from '../../../../ui/page/text.tsx'
import type { View, ViewProps } from '../../../../ui/page/view.ts'
import { type Question, Row } from './row.tsx'
import { keyAround, useSteadyList } from './steady-list.ts'

export const nowView: View = {
  name: 'now',
  label: 'Now',
  Page: NowView,
  focus: ['.open-session[tabindex="0"]'],
  keys: [
    ['j k ↓ ↑', 'Next or previous session'],
    ['Home End', 'First or last'],
    ['n', 'Next that needs you'],
    ['Enter', 'Jump to its terminal'],
    ['r', 'Review it'],
    ['c', 'Read its conversation'],
    ['s', 'Snooze it, or wake it'],
    ['d', 'Dismiss it, as seen'],
    ['x', 'Clear it, as ended'],
  ],
}

const SAID_MS = 10_000
const MOVED: Said = { ok: false, message: 'The list had just moved, so nothing was done. Try again.' }

/** Outlives the view, so that coming back from a review goes on at the same session. */
let lastFocused: string | undefined
let lastInNeed: string[] = []

/** The others, from the one after `key` and round to the one before it. */
function after(key: string, keys: string[]): string[] {
  const place = keys.indexOf(key)
  return place < 0 ? keys : [...keys.slice(place + 1), ...keys.slice(0, place)]
}

/** The session that the view was left at, or the next that needs the user if that one was dealt with meanwhile. */
function placeOnReturn(inNeed: string[]): string | undefined {
  if (!lastFocused || !lastInNeed.includes(lastFocused) || inNeed.includes(lastFocused)) return lastFocused
  return after(lastFocused, lastInNeed).find((key) => inNeed.includes(key)) ?? inNeed[0] ?? lastFocused
}

function NowView({ sessions, isLive, version, now: heardAt }: ViewProps) {
  const now = useClock(heardAt, isLive)
  const scroller = useRef<HTMLElement>(null)
  const list = useSteadyList(scroller)
  const inNeed = sessions.filter(needsUser).map(keyOf)
  const [current, setCurrent] = useState(() => placeOnReturn(inNeed))
  const [asked, setAsked] = useState<{ key: string; question: Question }>()
  const [said, say] = useState<Said & { about?: OpenSession }>()
  const keys = sessions.map(keyOf)
  const tabStop = keys.find((key) => key === current) ?? keys[0]

  useLayoutEffect(() => {
    lastInNeed = inNeed
  })

  // A failure stays until the next action, since it may hold a command to copy.
  useEffect(() => {
    const timer = said?.ok || said === MOVED ? setTimeout(() => say(undefined), SAID_MS) : undefined
    return () => clearTimeout(timer)
  }, [said])

  const askOf = (session: OpenSession) => (question: Question | undefined) =>
    setAsked(question && { key: keyOf(session), question })
  const actOn =
    (about: OpenSession): Act =>
    async (action, body) => {
      setAsked(undefined)
      // A screen reader repeats nothing that has not changed.
      say(undefined)
      // At once, so that the next key need not wait for the list to move.
      const next = (action === 'dismiss' || body?.minutes) && after(keyOf(about), inNeed)[0]
      if (next) list.focus(next, { preventScroll: !document.activeElement?.matches(':focus-visible') })
      const answer = await send(about, action, body)
      if (!answer.ok && next && list.focused() === next) list.focus(keyOf(about))
      say({ ...answer, about })
    }

  /** `to` is given the focused row's place, or -1. */
  const move = (to: (place: number) => number) => (event: KeyboardEvent) => {
    event.preventDefault()
    list.focus(keys[to(keys.indexOf(list.focused() ?? ''))])
  }
  const step = (by: number) => move((place) => (place < 0 ? keys.indexOf(tabStop ?? '') : place + by))
  const onFocused = (action: (session: OpenSession) => void) => (event: KeyboardEvent) => {
    const session = sessions.find((each) => keyOf(each) === list.focused())
    if (!session) return
    event.preventDefault()
    if (event.repeat) return
    if (list.isMeantByKey(keyOf(session))) action(session)
    else say(MOVED)
  }
  const refuse = (about: OpenSession, message: string): void => say({ ok: false, message, about })
  const jump = onFocused((session) => actOn(session)('jump'))
  const isOnRow = ({ target }: KeyboardEvent): boolean => target instanceof Element && target.matches('[data-key]')
  useEscape(!!asked, () => setAsked(undefined))
  useKeys({
    ...{ j: step(1), ArrowDown: step(1), k: step(-1), ArrowUp: step(-1) },
    Home: move(() => 0),
    End: move(() => keys.length - 1),
    // Those that need the user come first.
    n: move((place) => (place + 1 < inNeed.length ? place + 1 : sessions.findIndex(needsUser))),
    ArrowRight: (event) => isOnRow(event) && document.querySelector<HTMLElement>(':focus button')?.focus(),
    Enter: (event) => isOnRow(event) && jump(event),
    r: onFocused((session) => go(toReview(session))),
    c: onFocused((session) => go(toSession(session))),
    s: onFocused((session) => {
      if (session.snoozedUntil) actOn(session)('snooze', { minutes: 0 })
      else if (needsUser(session)) askOf(session)('snooze')
      else refuse(session, NOTHING_TO.snooze)
    }),
    d: onFocused((session) => (session.unseen ? actOn(session)('dismiss') : refuse(session, NOTHING_TO.dismiss))),
    x: onFocused((session) => askOf(session)('close')),
  })

  function holdBackStrayClick(event: MouseEvent): void {
    const key = keyAround(event.target)
    // A click from the keyboard or a screen reader has no `detail`, and no place.
    if (!key || event.detail === 0 || list.isMeantByClick(key, event)) return
    event.preventDefault()
    event.stopPropagation()
    // After a double click, the first click's result stays on show.
    if (event.detail === 1) say(MOVED)
  }
  function onFocusIn({ target }: FocusEvent): void {
    lastFocused = keyAround(target)
    setCurrent(lastFocused)
    setAsked((open) => (open?.key === lastFocused ? open : undefined))
  }

  return (
    <div class="now">
      <section ref={scroller} tabIndex={-1} aria-label="Open sessions">
        {sessions.length > 0 ? <Summary sessions={sessions} isLive={isLive} /> : <Nobody {...{ isLive, version }} />}
        <ul onMouseDownCapture={holdBackStrayClick} onClickCapture={holdBackStrayClick} onFocusIn={onFocusIn}>
          {sessions.map((session) => (
            <Row
              key={keyOf(session)}
              session={session}
              now={now}
              isCurrent={keyOf(session) === tabStop}
              question={asked?.key === keyOf(session) ? asked.question : undefined}
              ask={askOf(session)}
              act={actOn(session)}
            />
          ))}
        </ul>
      </section>
      <footer>
        <output class={said?.ok === false ? 'tone-failed' : undefined} aria-live="polite">
          {said?.about && <b>Session {said.about.number}: </b>}
          {said?.message}
        </output>
        {!said && sessions.length > 0 && <Hints />}
      </footer>
    </div>
  )
}

function Summary({ sessions, isLive }: Pick<ViewProps, 'sessions' | 'isLive'>) {
  const counts = countByGroup(sessions)
  const { length } = sessions.filter(needsUser)
  const heading =
    length === 0 ? 'Nothing needs you' : length === 1 ? '1 session needs you' : `${length} sessions need you`
  return (
    <header>
      <h1 aria-live="polite">{isLive ? heading : 'As last seen'}</h1>
      <p>
        {STATUS_GROUPS.filter((group) => counts[group] > 0).map((group) => (
          <span key={group} class={`state tone-${group}`}>
            {counts[group]} {group}
          </span>
        ))}
      </p>
    </header>
  )
}

function Nobody({ isLive, version }: Pick<ViewProps, 'isLive' | 'version'>) {
  const warnings = warningLines(useAnswer<Warning[]>('/warnings', version).value ?? [])
  const heading = couldNotTell(warnings) ? noneOpen(warnings) : 'No session is open'
  return (
    <div class="nobody">
      <h1>{isLive ? heading : 'No session was open when perch last answered'}</h1>
      <p>
        Start a coding agent in any folder, and it appears here. Earlier ones are in{' '}
        <Link to={{ view: 'sessions' }}>Sessions</Link>.
      </p>
      <p>If one is running and does not show, this says why:</p>
      <Command text="perch doctor" />
    </div>
  )
}

const HINTS = { j: 'next', k: 'previous', Enter: 'jump', r: 'review', s: 'snooze', d: 'dismiss', '?': 'all keys' }

function Hints() {
  return (
    <p class="hints">
      {Object.entries(HINTS).map(([key, does]) => (
        <span key={key}>
          <kbd>{key}</kbd> {does}
        </span>
      ))}
    </p>
  )
}

/** The server's time, by the second. It stands still while perch does not answer, since the states may have ended. */
function useClock(heardAt: number, isLive: boolean): number {
  const [, setTicks] = useState(0)
  const offset = useMemo(() => heardAt - Date.now(), [heardAt])
  useEffect(() => {
    if (!isLive) return
    const timer = setInterval(() => document.hidden || setTicks((ticks) => ticks + 1), 1000)
    return () => clearInterval(timer)
  }, [isLive])
  return isLive ? Date.now() + offset : heardAt
}
