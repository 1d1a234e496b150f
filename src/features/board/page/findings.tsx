// Where what is claimed and what was seen differ.
import type { ComponentChildren } from 'preact'
import { plural } from '../../../model/text.ts'
import { Link } from '../../../ui/page/address.tsx'
import { useClientLabel } from '../../../ui/page/clients.ts'
import { Icon, type IconName } from '../../../ui/page/icon.tsx'
import { Ago, Path } from '../../../ui/page/text.tsx'
import type { Model, TaskNode } from '../types.ts'
import { type Component, tasksOf } from './components.tsx'

export function Findings({ model, components, now }: { model: Model; components: Component[]; now: number }) {
  const { collisions, offPlan, planStale, warnings } = model
  const labelOf = useClientLabel()
  const ticked = (evidence: string): TaskNode[] => tasksOf(model).filter((task) => task.evidence === evidence)
  const [withoutEdit, unknown] = [ticked('none'), ticked('unknown')]
  const isClear = !planStale.stale && [collisions, offPlan, withoutEdit, warnings].every(({ length }) => length === 0)
  if (isClear && components.length === 0) return null

  return (
    <section class="findings" aria-label="Claims against evidence">
      <h2>
        Claims against evidence
        {unknown.length > 0 && <small>{plural(unknown.length, 'ticked task')} unknown: perch was not watching</small>}
      </h2>
      {isClear && <p class="remark">Nothing that perch saw goes against the plan.</p>}
      <div class="groups">
        <Group icon="collision" tone="blocked" title="Two sessions, one file">
          {collisions.map(({ file, clients, at }) => (
            <li key={file}>
              <Path file={file} />
              <small>
                {new Intl.ListFormat('en').format(clients.map(labelOf))}, <Ago at={at} now={now} />
              </small>
            </li>
          ))}
        </Group>
        <Group icon="warning" tone="waiting" title="Ticked, no edit seen">
          {withoutEdit.map(({ id, title, parent }) => (
            <li key={id}>
              <Link to={{ component: parent }}>{title}</Link>
              <small>{components.find((each) => each.id === parent)?.title}</small>
            </li>
          ))}
        </Group>
        <Group icon="offPlan" tone="revising" title="Written off the plan">
          {offPlan.map(({ file, at }) => (
            <li key={file} class="row">
              <Path file={file} />
              <Ago at={at} now={now} />
            </li>
          ))}
        </Group>
        <Group icon="clock" tone="waiting" title="The plan is stale">
          {planStale.stale
            ? [<li key="stale">Work goes on, but PLAN.md is {plural(planStale.minutes, 'minute')} behind.</li>]
            : []}
        </Group>
        <Group icon="unknown" tone="idle" title="Not understood in PLAN.md">
          {warnings.map(({ line, message }) => (
            <li key={`${line} ${message}`}>
              Line {line}: {message}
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
        <span class="fill">{title}</span>
        {children.length > 1 && <small>{children.length}</small>}
      </h3>
      <ul>{children}</ul>
    </div>
  )
}
