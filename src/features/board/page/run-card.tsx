import { useState } from 'preact/hooks'
import { messageOf } from '../../../model/errors.ts'
import { duration } from '../../../model/when.ts'
import { Avatar, useClientLabel } from '../../../ui/page/client.tsx'
import { Link, toSession } from '../../../ui/page/link.tsx'
import { request, sessionPath } from '../../../ui/page/requests.ts'
import { StateLabel, toneOf } from '../../../ui/page/state-label.tsx'
import type { Run } from '../model/model.ts'
import type { Component } from './plan.ts'
import { Subagents, Todos, Tools } from './run-work.tsx'

export function RunCard({ run, component, now }: { run: Run; component: Component | undefined; now: number }) {
  const client = useClientLabel()(run.client)
  const title = run.title ?? `Session ${run.id.slice(0, 8)}`
  // A session known only through /hook has no conversation to show, and no terminal to go to.
  const isRecorded = run.source !== 'hook'
  return (
    <article class={`run ${toneOf(run)}`}>
      <header>
        <Avatar client={run.client} />
        <span class="client">{client}</span>
        <StateLabel of={run} />
        <time>{duration(now - run.since)}</time>
      </header>
      <h3>{isRecorded ? <Link to={toSession(run)}>{title}</Link> : title}</h3>
      {run.asks && <p class="asks">{run.asks}</p>}
      <Todos todos={run.todos} />
      <Subagents subagents={run.subagents} now={now} />
      <Tools run={run} now={now} />
      <footer>
        {component && (
          <Link to={{ component: component.id }} class="chip" title="Where it last wrote">
            {component.title}
          </Link>
        )}
        {isRecorded && run.state !== 'ended' && <Actions run={run} />}
      </footer>
    </article>
  )
}

function Actions({ run }: { run: Run }) {
  const [message, setMessage] = useState('')
  const act = (action: string) => (): Promise<void> =>
    request<{ message: string }>(`${sessionPath(run)}/${action}`, { method: 'POST' })
      .then((answer) => answer.message, messageOf)
      .then(setMessage)
  const clear = (): void => setMessage('')
  return (
    <>
      <span class="actions">
        {run.unseen && (
          <button type="button" class="quiet" title="Mark it as seen" onClick={act('dismiss')}>
            Dismiss
          </button>
        )}
        <button type="button" class="quiet" title="Go to its terminal" onClick={act('jump')} onBlur={clear}>
          Jump
        </button>
      </span>
      {message && <output>{message}</output>}
    </>
  )
}
