// OpenCode 2, with the tables and records of version 2.2.5.
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createDatabase } from '../../../bench/history/opencode.mjs'
import { database as format } from '../../../src/clients/opencode/database.ts'
import { sandboxWith } from '../../support/inputs.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const START = Date.parse('2025-03-01')
const HOUR = 3_600_000
const CWD = '/home/dev/shop'
const SCHEMA = `
  create table session_v2 (id text primary key, parent_id, directory, title, version, permission, time_created,
    time_updated, time_busy, time_idle);
  create table session_message (id text primary key, session_id text, type, seq, time_created, time_updated, data);
  create table session_part (message_id, session_id text, ordinal, time_updated, data, primary key (message_id, ordinal));
  create table session_inbox (id text primary key, session_id text, type, payload, time_created);`

const text = (words) => ({ type: 'text', text: words })
const call = (name, input, more) => ({ type: 'tool', id: name, name, state: { status: 'completed', input, ...more } })
const rejected = (message) =>
  call('shell', { command: 'rm -r build' }, { status: 'error', error: { type: 'permission.rejected', message } })

function setUp({ keepsOld = false } = {}) {
  const sandbox = createSandbox()
  const path = join(sandbox.home, '.local/share/opencode/opencode.db')
  const old = createDatabase(path)
  const { database, put } = old
  onTestFinished(() => database.close())
  database.exec(SCHEMA)
  if (!keepsOld) database.exec('drop table session; drop table message; drop table part')
  let [seq, now] = [0, START]
  const session = (id, more) =>
    put('session_v2', { id, directory: CWD, version: '2.2.5', time_created: START, time_updated: now, ...more })
  function add(type, data, more) {
    now = more?.time_created ?? now + 10
    const time = { created: now, ...(data.finish && { completed: now + 1 }) }
    const row = { id: `m${++seq}`, session_id: 's', type, seq, time_created: now, time_updated: now, ...more }
    put('session_message', { ...row, data: JSON.stringify({ time, ...data }) })
    return row
  }
  const user = (words, more, row) => add('user', { text: words, files: [], agents: [], ...more }, row)
  const model = (finish, ...content) => add('assistant', { finish, content })
  function events(...types) {
    const all = []
    format.read(path, format.start(path), (_, event) => all.push(event))
    return all.filter(({ type }) => types.includes(type))
  }
  session('s')
  return { sandbox, path, old, database, put, session, add, user, model, events }
}

test('an upgraded database gives the sessions of both versions', () => {
  const sandbox = sandboxWith('opencode-v2')
  expect(sandbox.json('find').map(({ title }) => title)).toEqual(['After the upgrade', 'Before the upgrade'])
  expect(sandbox.json('show', 'ses_new').prompts).toEqual(['Round the apricot prices'])
  expect(sandbox.json('show', 'ses_old').prompts).toEqual(['Say hello'])
})

test('a real run gives what was typed and written in each session', () => {
  const sandbox = createSandbox()
  const { expected, unpack } = loadRecording('opencode-2.2.5')
  unpack(sandbox.home)
  for (const { id, cwd, title, prompts, filesWritten, lastTurn } of expected.sessions) {
    const shown = sandbox.json('show', id)
    expect(shown).toMatchObject({ cwd, prompts, title: title ?? prompts[0], detail: lastTurn })
    expect(shown.filesWritten.sort()).toEqual(filesWritten)
  }
})

test('its state is right at each checkpoint, except that a request for approval leaves no sign', async () => {
  const { sandbox, database, put } = setUp()
  const { timeline, log } = loadRecording('opencode-2.2.5')
  const rows = log('rows')
  const wrong = []
  for (const [index, { at, scenario, step, cwd, state, detail }] of timeline.entries()) {
    // These begin in version 1, whose rows were not kept.
    if (scenario === 'upgrade') continue
    database.exec('delete from session_inbox')
    for (const table of ['session_v2', 'session_message', 'session_inbox'])
      for (const row of rows[index][table]) put(table, row)
    const startedAt = rows[index].session_v2[0].time_created - 500
    const machine = fakeMachine(state === 'ended' ? [] : [{ pid: 11, name: 'opencode', cwd, startedAt }])
    const { sessions } = await sandbox.status({ machine, now: at + 1000 })
    const got = sessions.map((each) => `${each.cwd} ${each.state} ${detail && each.detail}`)
    if (String(got) !== (state === 'ended' ? '' : `${cwd} ${state} ${detail}`)) wrong.push(`${scenario}/${step}`)
  }
  expect(wrong).toEqual(['deny/asked'])
})

