// `find --output` as built, on enough text for its worker threads.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLI, createSandbox } from '../../support/perch.js'
import { addSession, failed, ran, read } from '../../support/printed.js'
import { idsOf } from '../../support/sessions.js'

const filler = (bytes) => 'nothing to see\n'.repeat(bytes / 15)

test('workers give the sessions latest first, those with large records too', () => {
  const sandbox = createSandbox()
  const sessions = [5e6, 2e5, 5e6, 2e5, 5e6, 2e5].map((bytes) => addSession(sandbox, read(`${filler(bytes)}walrus`)))
  addSession(sandbox, ran('echo walrus', 'seal'))
  const latest = idsOf(sessions).reverse()
  expect(idsOf(sandbox.json('find', '--output', 'walrus'))).toEqual(latest)
  const { status, stdout, stderr } = sandbox.run('find', '--output', 'walrus', '-n', '3')
  expect([status, stderr, stdout.match(/^\[\d\]/gm)]).toEqual([0, '', ['[1]', '[2]', '[3]']])
  expect(stdout).toMatch(/match: \(output\) ….* see walrus$/m)
  expect(sandbox.json('show', '3').id).toBe(latest[2])
})

test('it says what it did not find, and what it could not search', () => {
  const sandbox = createSandbox()
  const { path } = addSession(sandbox, failed('no'))
  sandbox.json('index')
  rmSync(path)
  expect(sandbox.run('find', '--output', 'walrus')).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/^perch: no tool output has that text\nperch: 1 session could not be searched/),
  })
  expect(sandbox.run('find', '--output', ' ')).toMatchObject({ status: 2, stderr: 'perch: --output needs a value\n' })
})

test.skipIf(process.platform === 'win32')('Ctrl-C ends it, and what it printed can be named by number', async () => {
  const sandbox = createSandbox()
  // A text without a word rules no file out, and short records are the slowest to parse.
  const rows = Array.from({ length: 3000 }, () => read('nothing')).flat()
  for (let count = 0; count < 60; count++) addSession(sandbox, rows)
  const { id } = addSession(sandbox, read('a !== b'))
  sandbox.json('index')
  const child = spawn(process.execPath, [CLI, 'find', '--output', '!=='], { env: sandbox.env })
  await once(child.stdout, 'data')
  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([130, null])
  expect(sandbox.json('show', '1').id).toBe(id)
})
