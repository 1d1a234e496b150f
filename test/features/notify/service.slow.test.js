import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { setMuted } from '../../../src/features/notify/public.ts'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'

const done = (sandbox) => sandbox.json('status').sessions.flatMap(({ unseen, project }) => (unseen ? project : []))

function finished(sandbox, project) {
  const agent = agentIn(sandbox, project)
  agent.finish()
  return agent
}

/** Configures a command that keeps each event, and gives the function that reads them. */
function collecting(sandbox, more) {
  const file = join(sandbox.home, 'events')
  const notifications = { desktop: false, command: 'cat >> ~/events', ...more }
  sandbox.write('perch-data/config.json', JSON.stringify({ notifications }))
  return () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse) : [])
}
const eventually = (read) => expect.poll(read, { timeout: 20_000 })

test('dismiss clears the session that is named, or all, and leaves a wait alone', () => {
  const sandbox = createSandbox()
  const [shop] = ['shop', 'blog', 'api'].map((project) => finished(sandbox, project))
  agentIn(sandbox, 'docs').ask('make')
  expect(sandbox.run('dismiss')).toMatchObject({ status: 2, stderr: expect.stringContaining('3 sessions are done') })
  expect(sandbox.run('dismiss', shop.id, '--all').status).toBe(2)
  expect(sandbox.run('dismiss', 'nothing-like-it').status).toBe(1)
  expect(sandbox.run('dismiss', shop.id.slice(0, 13)).stdout).toBe('Dismissed 1 session.\n')
  expect(done(sandbox).sort()).toEqual(['api', 'blog'])
  sandbox.run('dismiss', '--all')
  sandbox.run('index', '--rebuild')
  expect(sandbox.json('status').counts.claude).toEqual({ waiting: 1, done: 0, failed: 0, idle: 3, working: 0 })
})

test('a jump that can raise nothing says where the session is, and the next goes on', () => {
  const sandbox = createSandbox()
  finished(sandbox, 'shop')
  expect(sandbox.run('jump')).toMatchObject({ status: 1, stderr: expect.stringMatching(/Claude Code in shop: .*\d/) })
  expect(sandbox.run('jump')).toMatchObject({ status: 0, stdout: 'No session is waiting or done.\n' })
})

test('a jump to a session that has ended points to resume', () => {
  const sandbox = createSandbox()
  const { id } = agentIn(sandbox, 'shop', 2 ** 30)
  expect(sandbox.run('jump', id)).toMatchObject({ status: 1, stderr: expect.stringContaining(`perch resume ${id}`) })
})

test('the routes dismiss and jump, and refuse a session that is not open', async () => {
  const sandbox = createSandbox()
  const [shop, blog] = ['shop', 'blog'].map((project) => finished(sandbox, project))
  const daemon = await startDaemon(sandbox)
  const post = async (id, action) => (await daemon.post(`/sessions/claude/${id}/${action}`, {})).json()
  expect(await post(shop.id, 'dismiss')).toEqual({ ok: true, message: 'Dismissed 1 session.' })
  expect(await post(blog.id, 'jump')).toEqual({ ok: false, message: expect.stringContaining('in blog') })
  expect(done(sandbox)).toEqual([])
  expect((await daemon.post('/sessions/claude/none/jump', {})).status).toBe(404)
})

test('the command gets each new event as JSON, and nothing of old events or subagents', async () => {
  const sandbox = createSandbox()
  const events = collecting(sandbox)
  finished(sandbox, 'old')
  const agent = agentIn(sandbox, 'shop')
  const daemon = await startDaemon(sandbox)
  agent.finishSubagent()
  await daemon.get('/status')
  agent.ask('echo "$(date)"')
  await eventually(events).toHaveLength(1)
  agent.approve()
  agent.fail()
  await eventually(events).toMatchObject([
    { event: 'waiting', title: 'Claude Code needs permission in shop', body: 'Bash: echo "$(date)"', inFront: false },
    { event: 'failed', session: { client: 'claude', id: agent.id, project: 'shop' } },
  ])
})

