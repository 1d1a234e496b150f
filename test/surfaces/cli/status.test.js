import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { expect, onTestFinished, test } from 'vitest'
import { CWD } from '../../support/claude.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

/** The test's own process stands in for the client. */
function openSession(sandbox, sessionId, state) {
  const now = Date.now()
  const times = { startedAt: now, updatedAt: now, statusUpdatedAt: now }
  const file = { pid: process.pid, kind: 'interactive', sessionId, cwd: CWD, ...times, ...state }
  return sandbox.write(`.claude/sessions/${process.pid}.json`, JSON.stringify(file))
}

test('status lists only what is open, and find marks it', () => {
  const sandbox = createSandbox()
  const [{ id }] = [addClaude(sandbox, { prompt: 'Fix the cart' }), addClaude(sandbox)]
  openSession(sandbox, id, { status: 'waiting', waitingFor: 'permission prompt' })
  expect(sandbox.run('status').stdout).toMatch(
    /^! waiting: permission +\d+s +claude +shop +Fix the cart\n\nclaude: 1 waiting\n$/,
  )
  expect(sandbox.run('status', '--why').stdout).toContain('    status file: ')
  expect(sandbox.json('status').counts.claude).toEqual({ waiting: 1, done: 0, working: 0, idle: 0 })
  expect(sandbox.run('find', 'cart').stdout).toContain('Fix the cart  [open: waiting]')
})

test('status --watch --json prints a line for each change, and Ctrl-C ends it cleanly', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const child = spawn(process.execPath, [CLI, 'status', '--watch', '--json'], { env: sandbox.env })
  onTestFinished(() => child.kill())
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const next = async () => JSON.parse((await lines.next()).value).sessions

  expect(await next()).toEqual([])
  const file = openSession(sandbox, id, { status: 'busy' })
  expect(await next()).toMatchObject([{ id, state: 'working' }])
  rmSync(file)
  expect(await next()).toEqual([])
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([0, null])
})
