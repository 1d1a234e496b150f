import { renameSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AWKWARD, controlsIn } from '../../../support/awkward.js'
import { createRepository, eventually, PLAN, serveBoard } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { startDaemon } from '../../../support/daemon.js'
import { addClaude, addCodex, addUnreadable } from '../../../support/sessions.js'

const open = withBrowser()
const TITLES = ['Take orders', 'Take payment', 'Send parcels']

async function openBoard(repository, options) {
  const board = await serveBoard(repository)
  const view = await open(`${board.daemon.url}&view=board`, options)
  await view.text('.connection').toBe('Live')
  return { ...board, ...view }
}

test('a write rings its component, as Revising when done and Retrying when blocked, for a minute', async () => {
  const { page, write, texts } = await openBoard(undefined, { before: (page) => page.clock.install() })
  await texts('.component strong').toEqual(TITLES)
  await texts('.live').toEqual([])
  write('src/pay/card.ts')
  write('src/ship/label.ts')
  await texts('.live strong').toEqual(['Take payment', 'Send parcels'])
  await texts('.live .badge').toEqual(['Revising', 'Retrying'])
  await texts('.tree .file.hot .fill').toEqual(['card.ts', 'label.ts'])
  await page.clock.fastForward(30_000)
  await texts('.live').toHaveLength(2)
  await page.clock.fastForward(31_000)
  await texts('.live, .component .badge, .hot').toEqual([])
})

