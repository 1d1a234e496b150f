import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { candidateLine, pageReply } from '../../../src/surfaces/mcp/replies.ts'
import { AT, CWD } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { connect, parsed } from '../../support/mcp.js'
import { openSession, WAITING } from '../../support/open-sessions.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { addSession, committed, read } from '../../support/printed.js'
import { addClaude, addCodex, addUnreadable, DAY, idsOf } from '../../support/sessions.js'
import { addWorked, cartSteps, ran, wrote } from '../../support/worked.js'

test('a search finds a commit and tool output, but cannot be used to spell out a secret', async () => {
  const { sandbox, call } = await connect()
  const { id } = addSession(sandbox, [...committed('3f9c2ab', 'Round'), ...read('walrus password=hunter2Xy9zQ')])
  const search = async (input) => (await call('search_sessions', input)).sessions
  expect(await search({ query: '3f9c2ab41' })).toMatchObject([{ id, matchedIn: 'commit' }])
  expect(await search({ output: 'walrus' })).toMatchObject([
    { id, matchedIn: 'output', snippet: 'walrus password=[masked]' },
  ])
  expect(await search({ output: 'password=hunter' })).toEqual([])
})

test('every tool says that it only reads', async () => {
  const { tools } = await (await connect()).client.listTools()
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    search_sessions: true,
    read_session: true,
    review_session: true,
    list_open_sessions: true,
    blame: true,
    who_wrote_file: true,
  })
})

test('a search finds what was written after the server started, and says when there is more', async () => {
  const { sandbox, call } = await connect()
  expect((await call('search_sessions', { query: 'walrus' })).sessions).toEqual([])
  addClaude(sandbox, { prompt: 'feed the walrus' })
  const { id } = addCodex(sandbox, { prompt: 'wash the walrus' })
  const [codex, one, typo] = await Promise.all(
    [{ client: 'codex' }, { limit: 1 }, { query: 'walrsu' }].map((more) =>
      call('search_sessions', { query: 'walrus', ...more }),
    ),
  )
  expect(codex).toMatchObject({ sessions: [{ id, snippet: 'wash the walrus', cwd: CWD }], more: false, exact: true })
  expect(one).toMatchObject({ sessions: [{}], more: true })
  expect(typo.exact).toBe(false)
})

test('a search takes a branch and a period, and its match can be sought', async () => {
  const { sandbox, call } = await connect()
  const { id } = addClaude(sandbox, { prompt: 'feed the walrus', branch: 'clams', at: AT - 9 * DAY })
  addClaude(sandbox, { prompt: 'wash the walrus' })
  for (const filter of [{ branch: 'clams' }, { until: '2026-04-08' }]) {
    const { sessions } = await call('search_sessions', { query: 'walrus', ...filter })
    expect(sessions).toMatchObject([{ id, missing: [], matchedAt: '2026-04-04T10:00:00Z', sourceGone: false }])
    expect((await call('read_session', { id, seek: sessions[0].matchedAt })).page).toContain('feed the walrus')
  }
  await expect(call('search_sessions', { since: 'today', until: 'yesterday' })).rejects.toThrow('earlier time')
})

test('a search takes back the times that it gives, and its errors name arguments and what they take', async () => {
  const { sandbox, call } = await connect()
  addClaude(sandbox, { branch: 'dev/clams' })
  addClaude(sandbox, { at: AT - DAY })
  const [{ id, updatedAt }] = (await call('search_sessions', {})).sessions
  expect((await call('search_sessions', { since: updatedAt, until: updatedAt })).sessions).toMatchObject([{ id }])
  await expect(call('search_sessions', { since: '--until' })).rejects.toThrow(/^since cannot be "--until"/)
  await expect(call('search_sessions', { without: 5 })).rejects.toThrow('a list of strings')
  await expect(call('read_session', { id: true })).rejects.toThrow('Expected a string')
  expect((await call('search_sessions', { branch: 'clams' })).notice).toContain('Did you mean dev/clams?')
})

