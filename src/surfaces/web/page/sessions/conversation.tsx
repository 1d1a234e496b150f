// One session, to read: docs/reading.md.
import { useState } from 'preact/hooks'
import { type Recap, recapLines } from '../../../../model/recap.ts'
import { clientWithLabel, type OpenSession, type Session } from '../../../../model/session.ts'
import { inertLine } from '../../../../model/text.ts'
import { dayOf } from '../../../../model/time.ts'
import { Link, toReview } from '../../../../ui/page/address.tsx'
import { useClientLabel } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { useProseReady } from '../../../../ui/page/prose.tsx'
import { GoneAdvice, Place, RecapList, SessionNumber, StateLabel, StateNotes } from '../../../../ui/page/session.tsx'
import { Command } from '../../../../ui/page/text.tsx'
import type { Landing } from './landing.ts'
import { focusMessages, Reader } from './reader/reader.tsx'
import { useTranscript } from './reader/use-transcript.ts'

interface Props {
  client: string
  id: string
  /** How it stands now, if it is open. */
  open: OpenSession | undefined
  landing: Landing | undefined
  /** Changes whenever the session's record does. */
  version: unknown
  now: number
}

export function Conversation({ client, id, open, landing, version, now }: Props) {
  const [withDiffs, setWithDiffs] = useState(false)
  const { value: transcript, error } = useTranscript(client, id, version, withDiffs)
  const isReady = useProseReady()
  const session = transcript?.session
  const title = session ? (session.title ?? id) : (error ?? 'Reading…')
  return (
    <section
      class="conversation"
      aria-label="Conversation"
      tabIndex={-1}
      onFocus={({ target, currentTarget }) => target === currentTarget && focusMessages(currentTarget)}
    >
      <header class="row">
        <h1 title={session && inertLine(title)}>{title}</h1>
        {session && <StateLabel of={open ?? session} />}
        {session && (
          <Link to={toReview(session)} class="button" title="What it changed and checked">
            Review
          </Link>
        )}
        <Link to={{ session: null }} class="quiet" title="Close">
          <Icon name="close" label="Close" />
        </Link>
      </header>
      {transcript && isReady && (
        <Reader transcript={transcript} landing={landing} isOpen={!!open} onFind={() => setWithDiffs(true)}>
          <About session={transcript.session} recap={transcript.recap} open={open} now={now} />
        </Reader>
      )}
    </section>
  )
}

function About({ session, recap, open, now }: Pick<Props, 'open' | 'now'> & { session: Session; recap: Recap }) {
  const label = clientWithLabel(open ?? session, useClientLabel()(session.client))
  return (
    <div class="about">
      <p class="facts">
        <SessionNumber number={open?.number} />
        <span>
          {label} · <Place of={open ?? session} /> · {dayOf(session.startedAt)}
        </span>
      </p>
      <StateNotes of={open ?? session} now={now} />
      <GoneAdvice of={{ ...(open ?? session), sourceGone: session.sourceGone }} class="caution" />
      {session.resume && <Command text={session.resume} />}
      {recapLines(recap, session.title).length > 0 && (
        <div class="where-left">
          <h2>{recap.by ? `Summary by ${recap.by}` : 'Last turn'}</h2>
          <RecapList recap={recap} title={session.title} />
        </div>
      )}
    </div>
  )
}
