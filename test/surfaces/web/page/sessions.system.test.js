import { expect, test } from 'vitest'
import { eventually } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { AT } from '../../../support/claude.js'
import { startDaemon } from '../../../support/daemon.js'
import { createSandbox } from '../../../support/perch.js'
import { addClaude, DAY } from '../../../support/sessions.js'

const open = withBrowser()

async function openList(sessions, query = '', options = {}) {
  const sandbox = createSandbox()
  const made = sessions.map((session) => addClaude(sandbox, session))
  const daemon = await startDaemon(sandbox)
  const view = await open(`${daemon.url}&view=sessions&${query}`, options)
  const field = (label) => view.page.locator(`.filters [aria-label="${label}"]`)
  const params = () => Object.fromEntries(new URL(view.page.url()).searchParams)
  return { ...view, sandbox, made, field, params, titles: () => view.texts('.result strong') }
}

/** Latest first. */
const numbered = (count) =>
  Array.from({ length: count }, (_, i) => ({ title: `Job ${i}`, answer: 'The walrus is fed.', at: AT - i * DAY }))

const topOf = async (page, title) => (await page.getByText(title, { exact: true }).first().boundingBox()).y

test('the list counts its results, says when none has all the words, and names what each lacks', async () => {
  const { field, text, texts, titles } = await openList([
    { prompt: 'Fix thumbnail cropping' },
    { prompt: 'Add a feed' },
  ])
  await text('.found').toBe('2 sessions')
  await field('Search').fill('thumbnail zeppelin')
  await titles().toEqual(['Fix thumbnail cropping'])
  await text('.guess').toContain('no session has all the words')
  await texts('.lacks').toEqual(['Lacks: zeppelin'])
  await text('.found').toBe('1 session matches')
  await field('Search').fill('thumbnail')
  await texts('.guess, .lacks').toEqual([])
})

test('an older, slower answer does not replace a newer one', async () => {
  const { page, field, titles } = await openList([{ prompt: 'Fix thumbnails' }, { prompt: 'Add a feed' }])
  const slow = []
  await page.route(/q=thumbnails/, (route) => slow.push(route))
  await field('Search').fill('thumbnails')
  await eventually(() => slow.length).toBe(1)
  await field('Search').fill('feed')
  await titles().toEqual(['Add a feed'])
  await slow[0].continue()
  await page.evaluate(() => fetch('/whoami'))
  expect(await page.locator('.result strong').allTextContents()).toEqual(['Add a feed'])
})

test('each filter narrows the list, stays over a reload, and is on show while it is set', async () => {
  const { page, field, titles, params } = await openList([
    { prompt: 'Fix the pool', at: Date.now(), branch: 'fix/<b>pool' },
    { prompt: 'Size the connection pool', at: Date.now() - 3 * DAY },
    { prompt: 'Add a feed', at: AT },
  ])
  const narrowed = async (label, value, expected) => {
    await page.getByRole('button', { name: 'More filters' }).click()
    await (label === 'Branch' ? field(label).selectOption(value) : field(label).fill(value))
    await titles().toEqual(expected)
    await page.reload()
    await titles().toEqual(expected)
    expect([await field(label).isVisible(), await field(label).inputValue()]).toEqual([true, value])
    expect(await field('File written').isVisible()).toBe(false)
    await page.getByRole('button', { name: 'Clear' }).click()
    await titles().toHaveLength(3)
  }
  await narrowed('Since', 'yesterday', ['Fix the pool'])
  await narrowed('Since', 'monday', expect.not.arrayContaining(['Add a feed']))
  await narrowed('Until', '2026-04-15', ['Add a feed'])
  await narrowed('Branch', 'fix/<b>pool', ['Fix the pool'])
  await narrowed('Without', 'feed "connection pool"', ['Fix the pool'])
  expect(params()).toEqual({ view: 'sessions' })
})

test('a bad value is refused by the name of its field', async () => {
  const { field, text, titles } = await openList([{ prompt: 'Fix it' }], 'until=--soon')
  await text('.results [role=alert]').toMatch(/^Until cannot be "--soon"\. Use today, yesterday/)
  await field('Until').fill('yesterday')
  await field('Since').fill('today')
  await text('.results [role=alert]').toMatch(/^Since today .* is after Until yesterday/)
  await field('Since').fill('')
  await titles().toEqual(['Fix it'])
})

test('the menus offer the projects and branches of the whole history, and follow it', async () => {
  const { sandbox, field, texts, titles } = await openList([
    { prompt: 'At work', cwd: '/gone/work/shop', branch: 'cart', at: AT },
    { prompt: 'At play', cwd: '/gone/play/shop', at: AT - DAY },
    { prompt: 'Above both', cwd: '/gone', at: AT - 2 * DAY },
  ])
  const options = (label) => texts(`[aria-label="${label}"] option`)
  await options('Project').toEqual(['All', 'shop (work/shop)', 'shop (play/shop)', 'gone'])
  await options('Branch').toEqual(['All', 'cart', 'main'])
  await field('Project').selectOption('shop (play/shop)')
  await titles().toEqual(['At play'])
  await options('Branch').toEqual(['All', 'main'])
  await field('Project').selectOption('gone')
  await titles().toEqual(['Above both'])
  addClaude(sandbox, { cwd: '/gone/blog' })
  await options('Project').toContain('blog')
})

