// Queries that say what a session was about, and not what it said.
import fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { guessNotice } from '../../../src/model/search/notice.ts'
import { highlightsIn } from '../../../src/model/search/snippet.ts'
import { parseSearch } from '../../../src/ui/search-options.ts'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY, find, idsOf } from '../../support/sessions.js'

const marked = ({ snippet, highlights }) => highlights.map((range) => snippet.slice(...range))
const ask = (sandbox, query, { everyWord, ...options } = {}) =>
  sandbox.engine({ now: AT }).search({ ...parseSearch({ query, ...options }, {}, AT), everyWord })

describe('among sessions that share its other words', () => {
  const sandbox = createSandbox({ cleanUp: afterAll })
  const { id } = addClaude(sandbox, { title: 'Fix thumbnail cropping', prompt: 'the images look off', at: AT - DAY })
  const login = addClaude(sandbox, {
    title: 'Login bug',
    prompt: 'where did I put the form, and how were we to fix it',
  })
  addClaude(sandbox, { title: 'Build problem', prompt: 'a problem with the build' })

  test.each([
    ['thumbnail bug', ['bug']],
    ['cropping problem', ['problem']],
    ['where did I fix how the thumbnails were cropped', []],
    ['thumbnial crops', []],
  ])('%s finds "Fix thumbnail cropping" first', async (query, missing) => {
    expect((await find(sandbox, query))[0]).toMatchObject({ id, missing })
  })

  test.each([
    ['thumbnail bug', 'no session has all the words; these have some'],
    ['thumbnial', 'no session has all the words as typed; these have near ones'],
    ['"cropping thumbnail"', 'no session has all that is in quotes; these have some of it'],
    ['where were the thumbnails cropped', undefined],
    ['xylophone', undefined],
  ])('%s comes with the notice: %s', async (query, notice) => {
    expect(guessNotice(await ask(sandbox, query))).toBe(notice)
  })

  test('the notice is about the sessions that pass the filter', async () => {
    expect((await ask(sandbox, 'fix thumbnail')).isGuess).toBe(false)
    expect(await ask(sandbox, 'fix thumbnail', { since: 'today' })).toMatchObject({
      isGuess: true,
      found: [{ id: login.id }],
    })
  })

  test('by time, those with every word come first', async () => {
    expect(idsOf(await find(sandbox, 'fix thumbnail', { sort: 'time' }))).toEqual([id, login.id])
  })

  test.each([
    ['fix thumbnail', false],
    ['thumbnails cropped', false],
    ['"thumbnail cropping"', false],
    ['thumbnail bug', true],
    ['thumbnial', true],
    ['thumbnail not cropping', true],
    ['"cropping thumbnail"', true],
    ['thumbnail yesterday', true],
  ])('for a caller that acts on it, %s is a guess: %s', async (query, isGuess) => {
    const result = await ask(sandbox, query, { everyWord: true })
    expect(result.isGuess).toBe(isGuess)
    expect(isGuess ? result.found[0].id : idsOf(result.found).join()).toBe(id)
  })
})

test.each([
  ['cropped', 'cropping'],
  ['caching', 'cache'],
  ['cache', 'caching'],
  ['retried', 'retry'],
  ['retry', 'retries'],
  ['migrate', 'migration'],
  ['configuration', 'configured'],
  ['deployment', 'deploys'],
  ['wrote', 'writing'],
  ['breaks', 'broken'],
  ['run', 'ran'],
])('%s finds %s, and marks it whole', async (query, word) => {
  const sandbox = createSandbox()
  addClaude(sandbox, { answer: `a random text, ${word} at last` })
  expect((await find(sandbox, query)).map(marked)).toEqual([[word]])
})

test('a word with the same stem is found, and is not enough to act on', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: 'a university' })
  expect(await ask(sandbox, 'universal', { everyWord: true })).toMatchObject({ isGuess: true, found: [{ id }] })
})

const FAR = ' lorem ipsum'.repeat(100)

