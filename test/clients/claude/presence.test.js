import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { claude } from '../../../src/clients/claude/index.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { AT, CWD, ID, typed, user } from '../../support/claude.js'

const OTHER = ID.replace('1', '9')
const PROJECT = 'projects/-home-dev-code-shop'
let root

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'perch-claude-'))
})
afterEach(() => fs.rmSync(root, { recursive: true }))

function write(path, content, at = AT) {
  fs.mkdirSync(dirname(join(root, path)), { recursive: true })
  fs.writeFileSync(join(root, path), typeof content === 'string' ? content : `${JSON.stringify(content)}\n`)
  fs.utimesSync(join(root, path), new Date(at), new Date(at))
}
const statusFile = (pid, fields) =>
  write(`sessions/${pid}.json`, { pid, sessionId: ID, cwd: CWD, startedAt: AT, procStart: '100', ...fields })
const env = () => ({ home: join(root, 'home'), platform: 'linux', variables: {} })
const client = (pid, fields) => ({ pid, parent: 2, name: 'claude', startedAt: AT, startTicks: '100', ...fields })
const open = (processes, screen = null) =>
  claude.presence(
    root,
    {
      process: (pid) => processes.find((each) => each.pid === pid),
      processes: () => processes,
      commandLine: (pid) => processes.find((each) => each.pid === pid).args,
      workingFolder: () => CWD,
      terminalScreen: () => screen,
    },
    env(),
  )
const statusOf = ([session], openTools = [], now = AT + 60_000) => session.status({ ...noActivity(), openTools }, now)

describe('a status file', () => {
  test.each([
    [{ status: 'busy' }, { state: 'working' }],
    [{ status: 'shell' }, { state: 'idle' }],
    [{ status: 'waiting', waitingFor: 'dialog open' }, { state: 'idle' }],
    [
      { status: 'waiting', waitingFor: 'input needed' },
      { state: 'waiting', reason: 'question' },
    ],
    [
      { status: 'waiting', waitingFor: 'something new' },
      { state: 'waiting', reason: 'permission' },
    ],
  ])('that says %j means %j', async (fields, status) => {
    statusFile(7, fields)
    expect(statusOf(await open([client(7)]))).toMatchObject(status)
  })

  test("names the app that runs it, but not for what that app's agent started", async () => {
    statusFile(7, { status: 'idle', entrypoint: 'claude-vscode' })
    const appOf = async (fields) => (await open([client(7, fields)]))[0].app?.kind
    expect(await appOf({ args: ['claude', '--input-format', 'stream-json'], tty: '/dev/pts/1' })).toBe('editor')
    expect(await appOf({ args: ['claude'] })).toBe('editor')
    expect(await appOf({ args: ['claude', '-p', 'Hello'] })).toBeUndefined()
    expect(await appOf({ args: ['claude'], tty: '/dev/pts/1' })).toBeUndefined()
  })

  test('is stale once its process is gone or its pid is reused', async () => {
    statusFile(7, { status: 'busy' })
    expect(await open([])).toEqual([])
    expect(await open([client(7, { startTicks: '200' })])).toEqual([])
    expect(await open([client(7, { startTicks: null, startedAt: AT + 60_000 })])).toEqual([])
    expect(await open([client(7, { startTicks: null })])).toHaveLength(1)
  })

  test('that is caught half written is read again', async () => {
    write('sessions/7.json', '{"pid":7,"sess')
    const pending = open([client(7)])
    statusFile(7, { status: 'busy' })
    expect(await pending).toMatchObject([{ id: ID }])
  })

  test('that stays damaged costs only its own session', async () => {
    write('sessions/7.json', '')
    statusFile(8, { status: 'idle' })
    expect(await open([client(7), client(8)])).toMatchObject([{ pid: 8 }])
  })

  test('of the terminal that needs the user speaks for a session open in several', async () => {
    for (const [index, status] of ['busy', 'waiting', 'idle'].entries()) statusFile(7 + index, { status })
    expect(await open([7, 8, 9].map((pid) => client(pid)))).toMatchObject([{ id: ID, pid: 8 }])
  })

  test('of a background session says whether a terminal shows it', async () => {
    const job = { status: 'idle', kind: 'bg', jobId: 'abc' }
    statusFile(7, { ...job, unwatched: true })
    expect(await open([client(7)])).toMatchObject([{ attached: false, pid: null }])
    statusFile(7, job)
    const viewer = client(8, { tty: '/dev/pts/1', args: ['claude', 'attach', 'abc'] })
    expect(await open([client(7), viewer])).toMatchObject([{ attached: true, pid: 8 }])
  })

  test('that has handed its session to the background is only the terminal of that job', async () => {
    statusFile(7, { status: 'busy', parkedJobId: 'abc' })
    statusFile(8, { status: 'idle', kind: 'bg', jobId: 'abc', unwatched: true, sessionId: OTHER })
    statusFile(9, { status: 'idle', kind: 'bg', spare: true, unwatched: true, sessionId: 'spare' })
    const running = [7, 8, 9].map((pid) => client(pid))
    write(`${PROJECT}/${OTHER}.jsonl`, { type: 'ai-title', aiTitle: 'A' })
    expect(await open(running)).toMatchObject([{ id: ID, pid: 7, attached: true }])
    write(`${PROJECT}/${OTHER}.jsonl`, typed('A'))
    expect(await open(running)).toMatchObject([{ id: OTHER, pid: 7, attached: true }])
  })

  test('leads to a transcript filed under another folder, and to its subagents', async () => {
    statusFile(7, { status: 'idle' })
    const paths = [`projects/-else/${ID}.jsonl`, `projects/-else/${ID}/subagents/agent-a.jsonl`]
    for (const path of paths) write(path, typed('A'))
    const [{ sources }] = await open([client(7)])
    expect(sources.map(({ path }) => path)).toEqual(paths.map((path) => join(root, path)))
  })
})

