import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { launchWithProfile } from '../../../../scripts/lib/chromium.mjs'
import { AWKWARD, controlsIn } from '../../../support/awkward.js'
import { createRepository, eventually } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { agentIn } from '../../../support/claude-agent.js'
import { startDaemon } from '../../../support/daemon.js'
import { createSandbox } from '../../../support/perch.js'

const open = withBrowser()
const ROWS = '.open-session .title'
const SAID = '.now output'
const titles = (...projects) => projects.map((project) => `Work on ${project}`)

/** Opens the bare address, with an agent in each project. The page's clock stands still but for `settle`. */
async function nowWith(work, options) {
  const sandbox = createSandbox()
  const agents = {}
  for (const [project, does] of Object.entries(work)) {
    agents[project] = agentIn(sandbox, project)
    does(agents[project])
  }
  const daemon = await startDaemon(sandbox)
  const view = await open(daemon.url, { ...options, before: (page) => page.clock.install() })
  const { page, text, texts } = view
  await text('.connection').toBe('Live')
  await texts(ROWS).toHaveLength(Object.keys(work).length)
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000)
  const settle = () => page.clock.runFor(1000)
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const row = (project) => page.locator('.open-session', { hasText: `Work on ${project}` })
  const isOn = (project) => texts('.open-session:focus-within .title').toEqual(titles(project))
  const stateOf = (project) => sandbox.json('status').sessions.find(({ id }) => id === agents[project].id)
  return { ...view, sandbox, daemon, agents, settle, press, row, isOn, stateOf }
}

const asks = (agent) => agent.ask('make deploy')
const fails = (agent) => agent.fail('Claude AI usage limit reached')
const finishes = (agent) => agent.finish('Rounded once.')
const works = () => {}

test('the bare address lists every project, the most urgent first, with what each asks or did', async () => {
  const failsTests = (agent) => {
    agent.run('npm test', 'Tests  1 failed | 2 passed (3)')
    finishes(agent)
  }
  const { page, text, texts, row, stateOf } = await nowWith({ blog: works, shop: failsTests, api: fails, docs: asks })
  await texts(ROWS).toEqual(titles('docs', 'api', 'shop', 'blog'))
  await text('h1').toBe('3 sessions need you')
  await texts('.now header .state').toEqual(['1 waiting', '1 failed', '1 done', '1 working'])
  await text('.open-session .asks').toContain('make deploy')
  await text('.open-session.tone-failed').toMatch(/usage limit reached.*failed: usage limit/)
  await text('.open-session.tone-done').toMatch(/Rounded once\..*its tests failed/)
  const { number } = stateOf('docs')
  expect(await row('docs').getAttribute('aria-label')).toBe(`${number}, Claude Code, docs, waiting: permission`)
  expect(await row('docs').locator('.number').textContent()).toBe(`${number}`)
  expect(await page.title()).toBe('(3) perch')
})

test('a branch is named in each view that lists the session, and an inferred state says so', async () => {
  const { sandbox, root } = createRepository({ '.git/HEAD': 'ref: refs/heads/sign-in\n' })
  const daemon = await startDaemon(sandbox)
  const hook = (hook_event_name) =>
    daemon.post('/hook', { cwd: root, session_id: 'one', hook_event_name, prompt: 'Go' })
  const { page, text } = await open(daemon.url)
  await text('h1').toBe('No session is open')
  await hook('UserPromptSubmit')
  await text('.open-session').toMatch(/shop sign-in.*working.*inferred/)
  await hook('StopFailure')
  for (const view of ['Sessions', 'Review', 'Cat']) {
    await page.getByRole('navigation', { name: 'Views' }).getByText(view).click()
    await text('main a:has(.state.tone-failed) .session-place').toBe('shop sign-in')
  }
})

test('keys move, snooze, wake, dismiss, jump and review, and the focus goes on to who needs the user', async () => {
  const { page, text, texts, press, settle, isOn, stateOf } = await nowWith({ docs: asks, shop: finishes, blog: works })
  await press('j', 's', 'Escape')
  await texts('.answers').toEqual([])
  await press('s', 'ArrowRight', 'Enter')
  await text(SAID).toContain('is snoozed until')
  await texts(ROWS).toEqual(titles('shop', 'blog', 'docs'))
  await isOn('shop')
  expect(Math.round((stateOf('docs').snoozedUntil - Date.now()) / 3_600_000)).toBe(2)
  expect(await page.title()).toBe('(1) perch')
  await settle()
  await press('End', 's')
  await texts(ROWS).toEqual(titles('docs', 'shop', 'blog'))
  await isOn('docs')

  await settle()
  await press('Enter')
  await text(`${SAID}.tone-failed`).toMatch(/Could not raise|No terminal/)
  await press('n', 'd')
  await texts(ROWS).toEqual(titles('docs', 'blog', 'shop'))
  await isOn('docs')
  await settle()
  await press('End', 'r')
  await page.clock.resume()
  await text('.review h1').toBe('Work on shop')
  await page.goBack()
  await isOn('shop')
  await press('?')
  await text('#keys:popover-open').toContain('Snooze it, or wake it')
})

