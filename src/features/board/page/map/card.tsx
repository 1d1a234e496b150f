// One component on the map.
import { useContext } from 'preact/hooks'
import { inertLine } from '../../../../model/text.ts'
import { Link } from '../../../../ui/page/address.tsx'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Ago } from '../../../../ui/page/text.tsx'
import { type Component, changeWords, type Presence, presencesOn, stageOf, ticksOf } from '../branches.ts'
import { Checkouts, Pin, Ticks } from '../checkouts.tsx'
import { countAt, isLive, Progress, STATUS_WORDS } from '../components.tsx'
import { byUrgency } from '../runs.tsx'

const MOST_CHECKOUTS = 2
const MOST_RUNS = 3
const RIPPLE_MS = 3000

export function Card({ component, isSelected, now }: { component: Component; isSelected: boolean; now: number }) {
  const { id, title, status, kind, tasks, touchedAt, isAdded } = component
  const live = isLive(touchedAt, now)
  const looks = [live && 'live', (kind === 'human' || kind === 'knowledge') && 'not-code', isAdded && 'unmerged']
  return (
    <Link
      to={{ component: isSelected ? null : id }}
      class={['component', status, ...looks.filter(Boolean)].join(' ')}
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
      <Presences component={component} />
      <span class="tally">
        <Progress tasks={tasks} />
        {tasks.flatMap(ticksOf).some(({ node }) => node.evidence === 'none') && (
          <Icon name="warning" label="Ticked with no edit seen" />
        )}
        {tasks.length > 0 && (
          <small>
            {countAt('done', tasks)}/{tasks.length}
          </small>
        )}
      </span>
      <span class="badges">
        {isAdded && (
          <span class="badge" title="Only a worktree's plan has it">
            New
          </span>
        )}
        {live && <Overlay component={component} />}
      </span>
    </Link>
  )
}

/** Each checkout that has a session here, or has changed this part of the plan. The most urgent come first. */
function Presences({ component }: { component: Component }) {
  const { project } = useContext(Checkouts)
  const presences = presencesOn({ ...component, runs: component.runs.toSorted(byUrgency) }, project)
  if (presences.length === 0) return null
  const more = presences.slice(MOST_CHECKOUTS)
  return (
    <span class="presences">
      {presences.slice(0, MOST_CHECKOUTS).map((presence) => {
        const { key, name, runs, changes } = presence
        return (
          <span key={key} class="presence" title={described(presence)}>
            {runs.slice(0, MOST_RUNS).map((run) => (
              <Pin key={`${run.client}/${run.id}`} run={run} />
            ))}
            {runs.length > MOST_RUNS && <b>+{runs.length - MOST_RUNS}</b>}
            {runs.length === 0 && <Icon name="checkout" />}
            {name && <span class="branch">{name}</span>}
            <Ticks changes={changes} />
          </span>
        )
      })}
      {more.length > 0 && <b title={more.map(described).join('\n')}>+{more.length}</b>}
    </span>
  )
}

function described({ name, changes }: Presence): string {
  return [name ?? '', ...changes.map((change) => `${changeWords(change)}: ${change.node.title}`)]
    .map(inertLine)
    .join('\n')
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
  const [task] = ['blocked', 'active', 'pending', 'unmerged'].flatMap((stage) =>
    tasks.filter((each) => stageOf(each) === stage),
  )
  return (
    <>
      <span>{task?.title ?? (tech || (tasks.length > 0 ? 'All done' : 'No tasks'))}</span>
      {kind && <em>{kind}</em>}
    </>
  )
}
