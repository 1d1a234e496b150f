// One session's messages, with the words that were searched for marked.
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Recap } from '../../../../model/recap.ts'
import { highlightsIn } from '../../../../model/search/snippet.ts'
import type { Message, OpenSession, Session } from '../../../../model/session.ts'
import { clockOf, dayOf } from '../../../../model/time.ts'
import { Link, toReview } from '../../../../ui/page/address.tsx'
import { useClientLabel } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Prose, useProseReady, WithMatches } from '../../../../ui/page/prose.tsx'
import { sessionPath, useAnswer } from '../../../../ui/page/requests.ts'
import { Place, RecapList, SessionNumber, StateLabel, StateNotes } from '../../../../ui/page/session.tsx'
import { Command, Excerpt } from '../../../../ui/page/text.tsx'
import type { Landing } from './landing.ts'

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

const PAGE = 300

export function Conversation({ client, id, open, landing, version, now }: Props) {
  const needles = useMemo(() => landing?.needles ?? [], [landing])
  const { value: session, error } = useAnswer<Session & { messages: Message[]; recap: Recap }>(
    sessionPath({ client, id }),
    version,
  )
  const label = useClientLabel()(client)
  const [pages, setPages] = useState(1)
  const frame = useRef<HTMLElement>(null)
  // Rows would change height if they were drawn before the Markdown parser has loaded.
  const messages = (useProseReady() && session?.messages) || []
  const firstMatch = useMemo(
    () => (needles.length > 0 ? messages.findIndex(({ text }) => highlightsIn(text, needles).length > 0) : -1),
    [messages, needles],
  )
  const shown = Math.max(0, firstMatch) + pages * PAGE
  // The page is drawn again at every tick, and a conversation can be long.
  const items = useMemo(
    () =>
      messages
        .slice(0, shown)
        .map((message, index) => <MessageItem key={index} message={message} speaker={label} needles={needles} />),
    [messages, shown, label, needles],
  )
  useEffect(() => {
    if (firstMatch > 0) frame.current?.querySelector('mark')?.scrollIntoView({ block: 'center' })
  }, [firstMatch])

  return (
    <section class="conversation" aria-label="Conversation" tabIndex={-1} ref={frame}>
      <header>
        <h1>{session ? (session.title ?? id) : (error ?? 'Reading…')}</h1>
        {session && (
          <Link to={toReview(session)} class="button" title="What it changed and checked">
            Review
          </Link>
        )}
        <Link to={{ session: null }} class="quiet" title="Close">
          <Icon name="close" label="Close" />
        </Link>
      </header>
      {session && (
        <p class="about">
          <SessionNumber number={open?.number} />
          <StateLabel of={open ?? session} />
          <span>
            {label} · <Place of={open ?? session} /> · {dayOf(session.startedAt)}
            {session.sourceGone && ' · its file is gone, and this is what perch kept'}
          </span>
        </p>
      )}
      {session && <StateNotes of={open ?? session} now={now} />}
      {session?.resume && <Command text={session.resume} />}
      {session && <RecapList recap={session.recap} title={session.title} />}
      <ol>{items}</ol>
      {messages.length > shown && (
        <button type="button" class="quiet" onClick={() => setPages(pages + 1)}>
          Show more ({messages.length - shown} left)
        </button>
      )}
    </section>
  )
}

const RESULT_TONES = { ok: 'done', failed: 'failed', refused: 'waiting', unfinished: 'idle' }

function Outcome({ message: { result, exitCode } }: { message: Message }) {
  if (!result) return null
  const words = typeof exitCode === 'number' && exitCode !== 0 ? `${result}, exit ${exitCode}` : result
  return <small class={`outcome tone-${RESULT_TONES[result]}`}>{words}</small>
}

function MessageItem({ message, speaker, needles }: { message: Message; speaker: string; needles: string[] }) {
  const { kind, at, text, subagent, output } = message
  const find = (piece: string) => highlightsIn(piece, needles)
  const classes = `${kind} ${subagent ? 'subagent' : ''}`
  if (kind === 'command' || kind === 'file') {
    return (
      <li class={`step row ${subagent ? 'subagent' : ''}`}>
        <Icon name={kind === 'file' ? 'pen' : 'prompt'} label={kind === 'file' ? 'Wrote' : 'Ran'} />
        <code>
          <WithMatches text={text} find={find} />
        </code>
        <Outcome message={message} />
        {output && (
          <Excerpt>
            <WithMatches text={output} find={find} />
          </Excerpt>
        )}
      </li>
    )
  }
  const [asker, answerer] = subagent ? ['Task for a subagent', 'Subagent'] : ['You', speaker]
  return (
    <li class={classes}>
      <small>
        <b>{kind === 'prompt' ? asker : answerer}</b> {at > 0 && <time title={dayOf(at)}>{clockOf(at)}</time>}
      </small>
      {kind === 'reply' ? (
        <Prose text={text} find={find} />
      ) : (
        <p>
          <WithMatches text={text} find={find} />
        </p>
      )}
    </li>
  )
}
