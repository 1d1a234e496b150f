import { copyFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { storeBoard } from '../../../../src/features/board/extension.ts'
import { eventually, listen, nodeOf } from '../../../support/board.js'
import { changesOf, createShop, PLAN, ticksOf } from '../../../support/branches.js'
import { addClaude, DAY } from '../../../support/sessions.js'

test("each worktree's ticks are its own, and are judged by what was written there", async () => {
  const { main, worktree, serve } = createShop()
  const [basket, charge] = [worktree('basket'), worktree('charge', { at: 'shop/.wt/charge' })]
  const board = await serve()
  const { frames } = await listen(board.daemon)
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  main.write('src/pay/card.js', 'card()\n')
  await board.finish(charge, 'charge')
  const expected = { basket: ['basket:done:seen'], charge: ['charge:done:none'] }
  await eventually(() => changesOf(frames.at(-1))).toEqual(expected)
  expect(ticksOf(await board.model())).toEqual([])

  await board.daemon.stop()
  await (await serve()).shows(changesOf).toEqual(expected)
})

test('a tick that is typed just as another worktree has committed it is judged where it is typed', async () => {
  const { main, worktree, serve } = createShop()
  const [honest, copy] = [worktree('honest'), worktree('copy')]
  const board = await serve()
  await board.finish(honest, 'basket', 'src/orders/basket.js')
  honest.commit('Tick')
  const saveByRenaming = ({ folder, write }) => {
    write('PLAN.md.tmp', PLAN.replace('[ ]', '[x]'))
    renameSync(join(folder, 'PLAN.md.tmp'), join(folder, 'PLAN.md'))
  }
  saveByRenaming(copy)
  await board.shows(changesOf).toEqual({ honest: ['basket:done:seen'], copy: ['basket:done:none'] })
  saveByRenaming(main)
  await board.shows(ticksOf).toEqual(['basket:none'])
})

const MERGES = {
  merge: (main, name) => main.git('merge', '--no-ff', '-m', 'Merge', name),
  squash: (main, name) => [main.git('merge', '--squash', name), main.commit('Squash')],
  'cherry-pick': (main, name) => main.git('cherry-pick', name),
}

test.each(Object.keys(MERGES))('after a %s, a tick keeps its evidence, also without its worktree', async (kind) => {
  const { main, worktree, serve } = createShop()
  const [basket, charge] = [worktree('basket'), worktree('charge')]
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  await board.finish(charge, 'charge')
  await board.shows(changesOf).toEqual({ basket: ['basket:done:seen'], charge: ['charge:done:none'] })
  for (const each of [basket, charge]) each.commit('Tick')
  // Other work in the component is no evidence for a tick that was made elsewhere.
  await board.edit(main, 'src/pay/card.js')
  main.commit('Card')
  for (const name of ['basket', 'charge']) MERGES[kind](main, name)
  const expected = ['basket:seen:basket', 'charge:none:charge']
  await board.shows((model) => [ticksOf(model), changesOf(model)]).toEqual([expected, {}])

  for (const each of [basket, charge]) main.git('worktree', 'remove', each.folder)
  await board.shows(({ worktrees }) => worktrees).toHaveLength(1)
  await board.daemon.stop()
  await (await serve()).shows(ticksOf).toEqual(expected)
})

test('a tick keeps its evidence when its worktree goes first, and the merge comes while perch is stopped', async () => {
  const { main, worktree, serve } = createShop()
  const [basket, charge] = [worktree('basket'), worktree('charge')]
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  await board.finish(charge, 'charge')
  await board.shows(changesOf).toEqual({ basket: ['basket:done:seen'], charge: ['charge:done:none'] })
  for (const each of [basket, charge]) {
    each.commit('Tick')
    main.git('worktree', 'remove', each.folder)
  }
  await board.shows(({ worktrees }) => worktrees).toHaveLength(1)
  expect(nodeOf(await board.model(), 'pay').touchedAt).toBe(null)
  await board.daemon.stop()
  for (const name of ['basket', 'charge']) MERGES.squash(main, name)
  await (await serve()).shows(ticksOf).toEqual(['basket:seen:basket', 'charge:none:charge'])
})

test("a tick that was made and merged before perch ran has its worktree's sessions for evidence", async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const basket = worktree('basket')
  addClaude(sandbox, { cwd: basket.folder, at: Date.now() - DAY, file: join(basket.folder, 'src/orders/basket.js') })
  basket.mark('basket', 'x')
  basket.commit('Tick')
  main.git('merge', 'basket')
  await (await serve()).shows(ticksOf).toEqual(['basket:seen:basket'])
})

