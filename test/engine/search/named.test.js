import { expect, test, vi } from 'vitest'
import { Engine } from '../../../src/engine/engine.ts'
import { createSandbox } from '../../support/perch.js'
import { addSession, committed, highlighted, opened } from '../../support/printed.js'
import { idsOf } from '../../support/sessions.js'

const SHA = '3f9c2ab41d7e5c0b8a6f4e2d1c0b9a8f7e6d5c4b'
const URL = 'https://github.com/acme/shop/pull/7'

function setUp(traceCommit) {
  const sandbox = createSandbox()
  const search = (query, request) => {
    const perch = sandbox.open()
    const others = perch.extensions.map(({ traceCommit: _, ...extension }) => extension)
    return new Engine({ ...perch, extensions: [...others, { traceCommit }] }).search({ query, limit: 20, ...request })
  }
  return { sandbox, search, find: async (...asked) => idsOf((await search(...asked)).found) }
}

test('a hash of any length or case, or its URL, finds who made the commit before who mentions it', async () => {
  const { sandbox, search, find } = setUp()
  const maker = addSession(sandbox, committed(SHA.slice(0, 9), 'Round the total'))
  const mention = addSession(sandbox, [], { prompt: `revert ${SHA.slice(0, 7)}` })
  addSession(sandbox, committed('3f9c2ac', 'A near spelling'))
  const urls = [`https://github.com/acme/shop/commit/${SHA}#diff-1`, `${URL}/commits/${SHA}`]
  for (const query of [SHA.slice(0, 7), ` ${SHA.toUpperCase()}\n`, SHA.padEnd(64, '0'), ...urls]) {
    expect(await find(query)).toEqual([maker.id, mention.id])
  }
  expect(await find('3f9c2ab5')).toEqual([mention.id])
  const { found, isGuess, totals } = await search(SHA, { limit: 1, totals: true })
  expect(found).toMatchObject([{ matchedIn: 'commit', snippet: 'made commit 3f9c2ab41: Round the total' }])
  expect([highlighted(found[0]), isGuess, totals.sessions]).toEqual([['3f9c2ab41'], false, 2])
})

test('a pull request is found by its number, or by a URL of its own repository', async () => {
  const { sandbox, search, find } = setUp()
  const shop = addSession(sandbox, opened(URL))
  const blog = addSession(sandbox, opened('https://github.com/acme/blog/pull/7'))
  const byUrl = addSession(sandbox, [], { prompt: `review ${URL}/files` })
  const byNumber = addSession(sandbox, [], { answer: 'This follows #7.' })
  addSession(sandbox, opened(`${URL}0`), { prompt: 'acme shop on github.com: pull 7 items, see #70' })
  expect(await find('#7')).toEqual(idsOf([blog, shop, byNumber, byUrl]))
  for (const query of [
    URL,
    `${URL}/files?w=1`,
    `${URL}#issuecomment-1`,
    'github.com/Acme/Shop/pull/7',
    'acme/shop#7',
  ]) {
    expect(await find(query)).toEqual(idsOf([shop, byUrl]))
  }
  for (const query of ['#8', URL.replace('acme', 'me'), URL.replace('github', 'gitlab')]) {
    expect(await find(query)).toEqual([])
  }
  expect((await search(URL)).found[0]).toMatchObject({
    matchedIn: 'pullRequest',
    snippet: `opened pull request #7: ${URL}`,
  })
})

test.each([true, false])('a fork that copied them did not make them (marked: %s)', async (marked) => {
  const { sandbox, find } = setUp()
  const first = addSession(sandbox, [...committed('3f9c2ab', 'Round'), ...opened(URL)])
  addSession(sandbox, [], { forkOf: first, marked })
  expect([await find(SHA), await find('#7')]).toEqual([[first.id], [first.id]])
})

test('filters and hiding hold for a maker', async () => {
  const { sandbox, find } = setUp()
  const { id } = addSession(sandbox, committed('3f9c2ab', 'Round'))
  expect(await find(SHA, { filter: { client: 'codex' } })).toEqual([])
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ client: 'claude' }] }))
  expect([await find(SHA), await find(SHA, { all: true })]).toEqual([[], [id]])
})

test('a hash that no session recorded is traced in the folder of the caller, or of the project', async () => {
  const trace = vi.fn()
  const { sandbox, search } = setUp(trace)
  const sessions = [addSession(sandbox, []), addSession(sandbox, [])]
  const subject = 'Use password=hunter2Xy9zQ'
  trace.mockResolvedValue({ subject, sessions: sessions.map(({ id }) => ({ client: 'claude', id })) })
  const snippet = 'wrote lines of commit 3f9c2ab41d7e: Use password=[masked]'
  expect((await search(SHA.toUpperCase(), { cwd: '/here' })).found).toMatchObject(
    sessions.map(({ id }) => ({ id, snippet, matchedIn: 'commit' })),
  )
  await search(SHA, { cwd: '/here', filter: { project: { name: 'shop' } } })
  expect(trace.mock.calls.map((call) => call.slice(1))).toEqual([
    [SHA, ['/here']],
    [SHA, ['/home/dev/code/shop']],
  ])
  trace.mockRejectedValue(new Error('it hangs'))
  expect(await search(SHA, { cwd: '/here' })).toMatchObject({
    found: [],
    warnings: [{ message: expect.stringContaining('it hangs') }],
  })
})

test("git is not asked about words, a recorded hash or a session's id, nor by a cached search", async () => {
  const trace = vi.fn()
  const { sandbox, search, find } = setUp(trace)
  const { id } = addSession(sandbox, committed('3f9c2ab', 'Round'))
  for (const query of ['hello', SHA, id.slice(0, 8), id]) expect(await find(query, { cwd: '/here' })).toEqual([id])
  expect(await search('1234567a', { cwd: '/here', cached: true })).toMatchObject({ found: [], mayFindMore: true })
  expect(trace).not.toHaveBeenCalled()
})

test('a word of hex letters is still a word', async () => {
  const { sandbox, find } = setUp()
  const { id } = addSession(sandbox, [], { prompt: 'they deface the page' })
  expect(await find('defaced')).toEqual([id])
})
