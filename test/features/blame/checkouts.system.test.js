import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createShop, TAX, text } from '../../support/blame.js'

const commitBy = (agent, repository, flag = '') =>
  agent.run(`git add -A && git commit ${flag} -m "Add tax"`, () => {
    const sha = repository.commit('Add tax')
    return flag ? '' : `[tax ${sha.slice(0, 7)}] Add tax`
  })

describe('a worktree that is removed', () => {
  function inWorktree(place, branch = 'tax') {
    const workshop = createShop()
    const { shop, sandbox, repository, session } = workshop
    shop.git('worktree', 'add', '-b', branch, join(sandbox.home, place))
    const worktree = repository(place, { exists: true })
    const agent = session('a', worktree.folder, branch)
    agent.write('tax.js', TAX)
    const squash = () => {
      shop.git('merge', '--squash', branch)
      shop.commit('Tax (#7)')
      shop.git('worktree', 'remove', worktree.folder)
      shop.git('branch', '-D', branch)
    }
    return { ...workshop, worktree, agent, squash }
  }
  const hows = async (shop) => [...new Set((await shop.lines('tax.js')).map(({ how }) => how))]

  test('after perch saw it', async () => {
    const { shop, worktree, squash } = inWorktree('other/x', 'dev')
    expect(await worktree.blame('tax.js')).toBe('aaaaa')
    worktree.commit()
    squash()
    expect(await hows(shop)).toEqual(['edit'])
  })

  test('unseen, is known by a commit that the session made', async () => {
    const { shop, worktree, agent, squash } = inWorktree('other/x', 'dev')
    commitBy(agent, worktree)
    squash()
    expect(await hows(shop)).toEqual(['edit'])
  })

  test.each([
    ['code/shop/.claude/worktrees/x', 'dev', 'edit'],
    ['code/shop-tax', 'tax', 'likely'],
    ['worktrees/1f3a/shop', 'dev', 'likely'],
  ])('unseen, is known by its place %s', async (place, branch, how) => {
    const { shop, worktree, squash } = inWorktree(place, branch)
    worktree.commit()
    squash()
    expect(await hows(shop)).toEqual([how])
  })

  test('unseen, is known by its branch', async () => {
    const { shop, worktree } = inWorktree('other/x')
    worktree.commit()
    shop.git('worktree', 'remove', worktree.folder)
    shop.git('merge', 'tax')
    shop.git('branch', '-d', 'tax')
    expect(await hows(shop)).toEqual(['likely'])
  })

  test('still gives a quiet commit its hash, and a rejected one is none', async () => {
    const { sandbox, shop, worktree, agent } = inWorktree('other/x')
    agent.run('git commit -qm Rejected && npm test', () => 'lint failed', true)
    commitBy(agent, worktree, '-q')
    agent.run('git commit -qm Kept && npm test', () => void worktree.commit('Kept'), true)
    const show = async () => (await sandbox.engine().show({ session: agent.name, include: ['work'] })).work.commits
    await show()
    shop.git('worktree', 'remove', worktree.folder)
    expect(await show()).toMatchObject([
      { sha: shop.git('rev-parse', 'tax~'), subject: 'Add tax' },
      { sha: shop.git('rev-parse', 'tax'), subject: 'Kept' },
    ])
  })
})

test('of two worktrees with the same lines, each has its own, and so has the commit that one makes', async () => {
  const { shop, sandbox, repository, session } = createShop()
  const [first, second] = ['a', 'b'].map((letter) => {
    shop.git('worktree', 'add', join(sandbox.home, letter))
    const worktree = repository(letter, { exists: true })
    const agent = session(letter, worktree.folder, letter)
    agent.write('tax.js', TAX)
    return { worktree, agent }
  })
  expect([await first.worktree.blame('tax.js'), await second.worktree.blame('tax.js')]).toEqual(['aaaaa', 'bbbbb'])
  commitBy(first.agent, first.worktree, '-q')
  shop.commit()
  shop.git('cherry-pick', 'a')
  expect(await shop.blame('tax.js')).toBe('aaaaa')
})

test("another system's folder is not taken for the current one", () => {
  const { shop, sandbox, session } = createShop()
  session('a', 'C:\\code\\till').run(`cat > tax.js <<'EOF'\n${TAX}EOF`, () => '')
  shop.write('tax.js', TAX)
  expect(sandbox.runWith({ cwd: shop.folder }, 'blame', 'tax.js').stdout).toContain('No session is known for 5 lines')
})