test('a search leaves out words, and says which words its results lack', async () => {
  const { sandbox, call } = await connect()
  const { id } = addClaude(sandbox, { prompt: 'feed the walrus' })
  addClaude(sandbox, { prompt: 'wash the walrus' })
  for (const without of ['wash', ['seal', 'wash']]) {
    expect(await call('search_sessions', { query: 'walrus clams', without })).toMatchObject({
      sessions: [{ id, missing: ['clams'] }],
      exact: false,
      notice: expect.stringContaining('no session has all the words'),
    })
  }
  expect(await call('search_sessions', { query: 'walrus' })).not.toHaveProperty('notice')
})

test('a session whose transcript is gone is marked, and comes with what can still be done', async () => {
  const { sandbox, call } = await connect()
  const { id, path } = addClaude(sandbox, { prompt: 'feed the walrus' })
  addClaude(sandbox, { prompt: 'wash the walrus' })
  await call('search_sessions')
  rmSync(path)
  expect((await call('search_sessions', { query: 'feed' })).sessions).toMatchObject([{ id, sourceGone: true }])
  await expect(call('read_session', { id: 'walrus' })).rejects.toThrow('transcript gone · feed the walrus')
  for (const tool of ['read_session', 'review_session']) {
    const [advice, page] = [expect.stringContaining('cannot be resumed'), expect.stringContaining('feed the walrus')]
    expect(await call(tool, { id })).toMatchObject({ advice, page })
  }
})

test('a list that would be too long is cut', async () => {
  const { sandbox, call } = await connect()
  for (let made = 0; made < 50; made++) addClaude(sandbox, { prompt: '"walrus" '.repeat(50), cwd: '/a"'.repeat(300) })
  const { sessions, more } = await call('search_sessions', { query: 'walrus', limit: 50 })
  expect({ more, some: sessions.length > 5 }).toEqual({ more: true, some: true })
})

test('a session is read in pages, from its start, its end or some words', async () => {
  const { sandbox, call } = await connect()
  const answer = `${'海象 🦭 '.repeat(8000)}needle (x) ${'tail '.repeat(8000)}end`
  const { id } = addClaude(sandbox, { answer, command: 'npm test' })
  let whole = ''
  for (let offset = 0; offset !== null; ) {
    const { page, nextOffset } = await call('read_session', { id: id.slice(0, 8), offset })
    whole += page
    offset = nextOffset
  }
  expect(whole).toMatch(/^\[prompt 2026-04-13T10:00:00Z\]\nhello\n\n\[command .*\]\nnpm test\n/)
  expect(whole).toContain(answer)
  expect(whole).not.toContain('tooloutput')
  expect(await call('read_session', { id, offset: -4 })).toMatchObject({ page: 'end\n', nextOffset: null })
  expect((await call('read_session', { id, seek: 'NEEDLE (x' })).page.slice(0, 1100)).toContain('needle (x)')
})

test('a page from any offset is well formed and bounded', () => {
  const long = '"'.repeat(999)
  const concerns = Array(99).fill({ kind: 'collision', says: long })
  const session = { client: 'claude', id: 'a', title: '\x01'.repeat(999), cwd: long, updatedAt: AT, concerns }
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(60_000), (unit, offset) => {
      const text = unit.repeat(50_000 / unit.length)
      const reply = pageReply(session, text, offset)
      const { page, offset: from, nextOffset } = parsed(reply)
      expect(reply.length).toBeLessThanOrEqual(LIMITS.mcpReplyChars)
      expect(page.isWellFormed()).toBe(true)
      expect(page).toBe(text.slice(from, nextOffset ?? undefined))
    }),
    { seed: 1 },
  )
})

test('open sessions come with what they wait for', async () => {
  const { sandbox, call } = await connect()
  agentIn(sandbox, 'blog').run('ls')
  agentIn(sandbox, 'shop').ask('npm publish')
  expect((await call('list_open_sessions')).sessions).toMatchObject([
    { state: 'waiting', detail: 'permission', asks: 'Bash: npm publish' },
    { state: 'working', doing: 'Bash: ls', number: expect.any(Number), worktree: null, currentBranch: null },
  ])
})

