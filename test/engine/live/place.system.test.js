import { expect, test } from 'vitest'
import { shopWithWorktrees } from '../../support/worktrees.js'

async function placesOf({ engine }) {
  return (await engine().status()).sessions.map(({ worktree, currentBranch }) => [worktree, currentBranch])
}

test('an open session is where its client has moved it, whatever it wrote before', async () => {
  const shop = shopWithWorktrees()
  const tax = shop.worktree('tax', 'shop/.claude/worktrees/tax')
  const session = shop.session(0, shop.main)
  session.add({ type: 'worktree-state', worktreeSession: { originalCwd: shop.main.folder } })
  session.moveTo(tax).write('src/cart.js').open()
  expect(await placesOf(shop)).toEqual([[tax.folder, 'tax']])
  const shown = await shop.engine().show({ session: { client: 'claude', id: session.id } })
  expect(shown.session).toMatchObject({ worktree: tax.folder, cwd: shop.main.folder })
  session.moveTo(shop.main).open()
  expect(await placesOf(shop)).toEqual([[null, 'main']])
})

test('one that began in the main checkout is in the worktree that it last wrote code in, while that is there', async () => {
  const shop = shopWithWorktrees()
  const tax = shop.worktree('tax')
  const session = shop.session(0, shop.main).write('src/cart.js', '', tax.folder).write('PLAN.md').open()
  expect(await placesOf(shop)).toEqual([[tax.folder, 'tax']])
  session.write('src/cart.js').write('a.js', '', shop.checkoutAt('api').folder)
  expect(await placesOf(shop)).toEqual([[null, 'main']])
  session.write('src/tax.js', '', tax.folder)
  shop.main.git('worktree', 'remove', '--force', tax.folder)
  expect(await placesOf(shop)).toEqual([[null, 'main']])
})

test('its writes there collide with those of a session in that worktree, until a commit in it', async () => {
  const shop = shopWithWorktrees()
  const tax = shop.worktree('tax')
  const visitor = shop.session(0, shop.main).write('src/cart.js', 'a', tax.folder).open()
  tax.commit()
  shop.session(1, tax).write('src/cart.js', 'b').open()
  const kinds = async () =>
    (await shop.engine().status()).sessions.flatMap(({ concerns }) => concerns.map(({ kind }) => kind))
  expect(await kinds()).toEqual([])
  visitor.write('src/cart.js', 'c', tax.folder)
  expect(await kinds()).toEqual(['collision', 'collision'])
})

test('a detached checkout is on no branch, unless a rebase of one has detached it', async () => {
  const shop = shopWithWorktrees()
  shop.session(0, shop.main).write('src/cart.js').open()
  shop.main.commit()
  shop.main.git('checkout', '--detach')
  expect(await placesOf(shop)).toEqual([[null, 'HEAD']])
  shop.main.git('checkout', '-b', 'tax')
  shop.main.git('-c', 'sequence.editor=echo break >', 'rebase', '--interactive', 'HEAD')
  expect(shop.main.git('branch', '--show-current').trim()).toBe('')
  expect(await placesOf(shop)).toEqual([[null, 'tax']])
})
