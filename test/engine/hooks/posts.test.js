import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { runs, SEED } from '../../support/fuzz.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { addClaude, claudeText, idOf } from '../../support/sessions.js'

const CWD = '/home/dev/shop'
const FILE = `${CWD}/src/pay.ts`
const tool = (tool_name, tool_input, tool_use_id) => ({ tool_name, tool_input, tool_use_id })
const edit = tool('Edit', { file_path: FILE })

function poster(options) {
  const sandbox = createSandbox()
  const engine = sandbox.engine(options)
  const send = (payload) => engine.act('hook', { payload })
  const show = (session = { client: 'mybot', id: 'a1' }) =>
    engine.show({ session, include: ['progress', 'conversation'] })
  return {
    ...{ sandbox, engine, send, show },
    post: (event, fields) => send({ cwd: CWD, session_id: 'a1', agent: 'mybot', hook_event_name: event, ...fields }),
    open: async () => (await engine.status()).sessions,
    progress: async () => (await show()).progress,
    found: async (request) => (await engine.search({ limit: 50, ...request })).found,
    inFolder: (name) =>
      readdirSync(sandbox.env.PERCH_HOME, { recursive: true }).filter((path) => path.startsWith(name)),
  }
}

test('a session that only ever posts results is working, listed and found', async () => {
  const { post, open, found, engine } = poster()
  await post('PostToolUse', edit)
  await post('PostToolUse', tool('Bash', { command: 'make marmalade' }))
  const session = { client: 'mybot', id: 'a1', project: 'shop', state: 'working', resume: null, source: null }
  expect(await open()).toMatchObject([session])
  for (const request of [{}, { query: 'marmalade' }, { filter: { file: FILE } }, { filter: { client: 'mybot' } }]) {
    expect(await found(request)).toMatchObject([session])
  }
  expect((await engine.status()).counts.mybot.working).toBe(1)
  expect((await engine.act('index', { rebuild: true })).sessions).toBe(1)
})

test.each([
  [[['SessionStart']], 'working', null],
  [[['SessionStart', { source: 'compact' }]], 'working', null],
  [[['SessionStart', { source: 'startup' }], ['Unheard']], 'idle', null],
  [[['PreToolUse'], ['SessionStart', { source: 'resume' }], ['Unheard']], 'idle', 'interrupted'],
  [[['Unheard']], 'working', null],
  [[['UserPromptSubmit']], 'working', null],
  [[['PermissionRequest']], 'waiting', 'permission'],
  [[['Stop'], ['Notification', { notification_type: 'permission_prompt' }]], 'waiting', 'permission'],
  [[['Stop'], ['Notification', { notification_type: 'idle_prompt' }]], 'idle', 'completed'],
  [[['PermissionRequest', edit], ['PostToolUse']], 'working', null],
  [[['PermissionRequest'], ['PreToolUse']], 'working', null],
  [[['Stop'], ['PostToolUse']], 'working', null],
  [[['PostToolUseFailure']], 'working', null],
  [[['StopFailure']], 'idle', 'failed'],
  [[['Stop'], ['SessionEnd'], ['Unheard']], 'ended', 'completed'],
  [[['PreToolUse'], ['SessionEnd'], ['PreToolUse']], 'working', null],
])('after %j it is %s', async (posts, state, detail) => {
  const { post, show } = poster()
  for (const [event, fields] of posts) await post(event, fields)
  expect((await show()).session).toMatchObject({ state, detail })
})

test('progress has the current tool, recent tools, todos, subagents and writes', async () => {
  const { post, progress, open } = poster()
  await post('PreToolUse', tool('Bash', { command: 'npm\n  test' }))
  expect((await progress()).openTools).toMatchObject([{ name: 'Bash', detail: 'npm test' }])

  await post('PostToolUse', tool('TodoWrite', { todos: [{ content: 'Charge', status: 'in_progress' }] }))
  await post('PostToolUse', { ...tool('TaskCreate', { subject: 'Refund' }), tool_response: { task: { id: '7' } } })
  await post('PostToolUse', tool('TaskUpdate', { taskId: '7', status: 'completed' }))
  await post('PreToolUse', tool('Task', { description: 'Look around' }))
  await post('PreToolUse', tool('Agent', { subagent_type: 'tester' }, 'call-2'))
  await post('SubagentStop')
  await post('PostToolUse', tool('Read', { file_path: `${CWD}/read.ts` }))
  await post('PostToolUseFailure', tool('Edit', { file_path: `${CWD}/failed.ts` }))
  await post('PostToolUse', tool('apply_patch', { file_path: 'src/pay.ts' }))
  const { recentTools, ...rest } = await progress()
  expect(rest).toMatchObject({
    openTools: [{ id: 'call-2' }],
    todos: [
      { content: 'Charge', status: 'in_progress' },
      { content: 'Refund', status: 'completed' },
    ],
    subagents: [
      { name: 'Look around', isRunning: false },
      { name: 'tester', callId: 'call-2', isRunning: true },
    ],
    writes: [{ path: FILE }],
    roles: ['hooks'],
  })
  expect(recentTools.map(({ name, failed }) => (failed ? `${name}!` : name)).join(' ')).toBe(
    'apply_patch Edit! Read TaskUpdate TaskCreate TodoWrite',
  )

  await post('PermissionRequest', tool('Bash', { command: 'rm -r old' }))
  await post('Notification', { notification_type: 'permission_prompt', message: 'It needs you' })
  expect(await open()).toMatchObject([{ state: 'waiting', asks: 'Bash: rm -r old' }])
  await post('SessionEnd')
  expect((await progress()).subagents.map(({ isRunning }) => isRunning)).toEqual([false, false])
})

