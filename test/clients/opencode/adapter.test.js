import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase } from '../../../bench/history/opencode.mjs'
import { database as format } from '../../../src/clients/opencode/database.ts'
import { followPlugin } from '../../../src/clients/shared/plugin.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const ROOT = '.local/share/opencode'
const START = Date.parse('2025-03-01')
const HOUR = 3_600_000
const text = (words) => ({ type: 'text', text: words })

function setUp({ file = `${ROOT}/opencode.db`, variables } = {}) {
  const sandbox = createSandbox({ variables })
  const path = join(sandbox.home, file)
  const client = createDatabase(path)
  onTestFinished(() => client.database.close())
  const seen = format.start(path)
  function converse(id, at, more) {
    client.session(id, at, more)
    client.prompt(id, at, `Ask ${id}`)
    client.answer(id, at + 5, 'stop', text(`Answer ${id}`))
  }
  /** The events of each session that a read gives. */
  function read(state = seen) {
    const events = {}
    format.read(path, state, ({ session }, event) =>
      Object.assign(events, { [session]: [...(events[session] ?? []), event] }),
    )
    return events
  }
  return { sandbox, path, converse, read, ...client }
}

test('a change to one session reads that session only', () => {
  const { converse, read, answer, put, session } = setUp()
  for (let n = 0; n < 50; n++) converse(`s${n}`, START + n * HOUR)
  expect(Object.keys(read())).toHaveLength(50)
  expect(read()).toEqual({})

  const [part] = answer('s7', START + 60 * HOUR, undefined, text(''))
  expect(Object.keys(read())).toEqual(['s7'])
  put('part', { ...part, time_updated: START + 61 * HOUR, data: JSON.stringify(text('More')) })
  expect(read()).toEqual({ s7: expect.arrayContaining([expect.objectContaining({ text: 'More' })]) })
  session('s3', START + 3 * HOUR, { title: 'Renamed' })
  expect(Object.keys(read())).toEqual(['s3'])
  expect(read()).toEqual({})
})

test('a session that comes back with a restored database is read again', () => {
  const { converse, read, database } = setUp()
  converse('old', START)
  converse('new', START + 99 * HOUR)
  read()
  database.exec(
    "create table copy as select rowid as at, * from session where id = 'old'; delete from session where id = 'old'",
  )
  read()
  const columns = database.prepare("select group_concat(name) as names from pragma_table_info('session')").get().names
  database.exec(`insert into session (rowid, ${columns}) select * from copy`)
  expect(Object.keys(read())).toEqual(['old'])
})

test('reads between any changes add up to one read of the whole', () => {
  const change = fc.record({
    id: fc.constantFrom('a', 'b', 'c'),
    kind: fc.nat(3),
    pause: fc.constantFrom(5, HOUR),
    reads: fc.boolean(),
  })
  const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const { path, read, session, prompt, answer, put, database } = setUp()
    const [known, streaming] = [{}, {}]
    let at = START
    for (const id of 'abc') session(id, START)
    for (const { id, kind, pause, reads } of changes) {
      at += pause
      if (kind === 0 && streaming[id])
        put('part', { ...streaming[id], time_updated: at, data: JSON.stringify(text(`${at}`)) })
      else if (kind === 1) [streaming[id]] = answer(id, at, undefined, text(''))
      else {
        // An undo deletes rows, whose rowids are then used again.
        if (kind === 2)
          database.exec(`delete from part where session_id = '${id}'; delete from message where session_id = '${id}'`)
        session(id, START, { time_updated: at })
        prompt(id, at, `${at}`)
        answer(id, at + 1, 'stop')
        delete streaming[id]
      }
      if (reads) Object.assign(known, read())
    }
    expect({ ...known, ...read() }).toEqual(read(format.start(path)))
  })
  fc.assert(property, { seed: 6, numRuns: 40 })
})

test('a read goes on beside a writer, and sees only what was committed', () => {
  const { converse, read, database } = setUp()
  converse('first', START)
  database.exec('begin immediate')
  converse('second', START + HOUR)
  expect(Object.keys(read())).toEqual(['first'])
  database.exec('commit')
  expect(Object.keys(read())).toEqual(['second'])
})

test("the client's files are left as they were", () => {
  const sandbox = createSandbox()
  loadRecording('opencode').unpack(sandbox.home)
  const root = join(sandbox.home, ROOT)
  const contents = () => readdirSync(root).map((name) => [name, readFileSync(join(root, name), 'base64')])
  const before = contents()
  expect(sandbox.json('find', 'slow')).not.toEqual([])
  expect(contents()).toEqual(before)
})

test('doctor names an unknown layout, and other clients are still read', () => {
  const { sandbox, database } = setUp()
  database.exec('alter table part rename column data to body')
  loadRecording('pi').unpack(sandbox.home)
  expect(sandbox.run('doctor').stdout).toContain('unknown database layout: table part has no data')
  expect(sandbox.json('find', 'colours')).toMatchObject([{ client: 'pi' }])
})

test('a session in both formats is listed once, as it was last', () => {
  const { sandbox, session, prompt } = setUp()
  const { unpack, expected } = loadRecording('opencode-1.1.65')
  unpack(sandbox.home)
  const [{ id, cwd, prompts }] = expected.sessions
  const { startedAt, updatedAt } = sandbox.json('show', id)
  session(id, startedAt, { directory: cwd, title: 'Moved on', time_updated: updatedAt + HOUR })
  for (const each of [...prompts, 'One more']) prompt(id, updatedAt, each)
  expect(sandbox.json('find', '--limit', '100')).toHaveLength(expected.sessions.length)
  expect(sandbox.json('show', id)).toMatchObject({ title: 'Moved on', prompts: [...prompts, 'One more'] })
})