test('the writers of a file come latest first', async () => {
  const { sandbox, call } = await connect()
  const file = `${CWD}/src/cart.ts`
  const writers = [AT, AT - DAY].map((at) => addClaude(sandbox, { file, at }))
  addClaude(sandbox, { file: `${CWD}/src/minicart.ts` })
  for (const path of [file, 'src/cart.ts']) {
    const { sessions } = await call('who_wrote_file', { path })
    expect(idsOf(sessions)).toEqual(idsOf(writers))
    expect(sessions[0]).toMatchObject({ files: [file], wroteAt: '2026-04-13T10:00:00Z' })
  }
})

test('a review has the facts, and its diff comes in pages', async () => {
  const { sandbox, call } = await connect()
  const long = wrote(`${CWD}/long.js`, `${'one line\n'.repeat(5000)}last\x1b[2J\n`)
  const [prompt, ...steps] = cartSteps()
  const { id } = addWorked(sandbox, [prompt, long, ...steps])
  const review = await call('review_session', { id })
  expect(review).toMatchObject({ id, failure: null, concerns: [{ kind: 'checkFailed' }], nextOffset: null })
  expect(review.page).toMatch(/All tests pass.*failed +npm test.*731 !== 730.*\+5001 -0 +long.js/s)
  let whole = ''
  for (let offset = 0; offset !== null; ) {
    const { page, nextOffset } = await call('review_session', { id, diff: true, offset })
    whole += page
    offset = nextOffset
  }
  expect(whole).toContain(`${'+one line\n'.repeat(5000)}+last<U+001B>[2J\n`)
  expect((await call('read_session', { id })).page).toMatch(/, failed, exit 1\]\nnpm test\n\[output.*\nnot ok 1/)
})

test('a search takes a pull request, or looks through the output of sessions that are not hidden', async () => {
  const { sandbox, call } = await connect({ hide: [{ folder: '/home/dev/private' }] })
  const steps = () => [...cartSteps(), ran('ls', 'walrus.txt')]
  const { id } = addWorked(sandbox, steps())
  addWorked(sandbox, steps(), { cwd: '/home/dev/private' })
  expect((await call('search_sessions', { query: '#7' })).sessions[0].id).toBe(id)
  expect(await call('search_sessions', { output: 'walrus.txt' })).toMatchObject({
    sessions: [{ id, snippet: expect.stringContaining('walrus.txt') }],
  })
})

test('a list says why a turn failed', async () => {
  const { sandbox, call } = await connect()
  agentIn(sandbox, 'shop').fail()
  expect(await call('list_open_sessions')).toMatchObject({
    sessions: [{ group: 'failed', failure: { message: 'API Error: 500', resetsAt: null }, concerns: [] }],
    counts: { failed: 1, done: 0 },
  })
})

test('bad input gets a reason, and the server goes on', async () => {
  const { call } = await connect()
  await expect(call('read_session', { id: 'nothing' })).rejects.toThrow('no session matches')
  await expect(call('search_sessions', { since: 'lately' })).rejects.toThrow('YYYY-MM-DD')
  await expect(call('search_sessions', { client: 'x'.repeat(99_999) })).rejects.toThrow('there is no client')
  await expect(call('search_sessions', { limit: 5000 })).rejects.toThrow('limit')
  expect((await call('search_sessions')).sessions).toEqual([])
})

