// One component on the map.
import { useContext } from 'preact/hooks'
import { inertLine } from '../../../../model/text.ts'
import { Link } from '../../../../ui/page/address.tsx'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Ago } from '../../../../ui/page/text.tsx'
import type { Run } from '../../types.ts'
import {
  type Component,
  changeWords,
  checkoutOfPath,
  isTick,
  type Presence,
  presencesOn,
  ringingWrite,
  shortName,
  stageOf,
  ticksOf,
} from '../branches.ts'
import { Checkouts, Pin, Ticks } from '../checkouts.tsx'
import { countAt, isLive, Progress, STATUS_WORDS } from '../components.tsx'
import { byUrgency } from '../runs.tsx'

/** How many numbers and ticks fit on a card beside a name. */
const MARKS = { compact: 3, roomy: 6 }
const RIPPLE_MS = 3000

interface Props {
  component: Component
  isSelected: boolean
  isCompact?: boolean
  now: number
}

export function Card({ component, isSelected, isCompact = false, now }: Props) {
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
      <Presences component={component} isCompact={isCompact} />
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
        {live && (component.overlay ? <Overlay component={component} /> : <Writer component={component} />)}
      </span>
    </Link>
  )
}

/**
 * Each checkout that has a session here, or has changed this part of the plan, the most urgent first. Two are named, or
 * one on a crowded card. The sessions of the rest have only their numbers.
 */
function Presences({ component, isCompact }: { component: Component; isCompact: boolean }) {
  const { project, worktrees } = useContext(Checkouts)
  const presences = presencesOn({ ...component, runs: component.runs.toSorted(byUrgency) }, project)
  if (presences.length === 0) return null
  const room = isCompact ? MARKS.compact : MARKS.roomy
  const marksOf = ({ runs, changes }: Presence): number => (runs.length || 1) + Number(changes.some(isTick))
  const isCrowded = presences.reduce((sum, each) => sum + marksOf(each), 0) >= room
  const [named, others] = [presences.slice(0, isCrowded ? 1 : 2), presences.slice(isCrowded ? 1 : 2)]
  const pinned = presences.flatMap(({ runs }) => runs).slice(0, room - 1)
  const pinsOf = (runs: Run[]) =>
    runs.filter((run) => pinned.includes(run)).map((run) => <Pin key={`${run.client}/${run.id}`} run={run} />)
  const leftOut = component.runs.length - pinned.length + others.filter(({ runs }) => runs.length === 0).length
  return (
    <span class="presences">
      {named.map((presence) => (
        <span key={presence.key} class="presence" title={described(presence)}>
          {presence.runs.length > 0 ? pinsOf(presence.runs) : <Icon name="checkout" />}
          {presence.name && <span class="branch">{shortName(presence.name, worktrees)}</span>}
          <Ticks changes={presence.changes} />
        </span>
      ))}
      {(others.length > 0 || leftOut > 0) && (
        <span class="rest" title={others.map(described).join('\n')}>
          {pinsOf(others.flatMap(({ runs }) => runs))}
          {leftOut > 0 && `+${leftOut}`}
        </span>
      )}
    </span>
  )
}

function described({ name, changes }: Presence): string {
  return [name ?? '', ...changes.map((change) => `${changeWords(change)}: ${change.node.title}`)]
    .map(inertLine)
    .join('\n')
}

const OVERLAYS = {
  revising: { word: 'Revising', tone: 'revising', means: 'Done, yet being written to' },
  retrying: { word: 'Retrying', tone: 'blocked', means: 'Blocked, yet being written to' },
}
const WRITING = { word: 'Writing', tone: 'working', means: 'Being written to' }

/** Why it rings, and which checkout wrote: the sessions on the card may all be of others. */
export function Overlay({ component }: { component: Component }) {
  const name = useWriter(component)
  return component.overlay && <RingBadge {...OVERLAYS[component.overlay]} name={name} />
}

/** A plain write needs no name where all the card's sessions are of its checkout. */
function Writer({ component }: { component: Component }) {
  const name = useWriter(component)
  const { runs, recent } = component
  const isPlain = runs.length > 0 && runs.every(({ worktree }) => worktree === (recent[0]?.worktree ?? null))
  return name && !isPlain ? <RingBadge {...WRITING} name={name} /> : null
}

/** Nothing in a repository with one checkout. */
function useWriter(component: Component): string | null | undefined {
  const { worktrees } = useContext(Checkouts)
  const write = ringingWrite(component)
  if (write?.worktree) return write.worktreeName ?? checkoutOfPath(write.worktree, worktrees)
  return write && worktrees.length > 1 ? worktrees.find(({ isMain }) => isMain)?.name : null
}

function RingBadge({ word, tone, means, name }: typeof WRITING & { name: string | null | undefined }) {
  const { worktrees } = useContext(Checkouts)
  return (
    <span class={`badge ring tone-${tone}`} title={name ? `${means} in ${inertLine(name)}` : means}>
      {word}
      {name && ` in ${shortName(name, worktrees)}`}
    </span>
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
