import { expect, test } from 'vitest'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const T0 = Date.UTC(2026, 0, 5)
const SHOP = '/home/dev/shop'
const say = (type, parts, more) => ({ type, message: { parts }, ...more })
const user = (text, more) => say('user', [{ text }], more)
const reply = (...parts) => say('assistant', parts, { usageMetadata: {} })
const call = (id, name, args = {}) => ({ functionCall: { id, name, args } })
const result = (id, status, error) =>
  say('tool_result', [{ functionResponse: { id, response: { error } } }], { toolCallResult: { status } })
const telemetry = (name, prompt_id = 'one########0') => ({
  type: 'system',
  subtype: 'ui_telemetry',
  systemPayload: { uiEvent: { 'event.name': `qwen-code.${name}`, prompt_id } },
})

function write(sandbox, rows, path = '.qwen/projects/-home-dev-shop/chats/one.jsonl') {
  const timed = rows.map((row, index) => ({ cwd: SHOP, timestamp: new Date(T0 + index * 1000).toISOString(), ...row }))
  sandbox.write(path, timed.map((row) => `${JSON.stringify(row)}\n`).join(''))
}

async function open(rows, process = {}) {
  const sandbox = createSandbox()
  write(sandbox, rows)
  const record = { sessionId: 'one', cwd: SHOP, procStart: 'boot:77', startedAt: T0, ipcToken: 'private-token' }
  sandbox.write('.qwen/sessions/10.json', JSON.stringify(record))
  const machine = fakeMachine([{ pid: 10, name: 'MainThread', startTicks: '77', ...process }])
  return (await sandbox.status({ machine, now: T0 + 60_000 })).sessions
}

const DENIED = '[Operation Cancelled] Reason: User did not allow tool call'
const TWO_CALLS = [reply(call('a', 'edit'), call('b', 'edit')), result('a', 'success')]

test.each([
  ['a request that works when tried again', [telemetry('api_error'), reply({ text: 'Done' })], 'idle', 'completed'],
  ['a failed side request', [telemetry('api_error', 'side-query:title')], 'working', null],
  [
    'a server that counts no tokens',
    [telemetry('api_response'), say('assistant', [{ text: 'Done' }])],
    'idle',
    'completed',
  ],
  ['one of two calls denied', [...TWO_CALLS, result('b', 'cancelled', DENIED)], 'working', null],
  ['Esc in the second of two calls', [...TWO_CALLS, result('b', 'cancelled', 'cancelled')], 'idle', 'interrupted'],
])('the state after %s', async (_, rows, state, detail) => {
  expect(await open([user('go'), ...rows])).toMatchObject([{ state, detail }])
})

test.each([
  ['✳︎ Qwen - shop', 'waiting', undefined],
  ['◐︎ Qwen - shop', 'working', undefined],
  [undefined, 'working', true],
])('with the title %s, a call with no result is %s', async (title, state, unsure) => {
  const [session] = await open([user('go'), reply(call('a', 'web_fetch'))], { title })
  expect([session.state, session.evidence[0].unsure]).toEqual([state, unsure])
  expect(JSON.stringify(session)).not.toContain('private-token')
})

test("a later process with a killed client's pid opens nothing", async () => {
  expect(await open([user('go')], { startTicks: '99' })).toEqual([])
})

test("prompts are what was typed, and a subagent's work is found under its parent", () => {
  const sandbox = createSandbox()
  write(sandbox, [
    user('expanded', { systemPayload: { displayText: '/review' } }),
    user('also the till', { subtype: 'mid_turn_user_message' }),
    user('a task ended', { subtype: 'notification', provenance: 'system' }),
    reply({ text: 'musing', thought: true }, { text: 'Done' }),
  ])
  const work = [
    user('a task'),
    reply({ text: 'pencils' }, call('a', 'edit', { file_path: 'a.ts' })),
    result('a', 'success'),
  ]
  write(sandbox, work, '.qwen/projects/-home-dev-shop/subagents/one/agent-1.jsonl')
  expect(sandbox.json('find', 'pencils')).toMatchObject([{ id: 'one' }])
  expect(sandbox.json('find', 'musing')).toEqual([])
  expect(sandbox.json('show', 'one')).toMatchObject({
    prompts: ['/review', 'also the till'],
    filesWritten: [`${SHOP}/a.ts`],
  })
})

test.each(['QWEN_HOME', 'QWEN_RUNTIME_DIR'])('%s moves the conversations', (variable) => {
  const sandbox = createSandbox({ variables: { [variable]: '~/work' } })
  write(sandbox, [user('go')], 'work/projects/-home-dev-shop/chats/one.jsonl')
  expect(sandbox.json('find')).toMatchObject([{ client: 'qwen', id: 'one' }])
})
