// Jumps, new tabs and notifications of the built package, with stand-ins for osascript and the terminals it scripts.
import { spawn } from 'node:child_process'
import { chmodSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { stopAtEnd } from '../../support/children.js'
import { agentIn } from '../../support/claude-agent.js'
import { eventually } from '../../support/desktop-host.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'
import { pretendMac } from '../support/macos.js'
import { pretendDesktop } from '../support/macos-desktop.js'

const [ITERM, TERMINAL, GHOSTTY] = ['com.googlecode.iterm2', 'com.apple.Terminal', 'com.mitchellh.ghostty']
const VARIABLES = {
  [ITERM]: { ITERM_SESSION_ID: 'w0t1p0:AB-12' },
  [TERMINAL]: { TERM_PROGRAM: 'Apple_Terminal' },
  [GHOSTTY]: { TERM_PROGRAM: 'ghostty' },
}

/** A session on a real tty, in the second tab of the application's second window. */
async function openIn(id, settings = {}, { isInFront = false } = {}) {
  const sandbox = createSandbox()
  const folder = join(sandbox.home, 'mac')
  const mac = pretendMac(folder)
  Object.assign(sandbox.env, mac.variables)
  const note = sandbox.write('tab', '')
  const variables = Object.entries({ ...VARIABLES[id], TERM: 'xterm' }).map((pair) => pair.join('='))
  sandbox.write('shell', `echo $$ $(tty) >tab; exec env ${variables.join(' ')} cat`)
  const terminal = spawn('script', ['-qc', '. ./shell', '/dev/null'], {
    cwd: sandbox.home,
    env: { PATH: process.env.PATH },
  })
  stopAtEnd(terminal, 'SIGKILL')
  await eventually(() => readFileSync(note, 'utf8')).toContain('\n')
  const [pid, tty] = readFileSync(note, 'utf8').trim().split(' ')
  const other = { id: 'other', tty: '/dev/ttys999' }
  const own = { id: 2, selected: Number(isInFront), tabs: [other, { id: 'AB-12', tty }] }
  const windows = isInFront ? [own] : [{ id: 1, tabs: [other] }, own]
  const desktop = pretendDesktop(folder, {
    front: isInFront ? id : undefined,
    apps: { [id]: { windows, ...settings } },
  })
  // Not under /home, which a Mac mounts on demand.
  const cwd = dirname(sandbox.write('shop/notes', ''))
  return { sandbox, mac, desktop, agent: agentIn(sandbox, 'shop', Number(pid), cwd) }
}

function resumeIn({ sandbox }, id, placement) {
  chmodSync(sandbox.write('mac/claude', '#!/bin/sh\n'), 0o755)
  const cwd = dirname(sandbox.write('caf\u00e9 "猫"/notes', ''))
  const session = addClaude(sandbox, { cwd })
  return { cwd, ...session, ...sandbox.runWith({ env: VARIABLES[id] }, 'resume', session.id, '--in', placement) }
}

test.each([
  [ITERM, 'split'],
  [TERMINAL, 'window'],
  [GHOSTTY, 'tab'],
])('%s: jump shows the tab, and resume opens a %s', async (id, placement) => {
  const opened = await openIn(id)
  const { sandbox, desktop, agent } = opened
  expect(sandbox.run('jump', agent.id)).toMatchObject({ status: 0, stderr: '' })
  expect(desktop()).toMatchObject({ front: id, apps: { [id]: { windows: [{ id: 2, selected: 1 }, { id: 1 }] } } })
  const resumed = resumeIn(opened, id, placement)
  expect(resumed.status, resumed.stderr).toBe(0)
  const [{ typed, ...place }] = desktop().apps[id].opened
  expect([place, typed]).toEqual([{ placement }, expect.stringContaining(`cd '${resumed.cwd}' && `)])
  expect(typed).toContain(resumed.id)
})

test('a jump outlasts the prompt for the permission', async () => {
  const { sandbox, desktop, agent } = await openIn(ITERM, { permission: 'allowed late', answerMs: 6000 })
  expect(sandbox.run('jump', agent.id)).toMatchObject({ status: 0, stderr: '' })
  expect(desktop()).toMatchObject({ prompts: [ITERM], apps: { [ITERM]: { windows: [{ id: 2 }, { id: 1 }] } } })
})

test.each([
  [{ permission: 'refused' }, 'Privacy & Security, Automation'],
  [{ isRunning: false }, 'iTerm2 is not running'],
])('with %j, both say why, and nothing is launched', async (settings, why) => {
  const opened = await openIn(ITERM, settings)
  const { stdout, stderr } = opened.sandbox.run('jump', opened.agent.id)
  expect(stdout + stderr).toContain(why)
  expect(resumeIn(opened, ITERM, 'tab')).toMatchObject({ status: 1, stderr: expect.stringContaining(why) })
  expect(opened.desktop().launched).toBeUndefined()
})

test('the daemon notifies through osascript, and its checks never bring up the prompt', async () => {
  const { sandbox, mac, desktop, agent } = await openIn(ITERM, { permission: 'unanswered' }, { isInFront: true })
  onTestFinished(() => sandbox.run('stop'))
  expect(sandbox.run('start', '--port', '0', '--no-desktop').status).toBe(0)
  await eventually(() => sandbox.json('status').sessions[0]?.state).toBe('working')
  agent.ask('echo "caf\u00e9" -e')
  await eventually(() => desktop().notifications).toMatchObject([
    { title: expect.stringContaining('shop'), body: expect.stringContaining('echo "caf\u00e9" -e') },
  ])
  const started = []
  await eventually(
    () => started.push(...mac.takeStarted()) && started.some(({ args }) => args.includes('JavaScript')),
  ).toBe(true)
  expect(desktop().prompts).toBeUndefined()
})
