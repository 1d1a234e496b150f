import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository, eventually, PLAN, serveBoard } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { repositoryAt } from '../../../support/git.js'
import { createSandbox } from '../../../support/perch.js'

const open = withBrowser()
const LONG = 'feature/SHOP-1234-let-customers-keep-a-basket-between-visits-and-devices'

/** A real repository, with a worktree for each branch. A session is named after its branch. */
async function openWorktrees(branches, options) {
  const sandbox = createSandbox()
  const { folder: root, write, commit, git } = repositoryAt(sandbox, 'code/shop')
  for (const file of ['src/orders/basket.ts', 'src/pay/card.ts']) write(file, 'first\n')
  write('PLAN.md', PLAN)
  commit('Begin', Date.now() - 60_000)
  const folderOf = (branch) => (branch === 'main' ? root : `${root}-${branches.indexOf(branch)}`)
  for (const branch of branches) git('worktree', 'add', '-b', branch, folderOf(branch))
  const board = await serveBoard({ sandbox, root })
  const view = await open(`${board.daemon.url}&view=board`, options)
  await view.texts('.component').toHaveLength(3)
  const hook = (branch, event, fields) =>
    board.hook(event, { cwd: folderOf(branch), session_id: `s${branches.indexOf(branch)}`, ...fields })
  const save = (branch, file, text) => sandbox.write(join(folderOf(branch), file), text)
  function edit(branch, file, fields) {
    save(branch, file, `${performance.now()}\n`)
    const tool_input = { file_path: join(folderOf(branch), file) }
    return hook(branch, 'PostToolUse', { tool_name: 'Edit', tool_input, ...fields })
  }
  return { ...board, ...view, hook, save, edit, folderOf, git }
}

const card = (title) => `.component:has-text("${title}")`

test('sessions of every worktree are on one map, each with its number and its branch', async () => {
  const { daemon, edit, texts } = await openWorktrees(['basket', 'cards'])
  await edit('basket', 'src/orders/basket.ts')
  await edit('cards', 'src/pay/card.ts')
  const { sessions } = await daemon.get('/status')
  const numberOf = (branch) => sessions.find(({ currentBranch }) => currentBranch === branch).number
  await texts(`${card('Take orders')} .presence`).toEqual([`${numberOf('basket')}basket`])
  await texts(`${card('Take payment')} .presence`).toEqual([`${numberOf('cards')}cards`])
  await texts('.run:has(.checkout:has-text("cards")) .number').toEqual([`${numberOf('cards')}`])
  await texts('.worktrees summary').toEqual(['main', `basket${numberOf('basket')}`, `cards${numberOf('cards')}`])
  await texts('.repositories a').toHaveLength(1)
})

test("a worktree's ticks and new components show as its own, and not as done", async () => {
  const { page, edit, save, text, texts } = await openWorktrees(['basket', 'labels'])
  await edit('basket', 'src/orders/basket.ts')
  save('basket', 'PLAN.md', PLAN.replace('[ ] Keep', '[x] Keep'))
  save(
    'labels',
    'PLAN.md',
    PLAN.replace('## decisions', '## Take returns {#returns}\n- [ ] Refund {#refund}\n## decisions'),
  )
  await texts(`${card('Take orders')} .ticks`).toEqual(['✓1'])
  await texts(`${card('Take orders')} .tally small`).toEqual(['0/1'])
  await texts('.component.unmerged .presence').toEqual(['labels'])
  await text('.plan > header .tally').toBe('1 of 4 done, 1 to merge')
  await page.click('.worktrees summary:has-text("basket")')
  await page.locator('.worktrees').getByRole('link', { name: 'Keep a basket' }).click()
  await text('.details .tasks').toBe('Keep a basketticked in basketedits seen')
})

test('a tick with no edit behind it names its branch', async () => {
  const { edit, save, text } = await openWorktrees(['basket', 'labels'])
  await edit('labels', 'src/ship/label.ts')
  save('labels', 'PLAN.md', PLAN.replace('[ ] Keep', '[~] Keep'))
  await text(`${card('Take orders')} .presence`).toBe('labels')
  await edit('basket', 'src/orders/basket.ts')
  save('labels', 'PLAN.md', PLAN.replace('[ ] Keep', '[x] Keep'))
  await text('.group:has-text("no edit seen") li').toBe('Keep a basketTake orders labels')
})

test('a tick with no edit behind it keeps its branch after the merge', async () => {
  const { edit, save, text, texts, git, folderOf } = await openWorktrees(['labels'])
  await edit('labels', 'src/ship/label.ts')
  save('labels', 'PLAN.md', PLAN.replace('[ ] Keep', '[~] Keep'))
  await text(`${card('Take orders')} .presence`).toBe('labels')
  save('labels', 'PLAN.md', PLAN.replace('[ ] Keep', '[x] Keep'))
  await text('.group:has-text("no edit seen") li').toBe('Keep a basketTake orders labels')
  git('-C', folderOf('labels'), 'commit', '-am', 'Tick')
  git('merge', 'labels')
  await texts(`${card('Take orders')} .tally small`).toEqual(['1/1'])
  await texts('.group:has-text("no edit seen") li').toEqual(['Keep a basketTake orders labels'])
})

