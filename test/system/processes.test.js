import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isAlive } from '../../src/system/processes/liveness.ts'
import { processTable } from '../../src/system/processes/table.ts'

async function startChild(script = '') {
  const args = ['-e', `${script}; console.log(); process.stdin.resume()`]
  const child = spawn(process.execPath, args, { cwd: tmpdir(), env: { WANTED: 'a=b c', SECRET: 'no' } })
  onTestFinished(() => child.kill())
  await once(child.stdout, 'data')
  return child
}

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('a process is described, whatever it calls itself', async () => {
    const before = Date.now()
    const { pid } = await startChild("process.title = 'a) S (b'")
    const table = await processTable('linux')
    expect(table.process(pid)).toMatchObject({ pid, parent: process.pid, name: 'a) S (b' })
    expect(table.process(pid).startedAt).toBeGreaterThan(before - 1000)
    expect(table.process(pid).startedAt).toBeLessThan(Date.now() + 1000)
    expect(table.processes()).toContain(table.process(pid))
    expect(table.commandLine(pid)).toEqual(['a) S (b'])
    expect(table.workingFolder(pid)).toBe(fs.realpathSync(tmpdir()))
  })

  test('only the variables asked for are given', async () => {
    const { pid } = await startChild()
    expect((await processTable('linux')).variables(pid, ['WANTED', 'UNSET'])).toEqual({ WANTED: 'a=b c' })
  })
})

test('a process that has ended is not found, by either method', async () => {
  const child = await startChild()
  const lookUp = async () => [(await processTable(process.platform)).process(child.pid)?.pid, isAlive(child.pid)]
  expect(await lookUp()).toEqual([child.pid, true])
  child.kill()
  await once(child, 'exit')
  expect(await lookUp()).toEqual([undefined, false])
  expect(isAlive(0)).toBe(false)
})