test('a run card shows its tool and todos, and its session is pinned on the map', async () => {
  const { hook, used, text, texts } = await openBoard()
  const todos = [
    { content: 'Read the code', status: 'completed' },
    { content: 'Fix the basket', status: 'in_progress' },
  ]
  await hook('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos }, tool_response: { newTodos: todos } })
  await used('Edit', 'src/orders/basket.ts')
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' } })
  await text('.run .current').toContain('npm test')
  await text('.run .todos summary').toBe('Fix the basket1/2')
  await text('.run .tools').toContain('src/orders/basket.ts')
  await texts('.component:has(.pin) strong').toEqual(['Take orders'])
})

test('two agents with one id have a card and a pin each, with states worded as everywhere', async () => {
  const { page, hook, used, text, texts } = await openBoard()
  for (const agent of ['ant', 'bee']) await used('Edit', 'src/pay/card.ts', { agent })
  await hook('PermissionRequest', { agent: 'bee', tool_name: 'Bash', tool_input: { command: 'make' } })
  await texts('.run .state').toEqual(['waiting: permission', 'working'])
  expect(await page.locator('.run .client').evaluateAll((all) => all.map(({ title }) => title))).toEqual(['bee', 'ant'])
  await texts('.pin').toHaveLength(2)
  await text('.group:has-text("Two sessions")').toMatch(/ant \(\d\) and bee \(\d\)/)
})

test('a file that cannot be read is a notice, as text, for as long as that lasts', async () => {
  const { sandbox, text, texts } = await openBoard()
  await texts('.warnings').toEqual([])
  const usual = addUnreadable(sandbox)
  const path = usual.replace('broken', '<i>broken')
  renameSync(usual, path)
  await text('.warnings').toContain(`could not read ${path}`)
  rmSync(path)
  await text('.warnings').not.toContain(path)
})

test('claims are held against evidence, and what perch could not see is unknown', async () => {
  const { root, write, used, text } = await openBoard()
  await text('.findings').toContain('1 ticked task unknown')
  await text('.findings').not.toContain('no edit seen')
  write('PLAN.md', `${PLAN.replace('[ ] Keep', '[x] Keep')}\n## Twice {#pay}\n`)
  await text('.group:has-text("Ticked, no edit seen")').toContain('Keep a basket')
  await text('.group:has-text("PLAN.md")').toMatch(/Line \d+/)
  write('stray.txt')
  await text('.group:has-text("off the plan")').toContain('stray.txt')
  await used('Edit', 'src/pay/card.ts')
  await used('Edit', 'src/pay/card.ts', { session_id: 'two', agent: 'codex' })
  await text('.group:has-text("Two sessions")').toMatch(/src\/pay\/card.tsClaude Code \(\d\) and Codex \(\d\)/)
  const anHourAgo = new Date(Date.now() - 3_600_000)
  utimesSync(join(root, 'PLAN.md'), anHourAgo, anHourAgo)
  write('src/pay/more.ts')
  await text('.group:has-text("stale")').toContain('60 minutes behind')
})

test('with no PLAN.md the folders show where work lands, until a plan appears', async () => {
  const { write, text, texts } = await openBoard(createRepository({ 'api/a.ts': '', 'site/b.ts': '' }))
  await text('.invitation').toContain('perch init')
  write('site/b.ts')
  await texts('.live strong').toEqual(['site'])
  write('PLAN.md', PLAN)
  await texts('.component strong').toEqual(TITLES)
})

test('a tree that is cut off by depth says so', async () => {
  const { text } = await openBoard(createRepository({ 'a/b/c/d/e/f/g/h/i/j/k/deep.ts': '' }))
  await text('.side').toContain('Abridged: the deepest folders are left out')
})

test('a component lists the sessions that built it, and each can be read and resumed', async () => {
  const repository = createRepository()
  const { root, sandbox } = repository
  const built = { cwd: root, prompt: 'Charge cards', answer: 'Use `charge()`.', file: join(root, 'src/pay/card.ts') }
  const { id } = addClaude(sandbox, built)
  addClaude(sandbox, { cwd: root, prompt: 'Something else', file: join(root, 'src/ship/x.ts') })
  const { page, text, texts } = await openBoard(repository, { permissions: ['clipboard-read', 'clipboard-write'] })
  await page.click('.component:has-text("Take payment")')
  await texts('.builders a').toEqual(['Charge cards'])
  await page.getByRole('button', { name: 'Copy' }).click()
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(sandbox.json('show', id).resume)
  await page.click('.builders a')
  await text('.reply code').toBe('charge()')
  await page.goBack()
  await text('.details header').toBe('Take payment')
})

test('sessions are searched and filtered', async () => {
  const repository = createRepository()
  addClaude(repository.sandbox, { prompt: 'Fix the rounding', file: '/home/dev/code/shop/cart.ts' })
  addClaude(repository.sandbox, { prompt: 'Add a feed', cwd: '/home/dev/code/blog', at: Date.now() })
  addCodex(repository.sandbox, { prompt: 'Test the rounding' })
  const { page, text, texts } = await openBoard(repository)
  await page.getByRole('link', { name: 'Sessions' }).click()
  await texts('.result').toHaveLength(3)
  await page.getByRole('button', { name: 'More filters' }).click()
  const narrowed = async (label, value, titles) => {
    const field = page.locator(`.filters [aria-label="${label}"]`)
    const set = (to) => (['Client', 'Project'].includes(label) ? field.selectOption(to) : field.fill(to))
    await set(value)
    await texts('.result strong').toEqual(titles)
    await set('')
  }
  await narrowed('Search', 'fix rounding', ['Fix the rounding', 'Test the rounding'])
  await narrowed('Client', 'codex', ['Test the rounding'])
  await narrowed('Since', '24h', ['Add a feed'])
  await narrowed('File written', 'cart.ts', ['Fix the rounding'])
  await narrowed('Project', 'blog', ['Add a feed'])
  await page.goto(`${page.url()}&since=soon`)
  await text('.results [role=alert]').toContain('cannot be "soon"')
})

test('text stays text, wherever it comes from', async () => {
  const markup = '<img src=x class=planted onerror=alert(1)>'
  const plan = `# ${markup}\n## ${markup} {#constructor}\nfiles: [src/**]\ntech: ${markup}\nurl: javascript:alert(1)\n- [ ] ${markup} {#b}\n## B {#c}\nneeds: [constructor]\n`
  const command = `${markup}${AWKWARD['bidi controls']}`
  const repository = createRepository({ 'PLAN.md': plan })
  addClaude(repository.sandbox, { prompt: markup, answer: `**${markup}**\n\`\`\`\n${markup}\n\`\`\``, command })
  const { page, write, hook, text } = await openBoard(repository)
  write(`src/${markup}`)
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } })
  const isText = async (...places) => {
    for (const place of places) await text(place).toContain(markup)
    expect(await page.locator('.planted, [href^=javascript]').count()).toBe(0)
    expect(controlsIn(await page.textContent('body'))).toEqual([])
  }
  await isText('h1', '.component', '.tree', '.run')
  await page.click('.component')
  await isText('.details header', '.tasks')
  await page.keyboard.press('/')
  await page.keyboard.type('planted')
  await text('.result mark').toContain('planted')
  await page.click('.result')
  await isText('.result', '.prompt', '.reply strong', '.reply pre', '.step')
})

