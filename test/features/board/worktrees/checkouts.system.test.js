import { renameSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../../src/model/limits.ts'
import { eventually, listen, nodeOf } from '../../../support/board.js'
import { changesOf, createShop, PLAN, ticksOf } from '../../../support/branches.js'

const namesOf = ({ worktrees }) => worktrees.map(({ name }) => name)
const at = (path) => `/model?${new URLSearchParams({ repo: path })}`

test("naming a worktree gives its repository's board, with every worktree's sessions on the one map", async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const [nested, loose] = [worktree('nested', { at: 'shop/.wt/nested' }), worktree('loose', { flags: ['--detach'] })]
  const board = await serve(join(loose.folder, 'src'))
  await board.edit(main, 'src/orders/basket.js')
  await board.edit(nested, 'src/pay/card.js')
  await board.edit(loose, 'stray.md')
  await board.edit(loose, 'src/ship/label.js', { session_id: 'visitor', cwd: main.folder })
  const model = await board.model()
  expect(model).toMatchObject({
    repositories: [{ path: main.folder, working: 4 }],
    runs: [
      { worktree: null, branch: 'main', componentId: 'orders', number: expect.any(Number) },
      { worktree: nested.folder, branch: 'nested', componentId: 'pay', recentTools: [{ detail: 'src/pay/card.js' }] },
      { worktree: loose.folder, branch: null, componentId: null },
      { id: 'visitor', worktree: null, componentId: 'ship' },
    ],
    offPlan: [{ file: 'stray.md', worktree: loose.folder }],
  })
  expect(namesOf(model)).toEqual(['main', 'nested', 'shop-loose'])
  expect(nodeOf(model, 'pay').recent).toMatchObject([{ file: 'src/pay/card.js', worktree: nested.folder }])
  expect((await board.daemon.get('/history?component=pay')).sessions).toMatchObject([{ files: ['src/pay/card.js'] }])
  expect(sandbox.run('board', nested.folder).stdout).toContain(board.daemon.url)
  expect((await board.daemon.get(at(nested.folder))).repoPath).toBe(main.folder)
})

test('one file in two worktrees is a risk for the merge, and in one checkout a collision', async () => {
  const { main, worktree, serve } = createShop()
  const [one, two] = [worktree('one'), worktree('two')]
  const board = await serve()
  for (const each of [one, two]) await board.edit(each, 'src/pay/index.js')
  for (const session_id of ['shop-one', 'other']) await board.edit(one, 'src/ship/index.js', { session_id })
  await board.shows(({ mergeRisks }) => mergeRisks).toHaveLength(1)
  const { mergeRisks, collisions } = await board.model()
  const [{ file, sessions, branches }] = mergeRisks
  expect([file, sessions.map((id, index) => `${id} ${branches[index]}`).sort()]).toEqual([
    'src/pay/index.js',
    ['shop-one one', 'shop-two two'],
  ])
  expect(collisions).toMatchObject([{ file: 'src/ship/index.js', worktree: one.folder }])

  one.commit('Pay')
  main.git('merge', 'one')
  main.git('worktree', 'remove', one.folder)
  await board.shows((model) => model.mergeRisks.map((risk) => risk.branches)).toEqual([['two', 'main']])
  two.git('reset', '--hard', 'main')
  await board.shows((model) => model.mergeRisks).toEqual([])
})

test('worktrees come and go while it runs, and one that is gone leaves its run and its address but no tab', async () => {
  const { sandbox, main, worktree, checkoutAt, serve } = createShop()
  const board = await serve()
  const { frames } = await listen(board.daemon)
  const streamed = (pick) => eventually(() => pick(frames.at(-1)))
  const [removed, pruned, moved] = ['removed', 'pruned', 'moved'].map((name) => worktree(name))
  await streamed(namesOf).toEqual(['main', 'moved', 'pruned', 'removed'])
  await board.edit(removed, 'src/pay/card.js')
  await board.finish(moved, 'basket', 'src/orders/basket.js')

  main.git('worktree', 'remove', '--force', removed.folder)
  rmSync(pruned.folder, { recursive: true })
  main.git('worktree', 'move', moved.folder, join(sandbox.home, 'elsewhere'))
  await streamed(({ worktrees }) => worktrees.map(({ path }) => path)).toEqual([
    main.folder,
    join(sandbox.home, 'elsewhere'),
  ])
  main.git('worktree', 'prune')
  checkoutAt('elsewhere', { exists: true }).git('switch', '-c', 'renamed')
  await streamed(changesOf).toEqual({ renamed: ['basket:done:seen'] })
  const model = await board.model()
  expect(model).toMatchObject({ repositories: [{ path: main.folder }], runs: [{ worktree: removed.folder }] })
  expect(Object.keys(model.hotFiles).sort()).toEqual(['src/orders/basket.js', 'src/pay/card.js'])
  for (const { folder } of [removed, pruned, moved])
    expect((await board.daemon.get(at(folder))).repoPath).toBe(main.folder)
  expect(board.daemon.log()).toBe('')
})

