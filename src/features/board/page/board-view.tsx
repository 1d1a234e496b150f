// The board: runs, the map with its findings, and the files or one component.

import { useEffect, useMemo, useState } from 'preact/hooks'
import { useParams } from '../../../ui/page/address.tsx'
import { LIVE_MS, type Model } from '../types.ts'
import { componentsOf, doneOf, Progress, tasksOf } from './components.tsx'
import { Details } from './details.tsx'
import { Files } from './files.tsx'
import { Findings } from './findings.tsx'
import { PlanMap } from './map/map.tsx'
import { NoPlan } from './no-plan.tsx'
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

/** The server's time. It ticks only while seconds are on show; at rest, the stream's heartbeat is enough. */
function useNow(model: Model): number {
  const offset = useMemo(() => model.now - Date.now(), [model.now])
  const [, setTicks] = useState(0)
  const now = Date.now() + offset
  const latest = Math.max(model.activity?.at ?? 0, ...model.runs.flatMap((run) => [run.since, run.lastEventAt]))
  const isMoving = now - latest <= LIVE_MS
  useEffect(() => {
    if (!isMoving) return
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000)
    return () => clearInterval(timer)
  }, [isMoving])
  return now
}
