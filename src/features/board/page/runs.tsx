// A card for each run. Each list on a card shows a summary, and opens to show the rest.

import { useContext, useState } from 'preact/hooks'
import type { Todo } from '../../../model/events.ts'
import { STATUS_GROUPS } from '../../../model/session.ts'
import { snoozeText } from '../../../model/state-words.ts'
import { plural } from '../../../model/text.ts'
import { duration } from '../../../model/time.ts'
import { type Action, send } from '../../../ui/page/actions.tsx'
import { Link, toReview, toSession } from '../../../ui/page/address.tsx'
import { useClientLabel } from '../../../ui/page/clients.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import { Avatar, Checkout, GoneMark, SessionNumber, StateLabel, StateNotes, toneOf } from '../../../ui/page/session.tsx'
import type { Run, RunTool, Subagent } from '../types.ts'
import { type Component, checkoutOfRun } from './branches.ts'
import { Checkouts } from './checkouts.tsx'

const ORDER = [...STATUS_GROUPS, 'ended']

/** The longest wait comes first. Others keep their places while they work, so that cards do not jump about. */
export function byUrgency(a: Run, b: Run): number {
  const rank = ORDER.indexOf(toneOf(a)) - ORDER.indexOf(toneOf(b))
  return rank || (a.state === 'waiting' ? a.since - b.since : b.startedAt - a.startedAt)
}

export function Runs({ runs, components, now }: { runs: Run[]; components: Component[]; now: number }) {
  const cards = (some: Run[]) =>
    some
      .sort(byUrgency)
      .map((run) => (
        <RunCard
          key={`${run.client}/${run.id}`}
          run={run}
          component={components.find(({ id }) => id === run.componentId)}
          now={now}
        />
      ))
  const open = runs.filter(({ state }) => state !== 'ended')
  const ended = runs.filter(({ state }) => state === 'ended')
  const counts = STATUS_GROUPS.flatMap((group) => {
    const { length } = open.filter((run) => toneOf(run) === group)
    return length > 0 ? { group, length } : []
  })
  return (
    <section class="runs" aria-label="Agents">
      <h2>Agents</h2>
      <p class="counts">
        {counts.map(({ group, length }) => (
          <span key={group} class={`state tone-${group}`}>
            {length} {group}
          </span>
        ))}
      </p>
      {cards(open)}
      {open.length === 0 && (
        <p class="empty">No session is open here. Start an agent in this repository, and it appears.</p>
      )}
      {ended.length > 0 && (
        <details class="ended">
          <summary>{ended.length} ended lately</summary>
          {cards(ended)}
        </details>
      )}
    </section>
  )
}

function RunCard({ run, component, now }: { run: Run; component: Component | undefined; now: number }) {
  const client = useClientLabel()(run.client)
  const title = run.title ?? `Session ${run.id.slice(0, 8)}`
  const { project } = useContext(Checkouts)
  const snooze = snoozeText(run, now)
  return (
    <article class={`run ${toneOf(run)}`} data-stands-for={`run ${run.client}/${run.id}`}>
      <header>
        <SessionNumber number={run.number} />
        <StateLabel of={run} />
        <span class="client" title={client}>
          <Avatar client={run.client} />
        </span>
        <time>{duration(now - run.since)}</time>
      </header>
      <h3>
        <Link to={toSession(run)}>{title}</Link>
      </h3>
      <p class="where">
        <Checkout name={checkoutOfRun(run, project)} />
        <GoneMark of={run} />
        {component && (
          <Link to={{ component: component.id }} class="chip" title={`Where it last wrote: ${component.title}`}>
            {component.title}
          </Link>
        )}
      </p>
      {snooze && (
        <p class="snooze row">
          <Icon name="snoozed" />
          <span>{snooze}</span>
        </p>
      )}
      {run.asks && <p class="asks">{run.asks}</p>}
      {run.unseen && run.doing && (
        <p class="closing" title={run.doing}>
          {run.doing}
        </p>
      )}
      <Notes run={run} now={now} />
      <Todos todos={run.todos} />
      <Subagents subagents={run.subagents} now={now} />
      <footer>
        <Tools run={run} now={now} />
        <Actions run={run} />
      </footer>
    </article>
  )
}

