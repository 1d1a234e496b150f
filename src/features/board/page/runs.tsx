import { STATUS_GROUPS } from '../../../model/session.ts'
import { toneOf } from '../../../ui/page/state-label.tsx'
import type { Run } from '../model/model.ts'
import type { Component } from './plan.ts'
import { RunCard } from './run-card.tsx'

const ORDER = [...STATUS_GROUPS, 'ended']

/** The longest wait comes first. Others keep their places while they work, so that cards do not jump about. */
function byNeed(a: Run, b: Run): number {
  const rank = ORDER.indexOf(toneOf(a)) - ORDER.indexOf(toneOf(b))
  return rank || (a.state === 'waiting' ? a.since - b.since : b.startedAt - a.startedAt)
}

export function Runs({ runs, components, now }: { runs: Run[]; components: Component[]; now: number }) {
  const cards = (some: Run[]) =>
    some
      .sort(byNeed)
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
  const counts = STATUS_GROUPS.flatMap((standing) => {
    const { length } = open.filter((run) => toneOf(run) === standing)
    return length > 0 ? `${length} ${standing}` : []
  })
  return (
    <section class="runs" aria-label="Agents">
      <h2>
        Agents <small>{counts.join(' · ')}</small>
      </h2>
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
