// `withBrowser` fails a test whose page asks any other origin for anything.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { textsOfBlocks } from '../../../src/ui/markdown/blocks.ts'
import { parseMarkdown } from '../../../src/ui/markdown/parse.ts'
import { withBrowser } from '../../support/browser.js'
import { startDaemon } from '../../support/daemon.js'
import { anyMarkdown, CODE, PAST_THE_LIMITS, REPLY } from '../../support/markdown.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const open = withBrowser()

async function reading(answer, { query = '', before, ...options } = {}) {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox, { answer })
  const { url } = await startDaemon(sandbox)
  const scripts = []
  const view = await open(`${url}&view=sessions&session=claude/${id}&q=${query}`, {
    ...options,
    async before(page) {
      page.on('request', (request) => scripts.push(...(request.url().match(/(parse|highlight)(?=-.*\.js$)/g) ?? [])))
      await before?.(page)
    },
  })
  await view.page.locator('.prose').waitFor()
  return { ...view, scripts, url }
}

test('a reply is drawn as elements, and its HTML and its image stay text', async () => {
  const { page, texts, text } = await reading(REPLY)
  await texts('.prose :is(h3, strong, em, del, sup)').toEqual(['Rounding', 'rounded', 'once', 'twice', '[why]'])
  await texts('.prose ol ul li').toEqual(['each line', 'the tax'])
  await text('.prose blockquote').toBe('Money is never a float.')
  await text('.prose .footnote').toContain('half a cent')
  const all = (selector, read) => page.locator(`.prose ${selector}`).evaluateAll(read)
  expect(await all('input', (boxes) => boxes.map((box) => box.checked))).toEqual([true, false])
  expect(await all('th', (cells) => cells.map((cell) => getComputedStyle(cell).textAlign))).toEqual([
    'left',
    'center',
    'right',
  ])
  expect(await all('a', (links) => links.map(({ href, target, rel }) => [href, target, rel]))).toEqual(
    ['guide', 'chart.png'].map((path) => [`https://example.com/${path}`, '_blank', 'noopener noreferrer']),
  )
  const seen = await page.locator('.prose').innerText()
  expect(seen).toContain('no more.[why]\nSee the guide and cart.ts (/home/dev/shop/src/cart.ts:12).')
  expect(seen).toContain('A <Foo> stays, as does <script>alert(1)</script>. Image: the chart')
  expect(await page.locator('.prose :is(img, script, foo)').count()).toBe(0)
})

test('code is coloured without changing height, and Copy gives exactly the code', async () => {
  let release
  const held = new Promise((resolve) => {
    release = resolve
  })
  const before = (page) => page.route('**/highlight-*.js', (route) => held.then(() => route.continue()))
  const { page, texts } = await reading(REPLY, { before, permissions: ['clipboard-read', 'clipboard-write'] })
  await page.evaluate(() => document.fonts.ready)
  const size = await page.locator('.prose').boundingBox()
  release()
  await texts('.prose .text-keyword').toEqual(['function', 'const', 'return'])
  expect((await page.locator('.prose').boundingBox()).height).toBe(size.height)
  await page.locator('.prose').getByRole('button', { name: 'Copy' }).click()
  await texts('.code-bar button').toEqual(['Copied'])
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(CODE)
})

test('a match is marked across inline styles and across the colours of code', async () => {
  const { page, texts } = await reading('It is **round**ed.\n\n```js\nconst rounded = 1\n```', { query: 'rounded' })
  await texts('.prose .text-keyword').toEqual(['const'])
  await texts('.prose mark').toEqual(['round', 'ed', 'rounded'])
  await page.getByPlaceholder('Find in this session').fill('const round')
  await texts('.prose mark').toEqual(['const', ' round'])
  await texts('.prose mark:not(.rest)').toEqual(['const'])
})

test('a wide table and a long line of code scroll by themselves', async () => {
  const cells = (text) => `|${`${text}|`.repeat(20)}\n`
  const answer = `${cells('heading')}${cells('-')}${cells('value')}\n\`\`\`\n${'long '.repeat(80)}\n\`\`\``
  const { page } = await reading(answer, { viewport: { width: 420, height: 800 } })
  const overflows = (selector) => page.locator(selector).evaluate((box) => box.scrollWidth > box.clientWidth)
  expect(await Promise.all(['.table-frame', '.prose pre', '.prose', 'body'].map(overflows))).toEqual([
    true,
    true,
    false,
    false,
  ])
})

test('the parser loads only for a conversation, and the highlighter only for code in a named language', async () => {
  const { page, scripts, url, text } = await reading('**Done**\n\n```\nmake\n```')
  await page.goto(url)
  await text('.connection').toBe('Live')
  expect(scripts).toEqual(['parse'])
})

test('a reply is plain text if the parser cannot be loaded', async () => {
  const { text } = await reading('**Done**', {
    before: (page) => page.route('**/parse-*.js', (route) => route.abort()),
  })
  await text('.prose').toBe('**Done**')
})

test.each(['a megabyte', 'nested quotes', 'nested brackets'])('%s: shown whole, as plain text', async (name) => {
  const { page } = await reading(PAST_THE_LIMITS[name])
  expect((await page.locator('.prose').textContent()).trim() === PAST_THE_LIMITS[name].trim()).toBe(true)
})

test('any Markdown gives only the elements of prose, with the texts that finding counts in', async () => {
  const samples = fc.sample(anyMarkdown, { seed: 1, numRuns: 60 }).map(({ text }) => text.replaceAll('```', '`'))
  const answer = `Start\n\n${samples.join('\n\n')}\n\nEnd`
  const { page } = await reading(answer)
  const texts = await page.locator('.prose :is(p, h3, h4, h5, h6, th, td, pre)').allTextContents()
  expect(texts.length).toBeGreaterThan(60)
  expect(texts).toEqual(textsOfBlocks(parseMarkdown(answer)))
  const tags = await page.locator('.prose *').evaluateAll((all) => all.map(({ localName }) => localName))
  const known =
    /^(p|h[3-6]|[ou]l|li|input|blockquote|hr|table|thead|tbody|t[rhd]|pre|code|div|span|small|button|a|strong|em|del|sup)$/
  expect(tags.filter((tag) => !known.test(tag))).toEqual([])
})
