// What needed the user when the terminal went down is still known afterwards.
import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { poll } from '../../../src/engine/live/poll.ts'
import { findAlerts } from '../../../src/features/notify/alerts.ts'
import { goBack } from '../../../src/features/resume/go-back.ts'
import { lostSessions } from '../../../src/features/resume/lost.ts'
import { agentIn } from '../../support/claude-agent.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const PID = 9_000_001

function world() {
  const sandbox = createSandbox()
  chmodSync(sandbox.write('bin/claude', '#!/bin/sh\n'), 0o755)
  sandbox.env.PATH = join(sandbox.home, 'bin') + delimiter + sandbox.env.PATH
  const agent = agentIn(sandbox, 'shop', PID)
  const name = { client: 'claude', id: agent.id }
  let clock = Date.now() + 10_000
  function on(...pids) {
    clock += 5000
    return {
      now: clock,
      machine: fakeMachine(pids.map((pid) => ({ pid, name: 'claude', tty: '/dev/pts/1', args: ['claude'] }))),
    }
  }
  const seen = async (pid = PID) => (await poll(sandbox.open(on(pid)))).open[0].session
  async function was() {
    const perch = sandbox.open(on())
    return (await lostSessions(perch, (await poll(perch)).all)).map((each) => each.was)
  }
  async function reopened(keepUnread, pid) {
    await goBack(sandbox.engine(on()), name, { folder: sandbox.home, keepUnread })
    const status = { sessionId: agent.id, status: 'idle', startedAt: clock + 1000 }
    sandbox.write(`.claude/sessions/${pid}.json`, JSON.stringify(status))
    return seen(pid)
  }
  return {
    agent,
    seen,
    was,
    reopened,
    dismiss: (pid) => sandbox.engine(on(pid)).act('dismiss', { sessions: [name] }),
  }
}

test.each([
  ['working', () => {}],
  ['waiting', (agent) => agent.ask('make')],
  ['done', (agent) => agent.finish()],
  ['failed', (agent) => agent.fail()],
])('restore knows that a session was %s', async (state, act) => {
  const { agent, seen, was } = world()
  await seen()
  act(agent)
  await seen()
  expect(await was()).toEqual([state])
})

test('a result stays unread over restores, with no second notification, until it is dismissed', async () => {
  const { agent, seen, was, reopened, dismiss } = world()
  agent.finish()
  expect(findAlerts(new Map(), [await seen()], 0, Date.now()).alerts).toHaveLength(1)
  for (const pid of [PID + 1, PID + 2]) {
    expect(await was()).toEqual(['done'])
    const session = await reopened(true, pid)
    expect(session).toMatchObject({ pid, detail: 'completed', unseen: true })
    expect(findAlerts(new Map(), [session], 0, Date.now()).alerts).toEqual([])
  }
  await dismiss(PID + 2)
  expect((await seen(PID + 2)).unseen).toBe(false)
  expect(await was()).toEqual([null])
})

test('a resume of that one session counts as reading it, also after a restore', async () => {
  const { agent, seen, was, reopened } = world()
  agent.fail()
  await seen()
  expect(await reopened(true, PID + 1)).toMatchObject({ detail: 'failed', unseen: true })
  expect((await reopened(false, PID + 2)).unseen).toBe(false)
  expect(await was()).toEqual([null])
})
