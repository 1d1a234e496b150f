import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { start } from '../../../src/features/cards/service.ts'
import { eventually } from '../../support/board.js'
import { call, reply, result, typed } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY, jsonLines } from '../../support/sessions.js'

/** A session of `minutes` ago, which goes on with `rows`. */
function add(sandbox, project, minutes, { rows = [], ...session } = {}) {
  const [at, cwd] = [Date.now() - minutes * 60_000, `/home/dev/code/${project}`]
  const { id, path } = addClaude(sandbox, { at, cwd, ...session })
  const timestamp = new Date(at).toISOString()
  sandbox.append(path, jsonLines(rows.map((row) => ({ ...row, sessionId: id, cwd, timestamp }))))
  return id
}

function withOpenClaw() {
  const sandbox = createSandbox()
  const source = readFileSync(join(import.meta.dirname, '../../support/openclaw-cli.cjs'), 'utf8')
  const program = sandbox.write('bin/openclaw', `#!${process.execPath}\n${source}`)
  chmodSync(program, 0o755)
  sandbox.env.PATH = `${dirname(program)}:${sandbox.env.PATH}`
  const log = join(sandbox.home, 'openclaw-puts')
  const puts = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1).map(JSON.parse) : [])
  return { sandbox, puts }
}

const reasons = (cards) => cards.map(({ id, reason }) => [id, reason])

test('each list has the right sessions, each with its reason and resume command', async () => {
  const sandbox = createSandbox()
  const todos = [{ content: 'Add a test', status: 'pending' }]
  const quick = add(sandbox, 'shop', 1)
  const wrote = add(sandbox, 'shop', 2, { file: 'a.ts' })
  const loose = add(sandbox, 'tides', 3, {
    rows: [typed('more'), call('t', 'TodoWrite', { todos }), result('t', ''), reply('Later.')],
  })
  const cut = add(sandbox, 'tides', 4, { rows: [typed('go on'), call('t', 'Bash', { command: 'make' })] })
  const failed = add(sandbox, 'tides', 5, {
    rows: [typed('go on'), { ...reply('API Error: 500', 'stop_sequence'), isApiErrorMessage: true }],
  })
  const old = add(sandbox, 'attic', (30 * DAY) / 60_000, { file: 'a.ts' })
  add(sandbox, 'scratch', 1, { file: 'a.ts' })
  sandbox.write('perch-data/config.json', '{ "hide": [{ "folder": "/home/dev/code/scratch" }] }')
  const busy = agentIn(sandbox, 'busy')

  const cards = sandbox.json('cards')
  expect(reasons(cards.failed)).toEqual([
    [cut, 'It stopped in the middle of a turn'],
    [failed, 'Its last turn failed'],
  ])
  expect(reasons(cards.recent)).toEqual([
    [loose, 'Next: Add a test'],
    [wrote, 'Wrote 1 file in 1 prompt'],
  ])
  expect(cards.projects.map(({ id }) => id)).toEqual([busy.id, quick, loose, old])
  for (const { id, resume } of Object.values(cards).flat()) expect(resume).toContain(id)

  expect(sandbox.run('cards').stdout).toMatch(/\[3\] .*tides.*\n {4}Next: Add a test\n/)
  expect(sandbox.json('show', '3').id).toBe(loose)
  expect(await (await startDaemon(sandbox)).get('/cards')).toEqual(cards)
})

test('a push fits the limits, says what it left out, and places the widget only the first time', () => {
  const { sandbox, puts } = withOpenClaw()
  expect(sandbox.run('cards', '--push', 'openclaw')).toMatchObject({ status: 0, stderr: '' })
  for (let n = 0; n < 15; n++) add(sandbox, `${'港'.repeat(40)}${n}`, n + 1, { title: '潮'.repeat(200), file: 'a.ts' })
  const deep = add(sandbox, 'd/'.repeat(300), 0, { file: 'a.ts' })
  expect(sandbox.run('cards', '--push', 'openclaw')).toMatchObject({ status: 0, stderr: '' })
  const [first, second] = puts()
  expect([first.placement, second.placement]).toEqual([{ size: 'xl' }, undefined])
  const { title, rows } = second.content.props.blocks[1]
  expect(title).toBe(`Worth going back to (${rows.length} of 12)`)
  expect(rows.slice(0, 2).map((row) => row[3])).toEqual([`See perch show ${deep}`, expect.stringContaining('--resume')])
})

test('a push that fails says why', () => {
  const { sandbox } = withOpenClaw()
  const push = (...args) => sandbox.run('cards', '--push', 'openclaw', ...args)
  const failure = (pattern) => ({ status: 1, stdout: '', stderr: expect.stringMatching(pattern) })
  expect(push('--session-key', 'agent:main:typo')).toMatchObject(failure(/not found: agent:main:typo\n.*--session-key/))
  sandbox.write('gateway-down', '')
  expect(push()).toMatchObject(failure(/Is its gateway running/))
  sandbox.env.PATH = sandbox.home
  expect(push()).toMatchObject(failure(/openclaw is not installed/))
  expect(sandbox.run('cards', '--push', 'slack').status).toBe(2)
})

test('the daemon pushes once the config asks', async () => {
  const { sandbox, puts } = withOpenClaw()
  const daemon = await startDaemon(sandbox)
  const id = add(sandbox, 'shop', 2, { file: 'a.ts' })
  await eventually(async () => (await daemon.get('/cards')).recent).toHaveLength(1)
  sandbox.write('perch-data/config.json', '{ "cards": { "push": "openclaw", "sessionKey": "agent:main:work" } }')
  await eventually(puts).toMatchObject([{ sessionKey: 'agent:main:work' }])
  expect(JSON.stringify(puts())).toContain(id)
})

test('a change that leaves the cards as they were is not pushed', async () => {
  const { sandbox, puts } = withOpenClaw()
  sandbox.write('perch-data/config.json', '{ "cards": { "push": "openclaw" } }')
  const perch = sandbox.open()
  const polls = vi.spyOn(perch, 'machine')
  const follow = vi.fn(() => () => {})
  onTestFinished(start({ engine: new Engine(perch), follow, log: expect.fail }).stop)
  const tell = (id) => follow.mock.calls[0][0]({ sessions: [], changed: [{ client: 'claude', id }] })
  await eventually(puts).toHaveLength(1)
  polls.mockClear()
  tell('another')
  await eventually(() => polls.mock.calls).toHaveLength(1)
  const id = add(sandbox, 'tides', 1)
  await updateIndex(perch)
  tell(id)
  await eventually(() => puts().map((put) => JSON.stringify(put).includes(id))).toEqual([false, true])
})

test('a session that was killed between turns is one to resume', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  agent.finish()
  expect(sandbox.json('cards').failed).toEqual([])
  process.kill(agent.pid, 'SIGKILL')
  await eventually(() => reasons(sandbox.json('cards').failed)).toEqual([[agent.id, expect.stringContaining('killed')]])
})

test('a card says which branch, and what its session asks or came to', () => {
  const sandbox = createSandbox()
  add(sandbox, 'shop', 1, {
    file: 'a.ts',
    rows: [typed('go on'), reply('The form works.')].map((row) => ({ ...row, gitBranch: 'sign-in' })),
  })
  agentIn(sandbox, 'blog').ask('make')
  expect(sandbox.json('cards').projects.map(({ doing }) => doing)).toEqual(['Bash: make', 'The form works.'])
  expect(sandbox.run('cards').stdout).toMatch(/shop \(sign-in\) .*\n.*\n +The form works\./)
})
