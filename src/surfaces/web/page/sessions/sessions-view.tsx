import { useMemo, useState } from 'preact/hooks'
import type { Model } from '../../../../features/board/model/model.ts'
import type { Recap } from '../../../../model/recap.ts'
import type { Range } from '../../../../model/search/snippet.ts'
import type { Session } from '../../../../model/session.ts'
import { useParams, withParams } from '../../../../ui/page/address.ts'
import { Avatar } from '../../../../ui/page/client.tsx'
import { Link, toSession } from '../../../../ui/page/link.tsx'
import { Marked } from '../../../../ui/page/marked.tsx'
import { RecapList } from '../../../../ui/page/recap.tsx'
import { useAnswer } from '../../../../ui/page/requests.ts'
import { StateLabel } from '../../../../ui/page/state-label.tsx'
import { Ago } from '../../../../ui/page/when.tsx'
import { Conversation } from './conversation.tsx'
import { Filters } from './filters.tsx'

type Found = Session & { snippet: string | null; highlights: Range[]; recap: Recap }

const PAGE = 50
const TYPING_MS = 100

export function SessionsView({ model }: { model: Model }) {
  const params = useParams()
  const [limit, setLimit] = useState(PAGE)
  const typed = ['q', 'client', 'project', 'file', 'since', 'sort'].map((name) => [name, params[name]?.trim()])
  const path = withParams('/sessions', { ...Object.fromEntries(typed), limit: String(limit) })
  const states = `${model.session.id} ${model.runs.map(({ state }) => state)}`
  const { value: found, error } = useAnswer<Found[]>(path, states, TYPING_MS)

  const [, client, id] = /^([^/]+)\/(.+)$/s.exec(params.session ?? '') ?? []
  const isChosen = (session: { client: string; id: string }): boolean => session.client === client && session.id === id
  const chosen = found?.find(isChosen)
  const needles = useMemo(
    () => chosen?.highlights.map((range) => chosen.snippet?.slice(...range).toLowerCase() ?? '') ?? [],
    [chosen],
  )
  return (
    <div class={id ? 'sessions reading' : 'sessions'}>
      <section class="finder" aria-label="Search">
        <Filters params={params} projects={model.repositories.map(({ project }) => project)} />
        <div class="results" data-arrows>
          {error && (
            <p class="empty" role="alert">
              {error}
            </p>
          )}
          {found?.length === 0 && <p class="empty">No session matches.</p>}
          {found?.map((session) => (
            <Result
              key={`${session.client}/${session.id}`}
              session={session}
              isCurrent={isChosen(session)}
              now={model.now}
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
          needles={needles}
          version={model.runs.find(isChosen)?.lastEventAt}
        />
      ) : (
        <p class="conversation unchosen">Choose a session to read it.</p>
      )}
    </div>
  )
}

function Result({ session, isCurrent, now }: { session: Found; isCurrent: boolean; now: number }) {
  const { client, id, title, project, branch, snippet, highlights, updatedAt, state } = session
  return (
    <Link to={toSession(session)} class="result" isCurrent={isCurrent}>
      <Avatar client={client} />
      <div>
        <strong>{snippet && snippet === title ? <Marked text={title} ranges={highlights} /> : (title ?? id)}</strong>
        {snippet && snippet !== title && (
          <p>
            <Marked text={snippet} ranges={highlights} />
          </p>
        )}
        <RecapList recap={session.recap} title={title} />
        <small class="row">
          <span class="fill">{[session.label, project, branch].filter(Boolean).join(' · ')}</span>
          {state !== 'ended' && <StateLabel of={session} />}
          <Ago at={updatedAt} now={now} />
        </small>
      </div>
    </Link>
  )
}