test('the first Esc cancels a question, whatever another view has open', async () => {
  const { page, texts, press, isOn, stateOf } = await nowWith({ docs: asks })
  await press('j', 'c', '1')
  for (const key of ['x', 's']) {
    await press(key)
    await texts('.answers').toHaveLength(1)
    await press('Escape')
    await texts('.answers').toEqual([])
    await isOn('docs')
  }
  await press('Escape')
  expect(new URL(page.url()).searchParams.get('session')).toBe(`claude/${stateOf('docs').id}`)
})

test('results are cleared by one key each, also from their reviews', async () => {
  const { page, text, texts, press, settle } = await nowWith({
    docs: asks,
    a: finishes,
    b: finishes,
    c: finishes,
    d: finishes,
  })
  const [, , , third, fourth] = await page.locator(ROWS).allTextContents()
  await press('j', 'j', 'd', 'd')
  await text('h1').toBe('3 sessions need you')
  await texts('.open-session:focus .title').toEqual([third])
  await text(SAID).toMatch(/^Session \d: Dismissed\.$/)
  // The list may have moved between the two keys, and then holds back the next for a moment.
  await settle()
  await page.clock.resume()
  await press('r')
  await text('.review:focus h1').toBe(third)
  await press('d')
  await text('.review .state').toBe('idle')
  await press('1')
  await texts('.open-session:focus .title').toEqual([fourth])
})

test('entering a view puts the focus where its keys work', async () => {
  const { page, text, press, isOn } = await nowWith({ shop: finishes })
  await page.clock.resume()
  await press('4')
  await text('.queue :focus strong').toBe('Work on shop')
  await press('3')
  await text('.results :focus strong').toBe('Work on shop')
  await page.getByRole('link', { name: 'Now', exact: true }).click()
  await isOn('shop')
  await press('c')
  await text('.conversation:focus-within h1').toBe('Work on shop')
  await press('Escape')
  await text('.results :focus strong').toBe('Work on shop')
})

test('a double click takes one action', async () => {
  const { page, text, texts, row, settle, stateOf } = await nowWith({ shop: finishes })
  const posts = []
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url().split('/').at(-1)))
  const twice = (name) => row('shop').getByRole('button', { name }).dblclick({ delay: 50 })
  await twice('Snooze')
  await texts('.answers :focus').toEqual(['30 min'])
  await twice('Cancel')
  await texts('.answers').toEqual([])
  await settle()
  await twice('Dismiss')
  await text('h1').toBe('Nothing needs you')
  await text(SAID).toBe(`Session ${stateOf('shop').number}: Dismissed.`)
  expect(posts).toEqual(['dismiss'])
})

test('done with a concern has the colour of done, and a sign of its own', async () => {
  const failsTests = (agent) => {
    agent.run('npm test', 'Tests  1 failed | 2 passed (3)')
    finishes(agent)
  }
  const { row } = await nowWith({ docs: asks, shop: failsTests, blog: finishes })
  const [waiting, doubtful, done] = await Promise.all(
    ['docs', 'shop', 'blog'].map((project) =>
      row(project)
        .locator('.state')
        .evaluate((label) => ({ colour: getComputedStyle(label).color, sign: label.querySelector('svg')?.ariaLabel })),
    ),
  )
  expect(doubtful).toEqual({ colour: done.colour, sign: 'With a concern' })
  expect(doubtful.colour).not.toBe(waiting.colour)
  expect(done.sign).toBeUndefined()
})

test('when a row leaves, its neighbour gets the focus but not the next key', async () => {
  const { text, texts, press, settle, isOn, stateOf } = await nowWith({ docs: asks, shop: finishes })
  await press('j', 'x', 'Enter')
  await text(SAID).toContain('counts as ended')
  await texts(ROWS).toEqual(titles('shop'))
  await isOn('shop')
  await press('d')
  await text(SAID).toContain('had just moved')
  expect(stateOf('shop').unseen).toBe(true)
  await settle()
  await press('d')
  await text('h1').toBe('Nothing needs you')
  await press('x', 'Enter')
  await text('.now section:focus h1').toBe('No session is open')
})

test('a click does not land on a row that has just come under the pointer', async () => {
  const { page, agents, text, texts, settle, row, stateOf } = await nowWith({ shop: finishes, api: works })
  const { x, y } = await row('shop').getByRole('button', { name: 'Dismiss' }).boundingBox()
  fails(agents.api)
  await texts(ROWS).toEqual(titles('api', 'shop'))
  await page.mouse.click(x + 9, y + 9)
  await text(SAID).toContain('had just moved')
  expect([stateOf('api').unseen, stateOf('shop').unseen]).toEqual([true, true])
  await settle()
  await page.mouse.click(x + 9, y + 9)
  await texts(ROWS).toEqual(titles('shop', 'api'))
})

