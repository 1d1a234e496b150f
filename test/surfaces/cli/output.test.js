import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { maskSecrets } from '../../../src/model/secrets.ts'
import { inert } from '../../../src/model/text.ts'
import { paletteFor } from '../../../src/ui/terminal/output.ts'
import * as claude from '../../support/claude.js'
import * as codex from '../../support/codex.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, jsonLines } from '../../support/sessions.js'

const controlsIn = (text) => text.replace(/[\n\t]/g, '').match(/[\p{Cc}\u202e]/gu) ?? []

test('find prints each session with its id, source, resume command and match', () => {
  const sandbox = createSandbox()
  const { id, path } = addCodex(sandbox, { prompt: 'Fix the rounding in checkout' })
  expect(sandbox.run('find', 'rounding').stdout.split('\n')).toEqual([
    '[1] codex  2026-04-13  /home/dev/code/shop  main  Fix the rounding in checkout',
    `    id=${id} source=${path}`,
    `    resume: cd '/home/dev/code/shop' && codex resume '${id}'`,
    '    match: Fix the rounding in checkout',
    '',
  ])
})

test('a reply that is the match is not printed again as the recap', () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { prompt: 'Go to the zoo', answer: 'The walrus is fed.' })
  expect(sandbox.run('find', 'zoo').stdout).toContain('replied: The walrus is fed.')
  expect(sandbox.run('find', 'walrus').stdout.match(/.*walrus.*/g)).toEqual(['    match: The walrus is fed.'])
})

test('the match is highlighted when colour is on', () => {
  const sandbox = createSandbox({ variables: { FORCE_COLOR: '1' } })
  addClaude(sandbox, { answer: 'the walrus is fed' })
  expect(sandbox.run('find', 'walrus').stdout).toContain('the \x1b[1;4;32mwalrus\x1b[22;24;39m is fed')
})

test.each([
  [{}, true, true],
  [{}, false, false],
  [{ NO_COLOR: '1' }, true, false],
  [{ NO_COLOR: '' }, true, true],
  [{ TERM: 'dumb' }, true, false],
])('with %j and a terminal: %s, colour is %s', (variables, isTTY, isColoured) => {
  onTestFinished(() => vi.unstubAllEnvs())
  for (const name of ['NO_COLOR', 'FORCE_COLOR', 'TERM']) vi.stubEnv(name, variables[name])
  expect(paletteFor({ isTTY }).red('x') !== 'x').toBe(isColoured)
})

test("escape sequences in a session's text never reach the terminal", () => {
  const sandbox = createSandbox()
  const text = 'walrus \x1b[2J\x1b]0;title\x07\x9b31m\r\b\u202e\x1b'
  const fields = ['prompt', 'answer', 'title', 'command', 'branch'].map((name) => [name, text])
  const { id } = addClaude(sandbox, { ...Object.fromEntries(fields), cwd: `/srv/${text}`, file: `/${text}` })
  for (const args of [
    ['find', 'walrus'],
    ['find', 'walrus', '--json'],
    ['show', id],
    ['show', id, '--full'],
    ['resume', id, '--print'],
    ['resume', id],
  ]) {
    const { stdout, stderr } = sandbox.run(...args)
    expect(stdout + stderr).toContain('walrus')
    expect(controlsIn(stdout + stderr), args.join(' ')).toEqual([])
  }
})

test('no text keeps a control character', () => {
  const unit = fc.constantFrom(...'\x1b\x9b\x9d\x07\r\0[]\\0;mP\u202e a')
  fc.assert(
    fc.property(fc.string({ unit }), (text) => controlsIn(inert(text)).length === 0),
    { seed: 1, numRuns: 500 },
  )
})

const SECRET = 'Zq7xK2mP9vL4nR8tW3yB6cD1fG5hJ0sA7uE2'

test('a pasted key is not shown, found or stored', () => {
  const sandbox = createSandbox()
  const text = `use ghp_${SECRET} please`
  const { id, path } = addClaude(sandbox, { prompt: text, answer: text, title: text, command: text })
  // Calls that have no result yet, and a queued prompt, are remembered between readings.
  const queued = { type: 'queue-operation', operation: 'enqueue', content: text }
  const earlier = claude.typed('hello', { version: '2.0.76', cwd: '/srv', sessionId: id })
  sandbox.append(path, jsonLines([earlier, queued, claude.call('t', 'TaskCreate', { subject: text })]))
  const pending = [codex.call('c', 'exec_command', { cmd: text }), codex.item('Plan', { text })]
  sandbox.append(addCodex(sandbox).path, jsonLines([codex.event('task_started'), ...pending]))
  const shown = sandbox.run('show', id, '--full', '--json').stdout
  expect(shown).toContain('use [masked] please')
  expect(sandbox.json('find', SECRET)).toEqual([])
  const folder = sandbox.env.PERCH_HOME
  const stored = readdirSync(folder).flatMap((name) => (name.includes('.db') ? readFileSync(join(folder, name)) : []))
  expect([shown, ...stored].join().match(new RegExp(`.{0,40}${SECRET}`, 'gi'))).toBeNull()
})

test.each([
  [`sk-ant-api03-${SECRET}`, '[masked]'],
  [`export AWS_SECRET_ACCESS_KEY=${SECRET}`, 'export AWS_SECRET_ACCESS_KEY=[masked]'],
  [`{"apiKey": "${SECRET}"}`, '{"apiKey": "[masked]"}'],
  [`curl -H 'Authorization: Bearer ${SECRET}'`, "curl -H 'Authorization: Bearer [masked]'"],
  [`deploy --token ${SECRET} now`, 'deploy --token [masked] now'],
  ['postgres://app:hunter2@db/shop', 'postgres://app:[masked]@db/shop'],
  [`a -----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY----- b`, 'a [masked] b'],
])('%s is masked', (text, masked) => expect(maskSecrets(text)).toBe(masked))

test.each([
  'const token = readTokenFromDisk()',
  'task-force-meeting-notes-for-monday',
  'git show 5f1c9d2e8b7a4c3d6e0f1a2b3c4d5e6f7a8b9c0d',
  'http://localhost:3000/@scope/name',
])('%s is left alone', (text) => expect(maskSecrets(text)).toBe(text))
