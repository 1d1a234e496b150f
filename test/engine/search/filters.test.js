import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, DAY, find, idsOf } from '../../support/sessions.js'

const sandbox = createSandbox({ cleanUp: afterAll })
const [shop, tree] = [join(sandbox.home, 'shop'), join(sandbox.home, 'trees/hotfix')]
sandbox.write('shop/.git/HEAD', 'ref: refs/heads/main\n')
sandbox.write('shop/.git/worktrees/hotfix/commondir', '../..\n')
sandbox.write('trees/hotfix/.git', `gitdir: ${shop}/.git/worktrees/hotfix\n`)
mkdirSync(join(shop, 'api'))
const sessions = {
  shop: addClaude(sandbox, { cwd: shop, file: `${shop}/src/cart.ts`, at: AT - DAY / 12 }),
  api: addCodex(sandbox, { cwd: `${shop}/api`, at: AT - 2 * DAY }),
  tree: addClaude(sandbox, { cwd: tree, file: `${tree}/src/cart.ts`, at: AT - 5 * DAY }),
  shopping: addClaude(sandbox, { cwd: `${shop}ping`, file: `${shop}ping/src/minicart.ts`, at: AT - 10 * DAY }),
  cafe: addClaude(sandbox, { cwd: '/srv/café'.normalize('NFD'), file: '/srv/100%_é.ts', at: AT - 40 * DAY }),
}
const named = (names) => names.split(' ').flatMap((name) => sessions[name]?.id ?? [])

test.each([
  [{ client: 'codex' }, 'api'],
  [{ client: 'Claude' }, 'shop tree shopping cafe'],
  [{ client: 'all' }, 'shop api tree shopping cafe'],
  [{ project: 'shop' }, 'shop api tree'],
  [{ project: 'SHOP/' }, 'shop api tree'],
  [{ project: '~/shop' }, 'shop api tree'],
  [{ project: '~/shop/api/' }, 'api'],
  [{ project: '~/trees/hotfix' }, 'tree'],
  [{ project: 'café' }, 'cafe'],
  [{ project: '/srv/café' }, 'cafe'],
  [{ project: 'sho' }, ''],
  [{ file: 'cart.ts' }, 'shop tree'],
  [{ file: 'src/cart.ts' }, 'shop tree'],
  [{ file: '~/shop/src/cart.ts' }, 'shop tree'],
  [{ file: '~/shop/src' }, 'shop tree'],
  [{ file: '100%_é.ts' }, 'cafe'],
  [{ file: '%' }, ''],
  [{ since: '3h' }, 'shop'],
  [{ since: '7d' }, 'shop api tree'],
  [{ since: '2w' }, 'shop api tree shopping'],
  [{ since: '2026-04-10' }, 'shop api'],
  [{ project: 'shop', client: 'claude', since: '3d' }, 'shop'],
  [{ client: 'codex', limit: '1' }, 'api'],
])('%j keeps: %s', async (options, names) => {
  expect(idsOf(await find(sandbox, '', options))).toEqual(named(names))
  expect(idsOf(await find(sandbox, 'hello', { ...options, sort: 'time' }))).toEqual(named(names))
})

test('a relative path is taken from the current folder', () => {
  const from = (...args) => idsOf(JSON.parse(sandbox.runWith({ cwd: shop }, 'find', '--json', ...args).stdout))
  expect(from('--project', '.')).toEqual(named('shop api tree'))
  expect(from('--file', './src/cart.ts')).toEqual(named('shop tree'))
})

test('--model is --client', () => {
  expect(idsOf(sandbox.json('find', '--model', 'codex'))).toEqual(named('api'))
})

test("a date starts at the user's own midnight", () => {
  const since = (TZ) => JSON.parse(sandbox.runWith({ env: { TZ } }, 'find', '--json', '--since', '2026-04-13').stdout)
  expect(idsOf(since('UTC'))).toEqual(named('shop'))
  expect(since('Pacific/Honolulu')).toEqual([])
})

test('a worktree is marked, and belongs to its repository', () => {
  expect(sandbox.json('show', sessions.tree.id)).toMatchObject({ project: 'shop', projectPath: shop, worktree: tree })
  expect(sandbox.run('find', '--project', tree).stdout).toContain('hello  [worktree]\n')
})

test.each([
  ['--client', 'gpt', /claude, codex.*or all/],
  ['--since', 'lately', /YYYY-MM-DD.*Nd or Nh/],
  ['--since', '2026-02-30', /YYYY-MM-DD/],
  ['--until', 'soon', /--until cannot be.*a weekday/],
  ['--without', '+ -', /no word in it/],
  ['--without', ' ', /needs a value/],
  ['--branch', '', /needs a value/],
  ['--sort', 'constructor', /score, time or client/],
  ['--limit', '0', /whole number from 1/],
  ['--limit', '-3', /whole number from 1/],
  ['--project', '', /needs a value/],
  ['--file', '--json', /needs a value/],
])('%s "%s" exits 2 and says what is accepted', (option, value, accepted) => {
  const stderr = expect.stringMatching(accepted)
  expect(sandbox.run('find', option, value)).toMatchObject({ status: 2, stdout: '', stderr })
})

test('a branch or a project that no session has is named, with those near it', () => {
  const own = createSandbox()
  addClaude(own, { cwd: '/srv/web-shop', branch: 'dev/fix-order' })
  const said = (...args) => own.run('find', ...args).stderr
  for (const branch of ['fix-order', 'DEV/fix_order', 'origin/dev/fix-order']) {
    expect(said('--branch', branch)).toBe(
      `perch: no session was on the branch "${branch}". Did you mean dev/fix-order?\n`,
    )
  }
  expect(said('--project', 'shop', '--output', 'hello')).toContain('Did you mean web-shop?')
  expect(said('--branch', 'main')).toContain('whole name')
  expect(said('--branch', 'dev/fix-order', '--client', 'codex')).toBe('perch: no session matches\n')
})
