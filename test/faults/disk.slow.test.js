import { spawnSync } from 'node:child_process'
import {
  appendFileSync,
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { root } from '../../scripts/lib/checkout.mjs'
import { readLines } from '../../src/engine/ingest/read-lines.ts'
import { answersOf, generatedHome, PATIENCE, start, withStore } from '../support/faults.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { CLI, createSandbox, IS_LONG } from '../support/perch.js'
import { addClaude, claudeText } from '../support/sessions.js'

test('a full disk is named, and with space again nothing is missing', PATIENCE, () => {
  const home = generatedHome()
  const [calm, full] = ['calm', 'full'].map((name) => withStore(home, name))
  for (const sandbox of [calm, full]) {
    spoolHook(sandbox, payloadOf('UserPromptSubmit', { prompt: 'hooked '.repeat(50) }), { at: Date.UTC(2026, 5) })
  }
  calm.run('index')
  // A limit on the size of files refuses writes as a full disk does, and needs no privilege.
  for (const blocks of [0, 16, 100, 400]) {
    const script = `ulimit -f ${blocks}; exec "$@"`
    const { status, stderr } = spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, 'index'], { env: full.env })
    expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^perch: .*free some space[^\n]*\n$/)])
  }
  expect(full.run('index').status).toBe(0)
  expect(answersOf(full)).toEqual(answersOf(calm))
})

test.each([
  ['is new', () => {}],
  ['has an index', (sandbox) => sandbox.run('index')],
])('a read-only data folder that %s gets a clear error', (_, prepare) => {
  const sandbox = createSandbox()
  const folder = dirname(sandbox.write('perch-data/config.json', '{}'))
  prepare(sandbox)
  addClaude(sandbox)
  for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o444)
  chmodSync(sandbox.home, 0o755)
  chmodSync(folder, 0o555)
  // Root may write anywhere, so it steps down once the program is within reach.
  const copy = join(sandbox.home, 'program')
  cpSync(dirname(CLI), copy, { recursive: true })
  for (const name of ['@photostructure/sqlite', 'node-gyp-build']) {
    cpSync(join(root, 'node_modules', name), join(copy, 'node_modules', name), { recursive: true })
  }
  const stepDown = sandbox.write('step-down.cjs', 'if (process.getuid() === 0) process.setuid(65534)')
  const options = { env: sandbox.env, encoding: 'utf8' }
  const { status, stderr } = spawnSync(process.execPath, ['--require', stepDown, join(copy, 'cli.js'), 'find'], options)
  chmodSync(folder, 0o700)
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^perch: cannot use .*perch-data.*PERCH_HOME\.\n$/)])
})

test('transcripts that are cut, replaced, moved or deleted while being read end up as they are', PATIENCE, async () => {
  const home = generatedHome()
  const files = readdirSync(home.home, { recursive: true })
    .filter((name) => /(projects\/[^/]+\/[^/]+|rollout-.*)\.jsonl$/.test(name))
    .map((name) => ({ path: join(home.home, name), bytes: readFileSync(join(home.home, name)) }))
  const meddlings = [
    ({ path, bytes }) => truncateSync(path, bytes.length >> 1),
    ({ path, bytes }) => writeFileSync(path, bytes.subarray(bytes.length >> 1)),
    ({ path }) => renameSync(path, `${path}.moved`),
    ({ path }) => rmSync(path),
  ]
  const calm = withStore(home, 'calm')
  calm.run('index')
  const expected = answersOf(calm)
  for (let round = 0; round < (IS_LONG ? 30 : 2); round++) {
    const sandbox = withStore(home, `store-${round}`)
    const { child, ended } = start(sandbox, ['index'])
    for (let step = round; child.exitCode === null; step++) {
      const some = files.filter((_, index) => index % 3 === step % 3)
      for (const [index, file] of some.entries()) meddlings[(index + step) % meddlings.length](file)
      await sleep(3)
      for (const { path, bytes } of some) writeFileSync(path, bytes)
    }
    expect(await ended).toMatchObject({ status: 0, stderr: '' })
    sandbox.run('index')
    expect(answersOf(sandbox), `round ${round}`).toEqual(expected)
  }
})

test('a file that is replaced between two blocks is not joined to what was read, and is read again', () => {
  const lines = (kind) => `${JSON.stringify({ kind, pad: 'x'.repeat(1000) })}\n`.repeat(2000)
  const path = createSandbox().write('swapped.jsonl', lines('old'))
  const kinds = new Set()
  const read = ({ kind }) => {
    if (kinds.size === 0) writeFileSync(path, lines('new'))
    kinds.add(kind)
  }
  const format = { start: () => ({}), read }
  const { cursor } = readLines(path, format, undefined, () => () => {})
  expect([...kinds]).toEqual(['old'])
  writeFileSync(path, lines('old'))
  let continued
  readLines(path, format, cursor, (continues) => {
    continued = continues
  })
  expect(continued).toBe(false)
})

test('a turn that was first read without its beginning counts once', PATIENCE, () => {
  const home = generatedHome({ sessions: 20 })
  const [calm, cut] = [withStore(home, 'calm'), withStore(home, 'cut')]
  calm.run('index')
  const files = readdirSync(home.home, { recursive: true })
    .filter((name) => /(projects\/[^/]+\/[^/]+|rollout-.*)\.jsonl$/.test(name))
    .map((name) => ({ path: join(home.home, name), bytes: readFileSync(join(home.home, name)) }))
  for (const share of [0.5, 0, 0.25, 0]) {
    for (const { path, bytes } of files) writeFileSync(path, bytes.subarray(Math.floor(bytes.length * share)))
    cut.run('index')
  }
  expect(answersOf(cut).earned).toEqual(answersOf(calm).earned)
})

test('the records after a 600 MB line are found, within the usual memory', PATIENCE, () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox, { prompt: 'before' })
  appendFileSync(path, '{"type":"user","toolUseResult":"')
  truncateSync(path, statSync(path).size + 600e6)
  appendFileSync(path, `"}\n${claudeText({ id, prompt: 'after' })}`)
  const env = { NODE_OPTIONS: `--require "${join(root, 'bench/lib/report-memory.cjs')}"` }
  const { stdout, stderr } = sandbox.runWith({ env }, 'show', id, '--json')
  expect(JSON.parse(stdout).prompts).toEqual(['before', 'after'])
  expect(Number(/peak-bytes=(\d+)/.exec(stderr)[1])).toBeLessThan(400e6)
})
