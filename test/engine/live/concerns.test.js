import { expect, onTestFinished, test, vi } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { AT, CWD, call, reply, result, typed } from '../../support/claude.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { idOf, jsonLines, transcriptOf } from '../../support/sessions.js'

const MINUTE = 60_000
const PIDS = [process.pid, process.ppid]
const machine = fakeMachine(PIDS.map((pid) => ({ pid, name: 'claude' })))
const minute = (count) => AT + count * MINUTE

/** Times are minutes after `AT`. Sessions 0 and 1 can be open. */
function sessionIn(sandbox, number, { cwd = CWD, start = number / 10 } = {}) {
  const id = idOf(number)
  const rows = []
  const add = (at, ...added) => {
    const placed = added.map((row) => ({ ...row, sessionId: id, cwd, timestamp: new Date(minute(at)).toISOString() }))
    rows.push(...placed)
    sandbox.append(transcriptOf(id), jsonLines(placed))
    return session
  }
  const tool = (at, name, input, ...ending) => {
    const callId = `call-${number}-${rows.length}`
    return add(at, call(callId, name, input), ...(ending.length > 0 ? [result(callId, ...ending)] : []))
  }
  const session = {
    ...{ id, rows, add },
    write: (at, path = 'src/a.js') => tool(at, 'Write', { file_path: `${cwd}/${path}`, content: 'a' }, 'Written'),
    run: (at, command, output) => tool(at, 'Bash', { command }, ...(output === undefined ? [] : [output])),
    fail: (at, command) => tool(at, 'Bash', { command }, 'Exit code 1\nno', { is_error: true }),
    finish: (at) => add(at, reply('Done.')),
    open(status, at = start) {
      const pid = PIDS[number]
      const fields = { pid, sessionId: id, cwd, startedAt: AT - 1, status, statusUpdatedAt: minute(at) }
      sandbox.write(`.claude/sessions/${pid}.json`, JSON.stringify(fields))
      return session
    },
  }
  return start === null ? session : add(start, typed(`Task ${number}`))
}

async function concernsOf(sandbox, { id }, at) {
  const { session } = await sandbox.engine({ machine, now: minute(at) }).show({ session: { client: 'claude', id } })
  return session.concerns.map(({ says }) => says)
}

test('a failed check is a concern only once the turn is over, and a loop only until then', async () => {
  const sandbox = createSandbox()
  const session = sessionIn(sandbox, 0).open('busy').fail(1, 'npm test')
  expect(await concernsOf(sandbox, session, 2)).toEqual([])
  session.fail(2, 'npm test').fail(3, 'npm test')
  expect(await concernsOf(sandbox, session, 4)).toEqual([expect.stringMatching(/^it repeats .* 3 times/)])
  session.finish(4).open('idle', 4)
  expect(await concernsOf(sandbox, session, 5)).toEqual(['its tests failed: npm test, exit 1'])
})

test('hooks alone show a loop', async () => {
  const sandbox = createSandbox()
  const hook = (event, fields) => spoolHook(sandbox, payloadOf(event, fields), { pid: PIDS[0] })
  hook('UserPromptSubmit', { prompt: 'Install' })
  for (const id of ['a', 'b', 'c']) {
    const fields = { tool_name: 'Bash', tool_use_id: id, tool_input: { command: 'npm ci' } }
    hook('PreToolUse', fields)
    hook('PostToolUseFailure', { ...fields, error: 'Exit code 1\nno' })
  }
  const { sessions } = await sandbox.status({ machine })
  expect(sessions).toMatchObject([{ state: 'working', concerns: [{ kind: 'looping' }] }])
})

test('silence is a concern sooner with no tool running, and never while the user is waited for', async () => {
  const sandbox = createSandbox()
  const session = sessionIn(sandbox, 0).open('busy')
  expect(await concernsOf(sandbox, session, 9)).toEqual([])
  expect(await concernsOf(sandbox, session, 12)).toEqual(['it has been silent for 12m, with no tool running'])
  session.run(20, 'npm ci')
  expect(await concernsOf(sandbox, session, 45)).toEqual([])
  expect(await concernsOf(sandbox, session, 55)).toEqual(['it has been silent for 35m, in Bash: npm ci'])
  expect(await concernsOf(sandbox, session.open('waiting', 20), 90)).toEqual([])
  expect(await concernsOf(sandbox, session.open('busy', 90), 91)).toEqual([])
  expect(await concernsOf(sandbox, session.run(91, 'sleep 3600'), 160)).toEqual([])
})