test('a loop is told while it runs, a failed check with its "done", and a failure with its reason', async () => {
  const sandbox = createSandbox()
  const events = collecting(sandbox)
  const agent = agentIn(sandbox, 'shop')
  const daemon = await startDaemon(sandbox)
  for (let run = 0; run < 8; run++) {
    agent.run('npm test', 'Tests  1 failed | 2 passed (3)')
    await daemon.get('/status')
  }
  await eventually(events).toHaveLength(1)
  agent.finish()
  await eventually(events).toHaveLength(2)
  agentIn(sandbox, 'blog').fail('Claude AI usage limit reached')
  await eventually(events).toMatchObject([
    {
      event: 'concern',
      concern: { kind: 'looping' },
      title: expect.stringMatching(/is working in shop, but it repeats/),
    },
    {
      event: 'done',
      concern: null,
      title: 'Claude Code is done in shop, but its tests failed',
      body: expect.stringContaining('npm test'),
    },
    { event: 'failed', title: 'Claude Code failed in blog: usage limit', session: { failure: { kind: 'usageLimit' } } },
  ])
})

test('with only concerns chosen, a session that is done is told only if its check failed', async () => {
  const sandbox = createSandbox()
  const events = collecting(sandbox, { events: ['concern'] })
  const daemon = await startDaemon(sandbox)
  finished(sandbox, 'blog')
  await daemon.get('/status')
  const agent = agentIn(sandbox, 'shop')
  agent.run('npm test', 'Tests  1 failed | 2 passed (3)')
  agent.finish()
  await eventually(events).toMatchObject([
    { event: 'concern', title: 'Claude Code is done in shop, but its tests failed' },
  ])
})

test('nothing is told while muted, in quiet hours, or of events that were not chosen', async () => {
  const sandbox = createSandbox()
  const events = collecting(sandbox, { quietHours: '0:00-24:00' })
  const daemon = await startDaemon(sandbox)
  const waitIn = async (project) => {
    agentIn(sandbox, project).ask('make')
    await daemon.get('/status')
  }
  await waitIn('quiet')
  collecting(sandbox, { events: ['waiting'] })
  setMuted(sandbox.open().env, true)
  await waitIn('muted')
  setMuted(sandbox.open().env, false)
  finished(sandbox, 'unchosen')
  await daemon.get('/status')
  await waitIn('shop')
  await eventually(() => events().map(({ session }) => session.project)).toEqual(['shop'])
})

test('a command that fails is logged, and the daemon goes on', async () => {
  const sandbox = createSandbox()
  collecting(sandbox, { command: 'echo no phone >&2; exit 3' })
  const daemon = await startDaemon(sandbox)
  agentIn(sandbox, 'shop').ask('make')
  await eventually(daemon.log).toContain('the notification command: no phone')
  expect((await daemon.get('/status')).sessions).toHaveLength(1)
})

test('a wrong notification setting is named', () => {
  const sandbox = createSandbox()
  collecting(sandbox, { quietHours: '10pm-8am' })
  expect(sandbox.run('status')).toMatchObject({ status: 1, stderr: expect.stringMatching(/quietHours.*22:00-08:00/) })
})

test('a snooze that runs out is told again, and a session that is cleared as ended is not', async () => {
  const sandbox = createSandbox()
  const events = collecting(sandbox)
  const [shop, blog] = ['shop', 'blog'].map((project) => finished(sandbox, project))
  const daemon = await startDaemon(sandbox)
  await daemon.post(`/sessions/claude/${blog.id}/snooze`, { minutes: 0.2 })
  await daemon.post(`/sessions/claude/${blog.id}/close`, {})
  await daemon.post(`/sessions/claude/${shop.id}/snooze`, { minutes: 0.2 })
  await expect.poll(events, { timeout: 40_000 }).toMatchObject([{ event: 'done', session: { id: shop.id } }])
})
