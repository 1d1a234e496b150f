import { mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository, eventually, filesOf, listen, nodeOf, PLAN, serveBoard } from '../../support/board.js'
import { startDaemon } from '../../support/daemon.js'

test('the model has the plan flat, in the shape that scripts for agenttrail read', async () => {
  const board = await serveBoard(createRepository({ 'PLAN.md': PLAN, 'src/pay/card.ts': '' }))
  const model = await board.model()
  const { port } = model
  expect(model.plan.map(({ id, parent, status }) => [id, parent, status])).toEqual([
    ['orders', null, 'pending'],
    ['basket', 'orders', 'pending'],
    ['pay', null, 'done'],
    ['charge', 'pay', 'done'],
    ['ship', null, 'blocked'],
    ['labels', 'ship', 'blocked'],
  ])
  expect(nodeOf(model, 'pay')).toEqual({
    ...{ id: 'pay', title: 'Take payment', level: 'component', parent: null, status: 'done', needs: [], links: [] },
    ...{ files: ['src/pay/**'], filesList: ['src/pay/card.ts'], tech: '', by: '', src: '', kind: '', url: '' },
    ...{ touchedAt: null, recent: [], overlay: null },
  })
  expect(model).toMatchObject({
    ...{ planTitle: 'Shop', hasPlan: true, decisions: ['2026-04-01: prices are in cents'], warnings: [] },
    ...{ activity: null, recentActivity: [], runs: [], offPlan: [], collisions: [], treeTruncated: false },
    ...{ boards: [{ port, project: 'shop', self: true }], session: { project: 'shop' }, polling: false, demo: false },
    ...{ lints: ['done task "charge" has no tech: line'], hooksInstalled: false },
  })
  expect(await board.daemon.get('/whoami')).toEqual({ project: 'shop', port, repoPath: board.root })
  expect((await board.daemon.get('/tree')).tree).toEqual(model.tree)
  const [lite] = await board.daemon.get('/world')
  expect([lite.project, lite.plan, lite.tree]).toEqual(['shop', model.plan, undefined])
})

test('a write marks done work as revising, blocked work as retrying, and unclaimed work as off the plan', async () => {
  const board = await serveBoard()
  for (const file of ['src/pay/card.ts', 'src/ship/label.ts', 'src/orders/basket.ts', 'notes.md']) board.write(file)
  board.write('PLAN.md', `${PLAN}\n`)
  await board.shows(({ recentActivity }) => recentActivity).toHaveLength(4)
  const model = await board.model()
  expect(['pay', 'ship', 'orders'].map((id) => nodeOf(model, id).overlay)).toEqual(['revising', 'retrying', null])
  expect(model.offPlan).toEqual([{ file: 'notes.md', at: expect.any(Number) }])

  board.write('PLAN.md', PLAN.replace('src/orders/**', 'src/orders/**, notes.md'))
  expect((await board.model()).offPlan).toEqual([])
})

test('with no plan there is still activity, and nothing is off the plan', async () => {
  const board = await serveBoard(createRepository({}))
  board.write('a.txt')
  await board.shows((model) => model).toMatchObject({ activity: { file: 'a.txt' }, hasPlan: false, offPlan: [] })
})

test('a plan that cannot be read is a warning, and the board goes on', async () => {
  const repository = createRepository({})
  mkdirSync(join(repository.root, 'PLAN.md'))
  const model = await (await serveBoard(repository)).model()
  expect(model.warnings[0].message).toContain('it is not a file')
})

test('a plan long behind the code is stale, and /nudge says so', async () => {
  const repository = createRepository()
  const hourAgo = new Date(Date.now() - 3_600_000)
  utimesSync(join(repository.root, 'PLAN.md'), hourAgo, hourAgo)
  const board = await serveBoard(repository)
  const nudge = async (cwd) => (await board.daemon.request(`/nudge?${new URLSearchParams({ cwd })}`)).text()
  expect(await nudge(board.root)).toBe('')
  board.write('src/pay/card.ts')
  await board.shows(({ planStale }) => planStale).toEqual({ stale: true, minutes: 60 })
  expect(await nudge(join(board.root, 'src'))).toContain('60 minutes behind')
  expect(await nudge(board.sandbox.home)).toBe('')
})