test("a removed worktree's writes keep its branch's name, also over a restart", async () => {
  const { main, worktree, serve } = createShop()
  const tax = worktree('tax')
  const board = await serve()
  await board.edit(tax, 'src/pay/card.js')
  await board.model()
  main.git('worktree', 'remove', '--force', tax.folder)
  const expected = { worktrees: [{ name: 'main' }], recentActivity: [{ worktree: tax.folder, worktreeName: 'tax' }] }
  await board.shows((model) => model).toMatchObject(expected)
  await board.daemon.stop()
  await (await serve()).shows((model) => model).toMatchObject(expected)
})

test('while the main checkout is moved away, its worktrees get no tabs of their own', async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const tax = worktree('tax')
  const board = await serve()
  await board.edit(tax, 'src/pay/card.js')
  await board.model()
  const away = join(sandbox.home, 'away')
  renameSync(main.folder, away)
  await board.hook({ folder: join(tax.folder, 'src') }, 'UserPromptSubmit', { prompt: 'go' })
  await board.shows(({ repositories }) => repositories).toMatchObject([{ path: main.folder, missing: 'gone' }])
  expect((await board.daemon.get(at(join(tax.folder, 'src')))).repoPath).toBe(main.folder)
  renameSync(away, main.folder)
  await board.shows(({ repositories }) => repositories).toMatchObject([{ path: main.folder, missing: null }])
})

test("a repository's tab does not count snoozed sessions", async () => {
  const { main, worktree, serve } = createShop()
  const [one, two] = [worktree('one'), worktree('two')]
  const board = await serve()
  for (const each of [main, one, two]) await board.hook(each, 'UserPromptSubmit', { prompt: 'go' })
  for (const each of [main, one]) await board.hook(each, 'PermissionRequest', { tool_name: 'Bash', tool_input: {} })
  await board.hook(two, 'StopFailure', { error: 'rate_limit' })
  const tabs = () => board.shows(({ repositories }) => repositories)
  await tabs().toMatchObject([{ waiting: 2, failed: 1 }])
  const { client } = (await board.model()).runs[0]
  for (const id of ['shop-one', 'shop-two'])
    await board.daemon.post(`/sessions/${client}/${id}/snooze`, { minutes: 30 })
  await tabs().toMatchObject([{ waiting: 1, failed: 0 }])
})

test('a worktree that was moved by hand is found by its session', async () => {
  const { sandbox, worktree, checkoutAt, serve } = createShop()
  renameSync(worktree('moved').folder, join(sandbox.home, 'elsewhere'))
  const board = await serve()
  await board.edit(checkoutAt('elsewhere', { exists: true }), 'src/pay/card.js')
  expect(await board.model()).toMatchObject({
    runs: [{ branch: 'moved', componentId: 'pay' }],
    worktrees: [{}, { name: 'moved' }],
  })
})

test("a new worktree in an old one's folder has none of its evidence", async () => {
  const { main, worktree, serve } = createShop()
  const board = await serve()
  const first = worktree('first', { at: 'slot' })
  await board.edit(first, 'src/orders/basket.js')
  await board.finish(first, 'basket', 'src/orders/more.js')
  main.git('worktree', 'remove', '--force', first.folder)
  await board.finish(worktree('second', { at: 'slot' }), 'basket')
  await board.shows(changesOf).toEqual({ second: ['basket:done:none'] })
})