test('a ring names the branch that wrote, whatever sessions are on the card', async () => {
  const { edit, save, texts } = await openWorktrees(['basket', 'cards'])
  await edit('main', 'src/pay/card.ts')
  await edit('basket', 'src/orders/basket.ts')
  save('cards', 'src/pay/card.ts', 'by a shell\n')
  await texts(`${card('Take payment')} .ring`).toEqual([expect.stringMatching(/ in cards$/)])
  await texts(`${card('Take orders')} .ring`).toEqual([])
  save('cards', 'src/orders/basket.ts', 'by a shell\n')
  await texts(`${card('Take orders')} .ring`).toEqual(['Writing in cards'])
})

test('a list shows the beginning of a branch that does not fit', async () => {
  const { page, edit, hook, text } = await openWorktrees([LONG])
  await edit(LONG, 'src/orders/basket.ts')
  await hook(LONG, 'Stop')
  for (const view of ['4', '3']) {
    await page.keyboard.press(view)
    await text('.result .checkout').toBe(LONG)
    const [line, branch] = await Promise.all(
      ['.result .fill', '.result .checkout'].map((part) => page.locator(part).boundingBox()),
    )
    expect(branch.width).toBeGreaterThan(100)
    expect(branch.x + branch.width).toBeLessThan(line.x + line.width + 1)
  }
})

test('the arrows work on a board that has just loaded, or been entered', async () => {
  const { page, text, texts } = await openWorktrees([])
  await page.keyboard.press('ArrowDown')
  await text('.component:focus strong').toBe('Take orders')
  for (const key of ['1', '2']) await page.keyboard.press(key)
  await texts('.component:focus').toHaveLength(1)
  await page.keyboard.press('Enter')
  await text('.details header').toBe('Take orders')
})

test('one file in two worktrees is a warning of its own, apart from two sessions in one checkout', async () => {
  const { edit, text, texts } = await openWorktrees(['basket', 'cards'])
  await edit('basket', 'src/pay/card.ts')
  await edit('cards', 'src/pay/card.ts')
  await texts('.group h3').toEqual(['Will meet at the merge'])
  await text('.group li').toMatch(/^src\/pay\/card\.ts(basketcards|cardsbasket)/)
  await edit('cards', 'src/pay/card.ts', { session_id: 'other', agent: 'codex' })
  await text('.group:has-text("Two sessions") li').toMatch(/Codex \(\d\).* cards$/)
})

test('a failed turn has its own count, sign and colour, and its reason', async () => {
  const { page, edit, hook, text, texts } = await openWorktrees(['basket', 'cards'])
  await edit('basket', 'src/orders/basket.ts')
  await edit('cards', 'src/pay/card.ts')
  await hook('basket', 'Stop')
  await hook('cards', 'StopFailure', { error: 'rate_limit', last_assistant_message: 'You have hit your usage limit' })
  await texts('.runs .counts .state').toEqual(['1 failed', '1 done'])
  await text('.run.failed .state').toBe('failed: usage limit')
  const looks = (title) =>
    page.locator(`${card(title)} .pin`).evaluate((pin) => ({
      colour: getComputedStyle(pin).backgroundColor,
      sign: getComputedStyle(pin, '::after').content,
    }))
  const [done, failed] = [await looks('Take orders'), await looks('Take payment')]
  expect(failed.sign).toBe('"✗"')
  expect(failed.colour).not.toBe(done.colour)
})

test.each([1440, 900, 420])(
  'at %i px a long branch pushes nothing out, and markup in a name stays text',
  async (width) => {
    const markup = '<b>planted'
    const { page, edit, save, text, texts } = await openWorktrees([LONG, markup], { viewport: { width, height: 900 } })
    for (const branch of [LONG, markup]) {
      await edit(branch, 'src/orders/basket.ts')
      save(branch, 'PLAN.md', PLAN.replace('[ ] Keep', '[x] Keep'))
    }
    await texts(`${card('Take orders')} .ticks`).toEqual(['✓1', '✓1'])
    await text('.group:has-text("merge")').toContain(markup)
    const overflowing = () =>
      page
        .locator('html, .board, .map, .runs, .run, .side, .group, .presences, .presence')
        .evaluateAll((all) =>
          all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className),
        )
    expect(await overflowing()).toEqual([])
    await page.click(card('Take orders'))
    await text('.details .tasks').toContain(`ticked in ${markup}`)
    expect(await overflowing()).toEqual([])
    await texts('b:has-text("planted")').toEqual([])
  },
)

