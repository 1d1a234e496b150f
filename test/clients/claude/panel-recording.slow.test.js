// The real client, run as an editor's panel and the desktop app run it: test/live/drive/claude-panel.sh.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { lostSessions } from '../../../src/features/resume/lost.ts'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const { timeline, cutTo } = loadRecording('apps/claude-panel')
const EDITOR = { kind: 'editor', name: 'VS Code' }
const DESKTOP = { kind: 'desktop', name: 'Claude' }
const APPS = { desktop: DESKTOP, cowork: DESKTOP, sdk: null }
const appIn = (scenario) => (scenario in APPS ? APPS[scenario] : EDITOR)

function hidingHeadless() {
  const sandbox = createSandbox()
  sandbox.write(join(sandbox.env.PERCH_HOME, 'config.json'), JSON.stringify({ hide: [{ headless: true }] }))
  // It was recorded on Linux.
  if (process.platform === 'darwin') {
    sandbox.write('Library/.keep', '')
    symlinkSync('../.config', join(sandbox.home, 'Library/Application Support'))
  }
  return sandbox
}

function machineAt({ pids, contents }) {
  const processOf = (pid) => {
    const [, text] = Object.entries(contents).find(([path]) => path.endsWith(`/sessions/${pid}.json`))
    const { startedAt, procStart } = JSON.parse(text)
    return { pid, name: 'claude', startedAt, startTicks: procStart, args: ['claude', '--input-format', 'stream-json'] }
  }
  return fakeMachine(pids.map(processOf))
}

test('gives what the panel shows at every checkpoint, for sure and with no hooks', async () => {
  const sandbox = hidingHeadless()
  for (const checkpoint of timeline) {
    const { at, scenario, step, cwd, session, state, detail } = checkpoint
    cutTo(sandbox.home, checkpoint)
    const { sessions } = await sandbox.status({ machine: machineAt(checkpoint), now: at })
    const meant = sessions.filter((each) => (session ? each.id === session : each.cwd === cwd))
    const shown = { state, app: appIn(scenario), ...(detail && { detail }) }
    expect.soft(meant, `${scenario}/${step}`).toMatchObject(state === 'ended' ? [] : [shown])
    expect.soft(meant.flatMap(({ evidence }) => evidence.filter(({ unsure }) => unsure))).toEqual([])
  }
})

test("lists them all but claude -p's, with only what was typed, and has none to restore", async () => {
  const sandbox = hidingHeadless()
  const last = timeline.at(-1)
  cutTo(sandbox.home, last)
  const found = sandbox.json('find', '--limit', '100')
  const within = (scenario) => found.filter(({ cwd }) => cwd === `/home/dev/code/${scenario}`)
  expect(found).toHaveLength(Object.keys(last.sizes).filter((path) => !path.includes('/subagents/')).length - 1)
  for (const { cwd, app } of found) expect(app).toEqual(appIn(cwd.split('/').at(-1)))
  expect(within('headless')).toMatchObject([{ firstPrompt: 'Hello' }])
  expect(within('cowork')).toMatchObject([{ title: 'Licence for the shop', resume: null }])
  expect(sandbox.json('show', within('plain')[0].id).prompts).toEqual([
    'Explain what this repository does',
    'Run the test suite',
  ])
  expect(await lostSessions(sandbox.open({ now: last.at }), [])).toEqual([])
})
