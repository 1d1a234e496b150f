// One session in the list.
import { useMemo } from 'preact/hooks'
import { labelsOf, type OpenSession } from '../../../../model/session.ts'
import { keyOf, Link, toSession } from '../../../../ui/page/address.tsx'
import {
  Avatar,
  GoneMark,
  Place,
  RecapList,
  SessionNumber,
  StateLabel,
  StateNotes,
} from '../../../../ui/page/session.tsx'
import { Ago, Marked } from '../../../../ui/page/text.tsx'
import type { Listed } from './search.ts'

interface Props {
  found: Listed
  /** How it stands now, if it is open. */
  open: OpenSession | undefined
  isCurrent: boolean
  /** The first that is wholly in view, which can take the focus without moving the list. */
  isTop: boolean
  isTabStop: boolean
  now: number
}

const MINUTE_MS = 60_000

/** The page is drawn again at every frame, and the list can be long. */
export function Result(props: Props) {
  const { found, open, isCurrent, isTop, isTabStop, now } = props
  const time = now - found.updatedAt < 2 * MINUTE_MS ? now : Math.floor(now / MINUTE_MS)
  return useMemo(() => <Row {...props} />, [found, open, isCurrent, isTop, isTabStop, time])
}

function Row({ found, open, isCurrent, isTop, isTabStop, now }: Props) {
  const session: Listed & Partial<OpenSession> = { ...found, ...open }
  const { client, id, title, snippet, highlights, missing, updatedAt, state } = session
  return (
    <Link
      to={toSession(session)}
      class={isTop ? 'result is-top' : 'result'}
      data-key={keyOf(session)}
      isCurrent={isCurrent}
      tabIndex={isTabStop ? 0 : -1}
    >
      <Avatar client={client} />
      <div>
        <strong>{snippet && snippet === title ? <Marked text={title} ranges={highlights} /> : (title ?? id)}</strong>
        {snippet && snippet !== title && (
          <p>
            {session.matchedIn === 'output' && <small>(output) </small>}
            <Marked text={snippet} ranges={highlights} />
          </p>
        )}
        {missing.length > 0 && <small class="lacks">Lacks: {missing.join(', ')}</small>}
        <StateNotes of={session} now={now} />
        <RecapList recap={session.recap} title={title} />
        <small class="row">
          <SessionNumber number={session.number} />
          <span class="fill">
            {[...labelsOf(session), ...(session.project ? [''] : [])].join(' · ')}
            <Place of={session} />
          </span>
          <GoneMark of={session} />
          {(state !== 'ended' || session.detail === 'failed') && <StateLabel of={session} />}
          <Ago at={updatedAt} now={now} />
        </small>
      </div>
    </Link>
  )
}