test('a tick keeps its evidence through a rebase, and while only the remote has merged it', async () => {
  const { main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  basket.commit('Tick')
  main.mark('labels', '~')
  main.commit('Move on')
  await board.model()
  basket.git('rebase', 'main')
  await board.shows(changesOf).toEqual({ basket: ['basket:done:seen'] })
  basket.git('update-ref', 'refs/remotes/origin/main', basket.commit('Pushed'))
  expect(changesOf(await board.model())).toEqual({ basket: ['basket:done:seen'] })
  main.git('merge', 'origin/main')
  await board.shows((model) => [ticksOf(model), changesOf(model)]).toEqual([['basket:seen:basket'], {}])
})

test('a tick keeps its evidence through a conflict in the plan', async () => {
  const { main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  basket.commit('Tick')
  main.rewrite((text) => text.replace('Keep a basket', 'Keep a cart'))
  main.commit('Reword')
  expect(() => main.git('merge', 'basket')).toThrow()
  await board.model()
  main.write('PLAN.md', PLAN.replace('[ ] Keep a basket', '[x] Keep a cart'))
  await board.model()
  main.commit('Merge')
  await board.shows(ticksOf).toEqual(['basket:seen:basket'])
})

test('a tick typed in the main checkout does not borrow from a branch that was never merged', async () => {
  const { main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  basket.commit('Tick')
  await board.finish(main, 'basket')
  await board.shows(ticksOf).toEqual(['basket:none'])
})

test('of two worktrees that ticked one task, the one that was merged counts', async () => {
  const { main, worktree, serve } = createShop()
  const [idle, busy] = [worktree('idle'), worktree('busy')]
  const board = await serve()
  await board.finish(idle, 'basket')
  await board.finish(busy, 'basket', 'src/orders/basket.js')
  await board.shows(changesOf).toEqual({ idle: ['basket:done:none'], busy: ['basket:done:seen'] })
  for (const each of [idle, busy]) each.commit(`Tick in ${each.folder}`)
  main.git('merge', 'idle')
  await board.shows(ticksOf).toEqual(['basket:none:idle'])
})

test('a worktree that is only behind has changed nothing, nor has one that took in the main line', async () => {
  const { main, worktree, serve } = createShop({ plan: PLAN.replace('[ ] Print', '[x] Print') })
  const [behind, merging, rebasing] = ['behind', 'merging', 'rebasing'].map((name) => worktree(name))
  const board = await serve()
  main.mark('basket', 'x')
  main.mark('labels', ' ')
  main.rewrite((text) => `${text.replace(/- .*#charge}\n/, '')}\n## Gifts {#gifts}\nfiles: [src/gifts/**]\n`)
  main.commit('Move on')
  for (const each of [merging, rebasing]) {
    each.write('notes.md', each.folder)
    each.commit('Notes')
  }
  merging.git('merge', '-m', 'Merge', 'main')
  rebasing.git('rebase', 'main')
  main.mark('basket', ' ')
  await board.edit(behind, 'src/gifts/card.js')
  await board.edit(behind, 'src/ship/label.js')
  const model = await board.model()
  expect(changesOf(model)).toEqual({})
  expect(nodeOf(model, 'gifts').recent).toMatchObject([{ file: 'src/gifts/card.js', worktree: behind.folder }])
  expect([nodeOf(model, 'ship').overlay, model.runs[0].path.at(-1).c]).toEqual([null, 'ship'])
})

test('a merged tick that the main line takes back is not claimed again by its worktree', async () => {
  const { main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.finish(basket, 'basket')
  basket.commit('Tick')
  MERGES.squash(main, 'basket')
  await board.shows(ticksOf).toHaveLength(1)
  main.mark('basket', ' ')
  await board.shows((model) => [ticksOf(model), changesOf(model)]).toEqual([[], {}])
})

test("ticks that came from the remote, or from the branch that it began at, are not a worktree's own", async () => {
  const { main, worktree, serve } = createShop()
  main.mark('labels', 'x')
  main.git('update-ref', 'refs/remotes/origin/main', main.commit('By a colleague'))
  main.git('reset', '--hard', 'HEAD~')
  const first = worktree('first', { flags: ['-b', 'first', 'origin/main'] })
  first.mark('basket', 'x')
  first.commit('Tick')
  worktree('second', { flags: ['-b', 'second', 'first'] }).mark('charge', '~')
  await (await serve()).shows(changesOf).toEqual({ first: ['basket:done:unknown'], second: ['charge:active'] })
})

test('a worktree can add, change and remove, and its session shows on a component that only it has', async () => {
  const { worktree, serve } = createShop()
  const gifts = worktree('gifts')
  const board = await serve()
  const added = '## Gifts {#gifts}\nfiles: [src/gifts/**]\n- [~] Sell one {#sell}\n- [ ] no id\n'
  gifts.rewrite((text) => text.replace(/- .*#labels}\n/, added).replace('src/pay/**', 'src/pay/**, lib/**'))
  await board.model()
  for (const file of ['lib/money.js', 'src/gifts/card.js']) await board.edit(gifts, file)
  const model = await board.model()
  expect(changesOf(model)).toEqual({ gifts: ['pay:changed', 'gifts:added', 'sell:added', 'labels:removed'] })
  expect(model).toMatchObject({ offPlan: [], runs: [{ path: [{ c: 'pay' }, { c: 'gifts' }] }], warnings: [] })
  expect(model.worktrees[1]).toMatchObject({ warnings: [{ message: expect.stringContaining('no id') }] })
  expect(model.worktrees[1].changes[1].node.recent).toMatchObject([{ file: 'src/gifts/card.js' }])
  expect((await board.daemon.get('/history?component=gifts')).sessions).toMatchObject([
    { files: ['src/gifts/card.js'] },
  ])
})

test("where git does not track the plan, a worktree works to the main checkout's, or to a copy", async () => {
  const { main, worktree, serve } = createShop({ ignored: 'PLAN.md\n' })
  const [sharing, copying] = [worktree('sharing'), worktree('copying')]
  copyFileSync(join(main.folder, 'PLAN.md'), join(copying.folder, 'PLAN.md'))
  const board = await serve()
  main.mark('basket', '~')
  await board.model()
  await board.edit(sharing, 'src/orders/basket.js')
  main.mark('basket', 'x')
  await board.finish(copying, 'charge', 'src/pay/card.js')
  await board
    .shows((model) => [ticksOf(model), changesOf(model), model.runs[0].componentId])
    .toEqual([['basket:seen:sharing'], { copying: ['charge:done:seen'] }, 'orders'])
})

test("a plan that only a worktree has is the board's, until the main checkout has it", async () => {
  const { main, worktree, serve } = createShop({ plan: null })
  const planned = worktree('planned')
  const board = await serve()
  planned.write('PLAN.md', PLAN)
  await board.shows((model) => model).toMatchObject({ hasPlan: true, planTitle: 'Shop', planWorktree: planned.folder })
  await board.finish(planned, 'basket', 'src/orders/basket.js')
  await board.shows(ticksOf).toEqual(['basket:seen'])
  planned.commit('Plan')
  main.git('merge', 'planned')
  await board.shows((model) => [model.planWorktree, ticksOf(model)]).toEqual([null, ['basket:seen:planned']])
})

test("what format 1 stored for worktrees' own boards is on the repository's, also for one that is gone", async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const [live, gone] = [worktree('live'), worktree('gone')]
  const at = Date.now() - DAY
  const old = (task, seen, file, start) => ({
    writes: [[file, { file, at, n: 2, witnesses: ['watcher'] }]],
    tasks: [[task, { status: 'done', from: at + 1, until: null, watched: true, seen }]],
    ...{ trails: [], handoffs: [{ c: 'pay', from: 'codex', to: 'claude', at: start }] },
    cycles: [{ start, end: start, sessions: [] }],
  })
  addClaude(sandbox, { cwd: gone.folder, at })
  sandbox.json('find')
  const { store } = sandbox.open()
  storeBoard(store, live.folder, JSON.stringify(old('basket', false, 'src/ship/label.js', at)))
  storeBoard(store, gone.folder, JSON.stringify(old('charge', true, 'src/pay/card.js', at + 1)))
  live.mark('basket', 'x')
  gone.mark('charge', 'x')
  gone.commit('Tick')
  main.git('merge', 'gone')
  main.git('worktree', 'remove', gone.folder)
  const board = await serve()
  await board
    .shows((model) => [changesOf(model), ticksOf(model)])
    .toEqual([{ live: ['basket:done:none'] }, ['charge:seen:shop-gone']])
  const model = await board.model()
  expect([model.cycles.length, model.handoffs.length]).toEqual([2, 2])
  expect(nodeOf(model, 'pay').recent).toEqual([
    { file: 'src/pay/card.js', at, n: 2, worktree: gone.folder, worktreeName: 'shop-gone' },
  ])
  expect((await board.daemon.get(`/model?repo=${encodeURIComponent(gone.folder)}`)).repoPath).toBe(main.folder)
})

test("a backup brings back a merged tick's evidence, and the named repositories", async () => {
  const { sandbox, main, worktree, serve } = createShop()
  const basket = worktree('basket')
  const board = await serve()
  await board.finish(basket, 'basket', 'src/orders/basket.js')
  basket.commit('Tick')
  main.git('merge', 'basket')
  await board.shows(ticksOf).toEqual(['basket:seen:basket'])
  main.git('worktree', 'remove', basket.folder)
  await board.daemon.stop()
  const { path } = sandbox.json('backup')
  sandbox.env.PERCH_HOME = join(sandbox.home, 'other-data')
  sandbox.json('backup', '--restore', path)
  expect(sandbox.json('repos')).toMatchObject([{ path: main.folder }])
  await (await serve()).shows(ticksOf).toEqual(['basket:seen:basket'])
})
