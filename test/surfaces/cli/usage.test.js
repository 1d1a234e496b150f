import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { afterAll, expect, test } from 'vitest'
import { COMMANDS } from '../../../src/surfaces/cli/commands.ts'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude, idsOf } from '../../support/sessions.js'

const sandbox = createSandbox({ cleanUp: afterAll })
const { id } = addClaude(sandbox, { prompt: '- push --force-with-lease -1', answer: 'a long line\n'.repeat(50_000) })

test('--version is the version of the package', () => {
  const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'))
  expect(sandbox.run('--version')).toMatchObject({ status: 0, stdout: `${version}\n` })
})

test.each(['status', 'find', 'show', 'resume', 'index', 'doctor'])('the help explains %s, with examples', (name) => {
  expect(sandbox.run('--help').stdout).toMatch(new RegExp(`^  ${name} `, 'm'))
  const { status, stdout } = sandbox.run(name, '--help')
  expect(status).toBe(0)
  expect(stdout).toContain(`Examples:\n  perch ${name}`)
  for (const option of Object.keys(COMMANDS[name].options)) expect(stdout).toContain(`--${option}`)
})

test.each([
  [['delete'], 'there is no command "delete"'],
  [['toString'], 'there is no command'],
  [['find', '--force-with-lease'], 'put -- before it'],
  [['find', '--json=yes'], 'takes no value'],
  [['find', '--limit'], 'needs a value'],
  [['find', '--limit', '-3'], 'cannot be "-3"'],
  [['show'], 'needs <ref...>'],
  [['resume', ' '], 'needs <ref...>'],
  [['status', 'extra'], 'unexpected "extra"'],
])('%j is wrong usage', (args, message) => {
  expect(sandbox.run(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) })
})

test.each([
  [['--', '--force-with-lease']],
  [['- push']],
  [['--force-with-lease -1']],
  [['-1']],
  [['-n1', '->', 'push']],
])('%j is a query, though it starts with a dash', (args) => expect(idsOf(sandbox.json('find', ...args))).toEqual([id]))

test('no match is not a failure, and leaves stdout empty', () => {
  expect(sandbox.run('find', 'xylophone')).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^perch: no session matches\n.*--output.*\n$/),
  })
  expect(sandbox.json('find', 'xylophone')).toEqual([])
})

test('a machine with no client is not an error', () => {
  const empty = createSandbox()
  expect(empty.run()).toMatchObject({ status: 0, stdout: expect.stringContaining('No open sessions'), stderr: '' })
  expect(empty.run('find')).toMatchObject({ status: 0, stderr: expect.stringContaining('perch doctor') })
  expect(empty.json('index')).toEqual({ sessions: 0, files: 0, bytes: 0, problems: [] })
})

test('a reader that leaves early, as head does, causes no error', async () => {
  const child = spawn(process.execPath, [CLI, 'show', id, '--full'], { env: sandbox.env })
  let stderr = ''
  child.stderr.on('data', (text) => {
    stderr += text
  })
  child.stdout.once('data', () => child.stdout.destroy())
  const [status] = await once(child, 'close')
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
})