/** The gravest concern. A session that meets several others has one for each, which would fill the column. */
function Notes({ run: { state, detail, failure, concerns }, now }: { run: Run; now: number }) {
  const others = concerns.slice(1)
  return (
    <>
      <StateNotes of={{ state, detail, failure, concerns: concerns.slice(0, 1) }} now={now} />
      {others.length > 0 && (
        <details class="more-notes">
          <summary>{plural(others.length, 'more concern')}</summary>
          <StateNotes of={{ state, detail, concerns: others }} now={now} />
        </details>
      )}
    </>
  )
}

function Actions({ run }: { run: Run }) {
  const [message, setMessage] = useState('')
  const act = (action: Action) => async (): Promise<void> => setMessage((await send(run, action)).message)
  // A card that changes places loses the focus for a moment, to nothing.
  const clear = ({ relatedTarget }: FocusEvent): void => {
    if (relatedTarget) setMessage('')
  }
  return (
    <>
      <span class="actions">
        {run.ended && (
          <Link to={toReview(run)} class="quiet" title="What it changed and checked">
            Review
          </Link>
        )}
        {run.unseen && (
          <button type="button" class="quiet" title="Mark it as seen" onClick={act('dismiss')}>
            Dismiss
          </button>
        )}
        {run.state !== 'ended' && (
          <button type="button" class="quiet" title="Go to its terminal" onClick={act('jump')} onBlur={clear}>
            Jump
          </button>
        )}
      </span>
      {message && <output>{message}</output>}
    </>
  )
}

const TODO_ICONS = { pending: 'pending', in_progress: 'active', completed: 'done' } as const

function Todos({ todos }: { todos: Todo[] }) {
  if (todos.length === 0) return null
  const left = todos.filter(({ status }) => status !== 'completed')
  const next = left.find(({ status }) => status === 'in_progress') ?? left[0]
  return (
    <details class="todos">
      <summary class="row">
        <Icon name={next ? TODO_ICONS[next.status] : 'done'} />
        <span class="fill">{next?.content ?? 'All todos done'}</span>
        <small>
          {todos.length - left.length}/{todos.length}
        </small>
      </summary>
      <ul>
        {todos.map(({ content, status }) => (
          <li key={content} class="row">
            <Icon name={TODO_ICONS[status]} label={status.replace('_', ' ')} />
            {content}
          </li>
        ))}
      </ul>
    </details>
  )
}

function Subagents({ subagents, now }: { subagents: Subagent[]; now: number }) {
  if (subagents.length === 0) return null
  const running = subagents.filter(({ ended }) => !ended)
  const names = running.map(({ name }) => name).join(', ')
  return (
    <details class="subagents">
      <summary class="row">
        <Icon name="branch" />
        <span class="fill">{names ? `Subagent${running.length > 1 ? 's' : ''}: ${names}` : 'Subagents finished'}</span>
        <small>
          {subagents.length - running.length}/{subagents.length}
        </small>
      </summary>
      <ul>
        {subagents.map(({ name, startedAt, ended, endedAt }) => (
          <li key={`${name} ${startedAt}`} class="row">
            <Icon name={ended ? 'done' : 'active'} label={ended ? 'finished' : 'running'} />
            <span class="fill">{name}</span>
            <small>{duration((ended ? (endedAt ?? startedAt) : now) - startedAt)}</small>
          </li>
        ))}
      </ul>
    </details>
  )
}

function Tools({ run: { currentTool, recentTools, state, asks }, now }: { run: Run; now: number }) {
  const current = asks ? null : currentTool
  const shown = state === 'working' ? (current ? 1 : 2) : 0
  const rows = recentTools.map((tool) => (
    <Tool
      key={`${tool.callId} ${tool.at}`}
      tool={tool}
      kind={tool.error ? 'failed' : ''}
      note={tool.error ? 'failed' : took(tool.ms)}
    />
  ))
  return (
    <div class="tools">
      {current && <Tool tool={current} kind="current" note={duration(now - current.at)} />}
      {rows.slice(0, shown)}
      {rows.length > shown && (
        <details>
          <summary>{shown ? `${rows.length - shown} earlier` : `Tools (${rows.length})`}</summary>
          {rows.slice(shown)}
        </details>
      )}
    </div>
  )
}

function Tool({ tool: { name, detail }, kind, note }: { tool: RunTool; kind: string; note: string }) {
  return (
    <p class={`tool row ${kind}`} title={`${name} ${detail}`}>
      <b>{name}</b>
      <span class="fill">{detail}</span>
      <small>{note}</small>
    </p>
  )
}

function took(ms: number): string {
  return ms < 1000 ? '' : duration(ms)
}
