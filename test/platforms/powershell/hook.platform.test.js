import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { quotePowerShell } from '../../../src/model/shell.ts'
import { hookCommand, prepareSpool } from '../../../src/system/spool/command.ts'
import { OVERFLOW_MARK, ROWS, SLOTS, spoolFolder } from '../../../src/system/spool/folder.ts'
import { createPowerShell } from '../support/powershell.js'

function installed() {
  const sandbox = createPowerShell()
  const env = { home: sandbox.home, platform: 'win32', variables: sandbox.env }
  prepareSpool(env)
  const command = hookCommand(env, 'claude', { windowsShell: 'powershell' })
  const send = (before = '') => expect(sandbox.powerShell(`${before}\n${command}`, '{"a":"猫"}')).toBe('')
  return { send, data: sandbox.env.PERCH_HOME, spool: spoolFolder(env) }
}

test('the hook makes the spool again, but not once the data folder is gone', () => {
  const { send, data, spool } = installed()
  rmSync(spool, { recursive: true })
  send()
  const payloads = readdirSync(spool).map((name) => readFileSync(join(spool, name), 'utf8').split('\n')[1])
  expect(payloads).toEqual(['{"a":"猫"}'])
  expect(existsSync(join(data, OVERFLOW_MARK))).toBe(false)
  rmSync(data, { recursive: true })
  send()
  expect(existsSync(data)).toBe(false)
})

test('a full spool grows no further, and is marked', () => {
  const { send, data, spool } = installed()
  const name = `${quotePowerShell(spool)} + "/$($PID % ${ROWS})-$slot.json"`
  send(`foreach ($slot in 0..${SLOTS - 1}) { [IO.File]::WriteAllText(${name}, '') }`)
  expect(readdirSync(spool)).toHaveLength(SLOTS)
  expect(existsSync(join(data, OVERFLOW_MARK))).toBe(true)
})
