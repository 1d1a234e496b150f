import { expect, test } from 'vitest'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, DAY } from '../../support/sessions.js'

const SCATTERED = 'think about how each of our customers reads their orders, and print it all as a list for them'

async function history(sessions, config) {
  const sandbox = createSandbox()
  if (config) sandbox.write('perch-data/config.json', JSON.stringify(config))
  for (const [age, session] of sessions.entries()) addClaude(sandbox, { at: AT - age * DAY, ...session })
  const engine = sandbox.engine()
  await engine.search({ limit: 0 })
  const search = (query, more) =>
    engine.search({ query, limit: 20, byLetters: true, totals: true, cached: true, ...more })
  const titles = async (...args) => (await search(...args)).found.map(({ title }) => title)
  return { sandbox, engine, search, titles }
}

test('the word itself comes first, then its letters, then a near spelling, and scattered letters not at all', async () => {
  const { search, titles } = await history([
    { title: SCATTERED },
    { title: 'Near', answer: 'See thcrap.' },
    { title: 'Fix thumbnail cropping' },
    { title: 'Word', answer: 'Renamed it thcrop.', branch: 'rename' },
  ])
  expect((await titles('thcrop')).slice(0, 2)).toEqual(['Word', 'Fix thumbnail cropping'])
  expect(await titles('thcrop')).not.toContain(SCATTERED)
  const { found, isGuess } = await search('shop thcrp')
  expect([found[0].title, isGuess]).toEqual(['Fix thumbnail cropping', false])
  expect(found[0].letters).toMatchObject({ project: [[0, 4]], branch: [] })
  expect(found.map(({ title }) => title)).toContain('Near')
  expect(await titles('thmbcrp', { byLetters: false })).toEqual([])
  expect(await titles('"thmbcrp"')).toEqual([])
})

test('a session with all the words precedes the letters, even if one that lacks a word scores higher', async () => {
  const { titles } = await history([
    { title: 'Invoice invoice', prompt: 'invoice', answer: 'The invoice.' },
    { title: 'Invoice thumbnail cropping' },
    { title: 'Both', command: 'cat thcrop', answer: 'An invoice.' },
  ])
  const all = ['Both', 'Invoice thumbnail cropping', 'Invoice invoice']
  for (const limit of [1, 2, 3]) expect(await titles('invoice thcrop', { limit })).toEqual(all.slice(0, limit))
})

test('a loose match is a guess, and only a few are listed', async () => {
  const { search } = await history(Array(12).fill({ title: 'Fix thumbnail cropping' }))
  expect(await search('xhbc')).toMatchObject({ isGuess: true, totals: { sessions: 10 } })
})

test('filters, hiding and titles only apply', async () => {
  const { titles } = await history(
    [
      { title: 'Fix thumbnail cropping', answer: 'It was sharp.' },
      { title: 'Tune', branch: 'thumb-crop' },
      { title: 'Hidden thumbnail cropping', cwd: '/home/dev/secret' },
    ],
    { hide: [{ folder: '/home/dev/secret' }] },
  )
  expect(await titles('thcrop')).toEqual(['Fix thumbnail cropping', 'Tune'])
  expect(await titles('thcrop', { all: true })).toHaveLength(3)
  expect(await titles('thcrop', { titlesOnly: true })).toEqual(['Fix thumbnail cropping'])
  expect(await titles('thcrop', { filter: { branch: 'thumb-crop' } })).toEqual(['Tune'])
  expect(await titles('thcrop', { filter: { without: ['sharp'] } })).toEqual(['Tune'])
  expect(await titles('thcrop', { filter: { until: AT - DAY / 2 } })).toEqual(['Tune'])
})

test('a larger limit only adds rows, each session is listed once, and a new title is found', async () => {
  const kinds = [{ title: 'Fix thumbnail cropping' }, { answer: 'thcrop' }, { title: 'thcrop' }, { title: 'Other' }]
  const { sandbox, engine, search, titles } = await history([...kinds, ...kinds])
  for (const [query, sort] of [['thcrop'], ['thcrop shop'], ['thcrp shop'], ['thcrop', 'time']]) {
    const ids = async (limit) => (await search(query, { limit, sort })).found.map(({ id }) => id)
    const all = await ids(20)
    expect(new Set(all).size).toBe(all.length)
    for (const limit of [1, 3, 5]) {
      expect(await ids(limit)).toEqual(all.slice(0, limit))
      expect((await search(query, { limit, sort })).totals.sessions).toBe(all.length)
    }
  }
  addClaude(sandbox, { title: 'Payment webhooks' })
  await engine.search({ limit: 0 })
  expect(await titles('paywh')).toEqual(['Payment webhooks'])
})
