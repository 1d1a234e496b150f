import { mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { AT, CWD } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, claudeText, find, idsOf, jsonLines } from '../../support/sessions.js'

/** A link to itself, which even root cannot read. */
function makeUnreadable(path) {
  rmSync(path, { recursive: true })
  symlinkSync(path, path)
}

test('an unreadable file costs that file, is reported, and is read once it can be', async () => {
  const sandbox = createSandbox()
  const [good, bad] = [addClaude(sandbox), addClaude(sandbox)]
  makeUnreadable(bad.path)
  const { status, stdout, stderr } = sandbox.run('find', '--json')
  expect([status, idsOf(JSON.parse(stdout))]).toEqual([0, [good.id]])
  expect(stderr).toContain(`could not read ${bad.path}`)

  rmSync(bad.path)
  addClaude(sandbox, { id: bad.id })
  expect(idsOf(await find(sandbox)).sort()).toEqual([good.id, bad.id])
})

test('a session whose folder cannot be read is not taken for gone', async () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox)
  await find(sandbox)
  makeUnreadable(dirname(path))
  expect((await updateIndex(sandbox.open())).problems).toMatchObject([{ path }])
  expect(await find(sandbox)).toMatchObject([{ id, sourceGone: false }])
})

test('linked folders are followed, and a file with two paths is read once', async () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox)
  const elsewhere = join(sandbox.home, 'other-disk')
  renameSync(dirname(path), elsewhere)
  for (const link of [dirname(path), `${dirname(path)}-again`]) symlinkSync(elsewhere, link)
  symlinkSync('nowhere', join(elsewhere, 'dangling.jsonl'))
  expect(await updateIndex(sandbox.open())).toMatchObject({ files: 1, problems: [] })
  expect(await updateIndex(sandbox.open())).toMatchObject({ files: 0 })
  expect(idsOf(await find(sandbox))).toEqual([id])
})

test('a session outlives its transcript and a rebuild, and comes back with the file', async () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox, { answer: 'the walrus is fed' })
  const kept = addClaude(sandbox, { prompt: 'kept' })
  const text = readFileSync(path)
  await find(sandbox)
  rmSync(path)
  const gone = [{ id, source: path, sourceGone: true, resume: null, snippet: 'the walrus is fed' }]
  expect(await find(sandbox, 'walrus')).toMatchObject(gone)

  expect(sandbox.json('index', '--rebuild')).toMatchObject({ sessions: 2, files: 1 })
  expect(await find(sandbox, 'walrus')).toMatchObject(gone)
  expect(sandbox.json('show', kept.id).prompts).toEqual(['kept'])

  writeFileSync(path, text)
  expect(sandbox.json('show', id)).toMatchObject({ sourceGone: false, prompts: ['hello'] })
})

test('a session that only the prompt history remembers is found', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const entry = (sessionId, display) => ({ display, timestamp: AT, project: CWD, sessionId })
  const lost = '99999999-2222-4333-8444-555555555555'
  sandbox.write('.claude/history.jsonl', jsonLines([entry(lost, 'feed the walrus'), entry(id, 'hello')]))
  expect(await find(sandbox, 'walrus')).toMatchObject([{ id: lost, cwd: CWD, sourceGone: true }])
  expect(sandbox.json('show', id).prompts).toEqual(['hello'])
})

test('a moved transcript is still one session, at its new path', async () => {
  const sandbox = createSandbox()
  const { id, path } = addCodex(sandbox, { prompt: 'feed the walrus' })
  await find(sandbox)
  const archived = path.replace('sessions/2026/04/13', 'archived_sessions')
  mkdirSync(dirname(archived))
  renameSync(path, archived)
  expect(await find(sandbox, 'walrus')).toMatchObject([{ id, source: archived, sourceGone: false }])
  expect(sandbox.json('show', id).prompts).toEqual(['feed the walrus'])
})

test.each([
  ['shorter', 'otter'],
  ['same-sized', 'badger'],
  ['longer', 'hippopotamus'],
])('a transcript replaced by a %s one is read from its start, and adds to what was kept', async (_, word) => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox, { prompt: 'walrus' })
  await find(sandbox)
  writeFileSync(`${path}.new`, claudeText({ id, prompt: word }))
  renameSync(`${path}.new`, path)
  expect(await find(sandbox, word)).toMatchObject([{ id, title: 'walrus' }])
  expect(sandbox.json('show', id).prompts).toEqual(['walrus', word])
})

test("the index is private, and the client's file is untouched", () => {
  const sandbox = createSandbox()
  const { path } = addClaude(sandbox)
  const before = statSync(path).ctimeMs
  const { store } = sandbox.json('doctor')
  expect([dirname(store.path), store.path].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600])
  expect(statSync(path).ctimeMs).toBe(before)
})
