import { expect, test } from 'vitest'
import { AT, CWD } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, claudeText, DAY } from '../../support/sessions.js'

test('show leaves tools out, and --full adds commands and edits but not their output', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'Fix it', command: 'npm test', file: `${CWD}/src/cart.ts` })
  const [brief, full] = [sandbox.run('show', id).stdout, sandbox.run('show', id, '--full').stdout]
  expect(brief).toMatch(/\nyou .*10:00\n {2}Fix it\n\nclaude 10:00\n {2}Done.\n\nFiles written\n {2}src\/cart.ts\n$/)
  expect(full).toContain('  Fix it\n  $ npm test\n  wrote src/cart.ts\n')
  expect(full).not.toContain('tooloutput')
  expect(sandbox.json('show', id)).toMatchObject({ prompts: ['Fix it'], filesWritten: [`${CWD}/src/cart.ts`] })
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
