// Where a session lives, from its process while it is open and from its records afterwards.

import { expect, test } from 'vitest'
import { clientWithLabel } from '../../../src/model/session.ts'
import { AT, CWD } from '../../support/claude.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const inShellOf = (name) => [
  { pid: 5, name },
  { pid: 6, parent: 5, name: 'bash', tty: '/dev/pts/1' },
  { pid: 7, parent: 6, name: 'claude', tty: '/dev/pts/1' },
]
const inPanelOf = (name) => [
  { pid: 5, name },
  { pid: 7, parent: 5, name: 'claude' },
]

test.each([
  ['a terminal', inShellOf('kitty'), { kind: 'terminal', name: 'kitty' }, 'claude'],
  ['an editor’s terminal', inShellOf('code'), { kind: 'editor', name: 'VS Code' }, 'claude (VS Code)'],
  ['an editor’s panel', inPanelOf('cursor'), { kind: 'editor', name: 'Cursor' }, 'claude (Cursor)'],
])('an open session in %s', async (_, processes, app, shown) => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'shop' })
  sandbox.write('.claude/sessions/7.json', JSON.stringify({ sessionId: id, cwd: CWD, status: 'idle', startedAt: AT }))
  const engine = sandbox.engine({ machine: fakeMachine(processes), now: AT + 1000 })
  const [[open], [found]] = [(await engine.status()).sessions, (await engine.search({ limit: 1 })).found]
  expect([open.app, found.app, clientWithLabel(open)]).toEqual([app, app, shown])
})

test.each([
  [{ client: 'codex', app: { kind: 'desktop', name: 'Codex' } }, 'codex (desktop)'],
  [{ client: 'claude', app: { kind: 'desktop', name: 'Conductor' } }, 'claude (Conductor)'],
  [{ client: 'codex', label: 'work', app: { kind: 'editor', name: null } }, 'codex (work, editor)'],
  [{ client: 'codex', label: null, app: null }, 'codex'],
])('a list names the app only where that adds something: %j', (session, shown) => {
  expect(clientWithLabel(session)).toBe(shown)
})

test('a jump to a living session whose editor is not found advises no second copy', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'shop' })
  const file = { sessionId: id, cwd: CWD, status: 'busy', startedAt: AT, entrypoint: 'claude-vscode' }
  sandbox.write('.claude/sessions/7.json', JSON.stringify(file))
  const engine = sandbox.engine({ machine: fakeMachine(inPanelOf('node')), now: AT + 1000 })
  const { ok, message } = await engine.act('jump', { session: { client: 'claude', id } })
  expect([ok, message]).toEqual([false, expect.stringMatching(/^Could not raise .* with process 7/)])
  expect(message).not.toContain('--resume')
})