test('two agents that post one id are two sessions', async () => {
  const { post, open } = poster()
  await post('PermissionRequest', { agent: 'MyBot' })
  await post('PreToolUse', { agent: undefined })
  expect(await open()).toMatchObject([
    { client: 'mybot', id: 'a1', state: 'waiting' },
    { client: 'claude', id: 'a1', state: 'working' },
  ])
})

test('posts with no id are one session in each project', async () => {
  const { send, open } = poster()
  for (const cwd of [CWD, `${CWD}/src`, undefined, '/home/dev/blog', '/home/dev/blog']) {
    await send({ cwd, hook_event_name: 'PreToolUse' })
  }
  expect((await open()).map(({ id, cwd }) => `${id} ${cwd}`).sort()).toEqual([
    `session ${CWD}`,
    expect.stringMatching(/^session-\w{8} \/home\/dev\/blog$/),
  ])
})

test("a post under any known client's name is open for 15 silent minutes, with no process", async () => {
  const { post, sandbox } = poster()
  const names = [...CLIENTS.map(({ name }) => name), 'mybot']
  // With this file, Copilot lists its open sessions itself.
  sandbox.write('.copilot/open-sessions-state.json', '{}')
  const startedAt = Date.now()
  for (const agent of names) await post('PreToolUse', { agent, ...edit })
  const at = async (now) => (await sandbox.status({ now })).sessions.map(({ client, state }) => `${client} ${state}`)
  expect((await at(startedAt + LIMITS.postSilenceMs - 1)).sort()).toEqual(names.map((name) => `${name} working`).sort())
  expect(await at(Date.now() + LIMITS.postSilenceMs + 1000)).toEqual([])
})

test("a session that is also in its client's files is one session", async () => {
  const { post, open, found, show, sandbox } = poster()
  const id = idOf(1)
  addClaude(sandbox, { id, prompt: 'round the prices' })
  await post('PreToolUse', { agent: undefined, session_id: id, ...edit })
  expect(await found()).toMatchObject([{ id, title: 'round the prices', state: 'working' }])
  expect(await open()).toMatchObject([{ id, resume: expect.stringContaining('--resume') }])
  expect((await show({ client: 'claude', id })).progress.roles.sort()).toEqual(['hooks', 'transcript'])
})

test("a post leaves the process that the client's own hooks named, and is no second copy of their event", async () => {
  const { send, open, show, sandbox } = poster({ machine: fakeMachine([{ pid: 40 }]) })
  const prompt = payloadOf('UserPromptSubmit', { prompt: 'one' })
  spoolHook(sandbox, prompt, { pid: 40, at: Date.now() - 1 })
  await send(prompt)
  await send({ ...prompt, prompt: 'two' })
  expect(await open()).toMatchObject([{ pid: 40, state: 'working' }])
  expect((await show({ client: 'claude', id: 'hooked-1' })).conversation.prompts).toEqual(['one', 'two'])
  expect((await sandbox.status()).sessions).toEqual([])
})

test("the client's own hook names the process, even after a post of the same event", async () => {
  const { send, open, show, sandbox } = poster({ machine: fakeMachine([{ pid: 40 }]) })
  const prompt = payloadOf('UserPromptSubmit', { prompt: 'one' })
  await send(prompt)
  spoolHook(sandbox, prompt, { pid: 40 })
  expect(await open()).toMatchObject([{ pid: 40, state: 'working' }])
  expect((await show({ client: 'claude', id: 'hooked-1' })).conversation.prompts).toEqual(['one'])
})

