// One component on the map.
import { stateSummary } from '../../../../model/state-words.ts'
import { Link } from '../../../../ui/page/address.tsx'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Avatar, toneOf } from '../../../../ui/page/session.tsx'
import { Ago } from '../../../../ui/page/text.tsx'
import { type Component, doneOf, isLive, Progress, STATUS_WORDS } from '../components.tsx'

const MOST_RUNS = 3
const RIPPLE_MS = 3000

export function Card({ component, isSelected, now }: { component: Component; isSelected: boolean; now: number }) {
  const { id, title, status, kind, tasks, runs, touchedAt } = component
  const live = isLive(touchedAt, now)
  return (
    <Link
      to={{ component: isSelected ? null : id }}
      class={`component ${status} ${live ? 'live' : ''} ${kind === 'human' || kind === 'knowledge' ? 'not-code' : ''}`}
      title={title}
      isCurrent={isSelected}
    >
      {/* A new key starts the ripple again, once for each write. */}
      {now - (touchedAt ?? 0) < RIPPLE_MS && <i key={touchedAt} class="ripple" />}
      <span class="name">
        <Icon name={status} label={STATUS_WORDS[status]} />
        <strong>{title}</strong>
      </span>
      <span class="latest">
        <Latest component={component} now={now} />
      </span>
      <span class="tally">
        <Progress tasks={tasks} />
        {tasks.some(({ evidence }) => evidence === 'none') && <Icon name="warning" label="Ticked with no edit seen" />}
        {tasks.length > 0 && (
          <small>
            {doneOf(tasks)}/{tasks.length}
          </small>
        )}
      </span>
      <span class="pins">
        {live && <Overlay component={component} />}
        {runs.slice(0, MOST_RUNS).map((run) => (
          <span
            key={`${run.client}/${run.id}`}
            class={`pin tone-${toneOf(run)}`}
            title={`${run.title ?? run.id} (${stateSummary({ ...run, evidence: [] })})`}
          >
            <Avatar client={run.client} />
          </span>
        ))}
        {runs.length > MOST_RUNS && <span class="badge">+{runs.length - MOST_RUNS}</span>}
      </span>
    </Link>
  )
}

export function Overlay({ component: { overlay } }: { component: Component }) {
  if (overlay === 'revising')
    return (
      <span class="badge tone-revising" title="Done, yet being written to">
        Revising
      </span>
    )
  return (
    overlay && (
      <span class="badge tone-blocked" title="Blocked, yet being written to">
        Retrying
      </span>
    )
  )
}

/** The file being written, or else the task that matters most. */
function Latest({ component: { recent, tasks, touchedAt, tech, kind }, now }: { component: Component; now: number }) {
  const [write] = recent
  if (write && isLive(touchedAt, now)) {
    return (
      <>
        <span class="writing">{write.file.split('/').at(-1)}</span>
        <Ago at={write.at} now={now} />
      </>
    )
  }
  const [task] = ['blocked', 'active', 'pending'].flatMap((status) => tasks.filter((each) => each.status === status))
  return (
    <>
      <span>{task?.title ?? (tech || (tasks.length > 0 ? 'All done' : 'No tasks'))}</span>
      {kind && <em>{kind}</em>}
    </>
  )
}
