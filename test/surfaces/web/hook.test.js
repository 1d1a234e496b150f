import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { menuOf } from '../../../src/surfaces/desktop/menu.ts'
import { startDaemon } from '../../support/daemon.js'
import { CLI, createSandbox } from '../../support/perch.js'

const eventually = (read) => expect.poll(read, { timeout: 20_000 })
const ask = { tool_name: 'Bash', tool_input: { command: 'make' } }

/** The posts come from a folder that no board serves. */
async function serve(sandbox = createSandbox()) {
  const daemon = await startDaemon(sandbox)
  async function post(hook_event_name, fields) {
    const payload = { cwd: '/home/dev/shop', session_id: 'a1', agent: 'mybot', hook_event_name, ...fields }
    const response = await daemon.post('/hook', payload)
    expect([response.status, await response.text()]).toEqual([200, ''])
  }
  return { sandbox, daemon, post }
}

test('a posted session is in status, search and MCP at once, and outlives the daemon until it is forgotten', async () => {
  const { sandbox, daemon, post } = await serve()
  const session = { client: 'mybot', id: 'a1', title: 'stir the marmalade', state: 'working' }
  await post('UserPromptSubmit', { prompt: 'stir the marmalade' })
  expect((await daemon.get('/status')).sessions).toMatchObject([session])
  expect(await daemon.get('/sessions?q=marmalade&client=mybot')).toMatchObject([session])
  expect(await daemon.get('/sessions/mybot/a1')).toMatchObject(session)
  const mcp = new Client({ name: 'test', version: '1' })
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], env: sandbox.env }))
  onTestFinished(() => mcp.close())
  for (const call of [{ name: 'list_open_sessions' }, { name: 'search_sessions', arguments: { client: 'mybot' } }]) {
    expect((await mcp.callTool({ arguments: {}, ...call })).content[0].text).toContain('stir the marmalade')
  }

  const byCommands = () => [...sandbox.json('status').sessions, ...sandbox.json('find', 'marmalade')]
  expect(byCommands()).toMatchObject([session, session])
  await daemon.stop()
  expect(byCommands()).toMatchObject([session, session])
  expect(sandbox.run('forget', 'a1', '--yes').status).toBe(0)
  expect(byCommands()).toEqual([])
})

test("two agents that post one id are two sessions, in notifications and in the tray's menu", async () => {
  const sandbox = createSandbox()
  const file = join(sandbox.home, 'events')
  const events = () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse) : [])
  const notifications = { desktop: false, command: 'cat >> ~/events' }
  sandbox.write('perch-data/config.json', JSON.stringify({ notifications }))
  const { daemon, post } = await serve(sandbox)
  await post('PreToolUse', { agent: 'codex' })
  await post('PermissionRequest', ask)
  await eventually(events).toMatchObject([{ title: 'mybot needs permission in shop', body: 'Bash: make' }])
  await post('Stop', { agent: 'codex' })
  await eventually(events).toMatchObject([{}, { event: 'done', session: { client: 'codex', id: 'a1' } }])

  const engine = sandbox.engine()
  const menu = await menuOf(
    { sessions: engine, env: () => engine.perch.env, now: Date.now },
    await daemon.get('/status'),
    [],
    () => {},
  )
  expect(menu.map(({ label }) => label)).toEqual(
    expect.arrayContaining(['Codex: 0 working, 0 waiting, 1 done', 'mybot: 0 working, 1 waiting, 0 done']),
  )
  expect(await (await daemon.post('/sessions/codex/a1/dismiss')).json()).toMatchObject({ ok: true })
})

test('posts that are made together are all kept, and each is shown by the time of its answer', async () => {
  const { daemon, post } = await serve()
  const isShown = async (_, index) => {
    await post('PreToolUse', { session_id: `s${index}` })
    return (await daemon.get('/status')).sessions.some(({ id }) => id === `s${index}`)
  }
  expect(await Promise.all(Array.from({ length: 30 }, isShown))).toEqual(Array(30).fill(true))
})

test('the answer is an empty 200 for a bad payload and a broken spool, and later posts count', async () => {
  const { sandbox, daemon, post } = await serve()
  for (const body of ['', '{', 'null', '[]', '{}', 'x'.repeat(2 ** 21)]) {
    const response = await daemon.post('/hook?repo=/nowhere', body)
    expect([response.status, await response.text()]).toEqual([200, ''])
  }
  const spool = join(sandbox.env.PERCH_HOME, 'spool')
  rmSync(spool, { recursive: true, force: true })
  sandbox.write(spool, 'not a folder')
  await post('PreToolUse')
  expect((await daemon.get('/status')).sessions).toEqual([])
  rmSync(spool)
  await post('PermissionRequest', { ...ask, padding: 'x'.repeat(2 ** 21) })
  expect((await daemon.get('/status')).sessions).toMatchObject([{ asks: 'Bash: make' }])
})