test.each([
  ['all the words beat some', 'walrus tusk', { answer: 'tusk of a walrus' }, { answer: 'walrus walrus' }],
  ['words together beat words apart', 'walrus tusk', { answer: `tusk, walrus${FAR}` }, { answer: `tusk${FAR} walrus` }],
  [
    'a title beats a prompt with the phrase',
    'walrus tusk',
    { title: 'Walrus tusk' },
    { title: 'Other', prompt: 'walrus tusk' },
  ],
  [
    'a phrase in a reply beats a prompt with its words',
    'walrus tusk',
    { answer: 'walrus tusk' },
    { title: 'Other', prompt: 'tusk of a walrus' },
  ],
  [
    'a word beats filler and a vague word',
    'where did we have the walrus thing',
    { answer: 'a walrus' },
    { answer: 'where did we have the thing' },
  ],
  [
    'filler as typed counts a little',
    'sign out page',
    { answer: 'a page to sign out' },
    { answer: 'a page to sign in' },
  ],
  ['a short title beats a long one', 'walrus', { prompt: 'walrus tusk' }, { prompt: `walrus${FAR}` }],
  ['a project is near every word', 'zoo walrus', { answer: 'walrus', cwd: '/srv/zoo' }, { answer: `zoo${FAR} walrus` }],
  ['a time that is named counts', 'walrus 3 days ago', { answer: 'walrus' }, { answer: 'walrus walrus' }],
])('%s, though it is older', async (_, query, better, worse) => {
  const sandbox = createSandbox()
  const sessions = [addClaude(sandbox, { ...better, at: AT - 3 * DAY }), addClaude(sandbox, worse)]
  expect(idsOf((await ask(sandbox, query)).found)).toEqual(idsOf(sessions))
})

test('a session of the time that is named does not lack the words that name it', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: 'walrus', at: AT - DAY })
  const other = addClaude(sandbox, { answer: 'a seal', at: AT - DAY })
  addClaude(sandbox)
  expect(await ask(sandbox, 'walrus yesterday')).toMatchObject({ isGuess: false, found: [{ id, missing: [] }] })
  expect(idsOf((await ask(sandbox, 'what did I do yesterday')).found)).toEqual([other.id, id])
  expect(idsOf((await ask(sandbox, 'yesterday')).found)).toEqual([other.id, id])
})

test('a Chinese sentence finds a session that has some of it', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: '已修复缩略图裁剪' })
  addClaude(sandbox, { answer: '登录页面的问题' })
  const [first] = await find(sandbox, '我在哪里处理过缩略图的裁剪问题')
  expect(first.id).toBe(id)
  expect(marked(first)).toEqual(['缩略图裁剪'])
  expect(first.missing).toEqual(['我在哪里处理过', '的', '问题'])
})

test('the snippet is where the words are together, and names its message', async () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { prompt: 'a walrus', answer: `a tusk${FAR} the walrus lost its tusk${FAR} walrus` })
  const [found] = await find(sandbox, 'tusk walrus')
  expect(found).toMatchObject({
    matchedIn: 'reply',
    matchedAt: AT,
    snippet: expect.stringContaining('walrus lost its tusk'),
  })
})

describe('phrases and --without', () => {
  const sandbox = createSandbox({ cleanUp: afterAll })
  const add = (session) => addClaude(sandbox, session).id
  const whole = ['the Connection\n  Pool leaks', 'see getConnectionPool()', 'connection_pool'].map((answer) =>
    add({ answer }),
  )
  const titled = add({ title: 'Size the connection pool' })
  const apart = [
    'a pool of connection tests',
    'connection pools',
    'connection to the pool',
    'connectionpool pool connection',
  ].map((answer) => add({ answer }))
  const sorted = async (query, options) => idsOf(await find(sandbox, query, options)).sort()

  test.each(['"connection pool"', '“connection pool”', '"connection pool" leaks'])(
    '%s keeps those that have it',
    async (query) => {
      expect(await sorted(query)).toEqual([...whole, titled])
    },
  )

  test.each(['connection pool', '"connection pool', 'connection 5" pool 7"'])('%s is only words', async (query) => {
    expect(await sorted(query)).toEqual([...whole, titled, ...apart])
  })

  test('only the whole phrase is marked', async () => {
    const { needles } = await ask(sandbox, '"connection pool" leaks')
    const text = 'a pool, connection-Pool, getConnectionPool, connection pools, connectionpool, a leak, leaks'
    const marks = marked({ snippet: text, highlights: highlightsIn(text, needles) })
    expect(marks).toEqual(['connection-Pool', 'ConnectionPool', 'leaks'])
  })

  test('filler counts inside a phrase', async () => {
    expect(await sorted('"connection to the pool"')).toEqual([apart[2]])
    expect(marked((await find(sandbox, '"connection to the pool"'))[0])).toEqual(['connection to the pool'])
  })

  test.each([
    [['connection pool'], apart],
    [['connection pool', 'test'], apart.slice(1)],
    [['pool'], []],
    [
      ['poo', 'projects'],
      [...whole, titled, ...apart],
    ],
  ])('--without %j', async (without, left) => {
    expect(await sorted('connection', { without })).toEqual(left)
    expect(await sorted('', { without })).toEqual(left)
  })
})

