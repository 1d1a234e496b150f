// The peak memory of a whole `perch index`, on input at the stated limits.
import { execFileSync, spawnSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { idOf, times, WRITERS } from '../../support/large.js'
import { createSandbox } from '../../support/perch.js'

const MiB = 2 ** 20
const REPORT = resolve(import.meta.dirname, '../../../bench/lib/report-memory.cjs')
const PATIENCE = { timeout: 600_000 }

/** One wide character makes V8 keep a whole string at two bytes each. */
const wide = (bytes) => `漢${'some output '.repeat(bytes / 12)}`
const prose = (index, bytes) =>
  `é漢 ${`turn${index} says word${index % 977} and more, `.repeat(bytes / 20)}`.slice(0, bytes - 3)
let seed = 1
function chinese(bytes) {
  const next = () => {
    seed = (seed * 48_271) % 2_147_483_647
    return 0x4e00 + (seed % 3000)
  }
  return String.fromCharCode(...times(bytes / 3, next))
}

const outputs = (count, bytes) => times(count, () => ({ prompt: 'go', reply: 'Ran it.', output: wide(bytes) }))
const talk = (count, text) => times(count, (index) => ({ prompt: text(index), reply: text(index) }))
const LONG_TALK = talk(12_500, (index) => prose(index, 10_000))
const LONG_LINES = outputs(3, 47.9 * MiB)

function packed(turns, ...flags) {
  return (sandbox, id) => {
    execFileSync('zstd', ['--quiet', '--rm', ...flags, join(sandbox.home, WRITERS.codex(sandbox, id, turns))])
  }
}
const as =
  (format, ...args) =>
  (sandbox, id) =>
    WRITERS[format](sandbox, id, ...args)
const incompressible = times(3, () => ({ prompt: 'go', reply: chinese(300_000), output: wide(47 * MiB) }))

test("the peak is the process's own, however large its parent is", () => {
  const ballast = Buffer.alloc(450e6, 1)
  const { stderr } = spawnSync(process.execPath, ['--require', REPORT, '-e', 'Buffer.alloc(100e6, 1)'], {
    encoding: 'utf8',
  })
  const bytes = Number(stderr.split('=')[1])
  expect(bytes).toBeGreaterThan(100e6)
  expect(bytes).toBeLessThan(ballast.length / 2)
})

test.each(
  [
    ['a document of tool output', as('gemini', outputs(2500, 100_000), 2)],
    ['a document of one output', as('gemini', outputs(1, 250 * MiB))],
    ['a document of one message', as('gemini', [{ prompt: 'go', reply: 'Ran.', output: Array(250).fill(wide(MiB)) }])],
    ['a document of long turns', as('gemini', LONG_TALK)],
    [
      'a document of short turns',
      as(
        'gemini',
        talk(400_000, (index) => prose(index, 150)),
        2,
      ),
    ],
    [
      'a document in Chinese',
      as(
        'gemini',
        talk(500, () => chinese(30_000)),
      ),
    ],
    ['three documents', as('gemini', outputs(100, 2.5 * MiB)), 3],
    ['three files of long lines', as('claude', LONG_LINES), 3],
    [
      'three files of long prompts',
      as(
        'claude',
        talk(2, () => wide(47.9 * MiB)),
      ),
      3,
    ],
    [
      'three files of lines of many strings',
      as(
        'geminiLines',
        times(3, () => ({ prompt: 'go', reply: 'Ran.', output: Array(47).fill(wide(MiB)) })),
      ),
      3,
    ],
    ['six files of lines that workers take', as('geminiLines', outputs(30, 3.9 * MiB)), 6],
    [
      'six files in Chinese',
      as(
        'claude',
        talk(80, () => chinese(30_000)),
      ),
      6,
    ],
    ['three compressed files of talk', packed(talk(400, () => chinese(10_000))), 3],
    ['two compressed files with the largest window', packed(incompressible, '--long=27'), 2],
    ["a row of Kiro's with tool output", as('kiro', outputs(250, MiB))],
    ["a row of Kiro's with talk", as('kiro', LONG_TALK)],
    ["a session of OpenCode's with tool output", as('opencode', outputs(5000, 100_000))],
    ["a session of OpenCode's with talk", as('opencode', LONG_TALK)],
    ["a row of OpenCode's", as('opencode', outputs(1, 250 * MiB))],
    ["OpenCode's older files", as('opencodeFiles', outputs(2, 250 * MiB))],
    ["a chat of Cursor's with talk", as('cursor', LONG_TALK)],
    ["a row of Cursor's", as('cursor', outputs(1, 250 * MiB))],
  ].map(([name, write, copies = 1]) => [name, write, copies]),
)('%s is read in 400 MB', PATIENCE, (name, write, copies) => {
  const sandbox = createSandbox()
  for (let number = 0; number < copies; number++) write(sandbox, idOf(number))
  const { status, stderr } = sandbox.runWith({ env: { NODE_OPTIONS: `--require ${REPORT}` } }, 'index')
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^peak-bytes=\d+\n$/)])
  const megabytes = Math.round(stderr.split('=')[1] / 1e6)
  console.log(`${name}: ${megabytes} MB`)
  expect(megabytes).toBeLessThan(400)
  expect(sandbox.json('find', 'last')).toHaveLength(copies)
})
