import { expect, test } from 'vitest'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, DAY, find, idsOf } from '../../support/sessions.js'

test.each([
  ['a title beats a prompt', 'walrus', { title: 'walrus' }, { title: 'Other', prompt: 'walrus' }],
  ['a prompt beats a reply', 'walrus', { title: 'Other', prompt: 'walrus' }, { answer: 'walrus' }],
  ['a word beats the start of another', 'cart', { answer: 'cart' }, { answer: 'cartography' }],
  ['many mentions beat one', 'walrus', { answer: 'walrus '.repeat(9) }, { answer: 'walrus' }],
  ['a phrase beats its words apart', 'rate limit', { answer: 'a rate limit' }, { answer: 'limit the frame rate' }],
  ['a short text beats a long one', 'walrus', { answer: 'walrus' }, { answer: `walrus ${'and so on '.repeat(5000)}` }],
])('%s, though it is older', async (_, query, better, worse) => {
  const sandbox = createSandbox()
  const sessions = [addClaude(sandbox, { ...better, at: AT - 300 * DAY }), addClaude(sandbox, worse)]
  expect(idsOf(await find(sandbox, query))).toEqual(idsOf(sessions))
  expect(idsOf(await find(sandbox, query, { limit: '1' }))).toEqual([sessions[0].id])
  expect(idsOf(await find(sandbox, query, { sort: 'time' }))).toEqual(idsOf(sessions).reverse())
})

test.each(['walrus', ''])('of equal matches for "%s", the latest comes first', async (query) => {
  const sandbox = createSandbox()
  const [middle, latest, oldest] = [2, 1, 3].map((days) =>
    addClaude(sandbox, { answer: 'walrus', at: AT - days * DAY }),
  )
  expect(idsOf(await find(sandbox, query))).toEqual(idsOf([latest, middle, oldest]))
})

test('a word that occurs is not taken for a typo of another', async () => {
  const sandbox = createSandbox()
  const [cart] = ['cart', 'card'].map((answer) => addClaude(sandbox, { answer }))
  expect(idsOf(await find(sandbox, 'cart'))).toEqual([cart.id])
})

test('a typo is forgiven even if another session has the same one', async () => {
  const sandbox = createSandbox()
  const [meant] = ['checkout migration', 'a migartion'].map((prompt) => addClaude(sandbox, { prompt }))
  expect((await find(sandbox, 'checkout migartion'))[0]).toMatchObject({ id: meant.id, missing: [] })
})

test.each(['client', 'model'])('--sort %s groups by client, and keeps the order within each', async (sort) => {
  const sandbox = createSandbox()
  const sessions = [addClaude(sandbox), addClaude(sandbox, { at: AT - 2 * DAY }), addCodex(sandbox, { at: AT - DAY })]
  expect(idsOf(await find(sandbox, '', { sort }))).toEqual(idsOf(sessions))
})

test('twenty sessions are listed unless --limit says otherwise', async () => {
  const sandbox = createSandbox()
  for (let count = 0; count < 25; count++) addClaude(sandbox)
  expect(await find(sandbox)).toHaveLength(20)
  expect(await find(sandbox, 'hello', { limit: '23' })).toHaveLength(23)
})
