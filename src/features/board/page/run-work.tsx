// What a run is doing. Each list shows its gist, and opens to show the rest.

import type { Todo } from '../../../model/events.ts'
import { duration } from '../../../model/when.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import type { Run, RunTool, Subagent } from '../model/model.ts'

const TODO_ICONS = { pending: 'pending', in_progress: 'active', completed: 'done' } as const

export function Todos({ todos }: { todos: Todo[] }) {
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

export function Subagents({ subagents, now }: { subagents: Subagent[]; now: number }) {
  if (subagents.length === 0) return null
  const running = subagents.filter(({ ended }) => !ended)
  const gist = running.map(({ name }) => name).join(', ')
  return (
    <details class="subagents">
      <summary class="row">
        <Icon name="branch" />
        <span class="fill">{gist ? `Subagent${running.length > 1 ? 's' : ''}: ${gist}` : 'Subagents finished'}</span>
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

export function Tools({ run: { currentTool, recentTools, state, asks }, now }: { run: Run; now: number }) {
  const current = asks ? null : currentTool
  const shown = state === 'working' ? (current ? 2 : 3) : 0
  const rows = recentTools.map((tool) => (
    <Tool
      key={tool.callId ?? tool.at}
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
          <summary>{shown ? `${rows.length - shown} earlier` : `Recent tools (${rows.length})`}</summary>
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
