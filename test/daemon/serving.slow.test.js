import { once } from 'node:events'
import { mkdirSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LIMITS } from '../../src/model/limits.ts'
import { startDaemon } from '../support/daemon.js'
import { createSandbox } from '../support/perch.js'
import { addClaude } from '../support/sessions.js'

function repositoryIn(sandbox, name) {
  mkdirSync(join(sandbox.home, name, '.git'), { recursive: true })
  return join(sandbox.home, name)
}

/** Not `fetch`, which will not send another Host. */
async function statusWith(daemon, path, headers) {
  const [response] = await once(request(daemon.origin + path, { headers }).end(), 'response')
  return response.resume().statusCode
}

test('every route but /whoami and the assets needs the token', async () => {
  const sandbox = createSandbox()
  const daemon = await startDaemon(sandbox, repositoryIn(sandbox, 'shop'))
  for (const path of ['/', '/model', '/events', '/status', '/sessions', '/sessions?token=wrong', '/nothing']) {
    expect([path, await statusWith(daemon, path)]).toEqual([path, 401])
  }
  expect((await fetch(`${daemon.origin}/hook`, { method: 'POST', body: '{}' })).status).toBe(401)
  expect(await statusWith(daemon, '/whoami')).toBe(200)
  expect(await statusWith(daemon, '/assets/..%2F..%2Fcli.js')).toBe(404)
  expect(await statusWith(daemon, `/status?token=${daemon.token}`)).toBe(200)
  expect((await daemon.request('/nothing')).status).toBe(404)

  const page = await fetch(daemon.url)
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'")
  for (const name of ['token', 'daemon.sock', 'perch.db']) {
    expect(statSync(join(sandbox.env.PERCH_HOME, name)).mode & 0o077).toBe(0)
  }
})

test('a foreign Host or Origin is refused even with --no-auth, and so is a body past the limit', async () => {
  const sandbox = createSandbox()
  const daemon = await startDaemon(sandbox, '--no-auth', repositoryIn(sandbox, 'shop'))
  const { port } = new URL(daemon.origin)
  expect(await statusWith(daemon, '/model', { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(
    200,
  )
  for (const headers of [{ host: `example.test:${port}` }, { origin: 'http://example.test' }, { origin: 'null' }]) {
    expect(await statusWith(daemon, '/whoami', headers)).toBe(403)
  }
  expect((await daemon.post('/hook', ' '.repeat(LIMITS.requestBytes + 1))).status).toBe(413)
})

test('sessions can be searched and read', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'walrus' })
  const daemon = await startDaemon(sandbox)
  expect(await daemon.get('/sessions?q=walrus&client=')).toEqual(sandbox.json('find', 'walrus'))
  expect(await daemon.get(`/sessions/claude/${id}`)).toMatchObject({ id, prompts: ['walrus'] })
  expect((await daemon.request('/sessions/claude/none')).status).toBe(404)
  expect((await daemon.request('/sessions?since=never')).status).toBe(400)
  expect(await daemon.get('/sessions?branch=main&until=today&without=&without=seal')).toMatchObject([{ id }])
  for (const filter of ['branch=other', 'until=2026-01-01', 'without=seal&without=walrus']) {
    expect(await daemon.get(`/sessions?${filter}`)).toEqual([])
  }
})

test('a port that is taken is passed over', async () => {
  const taken = createServer().listen(0, '127.0.0.1')
  onTestFinished(() => taken.close())
  await once(taken, 'listening')
  const daemon = await startDaemon(createSandbox(), '--port', `${taken.address().port}`)
  expect(Number(new URL(daemon.origin).port)).toBeGreaterThan(taken.address().port)
})

test('naming another repository adds it to the daemon that runs', async () => {
  const sandbox = createSandbox()
  const [shop, blog] = [repositoryIn(sandbox, 'shop'), repositoryIn(sandbox, 'my blog')]
  const daemon = await startDaemon(sandbox, shop)
  const { status, stdout } = sandbox.run('board', blog)
  const address = new URL(stdout.match(/http\S+/)[0])
  expect([status, address.origin, address.searchParams.get('repo')]).toEqual([0, daemon.origin, blog])
  expect((await daemon.get(`/whoami${address.search}`)).repoPath).toBe(blog)
  expect((await daemon.get('/whoami')).repoPath).toBe(shop)
})

test.each([
  ['an ordinary', 'data'],
  ['a very long', 'long-'.repeat(30)],
])('start, logs and stop work with %s data folder, and the token lasts', async (_, name) => {
  const sandbox = createSandbox()
  const run = (...args) => sandbox.runWith({ env: { PERCH_HOME: join(sandbox.home, name) } }, ...args)
  onTestFinished(() => run('stop'))
  const start = () => new URL(run('start', '--port', '0', '--no-desktop').stdout.match(/http\S+/)[0])
  const first = start()
  expect((await fetch(first)).status).toBe(200)
  expect(start()).toEqual(first)
  expect(run('logs').stdout).toContain(first.origin)
  expect(run('stop').stdout).toBe('Stopped.\n')
  await expect(fetch(first)).rejects.toThrow()
  expect(run('stop')).toMatchObject({ status: 0, stdout: 'perch was not running.\n' })
  expect(start().search).toBe(first.search)
})

test('a wrong port or folder is refused before anything starts', () => {
  const sandbox = createSandbox()
  expect(sandbox.run('board', '--port', '70000')).toMatchObject({ status: 2, stderr: expect.stringContaining('65535') })
  expect(sandbox.run('start', 'nowhere')).toMatchObject({ status: 1, stderr: expect.stringContaining('not a folder') })
})
