import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CART, createShop, createWorkshop, text } from '../../support/blame.js'

const FEE = text(
  'export function feeOn(amount) {',
  '  const share = shareFor(amount)',
  '',
  '  return amount * share',
  '}',
)
const HEAD = '// Fees of the payment provider.\n'
const cut = (agent, from = 'cart.js') => agent.edit(from, FEE, '')
const paste = (agent, to = 'fee.js') => agent.write(to, HEAD + FEE)

describe("a person's function that a session moves to another file stays theirs", () => {
  const ways = {
    'cut, then written': (agent) => [cut(agent), paste(agent)],
    'written, then cut': (agent) => [paste(agent), cut(agent)],
    'in two commits': (agent, shop) => [paste(agent), shop.commit(), cut(agent)],
    'through a third file': (agent) => [cut(agent), paste(agent, 'draft.js'), cut(agent, 'draft.js'), paste(agent)],
  }
  const inGitOnly = {
    'by writing the first file anew': (agent) => [paste(agent), agent.overwrite('cart.js', CART)],
    'by a script': (agent, shop) => [paste(agent), shop.write('cart.js', CART)],
  }
  test.each([
    ...Object.keys({ ...ways, ...inGitOnly }).map((way) => [way, true]),
    ['cut, then written', false],
    ['through a third file', false],
  ])('%s (committed before: %s)', async (way, isCommitted) => {
    const { shop, agent } = createShop()
    shop.write('cart.js', FEE + CART)
    if (isCommitted) shop.commit()
    ;({ ...ways, ...inGitOnly })[way](agent('a'), shop)
    expect(await shop.blame('fee.js')).toBe('a.....')
    shop.commit()
    expect(await shop.blame('fee.js')).toBe('a.....')
  })

  test('when the first file is deleted, and the commit counts only what is new', async () => {
    const { shop, agent } = createShop()
    shop.write('all.js', FEE + CART.repeat(4))
    shop.commit()
    paste(agent('a'))
    rmSync(join(shop.folder, 'all.js'))
    shop.commit()
    expect([await shop.blame('fee.js'), await shop.blameCommit('HEAD')]).toEqual(['a.....', ['a 1']])
  })

  test('in a folder that is in no repository', async () => {
    const { repository, session } = createWorkshop()
    const notes = repository('notes', { exists: true })
    notes.write('cart.js', FEE + CART)
    ways['cut, then written'](session('a', notes.folder))
    expect(await notes.blame('fee.js')).toBe('a.....')
  })
})

test.each([true, false])("a session's function stays that session's (committed before: %s)", async (isCommitted) => {
  const { shop, agent } = createShop()
  agent('a').edit('cart.js', 'export', `${FEE}export`)
  if (isCommitted) shop.commit()
  const b = agent('b')
  cut(b)
  paste(b)
  expect(await shop.blame('fee.js')).toBe('baaaaa')
  shop.commit()
  expect(await shop.blameCommit('HEAD')).toEqual(isCommitted ? ['b 1'] : ['a 5', 'b 1'])
  const c = agent('c')
  cut(c, 'fee.js')
  c.edit('cart.js', /$/, FEE)
  shop.commit()
  expect(await shop.blame('cart.js')).toBe('....aaaaa')
})

test('a function that was copied elsewhere for a while was not moved', async () => {
  const { shop, agent } = createShop()
  const a = agent('a')
  paste(a)
  a.edit('cart.js', 'export', `${FEE}export`)
  cut(a)
  expect(await shop.hows('fee.js')).toEqual(Array(6).fill('edit'))
})

test("without the other files' past, as in a partial clone, a line is only likely", async () => {
  const { shop, agent } = createShop()
  const blob = shop.git('rev-parse', 'HEAD:cart.js')
  paste(agent('a'))
  shop.change('cart.js', 'sum', 'all')
  shop.commit()
  rmSync(join(shop.folder, '.git/objects', blob.slice(0, 2), blob.slice(2)))
  expect(await shop.hows('fee.js')).toEqual(Array(6).fill('likely'))
})
