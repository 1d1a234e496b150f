// One component: its tasks, its files, and the sessions that built it.

import { plural } from '../../../model/text.ts'
import { Link, toSession, withParams } from '../../../ui/page/address.tsx'
import { Icon } from '../../../ui/page/icon.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Avatar } from '../../../ui/page/session.tsx'
import { Ago, Command } from '../../../ui/page/text.tsx'
import type { History, TaskNode } from '../types.ts'
import type { Component } from './components.tsx'
import { STATUS_WORDS } from './components.tsx'
import { Writes } from './files.tsx'
import { Overlay } from './map/card.tsx'

const EVIDENCE = { seen: 'edits seen', none: 'no edit seen since it began', unknown: 'unknown: perch was not watching' }

interface Props {
  component: Component
  components: Component[]
  repo: string
  now: number
}

export function Details({ component, components, repo, now }: Props) {
  const { id, title, status, tech, by, url, files, needs, links, tasks, recent } = component
  const related = {
    After: components.filter((other) => needs.includes(other.id)),
    Before: components.filter((other) => other.needs.includes(id)),
    Linked: components.filter((other) => links.includes(other.id) || other.links.includes(id)),
  }
  return (
    <aside class="side details" aria-label="Component">
      <header>
        <h2>{title}</h2>
        <Link to={{ component: null }} class="quiet" title="Close">
          <Icon name="close" label="Close" />
        </Link>
      </header>
      <p class="row">
        <span class={`state tone-${status}`}>{STATUS_WORDS[status]}</span>
        <Overlay component={component} />
        {by && <small>by {by}</small>}
      </p>
      {tech && <p class="remark">{tech}</p>}
      {/^https?:\/\//i.test(url) && (
        <a class="outside" href={url} target="_blank" rel="noreferrer">
          {url}
        </a>
      )}
      <dl>
        {Object.entries(related).flatMap(([name, others]) =>
          others.length === 0
            ? []
            : [
                <dt key={name}>{name}</dt>,
                <dd key={`${name} list`}>
                  {others.map((other) => (
                    <Link key={other.id} to={{ component: other.id }} class="chip">
                      {other.title}
                    </Link>
                  ))}
                </dd>,
              ],
        )}
        <dt>Files</dt>
        <dd>{files.length > 0 ? files.map((glob) => <code key={glob}>{glob}</code>) : 'None claimed'}</dd>
      </dl>
      {tasks.length > 0 && <h2>Tasks</h2>}
      <ul class="tasks">
        {tasks.map((task) => (
          <Task key={task.id} task={task} />
        ))}
      </ul>
      {recent.length > 0 && <h2>Latest writes</h2>}
      <Writes writes={recent} now={now} />
      <h2>Built by</h2>
      <Builders component={component} repo={repo} now={now} />
    </aside>
  )
}

function Task({ task: { title, status, evidence, by, tech, src } }: { task: TaskNode }) {
  const notes = [by && `by ${by}`, src && `from ${src}`, tech].filter(Boolean).join(' · ')
  return (
    <li class="row">
      <Icon name={status} label={STATUS_WORDS[status]} />
      <div>
        {title}
        {notes && <small>{notes}</small>}
        {evidence && <small class={`evidence-${evidence}`}>{EVIDENCE[evidence]}</small>}
      </div>
    </li>
  )
}

function Builders({ component: { id, touchedAt, runs }, repo, now }: Omit<Props, 'components'>) {
  const path = withParams('/history', { repo, component: id })
  const { value, error } = useAnswer<History>(path, `${touchedAt} ${runs.map((run) => run.lastEventAt)}`)
  if (!value) return <p class="remark">{error ?? 'Reading…'}</p>
  if (value.sessions.length === 0) return <p class="remark">No session on record wrote its files.</p>
  return (
    <ul class="builders">
      {value.sessions.map((session) => (
        <li key={`${session.client}/${session.id}`}>
          <div class="row">
            <Avatar client={session.client} />
            <div>
              <Link to={toSession(session)}>{session.title ?? session.id}</Link>
              <small title={session.files.join('\n')}>
                {plural(session.files.length, 'file')}, <Ago at={session.lastWriteAt} now={now} />
              </small>
            </div>
          </div>
          {session.resume && <Command text={session.resume} />}
        </li>
      ))}
    </ul>
  )
}