describe('a repository that', () => {
  test.each(['a quiet commit', 'two files', 'its name'])('was moved is known by %s', async (evidence) => {
    const { shop, sandbox, repository, agent } = createShop()
    const a = agent('a')
    a.write('tax.js', TAX)
    if (evidence === 'two files') a.write('fee.js', text('export const HANDLING_FEE = 120'))
    if (evidence === 'a quiet commit') commitBy(agent('b'), shop, '-q')
    else shop.commit()
    const place = evidence === 'its name' ? 'shop' : 'store'
    renameSync(shop.folder, join(sandbox.home, place))
    expect(await repository(place, { exists: true }).blame('tax.js')).toBe('aaaaa')
  })

  test('was cloned shares its credits both ways', async () => {
    const { shop, sandbox, repository, session, agent } = createShop()
    agent('a').write('tax.js', TAX)
    shop.commit()
    shop.git('clone', '.', join(sandbox.home, 'copy'))
    const copy = repository('copy', { exists: true })
    session('b', copy.folder).edit('tax.js', '19', '21')
    copy.commit()
    shop.git('pull', copy.folder)
    expect([await shop.blame('tax.js'), await copy.blame('tax.js')]).toEqual(['baaaa', 'baaaa'])
  })

  test('a session reached by a link is the same', async () => {
    const { shop, sandbox, session } = createShop()
    symlinkSync(shop.folder, join(sandbox.home, 'link'))
    session('a', join(sandbox.home, 'link')).write('tax.js', TAX)
    expect(await shop.blame('tax.js')).toBe('aaaaa')
  })

  test.each([
    ['other/shop', false],
    ['code/till', true],
    ['code/shop-admin', true],
    ['code/shop/vendor/till', false],
    ['code/shop/vendor/till', true],
  ])('is unrelated gets no credit for the same file: %s, gone: %s', async (place, isGone) => {
    const { shop, repository, session } = createShop()
    const other = repository(place)
    const agent = session('a', other.folder)
    agent.write('tax.js', TAX)
    commitBy(agent, other)
    if (isGone) rmSync(other.folder, { recursive: true })
    shop.write('tax.js', TAX)
    expect(await shop.blame('tax.js')).toBe('.....')
  })

  const SETTINGS = {
    '.gitignore': text('node_modules/', 'dist/', 'coverage/'),
    'tsconfig.json': text('{', '  "compilerOptions": { "module": "nodenext" }', '}'),
  }
  test.each([
    ['code/chess', true],
    ['code/chess', false],
    ['other/shop', true],
  ])('is gone is not known by the files that every project has: %s, seen: %s', async (place, isSeen) => {
    const { shop, repository, session } = createShop()
    const other = repository(place)
    const agent = session('a', other.folder)
    for (const [name, content] of Object.entries(SETTINGS)) agent.write(name, content)
    if (isSeen) expect(await other.blame('.gitignore')).toBe('aaa')
    rmSync(other.folder, { recursive: true })
    for (const [name, content] of Object.entries(SETTINGS)) shop.write(name, content)
    shop.commit()
    expect([await shop.blame('.gitignore'), await shop.blameCommit('HEAD')]).toEqual(['...', []])
  })

  test('is another one passes on nothing through its removed worktree', async () => {
    const { shop, sandbox, repository, session } = createShop()
    const till = repository('code/till')
    till.commit()
    till.git('worktree', 'add', '-b', 'tax', join(sandbox.home, 'code/shop-tax'))
    const worktree = repository('code/shop-tax', { exists: true })
    session('a', worktree.folder, 'tax').write('tax.js', TAX)
    expect(await worktree.blame('tax.js')).toBe('aaaaa')
    rmSync(worktree.folder, { recursive: true })
    shop.write('tax.js', TAX)
    expect(await shop.blame('tax.js')).toBe('.....')
  })

  test('was moved after perch saw it is known by its name and its own code', async () => {
    const { shop, sandbox, repository, agent } = createShop()
    agent('a').write('tax.js', TAX)
    shop.commit()
    expect(await shop.blame('tax.js')).toBe('aaaaa')
    renameSync(shop.folder, join(sandbox.home, 'shop'))
    expect(await repository('shop', { exists: true }).blame('tax.js')).toBe('aaaaa')
  })

  test('was moved does not take a subfolder for itself', async () => {
    const { shop, sandbox, repository, session } = createShop()
    const agent = session('a', join(shop.folder, 'server'))
    agent.write('tax.js', TAX)
    shop.write('tax.js', TAX)
    commitBy(agent, shop)
    renameSync(shop.folder, join(sandbox.home, 'store'))
    const store = repository('store', { exists: true })
    expect([await store.blame('server/tax.js'), await store.blame('tax.js')]).toEqual(['aaaaa', '.....'])
  })
})
