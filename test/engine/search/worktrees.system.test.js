import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shopWithWorktrees } from '../../support/worktrees.js'

async function idsFor({ engine }, filter, more) {
  const { found } = await engine().search({ filter, limit: 20, ...more })
  return found.map(({ id }) => id).sort()
}

/** Three sessions wrote the cart, each in a checkout of its own, and one wrote that of another repository. */
function threeCheckouts() {
  const shop = shopWithWorktrees()
  const checkouts = [shop.main, shop.worktree('tax', 'far/tax'), shop.worktree('ship', 'shop/.claude/worktrees/ship')]
  const ids = checkouts.map((checkout, number) => shop.session(number, checkout).write('src/cart.js').id)
  shop.session(3, shop.checkoutAt('api')).write('src/cart.js')
  shop.session(4, shop.checkoutAt('shop/vendor/lib')).write('src/cart.js')
  return { ...shop, checkouts, ids }
}

test('a file or a folder in any checkout is that one in all of them, also after the worktrees are removed', async () => {
  const shop = threeCheckouts()
  const { main, checkouts, ids } = shop
  const check = async () => {
    for (const { folder } of checkouts) {
      for (const name of ['src/cart.js', 'src']) expect(await idsFor(shop, { file: join(folder, name) })).toEqual(ids)
      expect(await idsFor(shop, { file: join(folder, 'cart.js') })).toEqual([])
      expect(await idsFor(shop, { file: folder })).toEqual(expect.arrayContaining(ids))
    }
    expect(await idsFor(shop, { project: { path: main.folder } })).toEqual(expect.arrayContaining(ids))
    expect(await idsFor(shop, { project: { path: checkouts[1].folder } })).toHaveLength(1)
    expect(await idsFor(shop, { file: checkouts[1].folder })).not.toContain(shop.session(3, main).id)
    expect(await idsFor(shop, { file: 'shop/src/cart.js' })).toEqual(ids)
    expect(await idsFor(shop, { file: join(main.folder, 'src/cart.js') }, { sort: 'write' })).toEqual(ids)
  }
  await check()
  for (const { folder } of checkouts.slice(1)) main.git('worktree', 'remove', '--force', folder)
  await check()
  rmSync(main.folder, { recursive: true })
  await check()
})

test('a worktree in which no session ran, and a symlink, name the same files', async () => {
  const shop = threeCheckouts()
  const link = (name, target) => {
    symlinkSync(target, join(shop.sandbox.home, name))
    return join(shop.sandbox.home, name)
  }
  const linked = shop.session(5, { folder: link('used', shop.main.folder) }).write('src/cart.js')
  const paths = [
    join(shop.worktree('new').folder, 'src/cart.js'),
    join(link('top', shop.checkouts[1].folder), 'src/cart.js'),
    join(link('inner', join(shop.main.folder, 'src')), 'cart.js'),
  ]
  for (const file of paths) expect(await idsFor(shop, { file })).toEqual([...shop.ids, linked.id])
})

test('a write into a worktree from outside is found once that is gone', async () => {
  const shop = shopWithWorktrees()
  const [tax, nested] = [shop.worktree('tax'), shop.worktree('ship', 'shop/.claude/worktrees/ship')]
  const ids = [tax, nested].map(({ folder }, number) => shop.session(number, shop.main).write('a.js', '', folder).id)
  shop.main.git('worktree', 'remove', '--force', nested.folder)
  await shop.engine().act('index', {})
  shop.main.git('worktree', 'remove', '--force', tax.folder)
  expect(await idsFor(shop, { file: join(shop.main.folder, 'a.js') })).toEqual(ids)
})

test.each(['bare.git', 'bare/.bare'])(
  "the worktrees of the bare repository %s have each other's files",
  async (name) => {
    const shop = shopWithWorktrees()
    mkdirSync(join(shop.sandbox.home, 'bare'))
    shop.main.git('clone', '--bare', '.', join(shop.sandbox.home, name))
    const bare = shop.checkoutAt(name, { exists: true })
    const checkouts = ['one', 'two'].map((branch) => shop.worktree(branch, `bare/${branch}`, bare))
    const sessions = checkouts.map((checkout, number) => shop.session(number, checkout).write('src/cart.js').open())
    shop.session(2, shop.main).write('src/cart.js')
    const ids = sessions.map(({ id }) => id)
    expect(await idsFor(shop, { file: join(checkouts[0].folder, 'src/cart.js') })).toEqual(ids)
    expect(await idsFor(shop, { project: { path: checkouts[1].folder } })).toHaveLength(1)
    const open = (await shop.engine().status()).sessions
    expect(open.map(({ concerns }) => concerns.map(({ kind }) => kind))).toEqual([['mergeRisk'], ['mergeRisk']])
  },
)
