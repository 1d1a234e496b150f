// Where what is claimed and what was seen differ.
import type { ComponentChildren } from 'preact'
import { plural } from '../../../model/text.ts'
import { Link } from '../../../ui/page/address.tsx'
import { useClientLabel } from '../../../ui/page/clients.ts'
import { Icon, type IconName } from '../../../ui/page/icon.tsx'
import { Ago, Path } from '../../../ui/page/text.tsx'
import type { Collision, Model } from '../types.ts'
import { type Component, type Task, ticksOf } from './branches.ts'
import { ShortCheckout, WrittenIn } from './checkouts.tsx'

interface Props {
  model: Model
  components: Component[]
  tasks: Task[]
  now: number
}

const listed = (names: string[]): string => new Intl.ListFormat('en').format(names)

export function Findings({ model, components, tasks, now }: Props) {
  const { collisions, mergeRisks, offPlan, planStale, worktrees, runs } = model
  const labelOf = useClientLabel()
  const ticked = (evidence: string) => tasks.flatMap(ticksOf).filter(({ node }) => node.evidence === evidence)
  const [withoutEdit, unknown] = [ticked('none'), ticked('unknown')]
  const warnings = [{ name: null, warnings: model.warnings }, ...worktrees].flatMap(({ name, warnings }) =>
    warnings.map((warning) => ({ ...warning, name })),
  )
  const lists = [collisions, mergeRisks, offPlan, withoutEdit, warnings]
  const isClear = !planStale.stale && lists.every(({ length }) => length === 0)
  if (isClear && components.length === 0) return null

  const writersOf = ({ sessions, clients }: Pick<Collision, 'sessions' | 'clients'>): string[] =>
    clients.map((client, index) => {
      const number = runs.find((run) => run.client === client && run.id === sessions[index])?.number
      return number ? `${labelOf(client)} (${number})` : labelOf(client)
    })

  return (
    <section class="findings" aria-label="Claims against evidence">
      <h2>
        Claims against evidence
        {unknown.length > 0 && <small>{plural(unknown.length, 'ticked task')} unknown: perch was not watching</small>}
      </h2>
      {isClear && <p class="remark">Nothing that perch saw goes against the plan.</p>}
      <div class="groups">
        <Group icon="collision" tone="blocked" title="Two sessions, one file">
          {collisions.map((collision) => (
            <li key={`${collision.file} ${collision.worktree}`}>
              <Path file={collision.file} />
              <small>
                {listed(writersOf(collision))}, <Ago at={collision.at} now={now} />{' '}
                <WrittenIn path={collision.worktree} name={collision.worktreeName} />
              </small>
            </li>
          ))}
        </Group>
        <Group icon="checkout" tone="waiting" title="Will meet at the merge">
          {mergeRisks.map((risk) => (
            <li key={risk.file}>
              <Path file={risk.file} />
              <small class="branches" title={listed(writersOf(risk))}>
                {[...new Set(risk.branches)].map((name) => (
                  <ShortCheckout key={name} name={name} />
                ))}
                <Ago at={risk.at} now={now} />
              </small>
            </li>
          ))}
        </Group>
        <Group icon="warning" tone="waiting" title="Ticked, no edit seen">
          {withoutEdit.map(({ node: { id, title, parent, tickedIn }, worktree }) => (
            <li key={`${id} ${worktree?.path}`}>
              <Link to={{ component: parent }}>{title}</Link>
              <small>
                {components.find((each) => each.id === parent)?.title}{' '}
                <ShortCheckout name={worktree?.name ?? tickedIn} />
              </small>
            </li>
          ))}
        </Group>
        <Group icon="offPlan" tone="revising" title="Written off the plan">
          {offPlan.map(({ file, at, worktree, worktreeName }) => (
            <li key={`${file} ${worktree}`}>
              <Path file={file} />
              <small>
                <Ago at={at} now={now} /> <WrittenIn path={worktree} name={worktreeName} />
              </small>
            </li>
          ))}
        </Group>
        <Group icon="clock" tone="waiting" title="The plan is stale">
          {planStale.stale
            ? [
                <li key="stale">
                  Work goes on, but PLAN.md is {plural(planStale.minutes, 'minute')} behind.{' '}
                  <WrittenIn path={planStale.worktree} />
                </li>,
              ]
            : []}
        </Group>
        <Group icon="unknown" tone="idle" title="Not understood in PLAN.md">
          {warnings.map(({ line, message, name }) => (
            <li key={`${name} ${line} ${message}`}>
              Line {line}: {message} <ShortCheckout name={name} />
            </li>
          ))}
        </Group>
      </div>
    </section>
  )
}

function Group({
  icon,
  tone,
  title,
  children,
}: {
  icon: IconName
  tone: string
  title: string
  children: ComponentChildren[]
}) {
  if (children.length === 0) return null
  return (
    <div class={`group tone-${tone}`}>
      <h3 class="row">
        <Icon name={icon} />
        <span>{title}</span>
        {children.length > 1 && <small>{children.length}</small>}
      </h3>
      <ul>{children}</ul>
    </div>
  )
}
