import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { AT, CWD, reply } from '../../support/claude.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude, claudeText, DAY } from '../../support/sessions.js'
import { addWorked, cartSteps } from '../../support/worked.js'

test('show has each command and edit, but not the output of one that passed', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'Fix it', command: 'npm test', file: `${CWD}/src/cart.ts` })
  const [brief, full] = [sandbox.run('show', id).stdout, sandbox.run('show', id, '--full').stdout]
  expect(brief).toMatch(
    /\nyou .*10:00\n {2}Fix it\n.*npm test.*\n.*wrote.*\n\nclaude 10:00\n {2}Done.\n\nFiles written\n {2}src\/cart.ts\n$/,
  )
  expect(full).toContain('  Fix it\n  $ npm test  [ok, exit 0]\n  wrote src/cart.ts\n')
  expect(full).not.toContain('tooloutput')
  expect(sandbox.json('show', id)).toMatchObject({ prompts: ['Fix it'], filesWritten: [`${CWD}/src/cart.ts`] })
})

test('an edit is a line with its counts, and --full adds its diff', () => {
  const sandbox = createSandbox()
  const { id } = addWorked(sandbox, cartSteps())
  expect(sandbox.run('show', id).stdout).toContain('  wrote src/cart.js  +1 -1\n  $ git commit')
  expect(sandbox.run('show', id, '--full').stdout).toMatch(
    /wrote src\/cart.js {2}\+1 -1\n {4}@@.*\n {4}-Math.floor\(sum\)\n {4}\+Math.round\(sum\)\n {2}\$ git commit/,
  )
})

test('only show loads the Markdown parser, and it leaves the JSON as it was written', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: 'It is **done**.' })
  const hasParser = (name) =>
    name.endsWith('.js') && readFileSync(join(dirname(CLI), name), 'utf8').includes('thematicBreak')
  const parsers = readdirSync(dirname(CLI)).filter(hasParser)
  const reads = sandbox.write(
    'reads.cjs',
    `const fs = require('node:fs'), { readFileSync } = fs
    fs.readFileSync = (path, ...rest) => (console.error(path), readFileSync(path, ...rest))`,
  )
  const loadsParser = (...args) => {
    const { stderr } = sandbox.runWith({ env: { NODE_OPTIONS: `--require ${reads}` } }, ...args)
    return parsers.some((name) => stderr.includes(name))
  }
  const commands = [['status'], ['find', 'done'], ['show', id, '--json'], ['show', id]]
  expect(commands.map((args) => loadsParser(...args))).toEqual([false, false, false, true])
  expect(sandbox.json('show', id, '--full').messages.at(-1).text).toBe('It is **done**.')
})

test('a long session shows its start and end, each prompt with its day', () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox, { prompt: 'turn 0.' })
  for (let turn = 1; turn < 20; turn++)
    sandbox.append(path, claudeText({ id, prompt: `turn ${turn}.`, at: AT + turn * DAY }))
  const brief = sandbox.run('show', id).stdout
  expect(brief).toMatch(/turn 1\..*12 more turns; --full.*you 2026-05-02 10:00\n {2}turn 19\./s)
  expect(brief).not.toContain('turn 7.')
  expect(sandbox.run('show', id, '--full').stdout).toContain('turn 7.')
})

test('a number means that place in the last list', () => {
  const sandbox = createSandbox()
  const [, older] = [addClaude(sandbox), addClaude(sandbox, { prompt: 'walrus', at: AT - DAY })]
  expect(sandbox.run('show', '1')).toMatchObject({ status: 1, stderr: expect.stringContaining('Run `perch find`') })
  sandbox.run('find')
  addClaude(sandbox, { at: AT + DAY })
  expect(sandbox.json('show', '2').id).toBe(older.id)
  sandbox.run('find', 'walrus')
  expect(sandbox.json('show', '1').id).toBe(older.id)
  expect(sandbox.run('show', '2')).toMatchObject({ status: 1, stderr: expect.stringContaining('had 1 session') })
})

test('the start of an id names a session, unless it starts several', () => {
  const sandbox = createSandbox()
  const ids = ['abcd1111', 'abcd2222', '12345678'].map((start) => `${start}-2222-4333-8444-555555555555`)
  for (const id of ids) addClaude(sandbox, { id })
  expect(['abcd1', 'ABCD2', '1234'].map((ref) => sandbox.json('show', ref).id)).toEqual(ids)
  const several = sandbox.run('show', 'abcd')
  expect(several).toMatchObject({ status: 1, stdout: '' })
  expect(several.stderr).toMatch(/\[1\].*\[2\].*more than one/s)
  expect(sandbox.run('show', 'ffff')).toMatchObject({ status: 1, stderr: expect.stringContaining('no session') })
})

test('show has what the session did: every run of a check, line counts, results, and why it failed', () => {
  const sandbox = createSandbox()
  const refusal = { ...reply('API Error: 529 Overloaded', 'stop_sequence'), isApiErrorMessage: true }
  const { id } = addWorked(sandbox, [...cartSteps().slice(0, -1), refusal])
  const shown = sandbox.json('show', id, '--full')
  expect(shown).toMatchObject({
    failure: { kind: 'overloaded' },
    edits: [{ path: `${CWD}/src/cart.js`, added: 1, removed: 1 }, { added: 2 }],
    commits: [{ sha: '1ebaef3', subject: 'Round the sum' }],
    pullRequests: [{ number: 7 }],
    checks: [
      { command: 'npm test', passed: true, editedSince: true },
      { command: 'npm run lint', passed: true, editedSince: false },
      { command: 'npm test', passed: false, editedSince: false },
    ],
  })
  expect(shown.messages.findLast(({ kind }) => kind === 'command')).toMatchObject({ result: 'failed', exitCode: 1 })
  expect(sandbox.run('show', id, '--full').stdout).toMatch(
    /failure +API Error: 529.*concern +its tests failed.*npm test {2}\[failed, exit 1\]\n +│ not ok 1.*cart.js \(\+1 -1\).*1ebaef3 Round/s,
  )
  expect(sandbox.run('show', id, '--full', '--format', 'markdown').stdout).toMatch(
    /- Failed: API Error: 529.*- Concern: its tests failed.*Result: failed, exit 1\n\n```text\nnot ok 1.*cart.js \(\+1 -1\)/s,
  )
})
