// What ran a session, by its transcript's rows.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { eventsOf, reply, user } from '../../support/claude.js'

const TERMINAL = { kind: 'terminal', name: null }
const EDITOR = { kind: 'editor', name: 'VS Code' }
const DESKTOP = { kind: 'desktop', name: 'Claude' }
const BLOCKS = [{ type: 'text', text: 'Hello' }]

const prompt = (entrypoint, content, fields, more) =>
  user(content, { promptSource: 'sdk', permissionMode: 'default', ...fields }, { entrypoint, ...more })
const printed = (entrypoint) => prompt(entrypoint, 'Hello')

function runnerOf(...prompts) {
  const events = eventsOf(prompts.flatMap((each) => [each, reply('Hi', 'end_turn', { entrypoint: each.entrypoint })]))
  const last = (key) => events.findLast((event) => event[key] !== undefined)?.[key]
  return [last('app'), last('headless')]
}

test.each([
  ['a terminal', prompt('cli', 'Hello', { promptSource: 'typed' }), TERMINAL],
  ['the extension', prompt('claude-vscode', BLOCKS), EDITOR],
  ["the extension's command", prompt('claude-vscode', '<command-message>review</command-message>'), EDITOR],
  ['the desktop app', prompt('claude-desktop', 'Hello', { turnAttributionKey: 'k' }), DESKTOP],
  ['the desktop app, for a person', prompt('claude-desktop-3p', 'Hello', { origin: { kind: 'human' } }), DESKTOP],
  [
    'the desktop app, in a version that tells less',
    prompt('local-agent', 'Hello', {}, { version: '2.1.220' }),
    DESKTOP,
  ],
  ['a terminal that inherited an entrypoint', prompt('claude-vscode', 'Hello', { promptSource: 'typed' }), TERMINAL],
  ['the SDK for TypeScript', prompt('sdk-ts', BLOCKS), undefined],
  ['the SDK for Python', prompt('sdk-py', 'Hello'), undefined],
])('a session of %s is not headless', (_, row, app) => {
  expect(runnerOf(row)).toEqual([app, false])
})

test.each(['sdk-cli', 'claude-vscode', 'claude-desktop'])('claude -p is headless under the entrypoint %s', (name) => {
  expect(runnerOf(printed(name))).toEqual([undefined, true])
})

test('a session is headless until anything but claude -p has run it, and has the latest app', () => {
  const runs = fc.constantFrom(
    [printed('sdk-cli')],
    [printed('claude-vscode')],
    [prompt('claude-vscode', BLOCKS), EDITOR],
    [prompt('cli', 'Hello', { promptSource: 'typed' }), TERMINAL],
  )
  fc.assert(
    fc.property(fc.array(runs, { minLength: 1 }), (all) => {
      const app = all.findLast(([, each]) => each)?.[1]
      expect(runnerOf(...all.map(([row]) => row))).toEqual([app, app === undefined])
    }),
    { seed: 17 },
  )
})
