// Search: the filters and the results, beside the chosen conversation.

import { useContext, useMemo, useState } from 'preact/hooks'
import type { MatchedIn, Recap } from '../../../../model/recap.ts'
import type { Range } from '../../../../model/search/snippet.ts'
import { isSameSession, type OpenSession, type Session } from '../../../../model/session.ts'
import {
  chosenIn,
  go,
  keyOf,
  Link,
  type Params,
  toSession,
  useParams,
  withParams,
} from '../../../../ui/page/address.tsx'
import { Clients } from '../../../../ui/page/clients.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { useAnswer } from '../../../../ui/page/requests.ts'
import { Avatar, Place, RecapList, SessionNumber, StateLabel, StateNotes } from '../../../../ui/page/session.tsx'
import { Ago, Marked } from '../../../../ui/page/text.tsx'
import type { View, ViewProps } from '../../../../ui/page/view.ts'
import { Conversation } from './conversation.tsx'
import { READER_KEYS } from './reader/reader.tsx'

type Found = Session & {
  snippet: string | null
  highlights: Range[]
  matchedIn: MatchedIn | null
  matchedAt: number | null
  recap: Recap
}

const PAGE = 50
const TYPING_MS = 100

export const sessionsView: View = {
  name: 'sessions',
  label: 'Sessions',
  Page: SessionsView,
  focus: ['section.conversation', '.result'],
  opens: 'session',
  keys: READER_KEYS,
}

function SessionsView({ now, version, projects, sessions }: ViewProps) {
  const params = useParams()
  const [limit, setLimit] = useState(PAGE)
  const typed = ['q', 'client', 'project', 'file', 'since', 'sort'].map((name) => [name, params[name]?.trim()])
  const path = withParams('/sessions', { ...Object.fromEntries(typed), limit: String(limit) })
  const { value: found, error } = useAnswer<Found[]>(path, version, TYPING_MS)

  const { client, id } = chosenIn(params) ?? {}
  const isChosen = (session: { client: string; id: string }): boolean => session.client === client && session.id === id
  const openOne = (session: Found): OpenSession | undefined => sessions.find((open) => isSameSession(open, session))
  const chosen = found?.find(isChosen)
  const landing = useMemo(() => {
    if (!chosen?.snippet) return undefined
    const { snippet, highlights, matchedAt, matchedIn } = chosen
    return { needles: highlights.map((range) => snippet.slice(...range).toLowerCase()), matchedAt, matchedIn, snippet }
  }, [chosen])
  return (
    <div class={id ? 'sessions has-chosen' : 'sessions'}>
      <section class="finder" aria-label="Search">
        <Filters params={params} projects={projects} />
        <div class="results" data-arrows>
          {error && (
            <p class="empty" role="alert">
              {error}
            </p>
          )}
          {found?.length === 0 && <p class="empty">No session matches.</p>}
          {found?.map((session) => (
            <Result
              key={keyOf(session)}
              session={{ ...session, ...openOne(session) }}
              isCurrent={isChosen(session)}
              now={now}
            />
          ))}
          {found?.length === limit && (
            <button type="button" class="quiet" onClick={() => setLimit(limit + PAGE)}>
              Show more
            </button>
          )}
        </div>
      </section>
      {client && id ? (
        <Conversation
          key={params.session}
          client={client}
          id={id}
          landing={landing}
          open={sessions.find(isChosen)}
          version={`${sessions.find(isChosen)?.updatedAt} ${chosen?.updatedAt}`}
          now={now}
        />
      ) : (
        <p class="unchosen">Choose a session to read it.</p>
      )}
    </div>
  )
}

function Result({
  session,
  isCurrent,
  now,
}: {
  session: Found & Partial<OpenSession>
  isCurrent: boolean
  now: number
}) {
  const { client, id, title, snippet, highlights, updatedAt, state } = session
  return (
    <Link to={toSession(session)} class="result" isCurrent={isCurrent}>
      <Avatar client={client} />
      <div>
        <strong>{snippet && snippet === title ? <Marked text={title} ranges={highlights} /> : (title ?? id)}</strong>
        {snippet && snippet !== title && (
          <p>
            {session.matchedIn === 'output' && <small>(output) </small>}
            <Marked text={snippet} ranges={highlights} />
          </p>
        )}
        <StateNotes of={session} now={now} />
        <RecapList recap={session.recap} title={title} />
        <small class="row">
          <SessionNumber number={session.number} />
          <span class="fill">
            {session.label && `${session.label} · `}
            <Place of={session} />
          </span>
          {(state !== 'ended' || session.detail === 'failed') && <StateLabel of={session} />}
          <Ago at={updatedAt} now={now} />
        </small>
      </div>
    </Link>
  )
}

const SINCE = { '': 'Any time', '24h': 'Last day', '7d': 'Last week', '30d': 'Last month', '365d': 'Last year' }
const SORTS = { '': 'Best match', time: 'Latest first', client: 'By client' }

function Filters({ params, projects }: { params: Params; projects: string[] }) {
  const clients = Object.fromEntries(useContext(Clients).map(({ name, label }) => [name, label]))
  const field = (name: string, label: string) => ({
    'aria-label': label,
    value: params[name] ?? '',
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      go({ [name]: currentTarget.value }, 'replaceState'),
  })
  const choice = (name: string, label: string, options: Record<string, string>) => {
    // The address may hold a value that is not on offer, such as a date.
    const given = params[name]
    return (
      <select {...field(name, label)}>
        {Object.entries(given ? { ...options, [given]: options[given] ?? given } : options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    )
  }
  return (
    <div class="filters">
      <label class="search">
        <Icon name="search" />
        <input type="search" placeholder="Search every session" {...field('q', 'Search')} onKeyDown={toResults} />
      </label>
      {choice('client', 'Client', { '': 'All clients', ...clients })}
      {choice('since', 'Since', SINCE)}
      {choice('sort', 'Sort', SORTS)}
      <input placeholder="Project" list="projects" {...field('project', 'Project')} />
      <input placeholder="File written" {...field('file', 'File written')} />
      <datalist id="projects">
        {projects.map((project) => (
          <option key={project} value={project} />
        ))}
      </datalist>
    </div>
  )
}

function toResults(event: KeyboardEvent): void {
  if (event.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return
  event.preventDefault()
  document.querySelector<HTMLElement>('.result')?.focus()
}
