// One open session: which it is, what it asks or does, and what can be done about it.

import { useId, useLayoutEffect, useRef } from 'preact/hooks'
import { clientWithLabel, groupOf, needsUser, type OpenSession } from '../../../../model/session.ts'
import { GONE_MARK, placeName, snoozeText, stateText } from '../../../../model/state-words.ts'
import { inertLine } from '../../../../model/text.ts'
import { duration, momentOf } from '../../../../model/time.ts'
import { type Act, SnoozeChoices } from '../../../../ui/page/actions.tsx'
import { keyOf, Link, toReview, toSession } from '../../../../ui/page/address.tsx'
import { useClientLabel } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Avatar, GoneMark, Place, SessionNumber, StateLabel, StateNotes } from '../../../../ui/page/session.tsx'

/** The actions that ask something first. */
export type Question = 'snooze' | 'close'

interface Props {
  session: OpenSession
  now: number
  /** Tab stops only in this row, and so gets past the list in a few presses. */
  isCurrent: boolean
  question: Question | undefined
  ask(question: Question | undefined): void
  act: Act
}

export function Row(props: Props) {
  const { session, now, isCurrent, question } = props
  const { client, id, number, title, asks, doing, since, evidence } = session
  const tabIndex = isCurrent ? 0 : -1
  const [what, notes] = [useId(), useId()]
  const clientName = clientWithLabel(session, useClientLabel()(client))
  const guesses = evidence.filter(({ unsure }) => unsure).map(({ says }) => says)
  const snooze = snoozeText(session, now)
  const state = [
    stateText({ ...session, evidence: [] }),
    guesses.length > 0 && 'inferred',
    snooze,
    session.sourceGone && GONE_MARK,
  ]
  const name = inertLine([number, clientName, placeName(session), ...state].filter(Boolean).join(', '))
  return (
    <li
      class={`open-session tone-${groupOf(session)} ${needsUser(session) ? 'needs-user' : ''}`}
      data-key={keyOf(session)}
      tabIndex={tabIndex}
      aria-label={name}
      aria-describedby={`${what} ${notes}`}
    >
      <SessionNumber number={number} />
      <div class="where">
        <Place of={session} />
        <small>
          <span aria-hidden="true">
            <Avatar client={client} />
          </span>
          {clientName}
        </small>
      </div>
      <div class="what" id={what}>
        <Link to={toSession(session)} class="title" title="Read the conversation" tabIndex={-1}>
          {title ?? `Session ${id.slice(0, 8)}`}
        </Link>
        <GoneMark of={session} />
        {asks && <code class="asks">{asks}</code>}
        {doing && !asks && (
          <p class="doing" title={inertLine(doing)}>
            {doing}
          </p>
        )}
        <StateNotes of={{ ...session, concerns: [] }} now={now} />
      </div>
      <StateNotes of={{ ...session, failure: null }} now={now} id={notes} />
      <div class="how">
        <StateLabel of={session} />
        <small>
          <time title={`Since ${momentOf(since)}`}>for {duration(now - since)}</time>
          {guesses.length > 0 && (
            <span class="inferred" title={inertLine(guesses.join('; '))}>
              inferred
            </span>
          )}
        </small>
        {snooze && (
          <small class="snooze">
            <Icon name="snoozed" />
            {snooze}
          </small>
        )}
      </div>
      {question ? <Answers key={question} {...props} /> : <Actions {...props} />}
    </li>
  )
}

/** Each keeps its place whether or not the others are on offer, so a change of state puts none under the pointer. */
function Actions({ session, isCurrent, ask, act }: Props) {
  const tabIndex = isCurrent ? 0 : -1
  const button = (label: string, title: string, onClick: () => void, isOffered = true) =>
    isOffered ? (
      <button type="button" class={label === 'Jump' ? 'button' : 'quiet'} {...{ title, tabIndex, onClick }}>
        {label}
      </button>
    ) : (
      <span />
    )
  return (
    <div class="offers" data-arrows>
      {button('Jump', 'Go to its window (Enter)', () => act('jump'))}
      <Link to={toReview(session)} class="quiet" title="What it changed and checked (r)" tabIndex={tabIndex}>
        Review
      </Link>
      {session.snoozedUntil
        ? button('Wake', 'End its snooze (s)', () => act('snooze', { minutes: 0 }))
        : button('Snooze', 'Leave it for later (s)', () => ask('snooze'), needsUser(session))}
      {button('Dismiss', 'Mark it as seen (d)', () => act('dismiss'), session.unseen)}
      {button('Clear', 'For a session that has ended, though perch lists it (x)', () => ask('close'))}
    </div>
  )
}

function Answers({ question, ask, act }: Props) {
  const usual = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => usual.current?.focus(), [])
  const isSnooze = question === 'snooze'
  return (
    <fieldset class="answers" aria-label={isSnooze ? 'Snooze for' : 'Has it ended?'} data-arrows>
      {isSnooze ? (
        <SnoozeChoices act={act} />
      ) : (
        <>
          <span aria-hidden="true">Has it ended?</span>
          <button ref={usual} type="button" class="button" onClick={() => act('close')}>
            Count as ended
          </button>
        </>
      )}
      <button type="button" class="quiet" onClick={() => ask(undefined)}>
        Cancel
      </button>
    </fieldset>
  )
}
