import { describe, expect, test } from 'vitest'
import { spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const PROBE_DELAY_MS = 1000
/** What each client tells no hook, so that hooks alone cannot be right there. */
const ESC = ['esc', 'esc-before-output', 'esc-at-dialog', 'esc-in-tool'].map((step) => `interrupt/${step}`)
const UNTOLD = {
  'claude-2.0.76': ESC,
  'claude-2.1.100': ESC,
  codex: ['plain/started', 'plan/proposed', 'error/failed', 'resume/resumed'],
  'codex-0.118.0': ['deny/asked', 'deny/denied', 'deny/asked-patch', 'deny/denied-patch', 'resume/resumed'],
}

describe.each([...recordingNames('claude'), ...recordingNames('codex')])('%s', (name) => {
  const { timeline, hooks, unpack } = loadRecording(name)
  const [client] = name.split('-')
  const spoolAll = (sandbox) => {
    for (const { at, payload } of hooks) spoolHook(sandbox, payload, { client, at })
  }

  test('hooks change nothing about sessions that have transcripts, whichever is read first', () => {
    const [plain, hooked] = [createSandbox(), createSandbox()]
    unpack(plain.home)
    spoolAll(hooked)
    hooked.run('index')
    unpack(hooked.home)
    const seen = (sandbox) => {
      const all = [sandbox.json('find', '--limit', '100'), sandbox.json('find', 'the', '--limit', '100')]
      return JSON.parse(JSON.stringify(all).replaceAll(sandbox.home, '~'))
    }
    expect(seen(hooked)).toEqual(seen(plain))
  })

  test('hooks alone give the state at every checkpoint that they are told of', async () => {
    const sandbox = createSandbox()
    const left = [...hooks]
    const wrong = []
    for (const [index, { at, scenario, step, cwd, state, detail }] of timeline.entries()) {
      const pid = 100 + timeline.findIndex((each) => each.scenario === scenario)
      while (left[0]?.at <= at) spoolHook(sandbox, left[0].payload, { client, at: left.shift().at, pid })
      const command = { pid: 9000 + index, parent: pid, name: 'bash', startedAt: at }
      const processes = state === 'ended' ? [] : [{ pid, name: 'agent' }, ...(state === 'working' ? [command] : [])]
      const status = await sandbox.status({ machine: fakeMachine(processes), now: at + PROBE_DELAY_MS })
      const got = status.sessions.map((each) => `${each.cwd} ${each.state} ${detail ? each.detail : ''}`)
      const wanted = state === 'ended' ? [] : [`${cwd} ${state} ${detail || ''}`]
      if (String(got) !== String(wanted)) wrong.push(`${scenario}/${step}`)
    }
    expect(wrong).toEqual(UNTOLD[name] ?? [])
  })
})
