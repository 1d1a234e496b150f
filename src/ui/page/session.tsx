// A session's client, state and recap, as every view shows them.

import { createContext, Fragment } from 'preact'
import { useContext } from 'preact/hooks'
import { type Recap, recapLines } from '../../model/recap.ts'
import { groupOf, type OpenSession, type Session, type StatusGroup } from '../../model/session.ts'
import type { Placed, Stated } from '../../model/state-words.ts'
import {
  checkoutName,
  failureText,
  GONE_MARK,
  goneAdvice,
  stateSummary,
  stateText,
  stateWord,
  withNumbers,
} from '../../model/state-words.ts'
import { inertLine } from '../../model/text.ts'
import { Clients, monograms, useClientLabel } from './clients.ts'
import { Icon } from './icon.tsx'

const FIRST_HUE = 40
const GOLDEN_ANGLE = 137.5

/** Each client gets its colour from its place in the server's list. */
export function Avatar({ client }: { client: string }) {
  const names = useContext(Clients).map(({ name }) => name)
  const place = names.indexOf(client)
  const label = useClientLabel()(client)
  return (
    <span class="avatar" role="img" aria-label={label} style={{ '--hue': FIRST_HUE + place * GOLDEN_ANGLE }}>
      {monograms([...names, client]).get(client)}
    </span>
  )
}

/** The number that commands take for an open session. */
export function SessionNumber({ number }: { number: number | null | undefined }) {
  if (typeof number !== 'number') return null
  return (
    <span class="number" title={`Commands take this number: perch jump ${number}`}>
      {number}
    </span>
  )
}

/** A branch or a worktree, as `checkoutName` gives it. */
export function Checkout({ name }: { name: string | null | undefined }) {
  if (!name) return null
  return (
    <span class="checkout" title={inertLine(name)}>
      <Icon name="checkout" label="on" />
      <span>{name}</span>
    </span>
  )
}

/** Its project, and its branch or worktree. */
export function Place({ of: session }: { of: Placed }) {
  return (
    <span class="session-place">
      <span>{session.project}</span> <Checkout name={checkoutName(session)} />
    </span>
  )
}

export function toneOf(session: Stated): StatusGroup | 'ended' {
  return session.state === 'ended' ? session.state : groupOf(session)
}

/** Put `StateNotes` near it: the label has no room for concerns, and only gives "done" a warning sign. */
export function StateLabel({ of: { state, detail, unseen = false, failure = null, concerns = [] } }: { of: Stated }) {
  // Picked out, since a run's `evidence` is not a session's.
  const stated = { state, detail, unseen, failure, concerns }
  const word = stateWord(stated)
  const isDoubtful = concerns.length > 0 && word === 'done'
  return (
    <span class={`state tone-${word}${isDoubtful ? ' doubtful' : ''}`} title={inertLine(stateSummary(stated))}>
      {isDoubtful && <Icon name="concern" label="With a concern" />}
      <span>{stateText(stated)}</span>
    </span>
  )
}

type MaybeGone = Pick<Session, 'id' | 'state' | 'sourceGone'>

/** Wherever a session is listed. Where there is room, `GoneAdvice` spells out its tooltip. */
export function GoneMark({ of: session }: { of: MaybeGone }) {
  if (!session.sourceGone) return null
  return (
    <span class="gone badge" title={goneAdvice(session)}>
      {GONE_MARK}
    </span>
  )
}

export function GoneAdvice({ of: session, class: name = 'gone-advice' }: { of: MaybeGone; class?: string }) {
  if (!session.sourceGone) return null
  // Splitting leaves what was between backticks at the odd places.
  const pieces = goneAdvice(session).split('`')
  return <p class={name}>{pieces.map((piece, index) => (index % 2 ? <code key={piece}>{piece}</code> : piece))}</p>
}

export const OpenSessions = createContext<OpenSession[]>([])

/** Why its last turn failed, and each concern with its evidence. */
export function StateNotes({ of: { failure, concerns = [] }, now, id }: { of: Stated; now: number; id?: string }) {
  const open = useContext(OpenSessions)
  const why = failure && failureText(failure, now)
  if (!why && concerns.length === 0) return null
  return (
    <ul class="notes" id={id} aria-label={concerns.length > 0 ? 'Concerns' : 'Why it failed'}>
      {why && (
        <li class="tone-failed">
          <Icon name="failed" label="Failed" />
          <span>{why}</span>
        </li>
      )}
      {concerns.map(({ kind, says }) => (
        <li key={says} class="tone-waiting">
          <Icon name={kind === 'collision' ? 'collision' : kind === 'stalled' ? 'clock' : 'warning'} />
          <span>{withNumbers(says, open)}</span>
        </li>
      ))}
    </ul>
  )
}

export function RecapList({ recap, title }: { recap: Recap; title: string | null }) {
  const lines = recapLines(recap, title)
  if (lines.length === 0) return null
  return (
    <dl class="recap" title={recap.by ? `Summary by ${recap.by}` : undefined}>
      {lines.map(([label, text]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </Fragment>
      ))}
    </dl>
  )
}