test('the focus stays in a run card that changes places, or loses the button that had it', async () => {
  const { page, edit, hook, text, texts } = await openWorktrees(['basket', 'cards', 'labels'])
  for (const branch of ['basket', 'cards', 'labels']) await edit(branch, 'src/pay/card.ts')
  await texts('.run .where .checkout').toEqual(['labels', 'cards', 'basket'])
  const basket = page.locator('.run:has(.where :text-is("basket"))')
  await basket.getByRole('button', { name: 'Jump' }).focus()
  await hook('basket', 'Stop')
  await texts('.run .where .checkout').toEqual(['basket', 'labels', 'cards'])
  await text(':focus').toBe('Jump')
  await basket.getByRole('button', { name: 'Dismiss' }).press('Enter')
  await texts('.run .where .checkout').toEqual(['labels', 'cards', 'basket'])
  await texts('.run:focus-within .where .checkout').toEqual(['basket'])
})

test.each([1440, 420])("at %i px the focus stays in a component's panel, and returns to its card", async (width) => {
  const { page, text, texts } = await openWorktrees([], { viewport: { width, height: 900 } })
  await page.locator(card('Take orders')).press('Enter')
  await text('.details header').toBe('Take orders')
  await texts('.details:focus').toHaveLength(width === 420 ? 1 : 0)
  await page.locator('.details dd a').press('Enter')
  await text('.details:focus-within header').toBe('Take payment')
  await page.getByRole('link', { name: 'Close' }).press('Enter')
  await text('.component:focus strong').toBe('Take payment')
  await page.setViewportSize({ width: width === 420 ? 1440 : 420, height: 900 })
  await texts('.listed').toHaveLength(width === 420 ? 0 : 1)
  await text('.component:focus strong').toBe('Take payment')
})

async function openSecond() {
  const board = await serveBoard()
  const blog = createRepository({ 'PLAN.md': '# Blog\n## Post {#post}\n' }, board.sandbox, 'blog')
  board.sandbox.run('board', blog.root)
  const view = await open(`${board.daemon.url}&repo=${encodeURIComponent(blog.root)}`)
  await view.text('h1').toBe('Blog')
  return { ...board, ...view, blog }
}

test('a repository is removed from the page, after a question', async () => {
  const { page, daemon, root, text, texts } = await openSecond()
  await page.getByRole('button', { name: 'Remove…' }).click()
  await texts('.repositories a').toEqual(['shop', 'blog'])
  await page.getByRole('button', { name: 'Remove', exact: true }).click()
  await texts('.repositories a').toEqual(['shop'])
  await text('h1').toBe('Shop')
  expect((await daemon.get('/model')).repositories.map(({ path }) => path)).toEqual([root])
})

test('Esc cancels the question of removing a repository, and closes nothing else', async () => {
  const { page, text, texts } = await openSecond()
  await page.click(card('Post'))
  await page.getByRole('button', { name: 'Remove…' }).click()
  await page.getByRole('button', { name: 'Remove', exact: true }).press('Escape')
  await texts('.removal').toEqual([])
  await text(':focus').toBe('Remove…')
  await text('.details header').toBe('Post')
})

test('tabs tell apart repositories of one name, and one that is gone', async () => {
  const { page, sandbox, blog, texts } = await openSecond()
  const other = createRepository({ 'PLAN.md': '# Work\n' }, sandbox, 'work/blog')
  sandbox.run('board', other.root)
  await texts('.repositories a').toEqual(['shop', 'code/blog', 'work/blog'])
  for (const { root } of [blog, other]) renameSync(root, `${root}-away`)
  await texts('.repositories a:has(.badge:text-is("gone")) .is-missing').toEqual(['code/blog', 'work/blog'])
  await page.reload()
  await texts('.others a:has(.badge:text-is("gone")) small').toEqual([other.root])
})

test('an address that leads nowhere says so, and offers the other repositories', async () => {
  const { page, sandbox, text, texts } = await openSecond()
  const nowhere = join(sandbox.home, 'code', 'nowhere')
  await page.goto(`${new URL(page.url()).origin}/?repo=${encodeURIComponent(nowhere)}`)
  await text('[role=alert]').toContain('leads to no repository')
  await texts('.others strong').toEqual(['shop', 'blog'])
  await page.click('.others a:has-text("blog")')
  await text('h1').toBe('Blog')
})

test('a repository whose folder is gone says so and offers the others, until the folder is back', async () => {
  const { page, blog, text, texts } = await openSecond()
  renameSync(blog.root, `${blog.root}-away`)
  await page.reload()
  await text('[role=alert]').toContain(`The folder is gone: ${blog.root}`)
  await texts('.others strong').toEqual(['shop'])
  await text('.side').toBe('FilesThe folder cannot be read.')
  renameSync(`${blog.root}-away`, blog.root)
  await page.reload()
  await text('h1').toBe('Blog')
  await texts('[role=alert]').toEqual([])
})

test("a worktree's address leads to its repository", async () => {
  const { page, root, folderOf } = await openWorktrees(['basket'])
  await page.goto(`${new URL(page.url()).origin}/?repo=${encodeURIComponent(folderOf('basket'))}`)
  await eventually(() => new URL(page.url()).searchParams.get('repo')).toBe(root)
})
