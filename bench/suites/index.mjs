import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { firstIndex, peakMegabytes } from '../lib/first-index.mjs'
import { interleave } from '../lib/measure.mjs'
import { amountRow, ratioRow, timeRow } from '../lib/rows.mjs'

const BASELINE = fileURLToPath(new URL('../history/baseline.mjs', import.meta.url))

export default function indexing(workspace) {
  const { home, data, truth, node, perchJson } = workspace
  const { baseline, index } = interleave(3, { baseline: node(BASELINE, home), index: firstIndex(workspace) })
  const stored = bytesIn(data)
  const [{ query, id }] = truth.needles
  if (perchJson('find', query)[0]?.id !== id) throw new Error(`the index that was timed does not find "${query}"`)

  return [
    timeRow('baseline: parse every line', baseline),
    { ...ratioRow('first index', index, baseline, 1.2), goal: '0.4×' },
    amountRow('peak memory while indexing', peakMegabytes(index), ' MB', 400),
    amountRow('database, share of the history', (100 * stored) / truth.bytes, '%', 6),
  ]
}

function bytesIn(folder) {
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)
}