test('a database with only the new tables gives prompts, commands and written files', () => {
  const { sandbox, add, user, model, events } = setUp()
  const patchText = '*** Begin Patch\n*** Update File: b.ts\n@@\n*** End Patch'
  user('Round the prices')
  model('tool-calls', call('edit', { path: 'a.ts' }), call('patch', { patchText }), call('read', { path: 'no.ts' }))
  model('tool-calls', call('shell', { command: 'make' }), call('write', { filePath: '/copied.ts' }))
  add('shell', { command: 'ls', status: 'exited' })
  for (const type of ['synthetic', 'system', 'skill', 'agent-switched', 'model-switched', 'compaction', 'hologram'])
    add(type, { text: 'Not typed' })
  model('stop', text('Done'), { type: 'reasoning' }, { type: 'song' })
  const shown = sandbox.json('show', 's')
  expect(shown).toMatchObject({ title: 'Round the prices', prompts: ['Round the prices'] })
  expect(shown.filesWritten.toSorted()).toEqual(['/copied.ts', `${CWD}/a.ts`, `${CWD}/b.ts`])
  expect(events('commandRun').map(({ command }) => command)).toEqual(['make', 'ls'])
  expect(events('unknown').map(({ name }) => name)).toEqual(['session_message/hologram', 'content/song'])
})

test('a session in both sets of tables has each turn once, whichever version went on with it', () => {
  const { sandbox, old, database, session, user } = setUp({ keepsOld: true })
  old.session('s', START, { title: 'Old' })
  const [{ message_id }] = old.prompt('s', START + 1, 'First')
  user(
    'First\n\n[Attachment unavailable after migration: a (text/plain)]',
    {},
    { id: message_id, time_created: START + 1 },
  )
  user('Second', {}, { time_created: START + HOUR })
  session('s', { title: 'New' })
  expect(sandbox.json('find')).toMatchObject([{ id: 's', title: 'New' }])
  old.prompt('s', START + 2 * HOUR, 'Third')
  old.session('s', START, { title: 'Old again', time_updated: START + 2 * HOUR })
  expect(sandbox.json('show', 's')).toMatchObject({ title: 'Old again', prompts: ['First', 'Second', 'Third'] })
  database.exec('drop table session; drop table message; drop table part')
  expect(sandbox.json('show', 's')).toMatchObject({ sourceGone: false, prompts: ['First', 'Second', 'Third'] })
})

test('new messages of a session in the old table count only when it has no old ones', () => {
  const { old, database, user, events } = setUp({ keepsOld: true })
  database.exec('drop table session_v2')
  for (const id of ['s', 'preview']) old.session(id, START)
  old.prompt('s', START, 'Written twice')
  user('Written twice')
  user('From a preview', {}, { session_id: 'preview' })
  expect(events('prompt').map((event) => event.text)).toEqual(['Written twice', 'From a preview'])
})

