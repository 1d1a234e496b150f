// How `perch find` reads phrases and `--without`, and what it says when no session has all the words.
import { afterAll, expect, test } from 'vitest'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY, idsOf } from '../../support/sessions.js'

const sandbox = createSandbox({ cleanUp: afterAll })
const ids = Object.fromEntries(
  Object.entries({
    phrase: { prompt: 'the connection pool leaks under redis', command: 'ls' },
    apart: { prompt: 'pool the money for a faster connection', command: 'ls' },
    crop: { prompt: 'faces are cut off', title: 'Fix thumbnail cropping', command: 'ls' },
  }).map(([name, session], index) => [name, addClaude(sandbox, { ...session, at: AT - index * DAY }).id]),
)

test.each([
  [['connection', 'pool'], 'phrase apart'],
  [['"connection pool"'], 'phrase'],
  [['connection pool'], 'phrase apart'],
  [['thumbnail bug'], 'crop'],
  [['where did I fix how the thumbnails were cropped'], 'crop'],
  [['connection', '--without', 'redis'], 'apart'],
  [['--without', 'redis', '--without=money'], 'crop'],
  [['--without', 'connection pool'], 'apart crop'],
  [['--output', 'tooloutput', '--without', 'money', '--until', '2026-04-12'], 'crop'],
  [['--output', 'tooloutput', '--branch', 'other'], ''],
])('find %j lists: %s', (args, names) => {
  expect(idsOf(sandbox.json('find', ...args))).toEqual(names.split(' ').flatMap((name) => ids[name] ?? []))
})

test('it says when no session has all the words, with --json too, and what each lacks', () => {
  const stderr = expect.stringContaining('no session has all the words')
  const [text, json] = [[], ['--json']].map((flags) => sandbox.run('find', 'thumbnail', 'walrus', ...flags))
  expect(text).toMatchObject({ status: 0, stderr, stdout: expect.stringContaining('\n    lacks: walrus\n') })
  expect(json).toMatchObject({ status: 0, stderr })
  expect(JSON.parse(json.stdout)).toMatchObject([{ id: ids.crop, missing: ['walrus'] }])
  expect(sandbox.run('find', 'thumbnail')).toMatchObject({ stderr: '', stdout: expect.not.stringContaining('lacks:') })
})

test('a phrase that no session has is named', () => {
  const { stdout, stderr } = sandbox.run('find', '"thumbnail walrus"')
  expect(stderr).toContain('no session has all that is in quotes')
  expect(stdout).toContain('\n    lacks: "thumbnail walrus", walrus\n')
})
