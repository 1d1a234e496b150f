import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { eventually } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { CWD, reply, typed } from '../../../support/claude.js'
import { startDaemon } from '../../../support/daemon.js'
import { createSandbox } from '../../../support/perch.js'
import { addWorked, edited, failed, ran, wrote } from '../../../support/worked.js'

const open = withBrowser()
const FILE = `${CWD}/src/cart.js`

/** A reply after each step keeps them out of a folded run. */
async function reading(steps, options) {
  const sandbox = createSandbox()
  const { id, path } = addWorked(sandbox, [typed('Go'), ...steps.flatMap((step) => [step, reply('Next.')])])
  const daemon = await startDaemon(sandbox)
  const opened = await open(`${daemon.url}&view=sessions&session=claude/${id}`, options)
  const heads = opened.page.locator('.step > button')
  await eventually(() => heads.count()).toBe(steps.length)
  const unfoldAll = async () => {
    for (const head of await heads.all()) await head.click()
  }
  return { ...opened, daemon, id, path, heads, unfoldAll }
}

test('each step is one line, and the keyboard unfolds an edit to its diff', async () => {
  const asked = []
  const before = (page) => page.on('request', (request) => request.url().includes('/steps/') && asked.push(request))
  const steps = [
    wrote(FILE, 'one\ntwo\n'),
    edited(FILE, 'one', 'three'),
    failed(`npm test \\\n${'  --watch=false \\\n'.repeat(40)}`, 'Error: 731'),
    ran('echo a > notes.md'),
  ]
  const { page, heads, texts } = await reading(steps, { before, viewport: { width: 390, height: 900 } })
  const names = [
    'Wrote src/cart.js new +2 −0',
    'Wrote src/cart.js +1 −1',
    /^Ran npm test .* failed, exit 1$/,
    'Ran echo a > notes.md Changed notes.md +1 −0 ok',
  ]
  for (const name of names) expect(await page.getByRole('button', { name, expanded: false }).count()).toBe(1)
  for (const head of await heads.all()) expect((await head.boundingBox()).height).toBeLessThan(30)
  expect(asked).toEqual([])

  await heads.nth(1).press('Enter')
  await texts('.step .diff :is(.added, .removed)').toEqual(['-one', '+three'])
  await page.keyboard.press('Tab')
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Changes to cart.js')
  await heads.nth(1).press('Space')
  await texts('.step .diff').toEqual([])
})

test('a command unfolds to all of its text, which can be copied, and to what it printed, as text', async () => {
  const command = `echo ${'word '.repeat(1000)}<b>end</b>`
  const printed = '<img src="/x" onerror="alert(1)"> done'
  const permissions = ['clipboard-read', 'clipboard-write']
  const { page, text, unfoldAll } = await reading([ran(command, `\x1b[31m${printed}\x1b[0m`)], { permissions })
  await unfoldAll()
  await text('.step .excerpt').toBe(printed)
  await page.locator('.step').getByRole('button', { name: 'Copy' }).click()
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(command)
  expect(await page.locator('.step :is(img, b)').count()).toBe(0)
})

test('what is withheld or gone is said to be', async () => {
  const steps = [ran('cat .env', 'A=kumquat'), wrote(`${CWD}/.env`, 'A=kumquat\n'), failed('make', 'Error: no rule')]
  const { heads, path, text } = await reading(steps)
  await heads.nth(0).click()
  await heads.nth(1).click()
  await text('.step-body').toMatch(/output is withheld.*lines are withheld/s)
  rmSync(path)
  await heads.nth(2).click()
  await text('.step-body').toMatch(/Error: no rule.*excerpt that perch kept.*gone/s)
  await text('.step').not.toContain('kumquat')
})

test('an open step marks each match that finding counts, once', async () => {
  const output = `Error in cart\n${'passed\n'.repeat(1000)}`
  const steps = [edited(FILE, 'cart', 'carts'), failed('echo cart > cart.md; make', output)]
  const { page, text, texts, unfoldAll } = await reading(steps)
  await unfoldAll()
  await texts('.step .added').toEqual(['+carts', '+cart'])
  await page.keyboard.press('f')
  await page.keyboard.type('cart')
  await texts('.step mark').toHaveLength(8)
  await text('.conversation').toMatch(/\d of 8/)
})

const COUNT = '.find output'
const noise = 'passed\n'.repeat(200)

/** Whether `word` is what a click on it would hit, and not scrolled away within its box or the page. */
const isInSight = (page, word) =>
  page.evaluate((sought) => {
    const texts = document.createTreeWalker(document.querySelector('.pages ol'), NodeFilter.SHOW_TEXT)
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      const at = node.data.indexOf(sought)
      if (at < 0) continue
      const range = new Range()
      range.setStart(node, at)
      range.setEnd(node, at + 1)
      const { x, y, width, height } = range.getBoundingClientRect()
      if (document.elementFromPoint(x + width / 2, y + height / 2) === node.parentElement) return true
    }
    return false
  }, word)

