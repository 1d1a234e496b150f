// One session's messages, with the words that were searched for marked.
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Recap } from '../../../../model/recap.ts'
import { highlightsIn } from '../../../../model/search/snippet.ts'
import type { Message, Session } from '../../../../model/session.ts'
import { clockOf, dayOf } from '../../../../model/time.ts'
import { Link } from '../../../../ui/page/address.tsx'
import { useClientLabel } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { sessionPath, useAnswer } from '../../../../ui/page/requests.ts'
import { RecapList, StateLabel } from '../../../../ui/page/session.tsx'
import { Command, Marked } from '../../../../ui/page/text.tsx'

interface Props {
  client: string
  id: string
  /** Words to mark. */
  needles: string[]
  /** Changes when there may be more to read. */
  version: unknown
}

const PAGE = 300

export function Conversation({ client, id, needles, version }: Props) {
  const { value: session, error } = useAnswer<Session & { messages: Message[]; recap: Recap }>(
    sessionPath({ client, id }),
    version,
  )
  const label = useClientLabel()(client)
  const [pages, setPages] = useState(1)
  const frame = useRef<HTMLElement>(null)
  const messages = session?.messages ?? []
  const firstMatch = useMemo(
    () => (needles.length > 0 ? messages.findIndex(({ text }) => highlightsIn(text, needles).length > 0) : -1),
    [session, needles],
  )
  const shown = Math.max(0, firstMatch) + pages * PAGE
  // The page is drawn again at every tick, and a conversation can be long.
  const items = useMemo(
    () =>
      messages
        .slice(0, shown)
        .map((message, index) => <MessageItem key={index} message={message} speaker={label} needles={needles} />),
    [session, shown, label, needles],
  )
  useEffect(() => {
    if (firstMatch > 0) frame.current?.querySelector('mark')?.scrollIntoView({ block: 'center' })
  }, [firstMatch])

  return (
    <section class="conversation" aria-label="Conversation" ref={frame}>
      <header>
        <h1>{session ? (session.title ?? id) : (error ?? 'Reading…')}</h1>
        <Link to={{ session: null }} class="quiet" title="Close">
          <Icon name="close" label="Close" />
        </Link>
      </header>
      {session && (
        <p class="about">
          <StateLabel of={session} />
          {[label, session.project, session.branch, dayOf(session.startedAt)].filter(Boolean).join(' · ')}
          {session.sourceGone && ' · its file is gone, and this is what perch kept'}
        </p>
      )}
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

function MessageItem({
  message: { kind, at, text, subagent },
  speaker,
  needles,
}: {
  message: Message
  speaker: string
  needles: string[]
}) {
  const classes = `${kind} ${subagent ? 'subagent' : ''}`
  if (kind === 'command' || kind === 'file') {
    return (
      <li class={`step row ${subagent ? 'subagent' : ''}`}>
        <Icon name={kind === 'file' ? 'pen' : 'prompt'} label={kind === 'file' ? 'Wrote' : 'Ran'} />
        <code>
          <WithMatches text={text} needles={needles} />
        </code>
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
        <Prose text={text} needles={needles} />
      ) : (
        <p>
          <WithMatches text={text} needles={needles} />
        </p>
      )}
    </li>
  )
}

interface TextProps {
  text: string
  needles: string[]
}

const FENCE = /^ *```.*\n?/m
const INLINE = /(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+)/m

function WithMatches({ text, needles }: TextProps) {
  return <Marked text={text} ranges={needles.length > 0 ? highlightsIn(text, needles) : []} />
}

/** The little Markdown that makes a reply readable: code, bold and headings. It builds elements, and never parses HTML. */
function Prose({ text, needles }: TextProps) {
  const plain = (piece: string) => <WithMatches text={piece} needles={needles} />
  // Splitting leaves what was fenced or matched at the odd places.
  const inline = (piece: string, index: number) => {
    if (index % 2 === 0) return plain(piece)
    if (piece.startsWith('`')) return <code>{plain(piece.slice(1, -1))}</code>
    return <strong>{plain(piece.startsWith('#') ? piece.replace(/^#+ /, '') : piece.slice(2, -2))}</strong>
  }
  const block = (piece: string, index: number) =>
    index % 2 === 1 ? (
      <pre>{plain(piece.trimEnd())}</pre>
    ) : (
      piece.trim() && <p>{piece.trim().split(INLINE).map(inline)}</p>
    )
  return <>{text.split(FENCE).map(block)}</>
}
