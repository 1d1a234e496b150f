// With no components to draw, the repository's own folders show where the work lands.

import { Ago, Command } from '../../../ui/page/text.tsx'
import type { Model, TreeNode } from '../types.ts'
import { isLive } from './components.tsx'
import { lastWrites } from './files.tsx'

const MOST_AREAS = 12

/** A folder that holds mostly folders, such as `src` or `packages`, stands for them. */
function areasOf(tree: TreeNode[]): string[] {
  return tree.flatMap((node) => {
    if (!node.dir) return []
    const folders = node.children.filter(({ dir }) => dir)
    return folders.length > 1 && folders.length * 2 >= node.children.length
      ? folders.map(({ path }) => path)
      : node.path
  })
}

export function NoPlan({ model, now }: { model: Model; now: number }) {
  const writes = lastWrites(model)
  const all = areasOf(model.tree).filter((path) => writes.has(path) || !path.startsWith('.'))
  const busiest = all.toSorted((a, b) => (writes.get(b) ?? 0) - (writes.get(a) ?? 0)).slice(0, MOST_AREAS)
  const areas = all.filter((path) => busiest.includes(path))
  const latestIn = (area: string) =>
    model.recentActivity.find(({ file }) =>
      area ? file.startsWith(`${area}/`) : !areas.some((path) => file.startsWith(`${path}/`)),
    )
  return (
    <div class="map no-plan">
      <div class="areas">
        {[...areas, ''].map((area) => {
          const write = latestIn(area)
          return (
            <div key={area} class={isLive(write?.at, now) ? 'component live' : 'component'}>
              <span class="name">
                <strong>{area || 'Other files'}</strong>
              </span>
              <span class="latest">
                <span class={write && 'writing'}>{write?.file.split('/').at(-1) ?? 'Quiet'}</span>
                {write && <Ago at={write.at} now={now} />}
              </span>
            </div>
          )
        })}
      </div>
      <div class="invitation">
        <h2>{model.hasPlan ? 'PLAN.md has no components yet' : 'No PLAN.md here'}</h2>
        <p>
          With a plan, these folders become a map of its parts, and what agents claim is checked against what they
          write.
        </p>
        <Command text={model.hasPlan ? '## A part of the work {#its-id}' : 'perch init'} />
      </div>
    </div>
  )
}
