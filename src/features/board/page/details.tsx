// One component: its tasks, its files, and the sessions that built it.

import { useContext, useLayoutEffect, useRef } from 'preact/hooks'
import { checkoutName } from '../../../model/state-words.ts'
import { plural } from '../../../model/text.ts'
import { Link, toSession, withParams } from '../../../ui/page/address.tsx'
import { Icon } from '../../../ui/page/icon.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Avatar, Checkout, GoneAdvice, GoneMark, StateLabel } from '../../../ui/page/session.tsx'
import { Ago, Command } from '../../../ui/page/text.tsx'
import type { History, TaskEvidence } from '../types.ts'
import { type BranchChange, type Component, changeWords, checkoutOfRun, markOf, type Task } from './branches.ts'
import { Checkouts, Pin } from './checkouts.tsx'
import { STATUS_WORDS } from './components.tsx'
import { Writes } from './files.tsx'
import { Overlay } from './map/card.tsx'
import { byUrgency } from './runs.tsx'

const EVIDENCE = { seen: 'edits seen', none: 'no edit seen since it began', unknown: 'unknown: perch was not watching' }

interface Props {
  component: Component
  components: Component[]
  repo: string
  /** Of the list of sessions. */
  version: string
  now: number
}

export function Details({ component, components, repo, version, now }: Props) {
  const { id, title, status, tech, by, url, files, needs, links, tasks, recent, runs, changes } = component
  const { project } = useContext(Checkouts)
  const panel = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (!panel.current) return
    panel.current.scrollTop = 0
    // Beside the map, the focus stays on the card, for the arrows. A panel that covers the map takes it.
    const covers = getComputedStyle(panel.current).position === 'fixed'
    if (covers || document.activeElement === document.body) panel.current.focus({ preventScroll: true })
  }, [id])
  const related = {
    After: components.filter((other) => needs.includes(other.id)),
    Before: components.filter((other) => other.needs.includes(id)),
    Linked: components.filter((other) => links.includes(other.id) || other.links.includes(id)),
  }
  return (
    <aside class="side details" aria-label="Component" tabIndex={-1} ref={panel} data-about={`component ${id}`}>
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
      <Changes changes={changes} />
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
          <TaskItem key={task.id} task={task} />
        ))}
      </ul>
      {runs.length > 0 && <h2>Here now</h2>}
      <ul class="here">
        {runs.toSorted(byUrgency).map((run) => (
          <li key={`${run.client}/${run.id}`} class="row">
            <Pin run={run} />
            <div>
              <Link to={toSession(run)}>{run.title ?? run.id}</Link>
              <small>
                <StateLabel of={run} /> <Checkout name={checkoutOfRun(run, project)} />
              </small>
            </div>
          </li>
        ))}
      </ul>
      {recent.length > 0 && <h2>Latest writes</h2>}
      <Writes writes={recent} now={now} />
      <h2>Built by</h2>
      <Builders key={id} component={component} repo={repo} version={version} now={now} />
    </aside>
  )
}

function TaskItem({ task }: { task: Task }) {
  const { title, evidence, by, tech, src, tickedIn, changes, isAdded } = task
  // The icon is the main checkout's, and each worktree has a line below.
  const status = isAdded ? 'pending' : task.status
  const notes = [by && `by ${by}`, src && `from ${src}`, tickedIn && `merged from ${tickedIn}`, tech]
    .filter(Boolean)
    .join(' · ')
  return (
    <li class="row">
      <Icon name={status} label={STATUS_WORDS[status]} />
      <div>
        {title}
        {notes && <small>{notes}</small>}
        {!isAdded && <Evidence evidence={evidence} />}
        <Changes changes={changes} />
      </div>
    </li>
  )
}

function Evidence({ evidence }: { evidence: TaskEvidence | null }) {
  return evidence && <small class={`evidence-${evidence}`}>{EVIDENCE[evidence]}</small>
}

const KEY_WORDS: Record<string, string> = { src: 'from', parent: 'component' }

/** What each worktree's own plan says of it. */
function Changes({ changes }: { changes: BranchChange[] }) {
  return (
    <>
      {changes.map((change) => {
        const { node, keys, worktree } = change
        const mark = markOf(change)
        const others = keys.filter((key) => key !== 'status').map((key) => KEY_WORDS[key] ?? key)
        return (
          <div key={worktree.path} class={`in-branch tone-${mark ?? 'idle'}`}>
            <p>
              <b>{changeWords(change)}</b> in {worktree.name}
            </p>
            {others.length > 0 && <small>{keys.includes('title') ? `now “${node.title}”` : others.join(', ')}</small>}
            {node.level === 'task' && mark === 'done' && <Evidence evidence={node.evidence} />}
          </div>
        )
      })}
    </>
  )
}

function Builders({ component: { id, touchedAt, runs }, repo, version, now }: Omit<Props, 'components'>) {
  const path = withParams('/history', { repo, component: id })
  const { value, error } = useAnswer<History>(path, `${version} ${touchedAt} ${runs.map((run) => run.lastEventAt)}`)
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
                {plural(session.files.length, 'file')}, <Ago at={session.lastWriteAt} now={now} />{' '}
                <Checkout name={session.worktree && checkoutName(session)} /> <GoneMark of={session} />
              </small>
            </div>
          </div>
          <GoneAdvice of={session} />
          {session.resume && <Command text={session.resume} />}
        </li>
      ))}
    </ul>
  )
}