test.each([
  ['bare.git', 'bare.git'],
  ['held/.bare', 'held'],
])('a bare repository at %s shows the plan of its default branch', async (place, root) => {
  const { sandbox, main, worktree, checkoutAt, serve } = createShop()
  main.git('clone', '--bare', '.', join(sandbox.home, place))
  if (place !== root) sandbox.write('held/.git', 'gitdir: ./.bare\n')
  const from = checkoutAt(place, { exists: true })
  const [basket, trunk] = [
    worktree('basket', { from, at: 'held/basket' }),
    worktree('main', { from, at: 'held/main', flags: ['main'] }),
  ]
  const board = await serve(basket.folder)
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  await board.shows(changesOf).toEqual({ basket: ['basket:done:seen'] })
  const model = await board.model()
  expect(model).toMatchObject({ repoPath: join(sandbox.home, root), planWorktree: trunk.folder, planTitle: 'Shop' })
  expect([namesOf(model), model.tree[0].name]).toEqual([['basket', 'main'], 'src'])
  basket.commit('Tick')
  trunk.git('merge', 'basket')
  await board.shows(ticksOf).toEqual(['basket:seen:basket'])
})

test('a subfolder with a plan of its own is one board across the worktrees', async () => {
  const { main, worktree, checkoutAt, serve } = createShop({ plan: null })
  main.write('web/PLAN.md', PLAN)
  main.commit('Plan')
  worktree('basket')
  const web = checkoutAt('shop-basket/web', { exists: true })
  const board = await serve(web.folder)
  await board.finish(web, 'basket', 'src/orders/basket.js')
  await board.edit(web, 'src/pay/card.js')
  await board.shows(changesOf).toEqual({ basket: ['basket:done:seen'] })
  expect(await board.model()).toMatchObject({ repoPath: join(main.folder, 'web'), runs: [{ componentId: 'pay' }] })
})

test('of many idle worktrees only a few are watched, and a tick in another is not accused', async () => {
  const { worktree, serve } = createShop()
  const all = Array.from({ length: LIMITS.watchedWorktrees + 3 }, (_, index) => worktree(`w${index}`))
  const board = await serve()
  const unwatched = ({ worktrees }) =>
    all.filter(({ folder }) => !worktrees.find(({ path }) => path === folder).isWatched)
  const idle = unwatched(await board.model())
  expect(idle).toEqual(all.slice(0, 3))
  idle[0].write('src/orders/basket.js', 'unseen()\n')
  idle[0].mark('basket', 'x')
  await board.hook(idle[1], 'UserPromptSubmit', { prompt: 'go' })
  await board.shows(changesOf).toEqual({ w0: ['basket:done:unknown'] })
  await board.shows(unwatched).toEqual(all.slice(2, 5))
})

test('a worktree that a rule hides leaves the board, with its branch and its files', async () => {
  const { sandbox, worktree, serve } = createShop()
  const secret = worktree('secret')
  const board = await serve()
  await board.edit(secret, 'src/pay/card.js')
  await board.finish(secret, 'basket')
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ folder: secret.folder }] }))
  await board.shows((model) => JSON.stringify(model)).not.toMatch(/secret|card\.js/)
  sandbox.write('perch-data/config.json', '{}')
  await board.shows((model) => [namesOf(model), model.runs.length]).toEqual([['main', 'secret'], 1])
})

test('a forgotten session takes its writes in a worktree along', async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.hook(basket, 'UserPromptSubmit', { prompt: 'go' })
  await board.edit(basket, 'src/pay/card.js')
  await board.hook(basket, 'SessionEnd')
  await board.model()
  main.git('worktree', 'remove', '--force', basket.folder)
  await board.shows(namesOf).toEqual(['main'])
  expect(sandbox.run('forget', 'shop-basket', '--yes').status).toBe(0)
  await board.shows((model) => model).toMatchObject({ runs: [], activity: null })
})

test('/nudge tells an agent only of the plan in its own worktree', async () => {
  const { main, worktree, serve } = createShop()
  const nested = worktree('nested', { at: 'shop/.wt/nested' })
  const hourAgo = new Date(Date.now() - 3_600_000)
  utimesSync(join(nested.folder, 'PLAN.md'), hourAgo, hourAgo)
  const board = await serve()
  await board.edit(nested, 'src/pay/card.js')
  await board.shows(({ planStale }) => planStale).toEqual({ stale: true, minutes: 60, worktree: nested.folder })
  const nudge = async ({ folder }) =>
    (await board.daemon.request(`/nudge?${new URLSearchParams({ cwd: folder })}`)).text()
  expect([await nudge(nested), await nudge(main)]).toEqual([expect.stringContaining('60 minutes'), ''])
})
