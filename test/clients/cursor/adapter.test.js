import { createHash } from 'node:crypto'
import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { spoolHook } from '../../support/hooks.js'
import { sampled, sampleId } from '../../support/sample-home.js'
import { runSql } from '../../support/samples.js'

const [ID, CWD] = [sampleId(1), '/home/dev/code/tides']
const TRANSCRIPT = `.cursor/projects/home-dev-code-tides/agent-transcripts/${ID}/${ID}.jsonl`
const CHATS = `.cursor/chats/${createHash('md5').update(CWD).digest('hex')}`
const START = Date.parse('2040-01-02T10:00:20Z')
const SCRIPT = '/home/dev/.local/share/cursor-agent/versions/2026.02.13/index.js'
const AGENT = { pid: 40, name: 'node', tty: '/dev/pts/1', cwd: CWD, startedAt: START }
const RESUMED = [{ ...AGENT, args: ['agent', SCRIPT, '--resume', ID] }]

const said = (role, ...content) => ({ role, message: { content } })
const PROMPT = said('user', {
  type: 'text',
  text: '<timestamp>Monday, Jan 2, 2040, 3:30 PM (UTC+5:30)</timestamp>\n<user_query>\nAgain\n</user_query>',
})

test('only a chat in the store of the CLI can be resumed, wherever that store is', async () => {
  const home = sampled('cursor')
  mkdirSync(join(home.home, '.config/cursor'), { recursive: true })
  renameSync(join(home.home, '.cursor/chats'), join(home.home, '.config/cursor/chats'))
  const sessions = await home.sessions()
  expect(sessions[ID].resume).toContain(`cursor-agent --resume '${ID}'`)
  expect(sessions[sampleId(3)].resume).toContain('cursor-agent --resume')
  expect(sessions[sampleId(5)].resume).toBeNull()
})

test("a session's times come from its prompts and its file, and its replies lose their marks", async () => {
  const { startedAt, updatedAt, messages } = (await sampled('cursor').sessions())[ID]
  expect([startedAt, updatedAt]).toEqual(['2026-03-02T08:05:00Z', '2026-03-02T08:10:00Z'].map(Date.parse))
  expect(messages[1].text).toBe('Editing.')
})

test('a turn is followed from the minute that its process started in', async () => {
  const { appendAt, openAt } = sampled('cursor')
  expect(await openAt(START + 1000, RESUMED)).toMatchObject([{ id: ID, state: 'idle', unseen: false, pid: 40 }])
  appendAt(START + 5000, TRANSCRIPT, PROMPT)
  expect(await openAt(START + 6000, RESUMED)).toMatchObject([{ state: 'working', since: START + 5000 }])
  appendAt(START + 7000, TRANSCRIPT, said('assistant', { type: 'tool_use', name: 'Shell', input: { command: 'make' } }))
  expect(await openAt(START + 3_600_000, RESUMED)).toMatchObject([{ state: 'working' }])
  appendAt(START + 3_601_000, TRANSCRIPT, { type: 'turn_ended', status: 'success' })
  expect(await openAt(START + 3_602_000, RESUMED)).toMatchObject([{ detail: 'completed', unseen: true }])
  expect(await openAt(START + 3_603_000, [])).toEqual([])
})

test('a worker, another program and a command that opens no chat are no sessions', async () => {
  const others = [
    [SCRIPT, 'worker-server', '--resume', ID],
    ['server.js', '--resume', ID],
    [SCRIPT, 'login'],
  ]
  const processes = others.map((args, index) => ({ ...AGENT, pid: 41 + index, args: ['node', ...args] }))
  expect(await sampled('cursor').openAt(START, processes)).toEqual([])
})

test("hooks name the session and its outcome, and a subagent's make no session", async () => {
  const home = sampled('cursor')
  const hook = (after, id, event, fields) =>
    spoolHook(
      home,
      { conversation_id: id, hook_event_name: event, workspace_roots: [CWD], transcript_path: null, ...fields },
      { client: 'cursor', pid: 40, at: START + after },
    )
  hook(1000, 'new', 'beforeSubmitPrompt', { prompt: 'Begin' })
  hook(2000, 'helper', 'afterFileEdit', { file_path: `${CWD}/a.ts` })
  expect(await home.openAt(START + 3000, [AGENT])).toMatchObject([{ id: 'new', cwd: CWD, state: 'working' }])
  hook(4000, 'new', 'stop', { status: 'aborted' })
  expect(await home.openAt(START + 5000, [AGENT])).toMatchObject([{ state: 'idle', detail: 'interrupted' }])
})

test('a store with no tables yet is no problem, and one with others is', async () => {
  const home = sampled('cursor')
  const store = home.write(`${CHATS}/new/store.db`, '')
  expect((await home.index()).problems).toEqual([])
  runSql(store, 'create table future (x)')
  expect((await home.index()).problems).toMatchObject([{ message: expect.stringContaining('unknown database layout') }])
})