test('the icon tells waiting, failed and done apart, in any view', async () => {
  const { page, agents, press } = await nowWith({ shop: works, api: works, docs: works })
  const icon = () => page.getAttribute('link[rel=icon]', 'href').then(decodeURIComponent)
  await press('5')
  const seen = [await icon()]
  for (const step of [() => finishes(agents.shop), () => fails(agents.api), () => asks(agents.docs)]) {
    step()
    await eventually(() => page.title()).toBe(`(${seen.length}) perch`)
    expect(await icon()).toContain(`>${seen.length}</text>`)
    seen.push(await icon())
  }
  const [shapes, colours] = [/<path d="(.*?)"/, /<path .*?fill="(.*?)"/].map(
    (part) => new Set(seen.slice(1).map((svg) => svg.match(part)[1])),
  )
  expect([shapes.size, colours.size]).toEqual([3, 3])
})

test('without perch the list is marked as old and an action fails, until perch is back', async () => {
  const { page, sandbox, daemon, agents, text, press } = await nowWith({ docs: asks })
  await page.clock.resume()
  await daemon.stop()
  await text('[role=alert]').toMatch(/from \d\d:\d\d and may be out of date/)
  await text('.outdated h1').toBe('As last seen')
  expect(await page.title()).toBe('(offline) perch')
  await press('j', 'Enter')
  await text(SAID).toContain('perch is not answering')
  agents.docs.approve()
  await startDaemon(sandbox, '--port', new URL(daemon.url).port)
  await text('h1').toBe('Nothing needs you')
})

test('more tabs than a browser has connections share one stream, which outlives the tab that holds it', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  const { url } = await startDaemon(sandbox)
  const browser = await launchWithProfile(sandbox.home)
  onTestFinished(() => browser.close())
  const pages = []
  for (let count = 0; count < 7; count++) {
    pages.push(await browser.newPage())
    await pages.at(-1).goto(url)
    await pages.at(-1).locator('.open-session').waitFor()
  }
  const allSay = (title) =>
    eventually(() => Promise.all(pages.map((page) => page.title()))).toEqual(pages.map(() => title))
  asks(agent)
  await allSay('(1) perch')
  await pages.pop().close()
  agent.approve()
  await allSay('perch')
})

test("a repository's address opens its board, and Now needs no board", async () => {
  const { sandbox, root } = createRepository()
  agentIn(sandbox, 'blog')
  const daemon = await startDaemon(sandbox, root)
  const { page, text, texts } = await open(daemon.url)
  const shows = async (query, view) => {
    await page.goto(`${daemon.origin}/?${new URLSearchParams(query)}`)
    await text('.views [aria-current]').toBe(view)
  }
  await text('h1').toBe('Shop')
  await shows({ component: 'pay' }, 'Board')
  await text('.details header').toBe('Take payment')
  await page.keyboard.press('Escape')
  await texts('.details').toEqual([])
  await text('h1').toBe('Shop')
  await shows({ view: 'now', repo: join(root, 'none') }, 'Now')
  await texts(ROWS).toEqual(titles('blog'))
  await page.route(`${daemon.origin}/events*`, (route) => route.abort())
  await shows({}, 'Now')
  await texts(ROWS).toEqual(titles('blog'))
  await text('.connection').toBe('Live')
})

test('ten sessions fit a laptop, and at 420 px awkward text stays text and nothing is cut', async () => {
  const awkward = `<img src=x> ${Object.values(AWKWARD).join('')}${'x'.repeat(200)}`.replaceAll('\n', ' ')
  const work = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`part${index}`, finishes]))
  const { page, sandbox, text, press } = await nowWith(work, { viewport: { width: 1366, height: 700 } })
  expect(await page.locator('.now > section').evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0)

  await page.setViewportSize({ width: 420, height: 800 })
  await press('j', 's')
  agentIn(sandbox, 'long-'.repeat(20)).ask(awkward)
  agentIn(sandbox, 'api').fail(awkward)
  for (const part of ['.asks', '.notes']) await text(part).toContain('<img src=x>')
  expect(await page.locator('main img').count()).toBe(0)
  expect(controlsIn(await page.textContent('body'))).toEqual([])
  const cut = (all) =>
    all
      .filter((box) => box.scrollWidth > box.clientWidth + 1 || box.getBoundingClientRect().right > innerWidth)
      .map((box) => box.outerHTML.slice(0, 80))
  expect(await page.locator('html, .top, .top *, .now, .now *').evaluateAll(cut)).toEqual([])
})