test('the page marks a lost connection, and catches up when perch is back', async () => {
  const { page, daemon, sandbox, root, write, text, texts } = await openBoard()
  await daemon.stop()
  await text('.connection').toBe('Disconnected')
  await text('[role=alert]').toContain('out of date')
  await texts('.component strong').toEqual(TITLES)
  write('PLAN.md', '## Written meanwhile {#new}\n')
  await startDaemon(sandbox, root, '--port', new URL(daemon.url).port)
  await text('.connection').toBe('Live')
  await texts('.component strong').toEqual(['Written meanwhile'])
  expect(await page.locator('[role=alert]').count()).toBe(0)
})

test('the token leaves the address bar, and the page says when it needs a new one', async () => {
  const { page, daemon, sandbox, root, text } = await openBoard()
  expect(page.url()).not.toContain(daemon.token)
  await page.reload()
  await text('.connection').toBe('Live')
  await daemon.stop()
  rmSync(join(sandbox.env.PERCH_HOME, 'token'))
  await startDaemon(sandbox, root, '--port', new URL(daemon.url).port)
  await text('[role=alert]').toContain('needs its token')
})

test('the keyboard reaches the map, the repositories, the search and the theme', async () => {
  const repository = createRepository()
  addClaude(repository.sandbox, { prompt: 'Fix the rounding' })
  const { page, sandbox, text, texts } = await openBoard(repository)
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  for (let tabs = 0; tabs < 20 && (await page.locator('.component:focus').count()) === 0; tabs++) await press('Tab')
  await text(':focus strong').toBe('Take orders')
  await press('ArrowUp', 'Enter')
  await text('.details header').toBe('Take payment')
  await press('Escape')
  await texts('.details').toEqual([])

  sandbox.run('board', createRepository({}, sandbox, 'blog').root)
  await texts('.repositories a').toEqual(['shop', 'blog'])
  await press(']')
  await text('h1').toBe('blog')

  await press('/', ...'the rounding')
  await texts('.result mark').toContain('the rounding')
  await press('ArrowDown', 'Enter')
  await text('.conversation h1').toBe('Fix the rounding')
  await press('2', '?')
  await text('h1').toBe('blog')
  expect(await page.locator('#keys').isVisible()).toBe(true)

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  const light = await background()
  await press('t')
  const dark = await background()
  expect(dark).not.toBe(light)
  await page.reload()
  expect(await background()).toBe(dark)
})

test.each([1, 9, 40])('%i components are all in view, and a narrow window never scrolls sideways', async (count) => {
  const part = (_, i) =>
    `## Part ${i} {#p${i}}\n${i ? `needs: [p${Math.floor((i - 1) / 3)}]` : ''}\n- [ ] Do {#t${i}}\n`
  const plan = Array.from({ length: count }, part).join('')
  const { page, texts } = await openBoard(createRepository({ 'PLAN.md': plan }))
  await texts('.component').toHaveLength(count)
  await texts('.edge').toHaveLength(count - 1)
  const overflow = (selector, side) =>
    page.locator(selector).evaluate((element, side) => element[`scroll${side}`] - element[`client${side}`], side)
  expect([await overflow('.map', 'Width'), await overflow('.map', 'Height')]).toEqual([0, 0])
  await page.setViewportSize({ width: 360, height: 700 })
  await texts('.listed .component').toHaveLength(count)
  for (const selector of ['html', '.board', '.map']) expect(await overflow(selector, 'Width')).toBe(0)
})

test('nothing moves for long after a write', async () => {
  const { page, write, texts } = await openBoard()
  write('src/pay/card.ts')
  await texts('.live').toHaveLength(1)
  await eventually(() => page.evaluate(() => document.getAnimations().length)).toBe(0)
})