async function find(page, typed) {
  await page.keyboard.press('Control+f')
  await page.keyboard.insertText(typed)
}

test('find reads the diffs when it is first used, and reaches any line of one', async () => {
  const asked = []
  const before = (page) => page.on('request', (request) => request.url().includes('diff=1') && asked.push(request))
  const content = `${'x\n'.repeat(1200)}${'wide '.repeat(500)}meerkat\n`
  const { page, text } = await reading([wrote(FILE, content), edited(FILE, 'one', 'a marmot')], { before })
  expect(asked).toEqual([])
  await find(page, 'meerkat')
  await text(COUNT).toBe('1 of 1')
  await eventually(() => isInSight(page, 'meerkat')).toBe(true)
  await text('.unsearched').toBe('')
  await page.keyboard.press('Escape')
  await text(COUNT).toBe('')
  expect(await isInSight(page, 'meerkat')).toBe(true)
  await find(page, 'marmot')
  await text('.added:has(mark.current)').toBe('+a marmot')
  expect(asked).toHaveLength(1)
})

test('while the diffs cannot be read, find says so and the session stays', async () => {
  const { page, text } = await reading([edited(FILE, 'one', 'a marmot')])
  await page.route(/diff=1/, (route) => route.abort())
  await find(page, 'marmot')
  await text('[role=alert]').toContain('may be out of date')
  await text('.unsearched').toBe('Not searched: diffs (not read yet)')
  await page.unroute(/diff=1/)
  await text(COUNT).toBe('1 of 1')
})

test('find looks through an output once it is unfolded, and says so until then', async () => {
  const { page, text, unfoldAll } = await reading([ran('echo out', `${noise}a lemur\n${noise}`)])
  await find(page, 'lemur')
  await text(COUNT).toBe('No matches')
  await text('.unsearched').toBe('Not searched: folded output')
  await unfoldAll()
  await text(COUNT).toBe('1 match')
  await text('.unsearched').toBe('')
  await page.keyboard.press('n')
  await text(COUNT).toBe('1 of 1')
  await eventually(() => isInSight(page, 'lemur')).toBe(true)
})

test("a line that was found in a failed command's output stays in sight after Esc", async () => {
  const { page, text } = await reading([failed('make', `${noise}Error: quokkadb is locked\n${noise}`)])
  await find(page, 'quokkadb')
  await text('[aria-label=Output] mark.current').toBe('quokkadb')
  await text(COUNT).toBe('1 of 1')
  await eventually(() => isInSight(page, 'quokkadb')).toBe(true)
  await page.keyboard.press('Escape')
  await text(COUNT).toBe('')
  expect(await isInSight(page, 'quokkadb')).toBe(true)
})

test('a reload keeps the unfolded steps, the place within one and the text in find', async () => {
  const steps = ['one', 'two', 'three', 'four'].map((name) => ran(`echo ${name}`, `a lemur\n${noise}`))
  const { page, text, texts, heads, unfoldAll } = await reading(steps, { viewport: { width: 1000, height: 600 } })
  await unfoldAll()
  await find(page, 'lemur')
  await text(COUNT).toMatch(/of 4$/)
  await page.getByLabel('Messages').press('Home')
  const second = heads.filter({ hasText: 'echo two' })
  await second.evaluate((head) => head.scrollIntoView())
  await page.getByLabel('Messages').evaluate((list) => list.scrollBy(0, 250))
  await eventually(() => page.url()).toMatch(/place=[\w-]+_-2\d\d/)
  const { y } = await second.boundingBox()
  await page.reload()
  await text(COUNT).toBe('4 matches')
  expect(await page.getByLabel('Find in this session').inputValue()).toBe('lemur')
  await texts('.step > [aria-expanded=false]').toEqual([])
  await eventually(async () => Math.abs((await second.boundingBox()).y - y)).toBeLessThan(2)
  await page.getByRole('link', { name: 'Close' }).click()
  expect(page.url()).not.toMatch(/find=|unfolded=/)
})

test('its route needs the token, and names what it cannot find', async () => {
  const { daemon, id } = await reading([edited(FILE, 'one', 'two')])
  const path = `/sessions/claude/${id}`
  const { step, edits } = (await daemon.get(`${path}?diff=1`)).messages[1]
  expect(edits[0].diff).toContain('+two')
  expect((await daemon.get(`${path}/steps/${step}`)).edits).toEqual(edits)
  expect((await fetch(`${daemon.origin}${path}/steps/${step}`)).status).toBe(401)
  const missing = await daemon.request(`${path}/steps/none`)
  expect([missing.status, (await missing.json()).error]).toEqual([404, 'there is no such step'])
})
