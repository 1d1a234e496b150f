import { describe, expect, test } from 'vitest'
import { hookFeed } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

/** A probe ran about this long after its checkpoint was noted. */
const PROBE_DELAY_MS = 1000
/** Checkpoints at which the client has left no sign of the state. perch must say that it is unsure. */
const NO_SIGN = { 'claude-2.1.100': ['interrupt/esc-before-output'] }

/** Recordings hold no process list, so it is made from the status files and from the hooks. */
function processesAt({ at, cwd, state, contents }, hooks) {
  if (state === 'ended') return []
  const past = hooks.filter((hook) => hook.at <= at)
  const start = past.findLast(({ event, payload }) => event === 'SessionStart' && /startup|resume/.test(payload.source))
  const file = Object.entries(contents)
    .flatMap(([path, text]) => (path.includes('/sessions/') ? JSON.parse(text) : []))
    .find((each) => each.cwd === cwd)
  const startedAt = file?.startedAt ?? start.at - 1000
  const client = { pid: file?.pid ?? 50, name: 'claude', cwd, startedAt, startTicks: file?.procStart }
  const command = state === 'working' && past.findLast(({ payload }) => payload.tool_name)?.payload.tool_input.command
  const shell = {
    pid: 99_999,
    parent: client.pid,
    name: 'bash',
    startedAt: at,
    args: ['bash', '-c', `eval '${command}'`],
  }
  return command ? [client, shell] : [client]
}

describe.each(recordingNames('claude'))('%s', (name) => {
  const { expected, timeline, hooks, unpack, cutTo } = loadRecording(name)

  function expectSessions(sandbox) {
    const found = sandbox.json('find', '--limit', '100')
    expect(found.map(({ id }) => id).sort()).toEqual(expected.sessions.map(({ id }) => id).sort())
    for (const { id, cwd, branch, title, prompts, lastTurn } of expected.sessions) {
      const wanted = { client: 'claude', cwd, branch, title: title ?? prompts[0], firstPrompt: prompts[0] }
      expect(found.find((each) => each.id === id)).toMatchObject({
        ...wanted,
        state: 'ended',
        detail: lastTurn,
        sourceGone: false,
      })
    }
  }

  test('lists exactly the sessions that were run, with their prompts and files', () => {
    const sandbox = createSandbox()
    unpack(sandbox.home)
    expectSessions(sandbox)
    for (const { id, prompts, filesWritten } of expected.sessions) {
      const shown = sandbox.json('show', id)
      expect(shown.prompts).toEqual(prompts)
      expect(shown.filesWritten.toSorted()).toEqual(filesWritten.toSorted())
    }
  })

  test.each(['without', 'with'])(
    'gives the state on the screen at every checkpoint, and the same sessions afterwards, %s hooks',
    async (mode) => {
      const sandbox = createSandbox()
      const feed = hookFeed(sandbox, 'claude', mode === 'with' ? hooks : [])
      for (const checkpoint of timeline) {
        const { at, scenario, step, cwd, state, detail } = checkpoint
        const label = `${scenario}/${step}`
        cutTo(sandbox.home, checkpoint)
        const processes = processesAt(checkpoint, hooks)
        feed(at, processes[0]?.pid)
        const machine = fakeMachine(processes)
        const { sessions } = await sandbox.status({ machine, now: at + PROBE_DELAY_MS })
        if (NO_SIGN[name]?.includes(label)) {
          expect.soft(sessions[0].evidence, label).toContainEqual(expect.objectContaining({ unsure: true }))
        } else {
          expect
            .soft(sessions, label)
            .toMatchObject(state === 'ended' ? [] : [{ cwd, state, ...(detail && { detail }) }])
        }
      }
      unpack(sandbox.home)
      expectSessions(sandbox)
    },
  )
})
