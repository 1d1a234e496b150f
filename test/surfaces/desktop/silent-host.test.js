import { chmodSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Host } from '../../../src/surfaces/desktop/host.ts'
import { createSandbox } from '../../support/perch.js'

async function startOsascript(first) {
  const sandbox = createSandbox()
  const program = sandbox.write('bin/osascript', `#!/bin/sh\n${first}\nwhile read -r _; do :; done\n`)
  chmodSync(program, 0o755)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const advice = []
  const env = { home: sandbox.home, platform: 'darwin', variables: { PATH: dirname(program) } }
  const host = new Host(env, { report() {}, log() {}, advise: (text) => advice.push(text) })
  onTestFinished(() => {
    host.stop()
    vi.useRealTimers()
  })
  if (first) await host.started
  vi.advanceTimersByTime(61_000)
  return [host.isRunning, advice]
}

test.runIf(process.platform !== 'win32').each([
  ['never gets ready is stopped', '', [false, [expect.stringContaining('osascript did not get ready')]]],
  ['is ready runs on', `echo '{"type":"screens"}'`, [true, []]],
])('a host that %s', async (_, first, expected) => {
  expect(await startOsascript(first)).toEqual(expected)
})
