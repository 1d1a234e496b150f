import { expect, test, vi } from 'vitest'
import { mayBeVisited } from '../../../src/engine/live/visits.ts'

/** When each terminal last had input. The machine's own terminals are in use at any time. */
const inputs = vi.hoisted(() => ({}))
vi.mock('../../../src/system/terminal-input.ts', () => ({
  pseudoTerminals: () => Object.keys(inputs),
  lastInput: (tty) => inputs[tty],
}))

test.each([
  ['in tmux, with no input since the end', { socket: '/s' }, { own: 9000, other: 9000 }, false],
  ['in tmux, with input on any terminal', { socket: '/s' }, { own: 9000, other: 59_000 }, true],
  ['in tmux, with input that a check has decided on', { socket: '/s' }, { own: 9000, other: 50_000 }, false],
  ['in a window, with input on another', {}, { own: 9000, other: 59_000 }, false],
  ['in a window, with input on its own', {}, { own: 59_000, other: 9000 }, true],
])('whether a pane %s is worth a program', (_, more, given, expected) => {
  Object.assign(inputs, given)
  const pane = { tty: 'own', endedAt: 10_000, noticedAt: 10_000, checkedAt: 60_000, ...more }
  expect(mayBeVisited({ env: {} }, [pane])).toBe(expected)
})
