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
  await texts('.step mark').toHaveLength(5)
  await text('.conversation').toMatch(/\d of 5/)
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
