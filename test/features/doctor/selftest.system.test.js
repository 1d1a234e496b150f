import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { openDesktop } from '../../../scripts/lib/notification-desktop.mjs'
import { eventually } from '../../support/panel.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { startWindowManager } from '../../support/window-manager.js'

let desktop
beforeAll(async () => {
  desktop = await openDesktop()
  await startWindowManager(desktop)
})
afterAll(() => desktop.close())

test('in a terminal on a desktop, every part of selftest --system is tried and passes', async () => {
  const sandbox = createSandbox()
  const output = sandbox.write('output', '')
  const script = '"$0" "$1" selftest --system >"$2"; cat'
  const argv = ['xterm', '-e', 'sh', '-c', script, process.execPath, CLI, output]
  const xterm = desktop.start(argv, { HOME: sandbox.home, PERCH_HOME: join(sandbox.home, 'data') })
  onTestFinished(() => xterm.kill())
  await eventually(() => readFileSync(output, 'utf8')).toContain('->')
  expect(readFileSync(output, 'utf8').trim().split('\n').slice(1)).toEqual([
    ...['processes', 'watching', 'hook', 'notification', 'tray'].map((name) => expect.stringMatching(`^${name} +ok `)),
    expect.stringMatching(/^jump +ok +went to this very place in xterm/),
    '-> OK',
  ])
  expect(desktop.shown.map(({ title }) => title)).toEqual(['perch self-test'])
})