test('a phrase is found behind any number of sessions that only have its words, and is counted', async () => {
  const sandbox = createSandbox()
  const having = Array.from({ length: 25 }, () => addClaude(sandbox, { answer: `a rate limit${FAR}`, at: AT - DAY }))
  for (let count = 0; count < 30; count++) addClaude(sandbox, { title: 'Limit the rate' })
  expect(idsOf(having)).toEqual(expect.arrayContaining(idsOf(await find(sandbox, '"rate limit"'))))
  const { totals } = await sandbox.engine().search({ query: '"rate limit"', limit: 1, totals: true })
  expect(totals.sessions).toBe(25)
})

test('whatever the words, the sessions that have any are found, with what they lack, in one order at any limit', async () => {
  const words = ['walrus', 'baboon', 'cheetah', 'dingo', 'echidna', '支付']
  const sandbox = createSandbox()
  const texts = fc.sample(fc.array(fc.constantFrom(...words, FAR), { minLength: 1, maxLength: 6 }), {
    seed: 1,
    numRuns: 40,
  })
  const sessions = texts.map((has, index) => ({
    has,
    ...addClaude(sandbox, { answer: has.join(' '), at: AT - index }),
  }))
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(words, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 1, max: 30 }),
      async (asked, limit) => {
        const { found, needles } = await ask(sandbox, asked.join(' '), { limit: '100' })
        const lacks = sessions.map(({ id, has }) => [id, asked.filter((word) => !has.includes(word))])
        expect(new Map(found.map(({ id, missing }) => [id, missing]))).toEqual(
          new Map(lacks.filter(([, { length }]) => length < asked.length)),
        )
        for (const { snippet, highlights } of found) expect(highlightsIn(snippet, needles)).toEqual(highlights)
        expect(idsOf(await find(sandbox, asked.join(' '), { limit: `${limit}` }))).toEqual(idsOf(found).slice(0, limit))
      },
    ),
    { seed: 1, numRuns: 25 },
  )
})

test('of two phrases that no session has together, either is enough, in any order', async () => {
  const sandbox = createSandbox()
  const [push, dead] = ['force push', 'dead code', 'code to push'].map((answer) => addClaude(sandbox, { answer }).id)
  for (const query of ['"force push" "dead code"', '"dead code" "force push"']) {
    const { found, isGuess } = await ask(sandbox, query)
    expect(isGuess).toBe(true)
    expect(Object.fromEntries(found.map(({ id, missing }) => [id, missing[0]]))).toEqual({
      [push]: '"dead code"',
      [dead]: '"force push"',
    })
  }
})

test.each([
  ['Error: unknown command "rename" for "bd"', 'Error: unknown command "unlink" for "bd"'],
  ['relation "rename" does not exist', 'relation "orders" does not exist'],
])('the quotes of the pasted error %s rule nothing out', async (query, answer) => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer })
  addClaude(sandbox, { answer: 'rename it with bd' })
  expect((await find(sandbox, query))[0]).toMatchObject({ id, missing: ['rename'] })
})

test('a word that is two side by side in a session finds it, as a guess', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer: 'use fast-glob for a walrus, and its tusk' })
  expect(await ask(sandbox, 'fastglob')).toMatchObject({ isGuess: true, found: [{ id, missing: [] }] })
  expect(await find(sandbox, 'walrustusk')).toEqual([])
})

test('a typo that a session also made finds first the one with all the words', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { prompt: 'investigate why CI failed', at: AT - DAY })
  addClaude(sandbox, { prompt: 'investiagte the login' })
  expect((await find(sandbox, 'investiagte CI'))[0].id).toBe(id)
})

test("no session lacks won't", async () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { answer: 'the server does not start' })
  expect(await ask(sandbox, "server won't start")).toMatchObject({ isGuess: false, found: [{ missing: [] }] })
})

test('a short word is marked whole, and as a start only where it is no word', async () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { title: 'City map', answer: 'a circle in CI' })
  expect((await find(sandbox, 'ci')).map(marked)).toEqual([['CI']])
  expect((await find(sandbox, 'ma')).map(marked)).toEqual([['ma']])
})
