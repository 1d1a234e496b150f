import { describe, expect, test } from 'vitest'
import { hookFeed } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

/** A probe ran about this long after its checkpoint was noted. */
const PROBE_DELAY_MS = 1000
const STARTUP_MS = 3000
/** Checkpoints at which the client has left no sign of the state. perch must say that it is unsure. */
const NO_SIGN = { 'gemini-0.20.0': ['edit/asked', 'deny/asked'] }
/** No path in this session tells the folder behind its hash. */
const NO_FOLDER = { 'gemini-0.20.0': 'resume' }

/** Recordings hold no process list, so it is made from the pid files and the timeline. */
function processesAt(checkpoint, { timeline, expected, hooks }) {
  const { at, cwd, state, scenario, contents } = checkpoint
  if (state === 'ended') return []
  const before = timeline.slice(0, timeline.indexOf(checkpoint))
  const lastEnd = before.findLast((each) => each.state === 'ended')
  const [pid, startedAt] = [1000 + 2 * timeline.indexOf(lastEnd), lastEnd?.at ?? timeline[0].at - 10 * STARTUP_MS]
  const file = Object.entries(contents)
    .flatMap(([path, text]) => (path.startsWith('.qwen/sessions/') ? JSON.parse(text) : []))
    .find((each) => each.cwd === cwd)
  const resume = lastEnd?.scenario === scenario && expected.sessions.find((each) => each.scenario === scenario)
  const args = ['node', '/usr/bin/gemini', ...(scenario === 'resume' && resume ? ['--resume', resume.id] : [])]
  const client = { name: 'node', tty: '/dev/pts/1', cwd, startedAt: startedAt + 100 }
  const own = file
    ? [{ ...client, pid: file.pid, startTicks: file.procStart.split(':')[1] }]
    : [
        { ...client, pid: pid + 1, parent: pid, args },
        { ...client, pid, args },
      ]
  const call = hooks.findLast((hook) => hook.at <= at && hook.payload.tool_name && hook.payload.cwd === cwd)
  const isCommand = state === 'working' && call?.payload.tool_input.command
  return isCommand ? [...own, { pid: 99_999, parent: own[0].pid, name: 'bash', startedAt: at }] : own
}

describe.each([
  ['gemini', ['files', 'title', 'hooks']],
  ['gemini-0.20.0', ['files']],
  ['qwen', ['files', 'hooks']],
])('%s', (name, modes) => {
  const recording = loadRecording(name)
  const { expected, timeline, hooks, signals, unpack, cutTo } = recording
  const [client] = name.split('-')

  test('lists exactly the sessions that were run, with their prompts and files', () => {
    const sandbox = createSandbox()
    unpack(sandbox.home)
    const found = sandbox.json('find', '--limit', '100')
    expect(found.map(({ id }) => id).sort()).toEqual(expected.sessions.map(({ id }) => id).sort())
    for (const { scenario, id, cwd, branch, title, prompts, filesWritten, lastTurn } of expected.sessions) {
      const shown = sandbox.json('show', id)
      expect(shown).toMatchObject({ client, title: title ?? prompts[0], prompts, state: 'ended', detail: lastTurn })
      expect(shown.cwd).toBe(scenario === NO_FOLDER[name] ? null : cwd)
      expect(shown.branch).toBe(client === 'qwen' ? branch : null)
      expect(shown.filesWritten.toSorted()).toEqual(filesWritten.toSorted())
      expect(shown.resume).toContain(`${client} --resume '${id}'`)
    }
  })

  test.each(modes)('gives the state on the screen at every checkpoint, by the %s', async (mode) => {
    const sandbox = createSandbox()
    const feed = hookFeed(sandbox, client, mode === 'hooks' ? hooks : [])
    for (const checkpoint of timeline) {
      const { at, scenario, step, cwd, state, detail } = checkpoint
      const label = `${scenario}/${step}`
      cutTo(sandbox.home, checkpoint)
      if (name === 'gemini') sandbox.write(`.gemini/tmp/${scenario}/.project_root`, cwd)
      const title = mode === 'title' ? signals.find((each) => each.step === label).paneTitle : null
      const processes = processesAt(checkpoint, recording).map((process) => ({ ...process, title }))
      feed(at, processes[0]?.pid)
      const { sessions } = await sandbox.status({ machine: fakeMachine(processes), now: at + PROBE_DELAY_MS })
      if (NO_SIGN[name]?.includes(label)) {
        const evidence = expect.objectContaining({ unsure: true, says: expect.stringContaining('no sign of waiting') })
        expect.soft(sessions[0].evidence, label).toContainEqual(evidence)
      } else {
        const wanted = state === 'ended' ? [] : [{ client, cwd, state, ...(detail && { detail }) }]
        expect.soft(sessions, label).toMatchObject(wanted)
      }
    }
  })
})