test('it ends with its input, and no other command loads the SDK', () => {
  const sandbox = createSandbox()
  expect(sandbox.runWith({ input: '' }, 'mcp')).toMatchObject({ status: 0, stdout: '', stderr: '' })
  const text = (name) => readFileSync(join(dirname(CLI), name), 'utf8')
  const chunks = readdirSync(dirname(CLI)).filter((name) => name.endsWith('.js'))
  const [sdk, ...others] = chunks.filter((name) => text(name).includes('notifications/initialized'))
  expect(others).toEqual([])
  const users = chunks.flatMap((name) =>
    text(name)
      .split('\n')
      .filter((line) => line.includes(sdk)),
  )
  expect(users).toEqual([expect.stringMatching(/load: \(\) => .*require\("\.\/mcp-/)])
})

test('a hidden session is read only by its whole id', async () => {
  const { sandbox, call } = await connect({ hide: [{ folder: '/home/dev/private' }] })
  const { id } = addClaude(sandbox, { prompt: 'walrus', cwd: '/home/dev/private' })
  await expect(call('read_session', { id: id.slice(0, 4) })).rejects.toThrow('no session matches')
  await expect(call('review_session', { id: id.slice(0, 4) })).rejects.toThrow('no session matches')
  for (const tool of ['read_session', 'review_session']) expect((await call(tool, { id })).page).toContain('walrus')
})

test('a session that is hidden while the server runs is no longer handed out', async () => {
  const { sandbox, call } = await connect()
  const { id } = agentIn(sandbox, 'private')
  const written = addClaude(sandbox, { cwd: '/home/dev/code/private', file: '/home/dev/code/private/a.ts' })
  const calls = [
    ['search_sessions', { query: 'private' }],
    ['list_open_sessions'],
    ['who_wrote_file', { path: 'a.ts' }],
  ]
  const listed = () => Promise.all(calls.map(async (each) => idsOf((await call(...each)).sessions).sort()))
  expect(await listed()).toEqual([[id, written.id].sort(), [id], [written.id]])
  sandbox.write('perch-data/config.json', '{ "hide": [{ "folder": "/home/dev/code/private" }] }')
  expect(await listed()).toEqual([[], [], []])
  await expect(call('read_session', { id: id.slice(0, 8) })).rejects.toThrow('no session matches')
  sandbox.write('perch-data/config.json', '{ "hide": [{ "folder": ')
  await expect(call('search_sessions')).rejects.toThrow('not valid JSON')
})

test('a reply names the files that could not be read', async () => {
  const { sandbox, call } = await connect()
  const { id } = addClaude(sandbox)
  const path = addUnreadable(sandbox)
  for (const each of [['search_sessions'], ['read_session', { id }], ['who_wrote_file', { path: 'a.ts' }]]) {
    expect((await call(...each)).warnings).toEqual([expect.stringContaining(`could not read ${path}`)])
  }
})

test('of two sessions with one id, the client chooses', async () => {
  const { sandbox, call } = await connect()
  const { id } = addCodex(sandbox, { prompt: 'seal' })
  addClaude(sandbox, { id, prompt: 'walrus' })
  await expect(call('read_session', { id })).rejects.toThrow(`${id} (codex)`)
  expect((await call('read_session', { id, client: 'claude' })).page).toContain('walrus')
  expect((await call('read_session', { id, client: 'codex' })).page).toContain('seal')
})

test('an id may be a number, and a ref that fits several lists the place and the state of each', async () => {
  const { sandbox, client, call } = await connect()
  agentIn(sandbox, 'shop').ask('npm publish')
  const [{ id, number }] = (await call('list_open_sessions')).sessions
  for (const tool of ['read_session', 'review_session']) expect(await call(tool, { id: number })).toMatchObject({ id })

  const ids = ['billing', 'web'].map((name) => addClaude(sandbox, { cwd: `/code/${name}`, branch: 'fix/login' }).id)
  const { isError, content } = await client.callTool({ name: 'read_session', arguments: { id: 'fix/login' } })
  expect(isError).toBe(true)
  expect(content[0].text).toContain(`${ids[0]} (claude) billing (fix/login) · ended`)
  expect(content[0].text).toContain(`${ids[1]} (claude) web (fix/login) · ended`)
})

test('an open session among those that a ref fits has its number, and the branch that it is on now', () => {
  const stored = openSession({ state: 'ended' })
  expect(candidateLine(stored, [openSession({ ...WAITING, currentBranch: 'cart' })])).toBe(
    'id-1 (claude) shop (cart) · [1] waiting: permission · Title',
  )
})
