// A merge risk from the first edit until the main branch has both changes.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { call, result } from '../../support/claude.js'
import { CART, shopWithWorktrees } from '../../support/worktrees.js'

const FILE = 'src/cart.js'
const cart = (line) => CART.replace('four', line)
const BOTH = [['on vat'], ['on tax']]
const NONE = [[], []]

/** Two open sessions have changed one line, on `tax` and on `vat`, and committed. */
function conflicting({ folder, more = () => {} } = {}) {
  const shop = shopWithWorktrees()
  const { main } = shop
  const [tax, vat] = [shop.worktree('tax', folder), shop.worktree('vat')]
  const a = shop.session(0, tax).write(FILE, cart('with tax')).open()
  const b = shop.session(1, vat).write(FILE, cart('with vat')).open()
  more(vat)
  tax.commit('Tax')
  vat.commit('Vat')
  const rows = async () => {
    await shop.engine().act('index', {})
    const { sessions } = await shop.engine().status()
    return [a, b].map(({ id }) => sessions.find((each) => each.id === id))
  }
  const risks = async () => (await rows()).map(({ concerns }) => concerns.filter(({ kind }) => kind === 'mergeRisk'))
  return {
    ...{ ...shop, tax, vat, a, b, rows, risks },
    /** Where each of the two is told that the file changed. */
    warned: async () => (await risks()).map((some) => some.map(({ brief }) => brief.split('changed ')[1])),
    merge: (branch) => main.git('merge', '--no-ff', '--no-edit', branch),
    squash: (branch) => [main.git('merge', '--squash', branch), main.commit('Squashed')],
    /** Perch has seen it. */
    remove: async () => [await rows(), main.git('worktree', 'remove', tax.folder), main.git('branch', '-D', 'tax')],
  }
}

function stop(checkout, ...words) {
  expect(() => checkout.git(...words)).toThrow()
  expect(checkout.git('status', '--short')).toContain(`UU ${FILE}`)
}

const resolve = (checkout, line) => [checkout.write(FILE, cart(line)), checkout.commit('Resolved')]

describe('once the first is merged', () => {
  test.each([
    ['merge', 'shop-tax'],
    ['squash', 'shop-tax'],
    ['merge', 'shop/.claude/worktrees/tax'],
  ])('by a %s, and %s is removed, the second is warned against main until it has that', async (how, folder) => {
    const shop = conflicting({ folder })
    const { main, vat, a } = shop
    shop[how]('tax')
    expect(await shop.warned()).toEqual(BOTH)
    await shop.remove()
    expect((await shop.risks())[1]).toEqual([
      {
        kind: 'mergeRisk',
        says: `another session's change to ${FILE} is now on main, and will meet this at the merge: claude ${a.id} "Task 0"`,
        brief: 'the same file changed on main',
        merge: {
          here: { checkout: vat.folder, branch: 'vat' },
          there: { checkout: main.folder, branch: 'main' },
          isMerged: true,
          files: [{ path: FILE, sessions: [{ client: 'claude', id: a.id }] }],
        },
      },
    ])
    stop(vat, 'rebase', 'main')
    expect(await shop.warned()).toEqual([[], ['on main']])
    vat.write(FILE, cart('either'))
    vat.git('add', FILE)
    vat.git('-c', 'core.editor=true', 'rebase', '--continue')
    expect(await shop.warned()).toEqual(NONE)
  })

  test('a worktree that goes on to other work leaves the warning too', async () => {
    const shop = conflicting()
    shop.squash('tax')
    shop.tax.git('switch', '-c', 'old', 'main~')
    expect(await shop.warned()).toEqual([[], ['on main']])
  })

  test('an edit whose lines are not recorded counts by its time', async () => {
    const shop = shopWithWorktrees()
    const [tax, vat] = [shop.worktree('tax'), shop.worktree('vat')]
    shop.session(0, vat).write(FILE, cart('with vat')).open()
    shop.session(1, tax).add(call('edit', 'Edit', { file_path: join(tax.folder, FILE) }), result('edit', 'Done'))
    tax.write(FILE, cart('tax'))
    tax.commit()
    await shop.engine().act('index', {})
    shop.main.git('merge', 'tax')
    shop.main.git('worktree', 'remove', tax.folder)
    expect((await shop.engine().status()).sessions).toMatchObject([{ concerns: [{ merge: { isMerged: true } }] }])
  })

  test.each([
    ['rebase', 'main'],
    ['rebase', '--apply', 'main'],
    ['merge', 'main'],
    ['cherry-pick', 'tax'],
  ])('it holds while a %s %s is stopped on the conflict, and the branch keeps its name', async (...words) => {
    const shop = conflicting()
    shop.merge('tax')
    stop(shop.vat, ...words)
    expect(await shop.warned()).toEqual(BOTH)
    expect((await shop.rows())[1].currentBranch).toBe('vat')
    shop.vat.git(words[0], '--abort')
    expect(await shop.warned()).toEqual(BOTH)
  })

  test.each([
    [
      'a session there changes the line again',
      (shop) => [shop.session(2, shop.main).write(FILE, cart('more')), shop.main.commit()],
    ],
    ['the user changes another line', ({ main }) => [main.write(FILE, `zero\n${cart('with tax')}`), main.commit()]],
    [
      'a third branch changes the line again',
      (shop) => [resolve(shop.worktree('third'), 'more'), shop.main.git('merge', 'third')],
    ],
  ])('it holds when, on main, %s', async (_, change) => {
    const shop = conflicting()
    shop.squash('tax')
    await shop.remove()
    change(shop)
    expect(await shop.warned()).toEqual([[], ['on main']])
  })

  test('an edit of the line on main is not taken for the squash of a branch that has other files', async () => {
    const shop = conflicting({ more: (vat) => vat.write('src/vat.js', 'vat\n') })
    shop.squash('tax')
    resolve(shop.main, 'more')
    expect(await shop.warned()).toEqual(BOTH)
  })

  test('git is not asked again while nothing changes', async () => {
    const shop = conflicting()
    shop.merge('tax')
    await shop.remove()
    await shop.warned()
    // Any git would now fail, and so end the warning.
    shop.main.write('.git/config', '[broken')
    expect(await shop.warned()).toEqual([[], ['on main']])
  })
})