test("after the client's own hooks have closed it, a posted prompt opens it again and a late result does not", async () => {
  const { send, open, sandbox } = poster()
  spoolHook(sandbox, payloadOf('SessionEnd'), { pid: 40, at: Date.now() - 1 })
  await send(payloadOf('PostToolUse', edit))
  expect(await open()).toEqual([])
  await send(payloadOf('UserPromptSubmit', { prompt: 'go on' }))
  expect(await open()).toMatchObject([{ pid: null, state: 'working' }])
})

test('one that its client shows ends with its process, until it posts again', async () => {
  const { post, sandbox } = poster()
  const { id } = addClaude(sandbox)
  sandbox.write('.claude/sessions/40.json', JSON.stringify({ sessionId: id, cwd: CWD, status: 'busy' }))
  const pids = async (...processes) =>
    (await sandbox.status({ machine: fakeMachine(processes) })).sessions.map(({ pid }) => pid)
  await post('PreToolUse', { agent: 'claude', session_id: id })
  expect(await pids({ pid: 40, name: 'claude' })).toEqual([40])
  expect([await pids(), await pids()]).toEqual([[], []])
  await sleep(5)
  await post('PreToolUse', { agent: 'claude', session_id: id })
  expect(await pids()).toEqual([null])
})

test('a burst keeps its order', async () => {
  const { post, show } = poster()
  const prompts = Array.from({ length: 150 }, (_, index) => `step ${index}`)
  await Promise.all(prompts.map((prompt) => post('UserPromptSubmit', { prompt })))
  expect((await show()).conversation.prompts).toEqual(prompts)
})

test('equal posts count twice, unless an id shows them to be one call', async () => {
  const { post, progress } = poster()
  const twice = async (...args) => [await post(...args), await post(...args)]
  await twice('PostToolUse', edit)
  await twice('PostToolUse', tool('Write', { file_path: FILE }, 'call-1'))
  await twice('PreToolUse', tool('Task'))
  await twice('SubagentStop')
  const { recentTools, subagents } = await progress()
  expect(recentTools.map(({ name }) => name)).toEqual(['Write', 'Edit', 'Edit'])
  expect(subagents.map(({ isRunning }) => isRunning)).toEqual([false, false])
})

