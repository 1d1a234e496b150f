import { withDaemon } from '../lib/daemon.mjs'
import { interleave } from '../lib/measure.mjs'
import { findCommands, queriesFor } from '../lib/queries.mjs'
import { ratioRow, timeRow } from '../lib/rows.mjs'

export default async function find(workspace) {
  function rows(suffix, atMost, goal) {
    const { empty, ...finds } = interleave(21, { empty: workspace.node('-e', '0'), ...findCommands(workspace) })
    return [
      timeRow('node -e 0', empty),
      ...Object.entries(finds).map(([name, time]) => ({ ...ratioRow(name + suffix, time, empty, atMost), goal })),
    ]
  }
  return [...rows('', 6), outputRow(workspace), ...(await withDaemon(workspace, () => rows(', daemon up', 3, '1.3×')))]
}

/** A word that only a prompt has, so that every file is read. */
function outputRow({ truth, perch, perchJson }) {
  const args = ['find', '--output', queriesFor(truth)['rare word'].query]
  if (perchJson(...args).length > 0) throw new Error(`perch ${args.join(' ')} gives a wrong answer`)
  return timeRow('find --output, no match', interleave(3, { output: perch(...args) }).output)
}