test('work that was given up with its worktree is not taken for what main has since', async () => {
  const shop = conflicting()
  await shop.remove()
  resolve(shop.main, 'by hand')
  expect(await shop.warned()).toEqual(NONE)
})

test("a removed worktree's work is nothing to a session that began with it", async () => {
  const shop = conflicting()
  shop.merge('tax')
  await shop.remove()
  shop.vat.git('reset', '--hard', 'main')
  shop.b.write(FILE, cart('with vat'))
  shop.main.write(FILE, `zero\n${cart('with tax')}`)
  shop.main.commit()
  expect(await shop.warned()).toEqual(NONE)
})

const squashWith = (finish) => (shop) => [shop.squash('tax'), stop(shop.main, 'merge', '--squash', 'vat'), finish(shop)]
const WAYS = {
  merges: (shop) => [shop.merge('tax'), stop(shop.main, 'merge', 'vat'), resolve(shop.main, 'either')],
  'squashes that keep both lines': squashWith(({ main }) => resolve(main, 'with tax\nwith vat')),
  'squashes that join the lines': squashWith(({ main }) => resolve(main, 'with tax and vat')),
  'squashes with a new line': squashWith(({ main }) => resolve(main, 'either')),
  'squashes that a session resolves': squashWith((shop) => [
    shop.session(2, shop.main).write(FILE, cart('with tax and vat')),
    shop.main.commit(),
  ]),
  picks: ({ main }) => [main.git('cherry-pick', 'tax'), stop(main, 'cherry-pick', 'vat'), resolve(main, 'either')],
}

describe.each(Object.keys(WAYS))('once main has both by %s', (way) => {
  test('it ends, with both worktrees or with one', async () => {
    const shop = conflicting()
    WAYS[way](shop)
    expect(await shop.warned()).toEqual(NONE)
    await shop.remove()
    expect(await shop.warned()).toEqual(NONE)
  })

  test("a fresh edit brings it back only in a worktree that lacks the other's change", async () => {
    const shop = conflicting()
    WAYS[way](shop)
    const edit = () => shop.a.write(FILE, `${readFileSync(join(shop.tax.folder, FILE), 'utf8')}eight\n`)
    edit()
    // The session that resolved the conflict wrote the file too.
    expect(await shop.warned()).toEqual(way.includes('session') ? [['on main', 'on vat'], ['on tax']] : BOTH)
    shop.tax.git('reset', '--hard', 'main')
    edit()
    expect(await shop.warned()).toEqual(NONE)
  })
})

test.each([[['vat']], [['--squash', 'vat']]])('it holds while main is stopped in merge %s', async (words) => {
  const shop = conflicting()
  shop.merge('tax')
  stop(shop.main, 'merge', ...words)
  expect(await shop.warned()).toEqual(BOTH)
})

test.each([
  ["git's own message", ['--no-edit']],
  ['its other files', ['-m', 'Second']],
])("a squash that drops the branch's line is known by %s", async (_, words) => {
  const shop = conflicting({ more: (vat) => vat.write('src/vat.js', 'vat\n') })
  squashWith(({ main }) => [main.git('checkout', '--ours', FILE), main.git('commit', '-a', ...words)])(shop)
  expect(await shop.warned()).toEqual(NONE)
})

test('a worktree that is added again does not bring it back', async () => {
  const shop = conflicting()
  WAYS.merges(shop)
  await shop.warned()
  rmSync(shop.tax.folder, { recursive: true })
  shop.main.git('worktree', 'add', '-f', shop.tax.folder, 'tax')
  expect(await shop.warned()).toEqual(NONE)
})

test("a later session's edit does not bring it back between the two that have met", async () => {
  const shop = conflicting()
  WAYS.merges(shop)
  const later = shop.session(2, shop.tax).write(FILE, `${cart('with tax')}eight\n`)
  expect(await shop.risks()).toMatchObject([[], [{ merge: { files: [{ sessions: [{ id: later.id }] }] } }]])
})

test('uncommitted work counts while a stopped rebase has it stashed', async () => {
  const shop = conflicting()
  shop.b.write('src/new.js', 'vat\n')
  shop.a.write('src/new.js', 'tax\n')
  shop.tax.commit()
  shop.vat.git('add', '-A')
  shop.merge('tax')
  stop(shop.vat, 'rebase', '--autostash', 'main')
  expect((await shop.risks())[1]).toMatchObject([{ merge: { files: [{ path: FILE }, { path: 'src/new.js' }] } }])
})