test('the process list is not searched unless a version without status files has run since boot', async () => {
  const machine = { process: () => client(1, { startedAt: Date.now() + 60_000 }), processes: expect.unreachable }
  expect(await claude.presence(root, machine, env())).toEqual([])
  write('todos/old.json', '[]')
  expect(await claude.presence(root, machine, env())).toEqual([])
})

describe('a client that writes no state', () => {
  const tool = (name) => [{ id: 'a', name, detail: 'npm test', at: AT + 10_000 }]
  const shell = (script) => client(9, { name: 'bash', parent: 7, startedAt: AT + 20_000, args: ['bash', '-c', script] })
  const RULE = '─'.repeat(40)
  const begin = (id, at) => {
    write(`${PROJECT}/${id}.jsonl`, '', at)
    write(`todos/${id}-agent-${id}.json`, '[]')
  }

  test('is matched to the transcript that it made, and says that this is a guess', async () => {
    begin(ID, AT + 1000)
    begin(OTHER, AT + 31_000)
    const sessions = await open([client(7), client(8, { startedAt: AT + 30_000 })])
    expect(Object.fromEntries(sessions.map(({ pid, id }) => [pid, id]))).toEqual({ 7: ID, 8: OTHER })
    expect(sessions[0].evidence).toMatchObject([{ unsure: true }])
  })

  test('is followed through /clear', async () => {
    statusFile(7, {})
    write(`${PROJECT}/${ID}.jsonl`, typed('A'), AT + 1000)
    write(`${PROJECT}/${OTHER}.jsonl`, typed('From a terminal since closed', { at: AT + 2000 }), AT + 2000)
    expect(await open([client(7)])).toMatchObject([{ id: ID }])
    write(`${PROJECT}/${OTHER}.jsonl`, user('<command-name>/clear</command-name>', {}, { at: AT + 2000 }), AT + 2000)
    expect(await open([client(7)])).toMatchObject([{ id: OTHER }])
  })

  test.each([
    ['Edit', [], 'waiting'],
    ['Bash', [], 'waiting'],
    ['Bash', [client(9, { name: 'mcp-server', parent: 7 })], 'waiting'],
    ['Bash', [shell('SNAPSHOT_FILE=/a; npm')], 'waiting'],
    ['Bash', [shell("source /a && eval 'npm test'")], 'working'],
    ['WebFetch', [], 'working'],
  ])('with %s open and children %j is probably %s', async (name, children, state) => {
    statusFile(7, {})
    expect(statusOf(await open([client(7), ...children]), tool(name))).toMatchObject({
      state,
      evidence: { unsure: true },
    })
  })

  test.each([
    ['working', tool('Edit'), `✻ Musing… (esc to interrupt)\n${RULE}\n> \n${RULE}`],
    ['working', [], `✻ Musing…\n${RULE}\n❯ \n${RULE}\n  esc to interrupt`],
    ['waiting', tool('WebFetch'), `${RULE}\n Do you want to proceed?\n ❯ 1. Yes\n   2. No`],
    ['idle', [], `● Pick one:\n  ❯ 1. Yes\n${RULE}\n> \n${RULE}\n  ? for shortcuts`],
    ['idle', [], `● The hint says\n  esc to interrupt\n${RULE}\n> \n${RULE}\n  ? for shortcuts`],
  ])('is %s by its screen', async (state, tools, screen) => {
    statusFile(7, {})
    expect(statusOf(await open([client(7)], screen), tools)).toMatchObject({ state, evidence: { source: 'terminal' } })
  })

  test('is compacting from the command until its record, and not for ever', async () => {
    statusFile(7, {})
    write('history.jsonl', { display: '/compact ', sessionId: ID, timestamp: AT + 5000 })
    expect(statusOf(await open([client(7)]))).toMatchObject({ state: 'working' })
    expect(statusOf(await open([client(7)]), [], AT + 3_600_000)).toBeNull()
    write(`${PROJECT}/${ID}.jsonl`, typed('A'), AT + 30_000)
    expect(statusOf(await open([client(7)]))).toBeNull()
  })
})
