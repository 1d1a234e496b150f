// The parts of `selftest --system` that need no desktop, as on a Mac and on Windows.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createSandbox } from '../support/perch.js'
import { pretendMac } from './support/macos.js'
import { createWindows } from './support/wine.js'

const ARGS = ['selftest', '--system', '--json']
const checksOf = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).checks.map((check) => [check.name, check]))
const OK = { result: 'ok' }

test('on a Mac it passes, and says so when ps does not answer', () => {
  const sandbox = createSandbox()
  const mac = pretendMac(join(sandbox.home, 'mac'))
  const run = () => checksOf(sandbox.runWith({ env: mac.variables }, ...ARGS))
  expect(run()).toMatchObject({ processes: OK, watching: OK, hook: OK })
  mac.setFault('ps', 'fail')
  expect(run().processes).toMatchObject({ result: 'failed', says: expect.stringContaining('ps') })
})

test('on Windows it reads a process, and names the tray as failed where PowerShell does nothing', () => {
  const tray = { result: 'failed', says: expect.stringContaining('powershell.exe') }
  expect(checksOf(createWindows().run(...ARGS))).toMatchObject({ processes: OK, tray })
})
