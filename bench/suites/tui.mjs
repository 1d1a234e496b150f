// The picker on a terminal that util-linux's script(1) provides. A frame counts when its last byte arrives.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { interleave, median } from '../lib/measure.mjs'
import { queriesFor } from '../lib/queries.mjs'
import { amountRow } from '../lib/rows.mjs'

const END_OF_FRAME = '\x1b[?2026l'
const BETWEEN_KEYS_MS = 150
const WORDS = ['rare word', 'common word', 'typo']
const PHRASES = ['fix the failing test', 'update config file', 'add error handling']

export default async function tui({ truth, node, perch, perchJson }) {
  perchJson('index')
  const [paints, empties] = [[], []]
  for (let round = 0; round < 11; round++) {
    empties.push(interleave(1, { empty: node('-e', '0') }).empty.wall)
    const picker = await openPicker(perch(), truth)
    paints.push(picker.firstPaint)
    await picker.close()
  }

  const picker = await openPicker(perch(), truth)
  const keys = []
  for (const query of [...WORDS.map((kind) => queriesFor(truth)[kind].query), ...PHRASES]) {
    for (const key of query) keys.push(await picker.press(key))
    await picker.press('\x15')
  }
  await picker.close()

  const p95 = (part) => keys.map((key) => key[part]).sort((a, b) => a - b)[Math.ceil(keys.length * 0.95) - 1]
  return [
    { name: 'picker, first paint', measured: `${median(paints).toFixed(0)} ms` },
    amountRow('picker, first paint over node -e 0', median(paints) / median(empties), '×', 5),
    amountRow('picker, key to results, 95th percentile', p95('results'), ' ms', 30),
    { name: 'picker, key to preview, 95th percentile', measured: `${p95('preview').toFixed(1)} ms` },
  ]
}

async function openPicker({ argv: [node, cli], env }, { sessions }) {
  const command = 'stty rows 40 cols 120; echo starting; exec "$NODE" "$CLI"'
  const child = spawn('script', ['-qefc', command, '/dev/null'], {
    env: { ...env, NODE: node, CLI: cli, TERM: 'xterm-256color', SHELL: '/bin/sh' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  let [frames, partial, startedAt] = [[], '', undefined]
  child.stdout.setEncoding('utf8').on('data', (text) => {
    const at = performance.now()
    startedAt ??= at
    const whole = (partial + text).split(END_OF_FRAME)
    partial = whole.pop()
    frames.push(...whole.map((text) => ({ at, text })))
  })
  async function someFrames() {
    do await sleep(BETWEEN_KEYS_MS)
    while (frames.length === 0 && child.exitCode === null)
    if (frames.length === 0) throw new Error(`the picker ended: ${partial}`)
    return frames
  }
  const [first] = await someFrames()
  if (!(Number(/1\/(\d+)/.exec(first.text)?.[1]) >= sessions)) throw new Error('the first frame lacks the sessions')
  return {
    firstPaint: first.at - startedAt,
    /** A key's first frame has the query and its results together. The preview follows. */
    async press(key) {
      frames = []
      const pressedAt = performance.now()
      child.stdin.write(key)
      const drawn = await someFrames()
      return { results: drawn[0].at - pressedAt, preview: drawn.at(-1).at - pressedAt }
    },
    close() {
      child.stdin.write('\x03')
      return once(child, 'exit')
    },
  }
}