test.each([1440, 420])('the loaded rows and the place survive a reload, Back and Esc, %i wide', async (width) => {
  const { page, field, text, titles, params } = await openList(numbered(120), '', { viewport: { width, height: 800 } })
  await page.getByRole('button', { name: 'Show more (70 left)' }).click()
  await titles().toHaveLength(100)
  await page.getByText('Job 80', { exact: true }).evaluate((row) => row.scrollIntoView({ block: 'center' }))
  const before = await topOf(page, 'Job 80')
  const isAsBefore = async () => {
    await titles().toHaveLength(100)
    await eventually(async () => Math.abs((await topOf(page, 'Job 80')) - before)).toBeLessThan(2)
  }
  await page.getByText('Job 80', { exact: true }).click()
  await text('.conversation h1').toBe('Job 80')
  await page.goBack()
  await text('.conversation h1').toBe('')
  await isAsBefore()
  await page.reload()
  await isAsBefore()
  await page.getByRole('link', { name: 'Cards' }).click()
  await page.goBack()
  await isAsBefore()
  await page.getByText('Job 80', { exact: true }).click()
  await page.reload()
  await text('.conversation h1').toBe('Job 80')
  await titles().toHaveLength(100)
  await page.keyboard.press('Escape')
  await text('.conversation h1').toBe('')
  await isAsBefore()

  await field('Search').fill('walrus')
  await titles().toHaveLength(50)
  await eventually(() => page.locator('.results').evaluate((list) => list.scrollTop)).toBe(0)
  expect(params()).toEqual({ view: 'sessions', q: 'walrus' })
})

test('a result past the loaded rows opens at its match, and choosing another forgets the message', async () => {
  const { page, made, text, titles, params } = await openList(numbered(60), 'q=walrus&sort=time')
  await page.goto(`${page.url()}&session=claude/${made[55].id}&message=0`)
  await text('.conversation h1').toBe('Job 55')
  await text('.conversation mark').toContain('walrus')
  await titles().not.toContain('Job 55')
  await page.getByText('Job 1', { exact: true }).click()
  await text('.conversation h1').toBe('Job 1')
  expect(params().message).not.toBe('0')
})

test('no row moves under the pointer, and the list is put in order when it leaves', async () => {
  const { page, sandbox, made, text, titles } = await openList(numbered(3))
  await page.getByText('Job 2').hover()
  await page.locator('.result').last().focus()
  const before = await topOf(page, 'Job 2')
  addClaude(sandbox, { title: 'New', at: Date.now() })
  sandbox.run('forget', made[0].id, '--yes')
  await titles().toEqual(['Job 1', 'Job 2', 'New'])
  await text('.held').toContain('has changed')
  expect(await topOf(page, 'Job 2')).toBe(before)
  await page.mouse.move(900, 400)
  await titles().toEqual(['New', 'Job 1', 'Job 2'])
  await text('.result:focus strong').toBe('Job 2')
})

test('a bad date in the address is refused without the wait for typing', async () => {
  const before = async (page) => {
    await page.clock.install({ time: AT })
    await page.clock.pauseAt(AT + DAY)
  }
  const { page, text } = await openList([{ prompt: 'Fix it' }], 'since=banana', { before })
  await page.locator('.filters').waitFor()
  await page.clock.runFor(500)
  await text('.results [role=alert]').toContain('Since cannot be "banana"')
})

test('a word with a minus gets a hint, which moves it to Without', async () => {
  const sessions = [{ prompt: 'A pool for the giraffe' }, { prompt: 'Size the pool' }]
  const { page, titles, texts, params } = await openList(sessions, 'q=pool+-giraffe')
  await page.getByRole('button', { name: 'Search without giraffe' }).click()
  await titles().toEqual(['Size the pool'])
  expect(params()).toMatchObject({ q: 'pool', without: 'giraffe' })
  await texts('.minus-hint').toEqual([])
})

test('Tab stops at one result, which is the one that the arrows left', async () => {
  const { page, text, texts, titles } = await openList(numbered(4))
  await titles().toHaveLength(4)
  await page.getByLabel('Sort').press('Tab')
  await text('.result:focus strong').toBe('Job 0')
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('Tab')
  await texts('.result:focus').toEqual([])
  await page.getByLabel('Sort').press('Tab')
  await text('.result:focus strong').toBe('Job 1')
})

test('a long menu has the latest few, and then the others by name', async () => {
  const names = [...'zyxwvmaKcjbidh']
  const { field, texts, titles } = await openList(
    names.map((name, index) => ({ prompt: `In ${name}`, cwd: `/gone/${name}`, at: AT - index * DAY })),
  )
  await texts('[aria-label=Project] [label=Recent] option').toEqual([...'zyxwv'])
  await texts('[aria-label=Project] [label^=Others] option').toEqual([...'abcdhijKm'])
  await field('Project').press('j')
  await titles().toEqual(['In j'])
})
