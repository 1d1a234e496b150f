// The board: runs, the map with its findings, and the files or one component.

import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import { useParams } from '../../../ui/page/address.tsx'
import { LIVE_MS, type Model } from '../types.ts'
import { type Task, withBranches } from './branches.ts'
import { Checkouts } from './checkouts.tsx'
import { countAt, Progress } from './components.tsx'
import { Details } from './details.tsx'
import { Files } from './files.tsx'
import { Findings } from './findings.tsx'
import { useKeptFocus } from './focus.ts'
import { PlanMap } from './map/map.tsx'
import { NoPlan } from './no-plan.tsx'
import { Missing, Remove } from './repository.tsx'
import { Runs } from './runs.tsx'

export function BoardView({ model, version }: { model: Model; version: string }) {
  const now = useNow(model)
  const area = useRef<HTMLDivElement>(null)
  useKeptFocus(area)
  const { component: chosen } = useParams()
  const { components, tasks } = useMemo(() => withBranches(model), [model])
  const selected = components.find(({ id }) => id === chosen)
  const { repoPath, repositories, runs, worktrees, session } = model
  const tab = repositories.find(({ path }) => path === repoPath)
  return (
    <Checkouts.Provider value={{ project: session.project, worktrees }}>
      <div class="board" key={repoPath} ref={area}>
        <Runs runs={runs} components={components} now={now} />
        <section class="plan" aria-label="Plan">
          <header>
            <h1>{model.planTitle || session.project}</h1>
            <Tally tasks={tasks} />
            {tab && <Remove tab={tab} hasSessions={runs.length > 0} />}
          </header>
          {tab && <Missing tab={tab} repositories={repositories} />}
          {components.length > 0 ? (
            <PlanMap components={components} selected={selected?.id} now={now} />
          ) : (
            !tab?.missing && <NoPlan model={model} now={now} />
          )}
          <Findings model={model} components={components} tasks={tasks} now={now} />
        </section>
        {selected ? (
          <Details component={selected} components={components} repo={repoPath} version={version} now={now} />
        ) : (
          <Files model={model} isMissing={!!tab?.missing} now={now} />
        )}
      </div>
    </Checkouts.Provider>
  )
}

function Tally({ tasks }: { tasks: Task[] }) {
  if (tasks.length === 0) return null
  const unmerged = countAt('unmerged', tasks)
  return (
    <p class="tally">
      {countAt('done', tasks)} of {tasks.length} done{unmerged > 0 && `, ${unmerged} to merge`}
      <Progress tasks={tasks} />
    </p>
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