test('what was typed is told from what a schedule, a goal, an app or a rule added', () => {
  const { add, user, model, events } = setUp()
  const metadata = { source: 'goal' }
  const objective = '<untrusted_objective>\nfix &lt;b&gt; &amp;amp;\n</untrusted_objective>'
  add('synthetic', { metadata, text: `A goal is now active for this session.\n\n${objective}\n\nStart now.` })
  add('synthetic', { metadata, text: `Go on.\n\n${objective}` })
  user('Check the build', { metadata: { schedule: { id: 'a' } } })
  user('See this\nWrapped: Too long', { metadata: { displayText: 'See this', comments: [{ comment: 'Too long' }] } })
  model('tool-calls', rejected('Keep it'), rejected('Keep it'), rejected('Permission denied: shell'))
  model('tool-calls', rejected('Blocked by configuration policy'), rejected('This non-interactive run cannot ask'))
  model('tool-calls', call('question', { questions: [{ options: [] }] }, { metadata: { answers: [['Green']] } }))
  user('"In quotes"')
  expect(events('prompt', 'note').map(({ type, text }) => `${type} ${text}`)).toEqual([
    'prompt /goal fix <b> &amp;',
    'note Check the build',
    'prompt See this',
    'prompt Too long',
    'prompt Keep it',
    'prompt Green',
    'prompt "In quotes"',
  ])
})

test('a command in the background ends with its notice, and a typed one has its own result', () => {
  const { add, model, events } = setUp()
  model('tool-calls', call('shell', { command: 'make' }, { metadata: { status: 'running', shellID: 'sh' } }))
  add('synthetic', { text: 'No rule', metadata: { source: 'shell', shellID: 'sh', state: 'completed', exit: 2 } })
  add('shell', { command: 'false', status: 'exited', exit: 1, output: { output: 'No' } })
  const [make, typed] = events('commandRun')
  expect(events('commandEnded')).toMatchObject([
    { id: make.id, result: 'unfinished' },
    { id: make.id, result: 'failed', exitCode: 2, output: 'No rule' },
    { id: typed.id, result: 'failed', exitCode: 1, output: 'No' },
  ])
})

test('`opencode run` is headless, and its quotes and files are not typed', () => {
  const { user, events } = setUp()
  user('"Say hello"\n\n<file name="a.md">\n# A\n</file>', { agents: undefined })
  expect(events('prompt')).toMatchObject([{ text: 'Say hello' }])
  expect(events('context')).toContainEqual({ type: 'context', headless: true })
})

test("a command that ran in a subagent is a prompt, and the model's own task is not", () => {
  const { sandbox, session, add, user, model } = setUp()
  const task = 'Audit this part of the repository:'
  sandbox.write('.config/opencode/commands/audit.md', `${task} $ARGUMENTS`)
  model('tool-calls', call('subagent', {}, { metadata: { sessionID: 'own' } }))
  for (const id of ['own', 'typed']) {
    session(id, { parent_id: 's' })
    user(`You are a subagent spawned by another session.\n${task} ${id}`, {}, { session_id: id })
    add('synthetic', { text: 'It is done', metadata: { source: 'subagent', childID: id } })
  }
  expect(sandbox.json('find')).toMatchObject([{ id: 's' }])
  expect(sandbox.json('show', 's').prompts).toEqual(['/audit typed'])
  add('user', { text: 'More from the model' }, { session_id: 'own' })
  user('Typed to the subagent', {}, { session_id: 'own' })
  expect(sandbox.json('show', 's').prompts).toEqual(['/audit typed', 'Typed to the subagent'])
})

test('a queued prompt is found while it waits, and counts once when it is delivered', () => {
  const { sandbox, database, put, user, model } = setUp()
  user('Run it')
  model('tool-calls', text('Running'))
  const payload = JSON.stringify({ text: 'Mind the gooseberry', files: [], agents: [] })
  put('session_inbox', { id: 'queued', session_id: 's', type: 'user', payload, time_created: START + 25 })
  expect(sandbox.json('find', 'gooseberry')).toHaveLength(1)
  model('tool-calls', text('Still running'), call('shell', { command: 'make' }))
  expect(sandbox.json('show', 's').prompts).toEqual(['Run it', 'Mind the gooseberry'])
  model('stop', text('Done'))
  database.exec('delete from session_inbox')
  user('Mind the gooseberry', {}, { id: 'queued', time_created: START + HOUR })
  model('stop', text('Minded'))
  expect(sandbox.json('show', 's').prompts).toEqual(['Run it', 'Mind the gooseberry'])
})

