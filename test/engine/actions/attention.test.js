import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { numberSessions } from '../../../src/engine/live/numbers.ts'
import { openRows } from '../../../src/engine/store/open-sessions.ts'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const MINUTE = 60_000

/** Agents on a machine whose processes and clock the test controls. */
function day() {
  const sandbox = createSandbox()
  const pids = new Set()
  let [ahead, lastPid] = [0, 1000]
  const engine = () =>
    sandbox.engine({ machine: fakeMachine([...pids].map((pid) => ({ pid, name: 'claude' }))), now: Date.now() + ahead })
  const sessions = async () => (await engine().status()).sessions
  return {
    sandbox,
    engine,
    sessions,
    pass: (ms) => (ahead += ms),
    rows: async (...keys) => (await sessions()).map((each) => keys.map((key) => each[key])),
    act: (name, agent, input) => engine().act(name, { session: agent?.name, ...input }),
    start(project, pid = ++lastPid) {
      pids.add(pid)
      const agent = agentIn(sandbox, project, pid)
      const presence = { quit: () => pids.delete(agent.pid), comeBack: () => pids.add(agent.pid) }
      return { ...agent, ...presence, name: { client: 'claude', id: agent.id } }
    },
  }
}

const projectIn = ({ message }) => / in (\w+):/.exec(message)?.[1] ?? message

test('a session keeps its number while others come, go and overtake it', async () => {
  const { start, rows, pass } = day()
  const api = start('api')
  await rows()
  const web = start('web')
  await rows()
  web.ask('rm -rf build')
  expect(await rows('project', 'number')).toEqual([
    ['web', 2],
    ['api', 1],
  ])
  api.quit()
  start('cli')
  expect(await rows('number')).toEqual([[2], [3]])
  pass(2 * MINUTE)
  start('docs')
  expect(Object.fromEntries(await rows('project', 'number'))).toEqual({ web: 2, cli: 3, docs: 1 })
  api.comeBack()
  expect(Object.fromEntries(await rows('project', 'number'))).toEqual({ web: 2, cli: 3, docs: 1, api: 4 })
})

test('a process that goes on in a new session, as after /clear, keeps its number', async () => {
  const { start, rows } = day()
  const api = start('api')
  await rows()
  start('web')
  await rows()
  start('cleared', api.pid)
  expect(Object.fromEntries(await rows('project', 'number'))).toEqual({ cleared: 1, web: 2 })
})

test('of the requests that one reply made, the first without a result is the one that is asked', async () => {
  const { start, rows } = day()
  const api = start('api')
  api.ask('make')
  api.ask('make install')
  expect(await rows('asks')).toEqual([['Bash: make']])
})

test('sessions that come back after a restart have their numbers again', async () => {
  const { start, rows, pass } = day()
  const agents = ['api', 'web', 'cli'].map((project) => start(project))
  const before = Object.fromEntries(await rows('project', 'number'))
  for (const agent of agents) agent.quit()
  expect(await rows()).toEqual([])
  pass(60 * MINUTE)
  for (const agent of agents.toReversed()) {
    agent.comeBack()
    await rows()
  }
  expect(Object.fromEntries(await rows('project', 'number'))).toEqual(before)
})

test('whatever comes and goes, no two sessions share a number, and none changes its own', () => {
  const { store } = createSandbox().open()
  const polls = fc.array(fc.tuple(fc.uniqueArray(fc.constantFrom(...'abcdefgh')), fc.integer({ min: -1, max: 3 })))
  const holds = (each) =>
    store.write(() => {
      store.run('DELETE FROM open_sessions')
      let [now, before] = [Date.now(), new Map()]
      for (const [ids, minutes] of each) {
        now += minutes * MINUTE
        const sessions = ids.map((id) => ({ client: 'claude', id, pid: id.charCodeAt(0) % 3 || null }))
        numberSessions(store, openRows(store), sessions, sessions, now)
        expect(new Set(sessions.map(({ number }) => number)).size).toBe(ids.length)
        for (const { id, number } of sessions) {
          expect(number).toBe(before.get(id) ?? number)
          expect(number >= 1 && number <= 8).toBe(true)
        }
        before = new Map(sessions.map(({ id, number }) => [id, number]))
      }
    })
  fc.assert(fc.property(polls, holds), { seed: 15 })
})

test('failed is counted beside done, which includes it, and comes before it', async () => {
  const { start, engine, pass } = day()
  start('api').fail()
  start('web').finish()
  pass(MINUTE)
  const { counts, sessions } = await engine().status()
  expect(counts.claude).toEqual({ working: 0, waiting: 0, done: 2, failed: 1, idle: 0 })
  expect(sessions.map(({ project }) => project)).toEqual(['api', 'web'])
})

test('jump goes round those that need the user, also when none can be reached', async () => {
  const { start, act, pass } = day()
  const [api, web, cli, docs] = ['api', 'web', 'cli', 'docs'].map((project) => start(project))
  start('busy')
  api.ask('make', Date.now() + 1)
  web.ask('make', Date.now() + 2)
  docs.finish()
  cli.fail()
  pass(MINUTE)
  const jumps = async (count) => {
    const projects = []
    while (projects.length < count) projects.push(projectIn(await act('jump')))
    return projects
  }
  expect(await jumps(7)).toEqual(['api', 'web', 'cli', 'docs', 'api', 'web', 'api'])
  api.approve()
  api.ask('make install', Date.now() + 2 * MINUTE)
  pass(2 * MINUTE)
  expect(await jumps(2)).toEqual(['api', 'web'])
  await act('jump', api)
  expect(await jumps(1)).toEqual(['web'])
})

