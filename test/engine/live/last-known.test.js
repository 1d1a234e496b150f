// A probe that fails says nothing of any session, so the last states stand.

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { terminalBindings } from '../../../src/engine/store/terminal-bindings.ts'
import { cardsOf } from '../../../src/features/cards/cards.ts'
import { diagnose } from '../../../src/features/doctor/doctor.ts'
import { findAlerts } from '../../../src/features/notify/alerts.ts'
import { run as restore } from '../../../src/features/resume/commands/restore.ts'
import { goBack } from '../../../src/features/resume/go-back.ts'
import { ProbeFailed, warningLines } from '../../../src/model/errors.ts'
import { barFormat } from '../../../src/surfaces/cli/views/status-bars.ts'
import { statusTable } from '../../../src/surfaces/cli/views/status-table.ts'
import { AT, CWD } from '../../support/claude.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { addClaude, DAY } from '../../support/sessions.js'

const NOW = AT + 60_000
const TERMINAL = [
  { pid: 5, name: 'kitty' },
  { pid: 6, parent: 5, name: 'bash', tty: '/dev/pts/1' },
]
const agent = (pid) => ({ pid, parent: 6, name: 'claude', startedAt: AT - 60_000, tty: '/dev/pts/1' })
const RUNNING = [...TERMINAL, agent(7), agent(8), agent(9)]

/** It answers the first `answers` questions. */
function failing(answers = 0, bootedAt = AT - DAY) {
  let left = answers
  const methods = Object.entries(fakeMachine(RUNNING)).map(([name, method]) => [
    name,
    (...args) => {
      if (left-- <= 0) throw new ProbeFailed('ps did not finish in time')
      return method(...args)
    },
  ])
  const view = { space: {}, bootedAt, isNested: false, innerPid: () => undefined, mountOf: () => 'own' }
  return { ...Object.fromEntries(methods), view: () => view }
}

function world() {
  const sandbox = createSandbox()
  const [, , last] = ['waiting', 'busy', 'idle'].map((status, index) => {
    const session = addClaude(sandbox, { prompt: status })
    const file = { sessionId: session.id, cwd: CWD, status, startedAt: AT - 60_000, statusUpdatedAt: AT + index }
    sandbox.write(`.claude/sessions/${7 + index}.json`, JSON.stringify({ ...file, waitingFor: 'permission prompt' }))
    return session
  })
  // Each is a new engine, as each command is a new process.
  const engine = (machine, now = NOW) => new Engine(sandbox.open({ machine, now }))
  return { sandbox, last, engine }
}

const withoutEvidence = ({ sessions }) => sessions.map(({ evidence, ...session }) => session)

test('each session keeps its state, number and time, marked as unsure, until a probe answers', async () => {
  const { engine } = world()
  const before = await engine(fakeMachine(RUNNING)).status()
  expect(before.sessions.map(({ state, unseen }) => [state, unseen])).toEqual([
    ['waiting', false],
    ['idle', true],
    ['working', false],
  ])

  const during = await engine(failing(), NOW + 5000).status()
  expect(withoutEvidence(during)).toEqual(withoutEvidence(before))
  expect(during.counts).toEqual(before.counts)
  for (const { evidence } of during.sessions) {
    expect(evidence).toEqual([{ source: 'process', says: expect.stringContaining('could not tell'), unsure: true }])
  }
  expect(during.isCurrent).toBe(false)
  expect(warningLines(during.warnings)).toEqual([expect.stringMatching(/^could not tell .*ps did not finish in time$/)])
  expect(barFormat('waybar')(during.sessions, {}, NOW, warningLines(during.warnings))[0]).toMatch(/^{"text":"[^"]+\?"/)

  expect((await engine(fakeMachine(RUNNING), NOW + 9000).status()).sessions).toEqual(before.sessions)
  expect((await engine(fakeMachine(TERMINAL), NOW + 9000).status()).sessions).toEqual([])
  expect((await engine(failing(), NOW + 9000).status()).sessions).toEqual([])
})

test('whichever question fails, nothing ends, goes down or is told twice', async () => {
  const { sandbox, engine } = world()
  const before = await engine(fakeMachine(RUNNING)).status()
  const first = findAlerts(new Map(), before.sessions, 0, NOW)
  expect(first.alerts).toHaveLength(2)
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(60), { minLength: 1, maxLength: 4 }), async (polls) => {
      let { history } = first
      for (const answers of [...polls, Infinity]) {
        const status = await engine(failing(answers)).status()
        expect(withoutEvidence(status)).toEqual(withoutEvidence(before))
        const found = findAlerts(history, status.sessions, 0, NOW)
        expect(found.alerts).toEqual([])
        history = found.history
        expect(terminalBindings(sandbox.open().store, 0).map(({ goneAt }) => goneAt)).toEqual([null, null, null])
      }
    }),
    { seed: 17, numRuns: 25 },
  )
})

test('a session that only its hooks show is still open afterwards', async () => {
  const sandbox = createSandbox()
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { prompt: 'go' }), { client: 'qoder', at: AT, pid: 7 })
  const states = async (machine) =>
    (await sandbox.engine({ machine, now: NOW }).status()).sessions.map(({ state, pid }) => [state, pid])
  for (const machine of [fakeMachine(RUNNING), failing(), fakeMachine(RUNNING)]) {
    expect(await states(machine)).toEqual([['working', 7]])
  }
})

test('a hook that comes meanwhile is followed, and doctor names the failure', async () => {
  const { sandbox, last, engine } = world()
  await engine(fakeMachine(RUNNING)).status()
  const asking = { session_id: last.id, tool_name: 'Bash', tool_input: { command: 'make' } }
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: last.id, prompt: 'go' }), { at: NOW + 1000, pid: 9 })
  spoolHook(sandbox, payloadOf('PermissionRequest', asking), { at: NOW + 2000, pid: 9 })
  for (const now of [NOW + 3000, NOW + 9000]) {
    const { sessions } = await engine(failing(), now).status()
    expect(sessions.find(({ id }) => id === last.id)).toMatchObject({ state: 'waiting', asks: 'Bash: make' })
  }
  const { perch } = engine(failing())
  const { clients } = await diagnose(perch, await poll(perch), [])
  expect(clients[0].findings[0]).toMatchObject({ level: 'problem', says: expect.stringContaining('ps did not finish') })
})

test('what was open before the machine started does not stand, and no list claims to be empty', async () => {
  const { engine } = world()
  await engine(fakeMachine(RUNNING)).status()
  const status = await engine(failing(0, NOW + DAY), NOW + DAY + 5000).status()
  expect(statusTable(status, NOW, {})).toEqual([expect.stringMatching(/^Could not tell which sessions are open/)])
})

test('nothing is offered or reopened meanwhile', async () => {
  const { sandbox, last, engine } = world()
  const blind = engine(failing())
  const input = { env: sandbox.open().env, words: [], has: () => false, value: () => {}, engine: async () => blind }
  await expect(restore(input)).rejects.toThrow('could not tell')
  await expect(goBack(blind, { client: 'claude', id: last.id })).rejects.toThrow('no second copy was started')
  expect((await cardsOf(blind.perch, await blind.snapshot('history'))).failed).toEqual([])
})
