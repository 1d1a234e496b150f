import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { eventually } from '../../support/board.js'
import { stopAtEnd } from '../../support/children.js'
import { CWD } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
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
    /^\[1\] ! waiting: permission +\d+s +claude +shop +Fix the cart\n\nclaude: 1 waiting\n$/,
  )
  expect(sandbox.run('status', '--why').stdout).toContain('    status file: ')
  expect(sandbox.json('status').counts.claude).toEqual({ waiting: 1, failed: 0, done: 0, working: 0, idle: 0 })
  expect(sandbox.run('find', 'cart').stdout).toContain('Fix the cart  [open: waiting]')
})

test('status --watch --json prints a line for each change, and Ctrl-C ends it cleanly', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const child = spawn(process.execPath, [CLI, 'status', '--watch', '--json'], { env: sandbox.env })
  stopAtEnd(child)
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const next = async () => JSON.parse((await lines.next()).value).sessions

  expect(await next()).toEqual([])
  const file = openSession(sandbox, id, { status: 'busy' })
  expect(await next()).toMatchObject([{ id, state: 'working' }])
  rmSync(file)
  expect(await next()).toEqual([])
  child.kill('SIGINT')
  // Windows has no signals: there, this ends the process outright.
  expect(await once(child, 'exit')).toEqual(process.platform === 'win32' ? [null, 'SIGINT'] : [0, null])
})

test("the table's numbers replace those of the last list, and a bar's or JSON's do not", () => {
  const sandbox = createSandbox()
  const past = addClaude(sandbox, { prompt: 'Feed the walrus' })
  const open = agentIn(sandbox, 'shop')
  for (const args of [
    ['find', 'walrus'],
    ['status', '--json'],
    ['status', '--format', 'line'],
  ])
    sandbox.run(...args)
  expect(sandbox.json('show', '1').id).toBe(past.id)
  sandbox.run('status')
  expect(sandbox.json('show', '1').id).toBe(open.id)
})

test('status --watch in a pipe prints the table for a snooze, and not for a tool call', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  const [table, json] = [[], ['--json']].map((more) => {
    const child = spawn(process.execPath, [CLI, 'status', '--watch', ...more], { env: sandbox.env })
    stopAtEnd(child)
    const chunks = []
    child.stdout.setEncoding('utf8').on('data', (text) => chunks.push(text))
    return () => chunks.join('')
  })
  await eventually(table).toContain('working')
  agent.run('ls')
  await eventually(json).toContain('"doing":"Bash: ls"')
  agent.finish()
  await eventually(table).toContain('1 done')
  sandbox.run('snooze', '1')
  await eventually(table).toContain('snoozed until')
  await eventually(json).toMatch(/"snoozedUntil":\d/)
  expect(table().match(/1 working/g)).toHaveLength(1)
})
