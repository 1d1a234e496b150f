import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createRepository, eventually, listen, serveBoard } from '../../support/board.js'
import { startDaemon } from '../../support/daemon.js'
import { addClaude, DAY } from '../../support/sessions.js'

const query = (repo) => `?${new URLSearchParams({ repo })}`
const pathsOf = (tabs) => tabs.map(({ path }) => path)

function shopAndBlog() {
  const shop = createRepository()
  return { shop, blog: createRepository({ 'PLAN.md': '# Blog' }, shop.sandbox, 'blog'), sandbox: shop.sandbox }
}

test('named repositories last over stop and start, each at its address, whichever is named next', async () => {
  const { shop, blog, sandbox } = shopAndBlog()
  onTestFinished(() => sandbox.run('stop'))
  const start = (...dir) =>
    new URL(sandbox.run('start', '--port', '0', '--no-desktop', ...dir).stdout.match(/http\S+/)[0])
  const bookmarks = [start(shop.root), start(blog.root)]
  for (const [dir, first] of [
    [[], shop.root],
    [[blog.root], blog.root],
  ]) {
    sandbox.run('stop')
    const { origin } = start(...dir)
    const rootAt = async (search) => (await (await fetch(`${origin}/whoami${search}`)).json()).repoPath
    const roots = await Promise.all([...bookmarks.map(({ search }) => search), ''].map(rootAt))
    expect(roots).toEqual([shop.root, blog.root, first])
  }
})

test('a repository is listed and removed with no daemon, by its name or its folder', async () => {
  const { shop, blog, sandbox } = shopAndBlog()
  for (const dir of [shop.root, blog.root, sandbox.home]) await (await startDaemon(sandbox, dir)).stop()
  expect(sandbox.run('repos').stdout).toBe('shop  ~/code/shop\nblog  ~/code/blog\n')
  expect(sandbox.run('repos', 'remove', 'shop').stdout).toContain('Removed shop')
  expect(sandbox.json('repos')).toEqual([{ path: blog.root, project: 'blog', missing: null }])
  expect(sandbox.run('repos', 'remove', 'shop')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not among'),
  })
  for (const words of [['remove'], ['add', blog.root]]) expect(sandbox.run('repos', ...words).status).toBe(2)
  expect(sandbox.json('repos', 'remove', blog.root)).toEqual([])
})

test('a daemon follows a removal, and the address then says so and offers the others', async () => {
  const { shop, blog, sandbox } = shopAndBlog()
  addClaude(sandbox, { cwd: shop.root, at: Date.now() - DAY })
  const { daemon } = await serveBoard(shop)
  sandbox.run('board', blog.root)
  const { frames } = await listen(daemon, `/events${query(blog.root)}`)
  sandbox.run('repos', 'remove', shop.root)
  await eventually(() => frames.at(-1).repositories).toMatchObject([{ path: blog.root, isDefault: true, isKept: true }])
  for (const route of ['/model', '/events']) {
    const response = await daemon.request(route + query(shop.root))
    expect([response.status, await response.json()]).toMatchObject([
      404,
      { ok: false, error: `${shop.root} was removed from the board`, repositories: [{ path: blog.root }] },
    ])
  }
  // It needs no token, so it must not list them.
  expect(await (await fetch(`${daemon.origin}/whoami${query(shop.root)}`)).text()).not.toContain('blog')

  expect((await daemon.post('/repositories/remove')).status).toBe(400)
  expect(await (await daemon.post(`/repositories/remove${query(blog.root)}`)).json()).toMatchObject({ ok: true })
  expect([sandbox.json('repos'), pathsOf(await daemon.get('/repositories'))]).toEqual([[], [sandbox.home]])
})

test('one that is removed keeps a tab for its open session', async () => {
  const { shop, sandbox } = shopAndBlog()
  const { daemon, hook } = await serveBoard(shop)
  await hook('UserPromptSubmit', { prompt: 'go' })
  await daemon.get('/model')
  sandbox.run('repos', 'remove', 'shop')
  expect(await daemon.get('/repositories')).toContainEqual(
    expect.objectContaining({ path: shop.root, isKept: false, working: 1 }),
  )
  expect(await (await daemon.post(`/repositories/remove${query(shop.root)}`)).json()).toMatchObject({ ok: false })
})

test('a folder that is gone is said to be, and its board goes on when it is back', async () => {
  const { shop, sandbox } = shopAndBlog()
  const first = await serveBoard(shop)
  const away = join(sandbox.home, 'away')
  renameSync(shop.root, away)
  await first
    .shows((model) => model)
    .toMatchObject({ repositories: [{ missing: 'gone' }], planTitle: 'Shop', activity: null })
  await first.daemon.stop()
  expect(sandbox.run('repos').stdout).toContain('its folder is gone')

  const daemon = await startDaemon(sandbox)
  const shows = () => eventually(() => daemon.get(`/model${query(shop.root)}`))
  await shows().toMatchObject({ repositories: [{}, { path: shop.root, missing: 'gone', isKept: true }] })
  renameSync(away, shop.root)
  await shows().toMatchObject({ repositories: [{}, { missing: null }], planTitle: 'Shop' })
  await eventually(async () => {
    const { activity } = await daemon.get(`/model${query(shop.root)}`)
    shop.write('src/pay/card.ts')
    return activity
  }).toMatchObject({ file: 'src/pay/card.ts' })
})

test('a bookmark to a repository that only had sessions works, until they are hidden or forgotten', async () => {
  const { shop, blog, sandbox } = shopAndBlog()
  const { id } = addClaude(sandbox, { cwd: blog.root, at: Date.now() - DAY })
  const { daemon } = await serveBoard(shop)
  const hide = (...rules) => sandbox.write('perch-data/config.json', JSON.stringify({ hide: rules }))
  const status = async (repo = blog.root) => (await daemon.request(`/model${query(repo)}`)).status
  const tabs = async () => pathsOf(await daemon.get('/repositories'))
  expect(await tabs()).toEqual([shop.root])
  await eventually(status).toBe(200)
  expect([await tabs(), sandbox.json('repos').length]).toEqual([[shop.root, blog.root], 1])
  for (const other of [join(blog.root, '..'), 'code/blog', '/a\0b']) expect(await status(other)).toBe(404)

  hide({ folder: blog.root })
  await eventually(tabs).toEqual([shop.root])
  expect(await status()).toBe(404)
  hide()
  await eventually(status).toBe(200)
  sandbox.run('forget', id, '--yes')
  await eventually(status).toBe(404)
})
