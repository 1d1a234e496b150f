import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { eventually } from '../../support/board.js'
import { AT, call, reply, result, typed } from '../../support/claude.js'
import { claudeMemIn } from '../../support/claude-mem.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, DAY, find, idsOf, jsonLines } from '../../support/sessions.js'

const SUMMARY = { request: 'Round tide heights', completed: 'Heights show one decimal', next_steps: 'Add a test' }

test.for([false, true])('summaries and observations are searched and shown (old layout: %s)', (old) => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'fix the walrus' })
  addClaude(sandbox)
  const notes = claudeMemIn(sandbox, { old }).session(id)
  notes.summarise({ request: 'An earlier wish', created_at_epoch: AT })
  notes.summarise({ ...SUMMARY, created_at_epoch: AT + DAY })
  notes.poll(old ? { text: '조수 harbour' } : { title: 'Found it', facts: '["조수 harbour"]' })
  const recap = {
    ...{ by: 'claude-mem', outdated: false },
    ...{ request: SUMMARY.request, outcome: SUMMARY.completed, next: ['Add a test'] },
  }
  expect(sandbox.json('find', '조수')).toMatchObject([{ id, matchedIn: 'note', recap, updatedAt: AT }])
  expect(sandbox.run('find', 'walrus', 'decimal').stdout).toContain(
    '    asked: Round tide heights\n    finished: Heights show one decimal\n    next: Add a test\n',
  )
  expect(sandbox.run('show', id).stdout).toContain('Summary by claude-mem\n  asked: Round tide heights')
  expect(sandbox.json('show', id, '--full').messages.map(({ kind }) => kind)).toEqual(['prompt', 'reply'])
})

test('without claude-mem the recap is the last request, its last reply and the open todos', () => {
  const sandbox = createSandbox()
  const { id, path } = addClaude(sandbox, { prompt: 'first' })
  const todos = ['completed', 'pending'].map((status) => ({ content: `a ${status} job`, status }))
  const add = (...rows) => sandbox.append(path, jsonLines(rows.map((row) => ({ ...row, sessionId: id }))))
  add(
    typed('second\n\x1b[31mline'),
    reply('Looking.'),
    call('t', 'TodoWrite', { todos }),
    result('t', ''),
    reply('Half.'),
  )
  expect(sandbox.json('find', 'first')).toMatchObject([
    { matchedIn: 'prompt', recap: { by: null, request: 'second line', outcome: 'Half.', next: ['a pending job'] } },
  ])
  add(typed('third'))
  expect(sandbox.json('show', id).recap).toMatchObject({ request: 'third', outcome: null })
})

test('a summary from before the last turn says so', () => {
  const sandbox = createSandbox()
  claudeMemIn(sandbox)
    .session(addClaude(sandbox, { at: AT + DAY }).id)
    .summarise(SUMMARY)
  expect(sandbox.run('find').stdout).toContain('next (earlier): Add a test')
})

test('only sessions with new rows are read again, and a deleted row is kept', async () => {
  const sandbox = createSandbox()
  const memory = claudeMemIn(sandbox)
  const [one, other] = [addClaude(sandbox).id, addClaude(sandbox).id]
  const notes = memory.session(one)
  notes.poll({ title: 'narwhal' })
  memory.session(other).poll({ title: 'puffin' })
  await find(sandbox)
  notes.restartObserver()
  notes.poll({ title: 'dugong' })
  expect((await updateIndex(sandbox.open())).sessions.size).toBe(1)
  expect(idsOf(await find(sandbox, 'narwhal dugong'))).toEqual([one])
  expect(idsOf(await find(sandbox, 'puffin'))).toEqual([other])
  memory.database.exec("DELETE FROM observations WHERE title = 'puffin'")
  expect(idsOf(await find(sandbox, 'puffin'))).toEqual([other])
})

test('notes go to the client that they name, and make no session of their own', async () => {
  const sandbox = createSandbox()
  const memory = claudeMemIn(sandbox)
  const { id } = addCodex(sandbox)
  memory.session(id, { platform_source: 'codex' }).poll({ title: 'narwhal' })
  memory.session(id).poll({ title: 'puffin' })
  expect(await find(sandbox, 'narwhal')).toMatchObject([{ client: 'codex', id }])
  expect(await find(sandbox, 'puffin')).toEqual([])
  expect(await find(sandbox)).toHaveLength(1)
})

test('sensitive observations are left out, and keys are masked', async () => {
  const sandbox = createSandbox()
  const notes = claudeMemIn(sandbox).session(addClaude(sandbox).id)
  const key = `ghp_${'a1B2'.repeat(9)}`
  notes.poll({ type: 'sensitive', title: 'narwhal' })
  notes.summarise({ completed: `puffin ${key}` })
  expect(await find(sandbox, 'narwhal')).toEqual([])
  expect(sandbox.run('find', 'puffin').stdout).toContain('finished: puffin')
  expect(sandbox.run('find', 'puffin').stdout).not.toContain(key)
})

test.for([
  [{ CLAUDE_MEM_DATA_DIR: '~/moved' }, '{ "CLAUDE_MEM_DATA_DIR": "~/elsewhere" }'],
  [{}, '\ufeff{ "CLAUDE_MEM_DATA_DIR": "~/moved" }'],
  [{}, '{ "env": { "CLAUDE_MEM_DATA_DIR": "~/moved" } }'],
])('its folder can be moved, and the observer sessions in it are hidden (%#)', ([variables, settings]) => {
  const sandbox = createSandbox({ variables })
  sandbox.write('.claude-mem/settings.json', settings)
  const { id } = addClaude(sandbox)
  claudeMemIn(sandbox, { folder: 'moved' }).session(id).poll({ title: 'narwhal' })
  addClaude(sandbox, { prompt: 'narwhal', cwd: dirname(sandbox.write('moved/observer-sessions/.keep', '')) })
  expect(idsOf(sandbox.json('find', 'narwhal'))).toEqual([id])
  expect(sandbox.json('find', 'narwhal', '--all')).toHaveLength(2)
})

test('its folder is left as it was', () => {
  const sandbox = createSandbox()
  const memory = claudeMemIn(sandbox)
  memory.session(addClaude(sandbox).id).summarise(SUMMARY)
  const folder = dirname(memory.path)
  // Any reader marks its place in the shared memory file.
  const files = () =>
    readdirSync(folder).map((name) => [name, /shm$/.test(name) || readFileSync(join(folder, name), 'hex')])
  const before = files()
  expect(sandbox.json('find', 'decimal')).toHaveLength(1)
  expect(files()).toEqual(before)
})

test('a database that cannot be read is named, and the search goes on', () => {
  const sandbox = createSandbox()
  addClaude(sandbox)
  const path = sandbox.write('.claude-mem/claude-mem.db', 'not a database '.repeat(100))
  const { status, stdout, stderr } = sandbox.run('find', 'hello')
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('replied: Done.'),
    expect.stringContaining(path),
  ])
  expect(sandbox.run('doctor').stdout).toMatch(/claude-mem\n.*\n {2}problem: .*not a database/)
})

test('the daemon takes up a claude-mem that is installed while it runs', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const daemon = await startDaemon(sandbox)
  const notes = claudeMemIn(sandbox).session(id)
  addClaude(sandbox, { prompt: 'narwhal', cwd: dirname(sandbox.write('.claude-mem/observer-sessions/.keep', '')) })
  for (const title of ['narwhal', 'puffin']) {
    notes.poll({ title })
    await eventually(async () => idsOf(await daemon.get(`/sessions?q=${title}`))).toEqual([id])
  }
})