test('a task ticked with no edit is marked, and all that the board saw survives a restart', async () => {
  const board = await serveBoard()
  const evidence = (model) => ['basket', 'charge'].map((id) => nodeOf(model, id).evidence)
  board.write('PLAN.md', PLAN.replace('[ ]', '[x]'))
  board.write('stray.txt')
  await board.used('Edit', 'src/ship/label.ts')
  await board.shows(({ offPlan }) => filesOf(offPlan)).toEqual(['stray.txt'])
  const before = await board.model()
  expect(evidence(before)).toEqual(['none', 'unknown'])
  await board.daemon.stop()

  const again = await serveBoard(board)
  const { plan, runs, offPlan, recentActivity } = before
  expect(await again.model()).toMatchObject({ plan, runs, offPlan, recentActivity })
  again.write('src/orders/basket.ts')
  await again.shows(evidence).toEqual(['seen', 'unknown'])
})

test('/events sends the model, then ticks, and the last of a burst is never dropped', async () => {
  const files = Array.from({ length: 40 }, (_, index) => `src/pay/${index}.ts`)
  const board = await serveBoard(
    createRepository({ 'PLAN.md': PLAN, ...Object.fromEntries(files.map((f) => [f, ''])) }),
  )
  const { frames, response } = await listen(board.daemon)
  expect(response.headers.get('content-type')).toContain('text/event-stream')
  expect(frames[0].planTitle).toBe('Shop')
  for (const file of files) await board.used('Edit', file)
  await eventually(() => frames.at(-1)).toMatchObject({
    ...{ partial: true, activity: { file: files.at(-1) }, overlays: { pay: 'revising' } },
    touched: { pay: expect.any(Number) },
  })
  expect(frames.length).toBeLessThan(files.length)

  board.write('PLAN.md', PLAN.replace('# Shop', '# Market'))
  await eventually(() => frames.findLast(({ partial }) => !partial).planTitle).toBe('Market')
  for (const name of ['one.md', 'two.md']) {
    board.write(name)
    await eventually(() => frames.findLast(({ partial }) => !partial).tree.map((node) => node.name)).toContain(name)
  }
})

test('a repository named later is served beside the first, and no other folder is', async () => {
  const board = await serveBoard()
  const other = createRepository({ 'PLAN.md': '# Blog' }, board.sandbox, 'blog')
  const ask = (repo) => board.daemon.request(`/model?${new URLSearchParams({ repo })}`)
  expect((await ask(other.root)).status).toBe(404)
  expect(board.sandbox.run('board', other.root).status).toBe(0)
  expect((await (await ask(other.root)).json()).planTitle).toBe('Blog')
  expect((await board.model()).repositories).toMatchObject([
    { path: board.root, isDefault: true },
    { path: other.root, isDefault: false },
  ])
})

test('a repository is the same one through a symlink', async () => {
  const repository = createRepository({ 'PLAN.md': PLAN, 'src/a.ts': '' })
  const link = join(repository.sandbox.home, 'link')
  symlinkSync(repository.root, link)
  const board = await serveBoard({ ...repository, root: link })
  await board.used('Write', 'top.md', { cwd: join(link, 'src') })
  expect(await board.model()).toMatchObject({ repoPath: repository.root, activity: { file: 'top.md' } })
})

test('a home folder is served, but never listed or watched', async () => {
  const { sandbox, root } = createRepository()
  const daemon = await startDaemon(sandbox)
  sandbox.write('diary.txt', 'private')
  await daemon.post('/hook', { cwd: root, session_id: 'one', hook_event_name: 'PreToolUse' })
  expect(await daemon.get('/model')).toMatchObject({
    tree: [],
    treeTruncated: true,
    activity: null,
    runs: [{ id: 'one' }],
  })
})
