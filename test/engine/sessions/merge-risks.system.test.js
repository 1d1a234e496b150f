import { readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CART, shopWithWorktrees } from '../../support/worktrees.js'

const [FIRST, LAST] = [CART.replace('one', 'first'), CART.replace('seven', 'last')]

/** Session 0 is open in the main checkout, and session 1 has ended in a worktree. Both changed the cart. */
function diverged(name) {
  const shop = shopWithWorktrees()
  const tax = shop.worktree('tax', name)
  const ours = shop.session(0, shop.main).write('src/cart.js', FIRST).open()
  const theirs = shop.session(1, tax).write('src/cart.js', LAST)
  return { ...shop, tax, ours, theirs }
}

async function risksOf({ engine }, { id }, later) {
  await engine().act('index', {})
  const { sessions } = await engine(later).status()
  return sessions.find((each) => each.id === id).concerns.filter(({ kind }) => kind === 'mergeRisk')
}

test.each(['shop-tax', 'shop/.claude/worktrees/tax'])(
  'names the file, the branch and the session in %s',
  async (name) => {
    const shop = diverged(name)
    const { main, tax, ours, theirs } = shop
    expect(await risksOf(shop, ours)).toEqual([
      {
        kind: 'mergeRisk',
        says: `another session wrote src/cart.js on tax, which will meet this at the merge: claude ${theirs.id} "Task 1"`,
        brief: 'the same file changed on tax',
        merge: {
          here: { checkout: main.folder, branch: 'main' },
          there: { checkout: tax.folder, branch: 'tax' },
          isMerged: false,
          files: [{ path: 'src/cart.js', sessions: [{ client: 'claude', id: theirs.id }] }],
        },
      },
    ])
    expect(await risksOf(shop, theirs.open())).toMatchObject([{ brief: 'the same file changed on main' }])
  },
)

test.each([
  ['a merge', ({ main }) => main.git('merge', 'tax')],
  ['a merge the other way', ({ tax }) => tax.git('merge', 'main')],
  ['a rebase', ({ tax }) => tax.git('rebase', 'main')],
  ['a squash', ({ main }) => [main.git('merge', '--squash', 'tax'), main.commit()]],
  [
    'a squash whose lines are changed again',
    ({ main }) => [main.git('merge', '--squash', 'tax'), main.commit(), main.write('src/cart.js', 'All new\n')],
  ],
  ['a cherry-pick', ({ main }) => main.git('cherry-pick', 'tax')],
  ['a revert', ({ tax }) => tax.git('revert', '--no-edit', 'HEAD')],
  ['the removal of the worktree', ({ main, tax }) => main.git('worktree', 'remove', tax.folder)],
  ['the loss of its folder', ({ tax }) => rmSync(tax.folder, { recursive: true })],
])('outlasts commits, and ends with %s', async (_, end) => {
  const shop = diverged('shop/.claude/worktrees/tax')
  shop.main.commit()
  shop.tax.commit()
  expect(await risksOf(shop, shop.ours)).toHaveLength(1)
  end(shop)
  expect(await risksOf(shop, shop.ours)).toEqual([])
})

test('a session whose work both have is not named for a later change to its file', async () => {
  const shop = shopWithWorktrees()
  shop.session(2, shop.main).write('src/cart.js', FIRST)
  shop.main.commit()
  const ours = shop.session(0, shop.worktree('tax')).write('src/cart.js', `${FIRST}tax\n`).open()
  shop.main.write('src/cart.js', `by hand\n${FIRST}`)
  expect(await risksOf(shop, ours)).toEqual([])
})

test('a new file counts, and the plan, an ignored file and the same change do not', async () => {
  const shop = shopWithWorktrees()
  const sessions = [shop.session(0, shop.worktree('tax')).open(), shop.session(1, shop.worktree('ship'))]
  for (const each of sessions) each.write('PLAN.md').write('.env').write('src/cart.js', FIRST).write('src/né w*.js')
  expect(await risksOf(shop, sessions[0])).toMatchObject([{ merge: { files: [{ path: 'src/né w*.js' }] } }])
})

test('a write counts where it was made, wherever its session began and by whatever link', async () => {
  const shop = shopWithWorktrees()
  const [tax, link] = [shop.worktree('tax'), join(shop.sandbox.home, 'link')]
  symlinkSync(shop.main.folder, link)
  const ours = shop.session(0, { folder: link }).write('src/cart.js', FIRST).open()
  shop.session(1, shop.main).write('src/cart.js', LAST, tax.folder)
  expect(await risksOf(shop, ours)).toMatchObject([{ brief: 'the same file changed on tax' }])
})

test('a hidden session is not named, nor is its branch', async () => {
  const shop = diverged()
  shop.sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ folder: shop.tax.folder }] }))
  const risks = await risksOf(shop, shop.ours)
  expect(risks).toMatchObject([
    { says: 'another session wrote src/cart.js in another worktree, which will meet this at the merge' },
  ])
  expect(JSON.stringify(risks)).not.toMatch(new RegExp(`tax|${shop.theirs.id}`))
})

test('git is not asked twice, and where it cannot tell nothing is said until it can', async () => {
  const shop = diverged()
  const config = readFileSync(join(shop.main.folder, '.git/config'), 'utf8')
  shop.main.write('.git/config', '[broken')
  expect(await risksOf(shop, shop.ours)).toEqual([])
  shop.main.write('.git/config', config)
  expect(await risksOf(shop, shop.ours, 120_000)).toHaveLength(1)
  shop.main.write('.git/config', '[broken')
  expect(await risksOf(shop, shop.ours, 600_000)).toHaveLength(1)
})
