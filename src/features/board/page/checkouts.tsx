// The worktrees: their list, and the marks that stand for one's sessions and ticks.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { stateSummary } from '../../../model/state-words.ts'
import { inertLine, plural } from '../../../model/text.ts'
import { Link } from '../../../ui/page/address.tsx'
import { useClientLabel } from '../../../ui/page/clients.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import { Avatar, Checkout, toneOf } from '../../../ui/page/session.tsx'
import type { Model, PlanChange, Run, Worktree } from '../types.ts'
import { changeWords, checkoutOfPath, checkoutOfRun, isTick, markOf, runsIn, shortName } from './branches.ts'

/** What names a checkout, wherever on the board. */
export const Checkouts = createContext<{ project: string; worktrees: Worktree[] }>({ project: '', worktrees: [] })

/** The linked worktree that a write was made in, if it was. */
export function WrittenIn({ path, name }: { path: string | undefined; name?: string | undefined }) {
  const { worktrees } = useContext(Checkouts)
  return <ShortCheckout name={name ?? checkoutOfPath(path, worktrees)} />
}

export function ShortCheckout({ name }: { name: string | null | undefined }) {
  const { worktrees } = useContext(Checkouts)
  return <Checkout name={name && shortName(name, worktrees)} />
}

/** A session, by its number, in the colour of its state. */
export function Pin({ run }: { run: Run }) {
  const client = useClientLabel()(run.client)
  const checkout = checkoutOfRun(run, useContext(Checkouts).project)
  const says = inertLine(
    `${client}${checkout ? ` on ${checkout}` : ''}: ${run.title ?? run.id} (${stateSummary({ ...run, evidence: [] })})`,
  )
  return (
    <span class={`pin tone-${toneOf(run)}`} title={says}>
      {run.number ?? <Avatar client={run.client} />}
    </span>
  )
}

export function Ticks({ changes }: { changes: PlanChange[] }) {
  const { length } = changes.filter(isTick)
  if (length === 0) return null
  const says = `${plural(length, 'task')} ticked here, not merged yet`
  return (
    <span class="ticks" role="img" aria-label={says} title={says}>
      ✓{length}
    </span>
  )
}

export function Worktrees({ model: { worktrees, runs, planWorktree } }: { model: Model }) {
  if (worktrees.length < 2) return null
  return (
    <>
      <h2>
        Worktrees <small>{worktrees.length}</small>
      </h2>
      <ul class="worktrees" aria-label="Worktrees">
        {worktrees.map((worktree) => (
          <WorktreeItem
            key={worktree.path}
            worktree={worktree}
            runs={runsIn(worktree, runs).sort((a, b) => (a.number ?? 0) - (b.number ?? 0))}
            hasThePlan={planWorktree ? worktree.path === planWorktree : worktree.isMain}
          />
        ))}
      </ul>
    </>
  )
}

function WorktreeItem({ worktree, runs, hasThePlan }: { worktree: Worktree; runs: Run[]; hasThePlan: boolean }) {
  const { path, name, branch, isMain, isWatched, changes } = worktree
  const facts = [
    isMain && 'The main checkout.',
    branch === null && 'No branch is checked out.',
    !isWatched && 'Not watched until a session opens here.',
    !hasThePlan && changes.length === 0 && 'It has changed nothing in the plan.',
  ]
  return (
    <li>
      <details>
        <summary class="row">
          <Icon name="chevron" />
          <span class="fill" title={inertLine(name)}>
            {name}
          </span>
          <Ticks changes={changes} />
          <span class="sessions-here">
            {runs.map((run) => (
              <Pin key={`${run.client}/${run.id}`} run={run} />
            ))}
          </span>
        </summary>
        <code>{path}</code>
        <p class="remark">{facts.filter(Boolean).join(' ')}</p>
        <ul>
          {changes.map((change) => {
            const { node } = change
            return (
              <li key={`${node.level} ${node.id}`} class="row">
                <Icon name={markOf(change) ?? 'pen'} />
                <Link to={{ component: node.parent ?? (node.level === 'component' ? node.id : null) }}>
                  {node.title}
                </Link>
                <small>{changeWords(change)}</small>
              </li>
            )
          })}
        </ul>
      </details>
    </li>
  )
}