test('a deleted session is kept with no resume command, until it is back', () => {
  const { sandbox, converse, database } = setUp()
  const remove = (id) => {
    for (const table of ['part', 'message']) database.exec(`delete from ${table} where session_id = '${id}'`)
    database.exec(`delete from session where id = '${id}'`)
  }
  const gone = () => sandbox.json('find').flatMap(({ id, sourceGone }) => (sourceGone ? id : []))
  converse('kept', START)
  converse('deleted', START + HOUR)
  expect(gone()).toEqual([])
  remove('deleted')
  expect(sandbox.json('show', 'deleted')).toMatchObject({ sourceGone: true, resume: null, prompts: ['Ask deleted'] })
  sandbox.run('index', '--rebuild')
  expect(gone()).toEqual(['deleted'])
  converse('deleted', START + HOUR, { title: 'Same' })
  expect(gone()).toEqual([])
  // The next session takes over its rowid, and has its title.
  remove('deleted')
  converse('next', START + 2 * HOUR, { title: 'Same' })
  expect(gone()).toEqual(['deleted'])
})

test('a session of `opencode run` is headless, and one with a subagent is not', () => {
  const { sandbox, converse, database } = setUp()
  const permission = JSON.stringify([{ permission: 'question', action: 'deny', pattern: '*' }])
  for (const id of ['script', 'person']) converse(id, START)
  converse('child', START, { parent_id: 'person' })
  database.exec(`alter table session add permission text`)
  database.exec(`update session set permission = '${permission}' where id != 'person'`)
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ headless: true }] }))
  expect(sandbox.json('find')).toMatchObject([{ id: 'person' }])
})

test('a fork has only its own turns, an untitled session its first prompt, and nested subagents no row', () => {
  const { sandbox, converse, prompt } = setUp()
  converse('fork', START + HOUR, { title: 'New session - 2025-03-01T01:00:00.000Z' })
  prompt('fork', START, 'Copied')
  converse('child', START + HOUR, { parent_id: 'fork' })
  converse('grandchild', START + HOUR, { parent_id: 'child' })
  expect(sandbox.json('find', 'grandchild')).toMatchObject([{ id: 'fork', title: 'Ask fork' }])
  expect(sandbox.json('show', 'fork').prompts).toEqual(['Ask fork'])
})

test.each([
  ['data/opencode/opencode.db', { XDG_DATA_HOME: '~/data' }],
  [`${ROOT}/other.sqlite`, { OPENCODE_DB: 'other.sqlite' }],
  [`${ROOT}/opencode-dev.db`, {}],
])('%s is found with %o', (file, variables) => {
  const { sandbox, converse } = setUp({ file, variables })
  converse('moved', START)
  expect(sandbox.json('find')).toMatchObject([
    { id: 'moved', resume: expect.stringMatching(/(&&|\{) opencode --session/) },
  ])
})

test('a session of an extra root is resumed with the folder above that root', () => {
  const { sandbox, converse } = setUp({ file: 'work/opencode/opencode.db' })
  converse('extra', START)
  sandbox.write('perch-data/config.json', JSON.stringify({ roots: [{ client: 'opencode', path: '~/work/opencode' }] }))
  expect(sandbox.json('find')[0].resume).toContain(`XDG_DATA_HOME='${sandbox.home}/work' opencode`)
})

test('terminals in one folder each get their own session, and servers and other homes none', async () => {
  const { sandbox, converse } = setUp()
  converse('old', START - HOUR)
  converse('first', START + 10)
  converse('second', START + HOUR + 10)
  const run = (pid, hours, more) => ({
    pid,
    name: 'opencode',
    cwd: '/home/dev/shop',
    startedAt: START + hours * HOUR,
    ...more,
  })
  const machine = fakeMachine([
    run(11, 0),
    run(12, 1),
    run(13, 2, { args: ['opencode', '-s', 'old'] }),
    run(14, 2),
    run(15, 2, { args: ['opencode', 'serve'] }),
    run(16, 2, { parent: 11 }),
    run(18, 2, { variables: { HOME: sandbox.home, BUN_BE_BUN: '1' } }),
    run(17, 2, { variables: { HOME: '/elsewhere' } }),
  ])
  const { sessions } = await sandbox.status({ machine })
  expect(Object.fromEntries(sessions.map(({ pid, id }) => [pid, id]))).toEqual({
    11: 'first',
    12: 'second',
    13: 'old',
    14: 'pid-14',
  })
})

test.each([
  ['plan', 'plan'],
  [undefined, 'question'],
])("the plugin's question, while a call asks for %s, is a wait for a %s", (asks, reason) => {
  const records = { ...noActivity(), turn: 'running', openTools: [{ id: 'c', name: 'tool', detail: '', at: 1, asks }] }
  const hooks = { ...noActivity(), turn: 'running', waiting: { reason: 'question', detail: '', at: 2 } }
  expect(followPlugin({ pid: null }).status(records, 3, hooks)).toMatchObject({ state: 'waiting', reason })
})
