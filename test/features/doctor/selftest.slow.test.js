import { chmodSync, readdirSync } from 'node:fs'
import { userInfo } from 'node:os'
import { expect, test } from 'vitest'
import { createSandbox } from '../../support/perch.js'

function selftest(sandbox, env) {
  const { status, stdout } = sandbox.runWith(
    { env: { TMPDIR: sandbox.home, ...env } },
    'selftest',
    '--system',
    '--json',
  )
  const { checks } = JSON.parse(stdout)
  return { status, stdout, results: Object.fromEntries(checks.map(({ name, result }) => [name, result])) }
}

test('with no display, --system tries the rest and leaves nothing behind', () => {
  const sandbox = createSandbox()
  expect(selftest(sandbox)).toMatchObject({
    status: 0,
    results: { processes: 'ok', watching: 'ok', hook: 'ok', notification: 'skipped', tray: 'skipped' },
  })
  expect(readdirSync(sandbox.home)).toEqual([])
})

test('a part that fails is named with its cause, and the report names neither the user nor their folders', () => {
  const sandbox = createSandbox()
  const complaint = `#!/bin/sh\necho "no bus for ${userInfo().username} in $HOME/run" >&2\nexit 1\n`
  chmodSync(sandbox.write('bin/notify-send', complaint), 0o755)
  const { status, stdout, results } = selftest(sandbox, { PATH: `${sandbox.home}/bin`, DISPLAY: ':none' })
  expect([status, results]).toMatchObject([1, { processes: 'ok', hook: 'ok', notification: 'failed', tray: 'failed' }])
  expect(stdout).toContain('no bus for USER in ~/run')
  expect(stdout).toContain('gjs is missing')
  expect(stdout).not.toContain(sandbox.home)
})
