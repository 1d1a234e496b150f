import { tmpdir } from 'node:os'
import { expect, test } from 'vitest'
import { describeProcess } from '../../../src/clients/codex/presence/processes.ts'
import { fakeMachine } from '../../support/perch.js'

function describe(line, tty = '/dev/ttys001') {
  const machine = fakeMachine([{ pid: 2, name: 'codex', tty, cwd: '/code', args: line.split(' ') }])
  return describeProcess(machine.process(2), { ...machine, splitsArguments: true })
}

test.each([
  ['codex update the readme', 'terminal'],
  ['codex a test fails', 'terminal'],
  ['codex review my changes', 'terminal'],
  ['codex restart daemon now', 'terminal'],
  ['codex explain --remote ws://a', 'terminal'],
  ['codex mcp is broken', 'terminal'],
  ['codex mcp add docs', 'other'],
  ['codex update', 'other'],
  ['codex review --uncommitted', 'headless'],
  ['codex -m o3 exec update the readme', 'headless'],
])('where arguments are split at spaces, `%s` is %s', (line, role) => {
  expect(describe(line).role).toBe(role)
})

test('a setting with spaces hides no command, and a prompt names no folder that is not there', () => {
  expect(describe('codex -c instructions=be brief app-server --listen unix://', null).role).toBe('daemon')
  expect(describe('codex why does -C nowhere fail').folder).toBe('/code')
  expect(describe(`codex fix it -C ${tmpdir()}`).folder).toBe(tmpdir())
})