test('content in rows of its own is read, and paths follow a session that moved', () => {
  const { put, session, add, model, events } = setUp()
  const { id } = model('tool-calls')
  const row = { message_id: id, session_id: 's', time_updated: START }
  put('session_part', { ...row, ordinal: 10, data: JSON.stringify(call('write', { path: 'b.ts' })) })
  put('session_part', { ...row, ordinal: 2, data: JSON.stringify(call('write', { path: 'a.ts' })) })
  add('location-switched', { location: { directory: '/tree' }, previous: { location: { directory: CWD } } })
  model('stop', call('write', { path: 'c.ts' }))
  session('s', { directory: '/tree' })
  expect(events('fileWritten').map(({ path }) => path)).toEqual([`${CWD}/a.ts`, `${CWD}/b.ts`, '/tree/c.ts'])
})

test.each([
  [{ finish: 'stop' }, 'succeeded', 'completed'],
  [{ finish: 'error', error: { type: 'aborted' } }, 'succeeded', 'interrupted'],
  [{ finish: 'error', error: { type: 'provider.error' } }, 'failed', 'failed'],
  [{ finish: 'tool-calls' }, 'interrupted', 'interrupted'],
  [{ finish: 'error', error: { type: 'provider.error' }, retry: {} }, undefined, undefined],
])('after %j and the outcome %s, the turn ended as %s', (answer, outcome, expected) => {
  const { add, user, events } = setUp()
  user('Go')
  add('assistant', answer)
  if (outcome) add('idle', { outcome })
  expect(events('turnEnded')[0]?.outcome).toBe(expected)
})

test('a terminal shows its session, and the service works on one that no terminal shows', async () => {
  const { sandbox, session, user } = setUp()
  user('Go')
  session('left', { directory: '/elsewhere', time_busy: START + 5, time_idle: START })
  session('done', { directory: '/elsewhere', time_busy: START + 5, time_idle: START + 6 })
  for (const id of ['left', 'done']) user('Go', {}, { session_id: id })
  const terminal = { pid: 11, name: 'opencode', cwd: CWD, startedAt: START }
  const service = { ...terminal, pid: 12, parent: 11, args: ['opencode', 'serve', '--service'] }
  const open = async (...running) =>
    (await sandbox.status({ machine: fakeMachine(running), now: START + 1000 })).sessions
      .map(({ id, pid, state }) => `${id} ${pid} ${state}`)
      .sort()
  expect(await open(terminal, service)).toEqual(['left null working', 's 11 working'])
  expect(await open(terminal)).toEqual(['s 11 working'])
})

test('reads between any changes add up to one read of the whole', () => {
  const change = fc.record({
    id: fc.constantFrom('s', 'b'),
    kind: fc.nat(4),
    pause: fc.constantFrom(5, HOUR),
    reads: fc.boolean(),
  })
  const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const { path, database, put, session, add } = setUp()
    const [seen, known, streaming] = [format.start(path), {}, {}]
    function read(state) {
      const events = {}
      format.read(path, state, (fragment, event) => {
        events[fragment.session] = [...(events[fragment.session] ?? []), event]
      })
      return events
    }
    let at = START
    session('b')
    for (const { id, kind, pause, reads } of changes) {
      at += pause
      const row = { session_id: id, time_created: at }
      if (kind === 0 && streaming[id]) {
        const data = JSON.stringify({ time: { created: streaming[id].time_created }, content: [text(`${at}`)] })
        put('session_message', { ...streaming[id], time_updated: at, data })
      } else if (kind === 1) streaming[id] = add('assistant', { content: [] }, row)
      else {
        // An undo deletes rows, whose rowids are then used again.
        if (kind === 2) database.exec(`delete from session_message where session_id = '${id}'`)
        if (kind === 3) put('session_inbox', { ...row, id: `${at}`, type: 'user', payload: `{"text":"${at}"}` })
        else add('user', { text: `${at}` }, row)
        add('idle', {}, row)
        session(id)
        delete streaming[id]
      }
      if (reads) Object.assign(known, read(seen))
    }
    expect({ ...known, ...read(seen) }).toEqual(read(format.start(path)))
  })
  fc.assert(property, { seed: 12, numRuns: 40 })
})
