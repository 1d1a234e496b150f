import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { v1 } from '../../../src/clients/kiro/v1.ts'
import { platformDataFolder } from '../../../src/system/environment.ts'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { sampled, sampleId } from '../../support/sample-home.js'
import { runSql } from '../../support/samples.js'

const START = Date.parse('2040-01-02T10:00:00Z')
const V2 = `.kiro/sessions/cli/${sampleId(1)}`
const V3 = '.kiro/sessions/bucket/sess_new'
const CWD = '/home/dev/code/notes'
const LAUNCHER = { pid: 40, name: 'kiro-cli', tty: '/dev/pts/1', cwd: CWD, startedAt: START }
const ENGINE = { pid: 41, parent: 40, name: 'kiro-cli-chat', startedAt: START }

const databaseOf = (home) => join(platformDataFolder(home.open().env), 'kiro-cli/data.sqlite3')

test('each engine has its resume command, and a task list is followed', async () => {
  const sessions = await sampled('kiro').sessions()
  expect(sessions[sampleId(1)].resume).toContain(`kiro-cli chat --resume-id '${sampleId(1)}'`)
  expect(sessions[`sess_${sampleId(4)}`].resume).toContain("kiro-cli chat '--v3' --resume-id 'sess_")
  expect(sessions[sampleId(1)].todos.map(({ status }) => status)).toEqual(['completed', 'pending'])
})

test('the database is asked only for what changed, and gives nothing of its tokens', () => {
  const path = databaseOf(sampled('kiro'))
  const state = v1.start(path)
  const read = () => {
    const events = []
    v1.read(path, state, (fragment, event) => events.push({ ...fragment, ...event }))
    return events
  }
  expect(JSON.stringify(read())).not.toContain('madeupcredential')
  runSql(path, `update conversations_v2 set updated_at = ${START} where key = '/home/dev/code/tides'`)
  expect(new Set(read().map(({ session }) => session))).toEqual(new Set([sampleId(5)]))
})

test('an unknown database is reported by doctor, and the other stores are still read', () => {
  const home = sampled('kiro')
  runSql(databaseOf(home), 'drop table conversations; drop table conversations_v2')
  expect(home.json('find', '--client', 'kiro')).toHaveLength(3)
  expect(home.run('doctor').stdout).toContain('there is no table conversations_v2')
})

test("a file written before the session's folder is known still gets its place", async () => {
  const home = sampled('kiro')
  const [facts, aside] = [join(home.home, `${V2}.json`), join(home.home, 'aside')]
  renameSync(facts, aside)
  await home.index()
  renameSync(aside, facts)
  expect((await home.sessions())[sampleId(1)].filesWritten).toEqual([`${CWD}/notes.md`])
})

test('a v2 session is open while the process of its lock lives, and a failure ends its turn', async () => {
  const { appendAt, openAt, write } = sampled('kiro')
  const prompt = (at) =>
    appendAt(at, `${V2}.jsonl`, { kind: 'Prompt', data: { content: [{ kind: 'text', data: 'Again' }] } })
  appendAt(START + 100, `${V2}.lock`, { pid: 41 })
  prompt(START + 500)
  expect(await openAt(START + 1000, [LAUNCHER, ENGINE])).toMatchObject([{ id: sampleId(1), state: 'working' }])

  const turns = [{ end_reason: 'Error', end_timestamp: new Date(START + 2000) }]
  write(`${V2}.json`, JSON.stringify({ session_state: { conversation_metadata: { user_turn_metadatas: turns } } }))
  expect(await openAt(START + 4000, [ENGINE])).toMatchObject([{ state: 'idle', detail: 'failed', unseen: true }])
  prompt(START + 5000)
  expect(await openAt(START + 6000, [ENGINE])).toMatchObject([{ state: 'working' }])
  expect(await openAt(START + 90_000, [{ ...ENGINE, startedAt: START + 60_000 }])).toEqual([])
})

test('a v3 session waits until every request is answered, whenever the calls are recorded', async () => {
  const home = sampled('kiro')
  home.write(`${V3}/session.json`, JSON.stringify({ workspacePaths: [CWD] }))
  let now = START
  const after = (...payloads) => {
    now += 1000
    home.appendAt(now, `${V3}/messages.jsonl`, ...payloads.map((payload) => ({ timestamp: new Date(now), payload })))
    return home.openAt(now, [LAUNCHER])
  }
  const ask = (id) => ({ type: 'pending_interaction', interactionType: 'tool_approval', toolCallId: id, question: id })
  const answer = (id) => ({ type: 'interaction_resolved', toolCallId: id })
  expect(await after({ type: 'user', content: 'Go' })).toMatchObject([{ id: 'sess_new', state: 'working' }])
  const call = { type: 'tool_call', toolCallId: 'a', toolName: 'fs_write' }
  expect(await after(ask('a'), ask('b'), call)).toMatchObject([{ state: 'waiting', detail: 'permission', asks: 'a' }])
  expect(await after(answer('a'))).toMatchObject([{ state: 'waiting', asks: 'b' }])
  expect(await after(answer('b'))).toMatchObject([{ state: 'working' }])
  expect(await after({ type: 'turn_end', stopReason: 'cancelled' })).toMatchObject([{ detail: 'interrupted' }])
})

test('a hook names the v3 session of a process that nothing else explains', async () => {
  const home = sampled('kiro')
  const id = `sess_${sampleId(4)}`
  spoolHook(home, payloadOf('SessionStart', { session_id: id }), { client: 'kiro', pid: 41, at: START })
  expect(await home.openAt(START + 1000, [ENGINE])).toMatchObject([{ id, title: 'Moon phases', state: 'idle' }])
})