test('a snoozed session goes to the end and is passed over, until its time is up', async () => {
  const { start, act, rows, pass, engine } = day()
  const api = start('api')
  start('web')
  api.ask('make')
  expect(await act('snooze', api, { minutes: 10 })).toMatchObject({
    ok: true,
    message: expect.stringMatching(/snoozed until \d/),
  })
  expect(await rows('project', 'state', 'snoozedUntil')).toEqual([
    ['web', 'working', null],
    ['api', 'waiting', expect.closeTo(Date.now() + 10 * MINUTE, -5)],
  ])
  expect((await engine().status()).counts.claude.waiting).toBe(1)
  expect(await act('jump')).toEqual({ ok: true, message: 'No session is waiting or done, but for 1 snoozed.' })
  pass(11 * MINUTE)
  expect((await rows('project', 'snoozedUntil'))[0]).toEqual(['api', null])
})

test.each([
  ['it asks for something else', (agent) => [agent.approve(), agent.ask('make install')]],
  ['it finishes', (agent) => [agent.approve(), agent.finish()]],
  ['it is woken', (agent, act) => act('snooze', agent, { minutes: 0 })],
])('a snooze ends when %s', async (_, change) => {
  const { start, act, rows } = day()
  const api = start('api')
  api.ask('make')
  await act('snooze', api)
  expect(await rows('snoozedUntil')).toEqual([[expect.any(Number)]])
  await change(api, act)
  expect(await rows('snoozedUntil')).toEqual([[null]])
})

test('a snooze is refused for a session that works or is not open, and for a length that cannot be', async () => {
  const { start, act } = day()
  const api = start('api')
  expect(await act('snooze', api)).toMatchObject({ ok: false, message: expect.stringContaining('is working') })
  for (const minutes of [-1, 1e9, Number.NaN, '5'])
    await expect(act('snooze', api, { minutes })).rejects.toThrow('week')
  api.quit()
  expect(await act('snooze', api)).toEqual({ ok: false, message: 'This session is not open.' })
})

test('a session that the user says has ended stays so, until it does something new', async () => {
  const { start, act, rows, pass, engine } = day()
  const api = start('api')
  api.ask('make')
  expect(await act('close', api)).toMatchObject({ ok: true })
  expect(await rows()).toEqual([])
  expect((await engine().show({ session: api.name })).session.state).toBe('ended')
  pass(30 * 24 * 60 * MINUTE)
  start('web')
  expect(await rows('project', 'number')).toEqual([['web', 1]])
  api.ask('make install', Date.now() + MINUTE)
  expect((await rows('project', 'number'))[0]).toEqual(['api', 2])
})

test('a row says what its session is doing, and then what it replied, masked', async () => {
  const { start, rows, pass } = day()
  const api = start('api')
  expect(await rows('doing')).toEqual([[null]])
  api.run('npm test')
  expect(await rows('doing')).toEqual([['Bash: npm test']])
  api.ask('make')
  expect(await rows('doing', 'asks')).toEqual([[null, 'Bash: make']])
  api.approve()
  api.finish(`## Summary\n\nAdded **rate limits** to \`api.ts\`, with ghp_${'a1B2'.repeat(9)}.`)
  pass(MINUTE)
  const [[doing]] = await rows('doing')
  expect(doing).toMatch(/^Summary: Added rate limits to api\.ts, with /)
  expect(doing).not.toContain('a1B2a1B2')
})

test('the commands take a number, a length as people type it, and say what is wrong', () => {
  const sandbox = createSandbox()
  const [api, web] = ['api', 'web'].map((project) => agentIn(sandbox, project))
  for (const agent of [api, web]) agent.ask('make')
  const rowOf = ({ id }) => sandbox.json('status').sessions.find((each) => each.id === id)
  expect(sandbox.run('snooze')).toMatchObject({ status: 2, stderr: expect.stringContaining('2 sessions need you') })
  for (const length of ['soon', '0', '5x']) expect(sandbox.run('snooze', api.id, '--for', length).status).toBe(2)
  expect(sandbox.run('snooze', api.id, '--for', '1h 30 min').status).toBe(0)
  expect(rowOf(api).snoozedUntil).toBeCloseTo(Date.now() + 90 * MINUTE, -5.3)
  expect(sandbox.run('snooze', '--off').stdout).toContain('no longer snoozed')
  expect(sandbox.run('snooze', '[1]', '2').stdout.match(/is snoozed/g)).toHaveLength(2)
  expect(sandbox.run('dismiss', '--ended').status).toBe(2)
  expect(sandbox.run('dismiss', String(rowOf(web).number), '--ended').stdout).toContain('in web counts as ended')
  expect(rowOf(web)).toBeUndefined()
})

test("after a search, a number is its row for ten minutes, and any other is an open session's own", () => {
  const sandbox = createSandbox()
  for (const project of ['api', 'web']) agentIn(sandbox, project).ask('make')
  const [first, second] = sandbox.json('status').sessions.map(({ project }) => project)
  sandbox.run('find', '--project', second)
  expect(sandbox.run('snooze', '1')).toMatchObject({
    stdout: expect.stringContaining(` in ${second} `),
    stderr: expect.stringContaining("[1] is a row of this terminal's last list"),
  })
  expect(sandbox.run('snooze', '2')).toMatchObject({ stdout: expect.stringContaining(` in ${second} `), stderr: '' })
  expect(sandbox.run('show', '2').status).toBe(1)
  utimesSync(join(sandbox.env.PERCH_HOME, 'lists/none.json'), new Date(0), new Date(Date.now() - 11 * MINUTE))
  expect(sandbox.run('snooze', '1').stdout).toContain(` in ${first} `)
  expect(sandbox.json('show', '1').project).toBe(second)
})
