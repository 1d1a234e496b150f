// A process in another container or machine is never taken for gone. `npm run test:live -- containers` has real ones.

import { utimesSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { goBack } from '../../../src/features/resume/go-back.ts'
import { lostSessions } from '../../../src/features/resume/lost.ts'
import { AT, CWD } from '../../support/claude.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { addClaude, DAY, jsonLines } from '../../support/sessions.js'

const MINUTE = 60_000
const SPACE = { machine: 'aa', boot: 'b1', namespace: '1' }
const REBOOTED = { bootedAt: AT + MINUTE / 2 }
const IN_CONTAINER = { isNested: true, mountOf: () => 'disk' }
const ON_NFS = { mountOf: () => 'network' }
/** It has the pid 7 in its container. */
const contained = (name) => ({ pid: 900, inner: 7, name, startTicks: '55', startedAt: AT - MINUTE, tty: '/dev/pts/0' })

function world() {
  const sandbox = createSandbox()
  const write = (path, content) => utimesSync(sandbox.write(path, JSON.stringify(content)), AT / 1000, AT / 1000)
  function open({ processes = [], now = AT + MINUTE, ...more } = {}) {
    const innerPid = (pid) => processes.find((each) => each.pid === pid)?.inner
    const view = { space: SPACE, bootedAt: AT - DAY, isNested: false, innerPid, mountOf: () => 'own', ...more }
    return sandbox.open({ now, machine: { ...fakeMachine(processes), view: () => view } })
  }
  /** Each open session's pid, or `unsure`; `silent` for one that is only kept from being reopened; or why it was lost. */
  async function outcomes(options) {
    const perch = open(options)
    await updateIndex(perch)
    const { all, silent } = await poll(perch)
    const lost = await lostSessions(perch, [...all, ...silent])
    const seen = all.map(({ session }) => session.pid ?? (session.evidence.some(({ unsure }) => unsure) && 'unsure'))
    return [...seen, ...silent.map(() => 'silent'), ...lost.map(({ cause }) => cause)]
  }
  function claude(pidDomain) {
    const session = addClaude(sandbox, { prompt: 'shop' })
    const times = { startedAt: AT, statusUpdatedAt: AT, procStart: '55' }
    write('.claude/sessions/7.json', { sessionId: session.id, cwd: CWD, status: 'idle', pidDomain, ...times })
    return session
  }
  return { sandbox, write, open, outcomes, claude }
}

describe('Claude Code', () => {
  test.each([
    ['killed here', 'linux:aa:pid:[1]', {}, 'killed'],
    ['killed here, with the home folder on NFS', 'linux:aa:pid:[1]', ON_NFS, 'killed'],
    ['here, before a restart', 'linux:aa:pid:[1]', REBOOTED, 'killed'],
    ['in a container that perch sees into', 'linux::pid:[2]', { processes: [contained('claude')] }, 900],
    ['in one that it does not', 'linux:aa:pid:[2]', {}, 'unsure'],
    ['there, with a pid that is taken here', 'linux::pid:[2]', { processes: [{ pid: 7, startTicks: '1' }] }, 'unsure'],
    ['there, and silent for a day', 'linux::pid:[2]', { now: AT + DAY }, 'silent'],
    ['in a container, before a restart', 'linux::pid:[2]', REBOOTED, 'killed'],
    ['in a container of any machine with this NFS folder', 'linux::pid:[2]', { ...REBOOTED, ...ON_NFS }, 'unsure'],
    ['on another machine', 'linux:bb:pid:[1]', REBOOTED, 'unsure'],
    ['on a Mac, seen from its container', 'darwin', {}, 'unsure'],
    ['in a container, seen from a Mac', 'linux::pid:[2]', { space: {} }, 'unsure'],
    ['killed on a Mac', 'darwin', { space: {} }, 'killed'],
  ])('%s', async (_, domain, view, expected) => {
    const { claude, outcomes } = world()
    claude(domain)
    expect(await outcomes(view)).toEqual([expected])
  })

  test('one that perch saw in its container, and sees no more, was killed', async () => {
    const { claude, outcomes } = world()
    claude('linux::pid:[2]')
    await outcomes({ processes: [contained('claude')] })
    expect(await outcomes({ now: AT + 2 * MINUTE })).toEqual(['killed'])
  })

  test('a perch in a sandbox, with the same data folder, does not take what another perch saw for gone', async () => {
    const { claude, outcomes } = world()
    claude('linux:aa:pid:[1]')
    expect(await outcomes({ processes: [{ ...contained('claude'), pid: 7 }] })).toEqual([7])
    const sandboxed = { space: { ...SPACE, namespace: '3' }, isNested: true, now: AT + 2 * MINUTE }
    expect(await outcomes(sandboxed)).toEqual(['unsure'])
    expect(await outcomes({ now: AT + 3 * MINUTE })).toEqual(['killed'])
  })

  test('resume starts no second copy, until a later run has closed', async () => {
    const { sandbox, claude, outcomes, open } = world()
    const { id, path } = claude('linux::pid:[2]')
    await outcomes()
    for (const perch of [open(), open({ now: AT + DAY })]) {
      await expect(goBack(new Engine(perch), { client: 'claude', id })).rejects.toThrow(/may still be open.*--resume/)
    }
    sandbox.append(path, jsonLines([{ type: 'cost-state', sessionId: id, startTime: AT, totalDuration: MINUTE }]))
    expect(await outcomes()).toEqual([])
  })
})

test.each([
  ['killed here', 'b1', 1, {}, []],
  ['before a restart', 'b0', 1, REBOOTED, []],
  ['in a container that perch sees into', 'b1', 2, { processes: [contained('node')] }, [900]],
  ['in one that it does not', 'b1', 2, {}, ['unsure']],
  ['on another machine', 'b9', 1, {}, ['unsure']],
])('Qwen Code, %s', async (_, boot, pidNs, view, expected) => {
  const { write, outcomes } = world()
  write('.qwen/sessions/7.json', { sessionId: 'a', cwd: CWD, startedAt: AT, procStart: `${boot}:55`, pidNs })
  expect(await outcomes(view)).toEqual(expected)
})

const THREAD = `${AT.toString(16).padStart(12, '0').replace(/^.{8}/, '$&-')}-7000-8000-000000000001`
const LEFT_BY = {
  codex({ write, sandbox }) {
    const timestamp = new Date(AT).toISOString()
    const rows = [
      { timestamp, type: 'session_meta', payload: { id: THREAD, cwd: CWD, source: 'cli' } },
      { timestamp, type: 'event_msg', payload: { type: 'user_message', message: 'shop' } },
    ]
    const day = timestamp.slice(0, 10)
    sandbox.write(
      `.codex/sessions/${day.replaceAll('-', '/')}/rollout-${day}T00-00-00-${THREAD}.jsonl`,
      jsonLines(rows),
    )
    write(`.codex/thread-writer-locks/${THREAD}.lock`, '')
  },
  copilot({ write }) {
    write('.copilot/open-sessions-state.json', { a: {} })
    write('.copilot/session-state/a/inuse.7.lock', 7)
  },
  kiro: ({ write }) => write('.kiro/sessions/cli/a.lock', { pid: 7 }),
  hooks: ({ sandbox }) => spoolHook(sandbox, payloadOf('SessionStart'), { at: AT, pid: 7, startTicks: '55' }),
}

describe.each(Object.keys(LEFT_BY))('what names no namespace: %s', (name) => {
  const gone = name === 'codex' ? ['killed'] : []
  const sandboxed = (at, startTicks) => ({ isNested: true, processes: [{ pid: 1, startedAt: at, startTicks }] })
  test.each([
    ['is gone where perch sees every process', {}, gone],
    ['and in a container that shares nothing', sandboxed(AT - DAY, '1'), gone],
    ['and after a restart', { ...IN_CONTAINER, ...REBOOTED }, gone],
    ['may live outside the sandbox that perch runs in', sandboxed(AT + MINUTE, '99'), ['unsure']],
    ['or outside a container that mounts its folder', IN_CONTAINER, ['unsure']],
    ['or on another machine', { ...ON_NFS, ...REBOOTED }, ['unsure']],
  ])('%s', async (_, view, expected) => {
    const here = world()
    LEFT_BY[name](here)
    expect(await here.outcomes(view)).toEqual(expected)
  })
})

test.each([
  ['copilot', 'copilot'],
  ['kiro', 'kiro-cli-chat'],
  ['hooks', 'claude'],
])('a process in a container is found by the pid that it has there: %s', async (name, program) => {
  const here = world()
  LEFT_BY[name](here)
  const stranger = { ...contained('nginx'), pid: 800, startTicks: '3' }
  expect(await here.outcomes({ processes: [stranger, contained(program)] })).toEqual([900])
})
