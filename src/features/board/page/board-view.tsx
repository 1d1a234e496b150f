import { useParams } from '../../../ui/page/address.ts'
import type { Model } from '../model/model.ts'
import { useNow } from './clock.ts'
import { Details } from './details.tsx'
import { Files } from './files.tsx'
import { Findings } from './findings.tsx'
import { PlanMap } from './map/map.tsx'
import { NoPlan } from './no-plan.tsx'
import { componentsOf, doneOf, tasksOf } from './plan.ts'
import { Progress } from './progress.tsx'
import { Runs } from './runs.tsx'

export function BoardView({ model }: { model: Model }) {
  const now = useNow(model)
  const { component: chosen } = useParams()
  const components = componentsOf(model)
  const selected = components.find(({ id }) => id === chosen)
  const tasks = tasksOf(model)
  return (
    <div class="board" key={model.repoPath}>
      <Runs runs={model.runs} components={components} now={now} />
      <section class="plan" aria-label="Plan">
        <header>
          <h1>{model.planTitle || model.session.project}</h1>
          {tasks.length > 0 && (
            <p class="tally">
              {doneOf(tasks)} of {tasks.length} done
              <Progress tasks={tasks} />
            </p>
          )}
        </header>
        {components.length > 0 ? (
          <PlanMap components={components} selected={selected?.id} now={now} />
        ) : (
          <NoPlan model={model} now={now} />
        )}
        <Findings model={model} components={components} now={now} />
      </section>
      {selected ? (
        <Details key={selected.id} component={selected} components={components} repo={model.repoPath} now={now} />
      ) : (
        <Files model={model} now={now} />
      )}
    </div>
  )
}
