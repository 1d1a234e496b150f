import { expect, test } from 'vitest'
import { spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const PROBE_DELAY_MS = 1000
const { expected, timeline, hooks, unpack, cutTo } = loadRecording('copilot')
const idOf = (name) => expected.sessions.find(({ scenario }) => scenario === name).id

/** A recording holds no process list, so it is made from the locks. */
function processesAt({ scenario, state, contents }) {
  if (state === 'ended') return []
  const pid = Number(
    Object.keys(contents)
      .join()
      .match(/inuse\.(\d+)\.lock/)?.[1] ?? 50,
  )
  const startedAt = timeline.find((each) => each.scenario === scenario).at - 30_000
  return [{ pid, name: 'MainThread', startedAt, args: ['/opt/copilot-linux-x64/copilot'] }]
}

function expectSessions(sandbox) {
  const found = sandbox.json('find', '--limit', '100')
  expect(found).toHaveLength(expected.sessions.length)
  for (const { id, cwd, branch, title, prompts, lastTurn } of expected.sessions) {
    const wanted = { client: 'copilot', cwd, branch, title, firstPrompt: prompts[0], state: 'ended', detail: lastTurn }
    expect(found.find((each) => each.id === id)).toMatchObject(wanted)
  }
}

test('lists exactly the sessions that were run, with their prompts, files and todos', () => {
  const sandbox = createSandbox()
  unpack(sandbox.home)
  expectSessions(sandbox)
  for (const { id, prompts, filesWritten } of expected.sessions) {
    const shown = sandbox.json('show', id)
    // The recording's list lacks what was typed in a dialog.
    expect(shown.prompts).toEqual(id === idOf('deny') ? [...prompts, 'Not that file'] : prompts)
    expect(shown.filesWritten.toSorted()).toEqual(filesWritten.toSorted())
  }
  expect(sandbox.json('show', idOf('todo')).todos).toEqual([
    { content: 'Write the parser', status: 'completed' },
    { content: 'Test the parser', status: 'in_progress' },
  ])
  const idsFor = (query) => sandbox.json('find', query).map(({ id }) => id)
  expect(idsFor('登录')).toEqual([idOf('cjk')])
  expect(idsFor('"Describe this repository"')).toEqual([idOf('subagent')])
  expect(idsFor('filler')).toEqual([])
})

test.each(['without', 'with'])('gives the state on the screen at every checkpoint, %s hooks', async (mode) => {
  const sandbox = createSandbox()
  const left = mode === 'with' ? [...hooks] : []
  let pid
  for (const checkpoint of timeline) {
    const { at, scenario, step, cwd, state, detail } = checkpoint
    cutTo(sandbox.home, checkpoint)
    const processes = processesAt(checkpoint)
    pid = processes[0]?.pid ?? pid
    while (left[0]?.at <= at) {
      const { payload, ...header } = left.shift()
      spoolHook(sandbox, payload, { client: 'copilot', pid, ...header })
    }
    const { sessions } = await sandbox.status({ machine: fakeMachine(processes), now: at + PROBE_DELAY_MS })
    const wanted = state === 'ended' ? [] : [{ cwd, state, pid, ...(detail && { detail }) }]
    expect.soft(sessions, `${scenario}/${step}`).toMatchObject(wanted)
  }
  unpack(sandbox.home)
  expectSessions(sandbox)
})