test('two open sessions that wrote one file each name the other, until a later task', async () => {
  const sandbox = createSandbox()
  const first = sessionIn(sandbox, 0).write(1).finish(2).open('idle', 2)
  const second = sessionIn(sandbox, 1, { start: 5 }).write(6).write(7, 'src/b.js').open('busy')
  await concernsOf(sandbox, first, 8)
  expect(await concernsOf(sandbox, first, 8)).toEqual([
    `another session also wrote src/a.js: claude ${second.id} "Task 1"`,
  ])
  expect(await concernsOf(sandbox, second, 8)).toEqual([expect.stringContaining(first.id)])
  first.add(200, typed('Something else')).write(201, 'src/c.js').open('busy', 200)
  expect(await concernsOf(sandbox, first, 202)).toEqual([])
})

test.each([
  ['one handed over, and came back', (a, b) => [a.write(1), b.write(15), b.run(16, 'ls', ''), a.write(22)], 0],
  ['their work overlapped', (a, b) => [a.write(1), b.write(3), a.run(4, 'ls', '')], 1],
  ['one had ended before the other began', (a, b) => [a.write(1), b.write(3)], 0],
  ['the writes were hours apart', (a, b) => [a.write(1), b.write(200), a.run(201, 'ls', '')], 0],
  [
    'it was committed between',
    (a, b) => [a.write(1).run(2, 'git commit -qm a', ''), b.write(3), a.run(4, 'ls', '')],
    0,
  ],
  ['the file is a plan', (a, b) => [a.write(1, 'PLAN.md'), b.write(3, 'PLAN.md'), a.write(4, 'PLAN.md')], 0],
])('ended sessions, where %s', async (_, play, count) => {
  const sandbox = createSandbox()
  const sessions = [sessionIn(sandbox, 0), sessionIn(sandbox, 1)]
  play(...sessions)
  for (const session of sessions) expect(await concernsOf(sandbox, session, 300)).toHaveLength(count)
})

test("the user's own commit between the writes ends a collision", async () => {
  const sandbox = createSandbox()
  const cwd = `${sandbox.home}/shop`
  const commitAt = (at) => sandbox.write('shop/.git/logs/HEAD', `a b A <a@b> ${minute(at) / 1000} +0000\tcommit: a\n`)
  commitAt(0)
  const first = sessionIn(sandbox, 0, { cwd }).write(1).run(5, 'ls', '')
  sessionIn(sandbox, 1, { cwd }).write(3)
  expect(await concernsOf(sandbox, first, 9)).toHaveLength(1)
  commitAt(2)
  expect(await concernsOf(sandbox, first, 9)).toEqual([])
})

test('a fork collides only over what both wrote after it was made', async () => {
  const sandbox = createSandbox()
  const first = sessionIn(sandbox, 0).write(1).finish(2).open('idle', 2)
  const fork = sessionIn(sandbox, 1, { start: null })
  for (const row of first.rows) fork.add((Date.parse(row.timestamp) - AT) / MINUTE, row)
  fork.add(3, typed('Another way')).write(4).open('busy', 3)
  expect([await concernsOf(sandbox, first, 5), await concernsOf(sandbox, fork, 5)]).toEqual([[], []])
  first.add(5, typed('Go on')).write(6)
  expect(await concernsOf(sandbox, fork, 7)).toEqual([expect.stringContaining(first.id)])
})

test('a session that another one started as a command is its helper, and a hidden one is not named', async () => {
  const sandbox = createSandbox()
  sandbox.write(`${sandbox.env.PERCH_HOME}/config.json`, JSON.stringify({ hide: [{ headless: true }] }))
  const headless = (number, at) =>
    sessionIn(sandbox, number, { start: null }).add(at, { ...typed('Private'), entrypoint: 'sdk-cli' })
  const first = sessionIn(sandbox, 0).write(1).run(2, 'claude -p "Mend it"', '').run(9, 'ls', '')
  headless(2, 2.1).write(3)
  expect(await concernsOf(sandbox, first, 10)).toEqual([])
  headless(3, 5).write(6)
  expect(await concernsOf(sandbox, first, 10)).toEqual(['another session also wrote src/a.js'])
})

test('a subscriber hears of a concern that time alone brings, and of one that another session does', async () => {
  const sandbox = createSandbox()
  const first = sessionIn(sandbox, 0).write(1).open('busy')
  let now = minute(2)
  const engine = new Engine({ ...sandbox.open({ machine }), now: () => now })
  const stop = new AbortController()
  const heard = []
  const listen = ({ sessions, changed, reset }) => {
    const kinds = sessions.find(({ id }) => id === first.id)?.concerns.map(({ kind }) => kind)
    if (reset || changed.some(({ id }) => id === first.id)) heard.push(kinds)
  }
  const subscription = engine.subscribe({}, listen, stop.signal)
  onTestFinished(async () => {
    stop.abort()
    await subscription
    await engine.close()
  })
  const hears = (kinds) => vi.waitFor(() => expect(heard.at(-1)).toEqual(kinds), { timeout: 10_000 })
  await hears([])
  now = minute(20)
  await hears(['stalled'])
  sessionIn(sandbox, 1, { start: 18 }).write(19).open('busy')
  await hears(['stalled', 'collision'])
})