test('a huge or deep payload keeps its event, a bad one changes nothing, and none stays in the spool', async () => {
  const { post, send, open, progress, inFolder } = poster()
  for (const payload of [null, [], 'text', {}, { cwd: CWD }]) expect((await send(payload)).ok).toBe(false)
  expect(await open()).toEqual([])

  const huge = '\u0001'.repeat(LIMITS.hookBytes / 5)
  const deep = JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`)
  const everywhere = (...keys) => Object.fromEntries(keys.map((key) => [key, huge]))
  await post('PostToolUse', { ...tool('Write', { content: huge, file_path: FILE }) })
  await post('PostToolUse', { deep, ...tool('Read') })
  await post('PostToolUse', {
    ...everywhere('prompt', 'last_assistant_message', 'message', 'source', 'tool_use_id', 'agent_id', 'cwd'),
    tool_name: 'TodoWrite',
    tool_input: {
      ...everywhere('file_path', 'notebook_path', 'description', 'pattern', 'url', 'query', 'prompt', 'subject'),
      todos: Array.from({ length: 101 }, () => ({ content: huge.slice(0, 999), status: huge.slice(0, 999) })),
    },
  })
  const { recentTools, writes } = await progress()
  expect(recentTools.map(({ name }) => name)).toEqual(['TodoWrite', 'Read', 'Write'])
  expect(writes[0].path).toBe(FILE)
  expect(inFolder('spool')).toEqual(['spool'])
})

test('secrets are masked', async () => {
  const { post, show } = poster()
  const key = `sk-${'a1'.repeat(20)}`
  await post('UserPromptSubmit', { prompt: `use ${key}` })
  await post('PostToolUse', tool('TodoWrite', { todos: [{ content: key }] }))
  await post('PostToolUse', tool(key, { command: `deploy --key ${key}` }))
  await post('PreToolUse', tool('Task', { description: key }))
  await post('Stop', { last_assistant_message: key })
  const shown = JSON.stringify(await show())
  expect(shown).toContain('--key [masked]')
  expect(shown).not.toContain('a1a1')
})

test("a transcript that a post names is not read, even in its client's folder", async () => {
  const { post, open, found, sandbox } = poster()
  const transcript_path = sandbox.write('.claude/other/a1.jsonl', claudeText({ id: 'a1', prompt: 'private words' }))
  await post('PreToolUse', { agent: 'claude', transcript_path })
  expect(await open()).toMatchObject([{ id: 'a1', source: null }])
  expect(await found({ query: 'private' })).toEqual([])
})

test.each([{ agent: 'MyBot' }, { folder: CWD }])('the rule %j hides it', async (rule) => {
  const { post, sandbox } = poster()
  await post('PreToolUse')
  await post('PreToolUse', { agent: 'other', cwd: '/home/dev/blog' })
  sandbox.write(join(sandbox.env.PERCH_HOME, 'config.json'), JSON.stringify({ hide: [rule] }))
  expect(sandbox.json('status').sessions).toMatchObject([{ client: 'other' }])
  expect(sandbox.json('find')).toMatchObject([{ client: 'other' }])
})

test("an agent's name is text to every command", async () => {
  const { post, sandbox } = poster()
  for (const agent of ['__proto__', 'constructor', '\u001b[31mRed\nbot', 'claude-mem', 'x'.repeat(99)]) {
    await post('UserPromptSubmit', { agent, session_id: `id-${agent.length}`, prompt: 'hello' })
  }
  const names = ['__proto__', 'claude-mem', 'constructor', 'red bot', 'x'.repeat(24)]
  const { sessions, counts } = sandbox.json('status')
  expect(sessions.map(({ client }) => client).sort()).toEqual(names)
  for (const name of names) expect(Object.entries(counts).find(([key]) => key === name)[1].working).toBe(1)
  expect(sandbox.json('find', '--client', 'red bot')).toHaveLength(1)
  for (const command of [['status', '--why'], ['find'], ['show', 'id-9'], ['index'], ['doctor']]) {
    const { status, stdout, stderr } = sandbox.run(...command)
    expect([command, status, stderr, stdout.includes('\u001b[31mR')]).toEqual([command, 0, '', false])
  }
})

test('it can be backed up and restored, and once forgotten it stays so', async () => {
  const { post, open, found, engine, sandbox } = poster()
  await post('UserPromptSubmit', { prompt: 'marmalade' })
  const { path } = await engine.act('backup', { path: join(sandbox.home, 'copy.db'), isFolder: false })
  await engine.act('forget', { sessions: [{ client: 'mybot', id: 'a1' }] })
  await post('PreToolUse')
  expect([await open(), await found()]).toEqual([[], []])

  const other = poster()
  await other.engine.act('restoreBackup', { path })
  expect(await other.found({ query: 'marmalade' })).toMatchObject([{ client: 'mybot', id: 'a1' }])
})

test("in any mix of posts, each session's state, writes and recent tools follow from its own posts alone", async () => {
  const STATE_AFTER = {
    ...{ SessionStart: 'idle', UserPromptSubmit: 'working', PreToolUse: 'working', PostToolUse: 'working' },
    ...{ PostToolUseFailure: 'working', PermissionRequest: 'waiting', Stop: 'idle', StopFailure: 'idle' },
    ...{ SessionEnd: 'ended', SubagentStop: undefined, Unheard: undefined },
  }
  const anyPost = fc.record({
    agent: fc.constantFrom('mybot', 'claude', 'codex'),
    event: fc.constantFrom(...Object.keys(STATE_AFTER)),
    name: fc.constantFrom('Edit', 'Read', 'Task', undefined),
    file: fc.constantFrom('a.ts', 'b.ts', undefined),
    hasId: fc.boolean(),
    odd: fc.dictionary(fc.constantFrom('prompt', 'cwd', 'message', 'agent_id', 'tool_response'), fc.jsonValue()),
  })
  const { post, show, inFolder } = poster()
  let [round, calls] = [0, 0]
  const holds = async (posts) => {
    const id = `round-${++round}`
    for (const { agent, event, name, file, hasId, odd } of posts) {
      const call = tool(name, { file_path: file && `${CWD}/${file}` }, hasId ? `call-${++calls}` : undefined)
      await post(event, { ...odd, ...call, agent, session_id: id, source: 'startup' })
    }
    for (const client of new Set(posts.map(({ agent }) => agent))) {
      const own = posts.filter(({ agent }) => agent === client)
      const results = own.filter(({ event }) => event.startsWith('PostToolUse'))
      const edits = results.filter(({ event, name, file }) => event === 'PostToolUse' && name === 'Edit' && file)
      const { session, progress } = await show({ client, id })
      expect(session.state).toBe(own.map(({ event }) => STATE_AFTER[event]).findLast(Boolean) ?? 'working')
      expect(new Set(progress.writes.map(({ path }) => path))).toEqual(
        new Set(edits.map(({ file }) => `${CWD}/${file}`)),
      )
      expect(progress.recentTools.map(({ name }) => name)).toEqual(
        results
          .map(({ name }) => name ?? 'tool')
          .reverse()
          .slice(0, LIMITS.recentTools),
      )
    }
    expect(inFolder('spool')).toEqual(['spool'])
  }
  const anyPosts = fc.array(anyPost, { minLength: 1, maxLength: 20, size: 'max' })
  await fc.assert(fc.asyncProperty(anyPosts, holds), { seed: SEED, numRuns: runs(25) })
})
