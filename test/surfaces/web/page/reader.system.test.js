import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { eventually } from '../../../support/board.js'
import { withBrowser } from '../../../support/browser.js'
import { agentIn } from '../../../support/claude-agent.js'
import { startDaemon } from '../../../support/daemon.js'
import { createSandbox } from '../../../support/perch.js'
import { filler, writtenSession } from '../../../support/written-session.js'

const open = withBrowser()
const SCROLLER = '.pages > .long-list'
const COUNT = '.find output'
const TURN = '.outline [aria-selected=true]'

async function readerOf(sandbox, query, options) {
  sandbox.run('find')
  const daemon = await startDaemon(sandbox)
  const view = await open(`${daemon.url}&view=sessions&${query}`, options)
  const { page } = view
  const row = (hasText) => page.locator('.message', { hasText })
  /** Not merely drawn: the middle of its first line is what a click there would hit. */
  const isShown = (locator) =>
    locator.evaluateAll((elements) =>
      elements.slice(0, 1).some((element) => {
        const [{ left, top, width, height }] = element.getClientRects()
        return element.contains(document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 10)))
      }),
    )
  const frames = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
  return {
    ...{ ...view, sandbox, daemon, row, frames },
    shows: (locator) => eventually(() => isShown(locator)).toBe(true),
    topOf: async (locator) => Math.round((await locator.boundingBox()).y),
    current: page.locator('mark.current'),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key)
    },
    async scrollBy(pixels) {
      await page.locator(SCROLLER).evaluate((element, by) => element.scrollBy(0, by), pixels)
      await frames()
    },
    async find(typed) {
      await page.keyboard.press('Control+f')
      await page.keyboard.insertText(typed)
    },
  }
}

/** With no `query`, the session is opened by its address. */
async function read(write, query, options) {
  const sandbox = createSandbox()
  const session = writtenSession(sandbox)
  write(session)
  session.save()
  const reader = await readerOf(sandbox, query ?? `session=claude/${session.id}`, options)
  await reader.page
    .locator(query ? '.result' : '.message')
    .first()
    .waitFor()
  return { ...reader, session }
}

const around = (write) => (session) => {
  session.turns(1, 30)
  write(session)
  session.turns(31, 60)
}

test('10,000 messages are drawn a few at a time, and keys and the outline go through them', async () => {
  const { page, text, row, shows, press } = await read((session) => session.turns(1, 2000))
  await shows(row('Prompt 1:'))
  await press('End')
  await shows(row('Answer 2000.'))
  await text(TURN).toContain('Prompt 2000:')
  expect(await page.locator('.message, .outline li').count()).toBeLessThan(150)
  const topInView = await page
    .locator('.message:has(.prompt)')
    .evaluateAll(
      (rows) =>
        rows.findLast((each) => each.getBoundingClientRect().top < each.closest('.pages').getBoundingClientRect().top)
          .textContent,
    )
  const above = Number(/Prompt (\d+):/.exec(topInView)[1])
  await press('k')
  await text('.message:focus').toContain(`Prompt ${above}:`)
  await press('k', 'k', 'j')
  await text('.message:focus').toContain(`Prompt ${above - 1}:`)
  await page.getByRole('option', { name: 'Prompt 1990:' }).click()
  await shows(row('Prompt 1990:'))
  await page.getByRole('listbox').press('ArrowUp')
  await text(TURN).toContain('Prompt 1989:')
  await press('g')
  await shows(row('Prompt 1:'))
  await page.getByRole('button', { name: 'End', exact: true }).click()
  await shows(row('Answer 2000.'))
  await shows(page.locator('.conversation h1'))
  await press('?')
  await text('#keys:popover-open').toContain('End of the session')
})

test('what is being read stays still while one scrolls up, unfolds a step or resizes the window', async () => {
  const { page, row, shows, press, scrollBy, topOf, frames, find } = await read((session) => session.turns(1, 200))
  await press('End')
  await shows(row('Answer 200.'))
  const last = row('make part200')
  const before = await topOf(last)
  await last.getByRole('button').first().click()
  await shows(last.getByText('no rule'))
  expect(await topOf(last)).toBe(before)

  const firstInView = () =>
    page
      .locator('.message')
      .evaluateAll((rows) => rows.find((each) => each.getBoundingClientRect().top > 145).dataset.key)
  for (let step = 0; step < 25; step++) {
    const watched = page.locator(`.message[data-key="${await firstInView()}"]`)
    const top = await topOf(watched)
    await scrollBy(-400)
    expect(Math.abs((await topOf(watched)) - top - 400)).toBeLessThanOrEqual(1)
  }

  await find('Prompt 100:')
  await press('Escape', 'k', 'j')
  const belowTop = async () => (await topOf(row('Prompt 100:'))) - (await topOf(page.locator(SCROLLER)))
  for (const width of [1000, 420, 1440]) {
    await page.setViewportSize({ width, height: 800 })
    await frames()
    await eventually(async () => Math.abs(await belowTop())).toBeLessThanOrEqual(1)
  }
})

test('the keys go on scrolling after the row with the focus has left the page', async () => {
  const { page, row, press, scrollBy, text } = await read((session) => session.turns(1, 60))
  await press('j')
  await text('.message:focus').toContain('Prompt 1:')
  await scrollBy(5000)
  await eventually(() => row('Prompt 1:').count()).toBe(0)
  await eventually(() => page.locator(`${SCROLLER}:focus`).count()).toBe(1)
})

const LONG = `A thumbnail at first.\n\n${`${filler(6)}\n\n`.repeat(40)}`
test.each([
  ['words', 'thumbnail cropping', 'So the **thumbnail** cropping was off by one.', 'thumbnail'],
  ['a typo', 'thumbnail croping', 'So the **thumbnail** cropping was off by one.', 'thumbnail'],
  ['Japanese', '切り抜き', '画像の切り抜きは off by one でした。', '切り抜き'],
])('a result found by %s opens on its passage, deep in a long message', async (_, query, passage, marked) => {
  const write = around((session) => {
    session.prompt('Is there a thumbnail?')
    session.turns(100, 110)
    session.reply(`${LONG}${passage}\n\n${filler(200)}`)
  })
  const { page, text, shows, current } = await read(write, `q=${encodeURIComponent(query)}`)
  await text('.result').toContain('off by one')
  await page.locator('.result').click()
  await shows(current)
  await text('mark.current').toBe(marked)
  await text('p:has(mark.current)').toContain('off by one')
  await text(COUNT).toBe(marked === 'thumbnail' ? '3 of 4' : '1 of 1')
})

test('a match in a folded run unfolds it, typing on moves nothing, and a click lands again', async () => {
  const write = around((session) => {
    session.reply('The zebra is elsewhere.')
    session.turns(100, 110)
    for (const name of ['a', 'b', 'c']) session.run(`cat ${name}`)
    session.run('make deploy', 'error: the quokka is locked')
  })
  const { page, text, shows, current, topOf, row, frames } = await read(write, 'q=quokka')
  await page.locator('.result').click()
  await shows(current)
  await text('.run-of-steps[aria-expanded=true]').toBe('4 commands, 1 failed')
  const top = await topOf(row('make deploy'))
  await page.getByLabel('Search', { exact: true }).and(page.locator('input')).fill('zebra')
  await text('.result').toContain('elsewhere')
  await text(COUNT).toBe('1 match')
  await frames()
  expect(await topOf(row('make deploy'))).toBe(top)
  await page.locator('.result').click()
  await shows(current)
  await text('mark.current').toBe('zebra')
})

test('a match in the title alone starts at the top', async () => {
  const sandbox = createSandbox()
  const session = writtenSession(sandbox)
  session.turns(1, 30)
  session.save()
  sandbox.append(
    session.path,
    `${JSON.stringify({ type: 'custom-title', customTitle: 'Okapi', sessionId: session.id })}\n`,
  )
  const { page, text, row, shows } = await readerOf(sandbox, 'q=okapi')
  await page.locator('.result').click()
  await text('.conversation h1').toBe('Okapi')
  await shows(row('Prompt 1:'))
})

test('each match that find counts can be reached and seen, wherever it is folded', async () => {
  const write = around((session) => {
    session.prompt(`${'a pasted line\n'.repeat(80)}one a.b(c) at its end`)
    session.reply('Two A.B(C), three **a.b**(c), and [not this](https://example.com/aXb(c)) or aXb(c).')
    session.reply(`\`\`\`js\nconst wide = [${'1, '.repeat(200)}a.b(c)]\n\`\`\``)
    for (const name of ['a', 'b', 'c']) session.run(`cat ${name}`)
    session.run(`echo ${'long '.repeat(60)}'a.b(c)'`, 'error: six a.b(c)')
    session.reply('Done.')
  })
  const { page, text, texts, shows, press, find, current } = await read(write)
  await find('a.b(c)')
  for (let number = 1; number <= 6; number++) {
    await text(COUNT).toBe(`${number} of 6`)
    await shows(current)
    await eventually(async () => (await current.allTextContents()).join('').toLowerCase()).toBe('a.b(c)')
    await press('Enter')
  }
  await text(COUNT).toBe('1 of 6')
  await press('Shift+Enter')
  await text(COUNT).toBe('6 of 6')
  await page.getByRole('button', { name: 'Previous match' }).dblclick()
  await text(COUNT).toBe('4 of 6')
  await find('no such words')
  await text(COUNT).toBe('No matches')
  await press('Escape')
  await text(COUNT).toBe('')
  await texts(`${SCROLLER}:focus`).toHaveLength(1)
})

test('a very long prompt is folded', async () => {
  const { page, text } = await read((session) => session.prompt(`${'a pasted line\n'.repeat(80)}its end`))
  await text('.as-typed').not.toContain('its end')
  await page.getByRole('button', { name: 'Show all' }).click()
  await text('.as-typed').toContain('its end')
})

test('an open session opens at its end, follows it, and otherwise offers what is new', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  for (let turn = 1; turn <= 30; turn++) agent.finish(`Reply ${turn}. ${filler(8)}`)
  const { page, row, shows, scrollBy, topOf, text, texts } = await readerOf(sandbox, `session=claude/${agent.id}`)
  await shows(row('Reply 30.'))
  agent.finish(`${filler(8)}\n\n`.repeat(20).concat('The tail.'))
  await shows(page.locator('.message').getByText('The tail.'))

  await scrollBy(-2200)
  const watched = page.locator(`[data-key="${await page.locator('.message').nth(8).getAttribute('data-key')}"]`)
  const top = await topOf(watched)
  agent.run('make more')
  agent.finish('The newest.')
  await text('.news').toContain('2 new messages')
  expect(await topOf(watched)).toBe(top)
  await page.locator('.news button').click()
  await shows(row('The newest.'))
  await texts('.news button').toEqual([])

  await page.route('**/messages*', (route) => route.abort())
  agent.finish('After the break.')
  await text('[role=alert]').toContain('may be out of date')
  await shows(row('The newest.'))
  await page.unroute('**/messages*')
  await shows(row('After the break.'))
  await texts('[role=alert]').toEqual([])
})

test('a reload and Back return to the very place, even in a search', async () => {
  const write = around((session) => session.reply('The zebra is here.'))
  const { page, row, shows, scrollBy, topOf, current, press, text } = await read(write, 'q=zebra')
  await page.locator('.result').click()
  await shows(current)
  await press('j', 'j', 'j', 'j', 'j', 'j')
  await text(TURN).toContain('Prompt 36:')
  await scrollBy(30)
  const top = await topOf(row('Answer 36.'))
  await eventually(() => page.url()).toMatch(/place=[\w-]+_-30/)
  await page.reload()
  await text(COUNT).toBe('1 match')
  await eventually(() => topOf(row('Answer 36.'))).toBe(top)
  await scrollBy(25)
  await page.getByRole('link', { name: 'Close' }).click()
  expect(page.url()).not.toContain('place=')
  await page.goBack()
  await eventually(() => topOf(row('Answer 36.'))).toBe(top - 25)
})

test("a message's link outlives the coming of others before it, and a link to none gets a note", async () => {
  const permissions = ['clipboard-read', 'clipboard-write']
  const reader = await read((session) => session.turns(1, 60), undefined, { permissions })
  const { page, session, sandbox, row, shows, find, text, texts } = reader
  await find('Answer 40.')
  await row('Answer 40.').getByRole('link', { name: 'Link to this message' }).click()
  await text('.copy-link:focus').toBe('Copied')
  const link = await page.evaluate(() => navigator.clipboard.readText())
  expect(link).not.toContain('token')
  session.subagent('Found one.', 'Found two.')
  session.turns(61, 70)
  session.save()
  sandbox.run('find')
  await page.goto(link)
  await text('.message[aria-current]').toContain('Answer 40.')
  await shows(row('Answer 40.'))
  await find('Found two.')
  await text(COUNT).toBe('1 of 1')

  for (const name of ['zzzzzzzz-rnone', '<b>']) {
    await page.goto(link.replace(/message=.*/, `message=${name}`))
    await text('.conversation .caution').toContain('is not in the session')
    await texts('.message[aria-current]').toEqual([])
  }
})

test('a session whose transcript is gone says what can still be done', async () => {
  const sandbox = createSandbox()
  const session = writtenSession(sandbox)
  session.turns(1, 2)
  session.save()
  sandbox.run('find')
  rmSync(join(sandbox.home, session.path))
  const { text } = await readerOf(sandbox, `session=claude/${session.id}`)
  await text('.about .caution').toContain('You can still read')
  await text('.about .caution code').toContain(`perch show ${session.id}`)
})

test('in a narrow window the outline opens over the messages, and Esc closes only it', async () => {
  const options = { viewport: { width: 360, height: 700 } }
  const { page, row, shows, press, texts } = await read((session) => session.turns(1, 20), undefined, options)
  await page.getByRole('button', { name: 'Outline' }).click()
  await page.getByRole('option', { name: 'Prompt 9:' }).click()
  await texts('.outline').toEqual([])
  await shows(row('Prompt 9:'))
  await press('o')
  await texts('.outline').toHaveLength(1)
  await press('Escape')
  await texts('.outline').toEqual([])
  await shows(row('Prompt 9:'))
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360)
})

test('in a narrow window, Enter puts the focus on the messages, and / returns to the search', async () => {
  const write = around((session) => session.reply('The wombat is here.'))
  const { page, press, texts, shows, current } = await read(write, 'q=wombat', {
    viewport: { width: 390, height: 780 },
  })
  await press('/', 'ArrowDown', 'Enter')
  await shows(current)
  await texts(`${SCROLLER}:focus`).toHaveLength(1)
  await press('/')
  await page.keyboard.type('token')
  await eventually(() => page.locator('input[type=search]:focus').inputValue()).toBe('token')
  await page.goBack()
  await shows(current)
})

test("a match in a link's address writes the address out, and marks it", async () => {
  const write = around((session) => session.reply('See [the **docs**](https://example.invalid/capybara/page).'))
  const { page, text, shows, current, find } = await read(write, 'q=capybara')
  await page.locator('.result').click()
  await shows(current)
  await text(COUNT).toBe('1 of 1')
  await text('.prose a').toBe('the docs (https://example.invalid/capybara/page)')
  await find('the docs')
  await text('.prose a').toBe('the docs')
})

test("<br> breaks a line in a table's cell, and is text anywhere else", async () => {
  const { page, text } = await read((session) => session.reply('| a |\n|---|\n| 2<br>3 |\n\nUse <br> here.'))
  await eventually(() => page.locator('td').innerText()).toBe('2\n3')
  await text('.prose p').toBe('Use <br> here.')
})

test('the recap above a conversation says that it is of the last turn', async () => {
  const { text } = await read((session) => session.turns(1, 2))
  await text('.where-left').toMatch(/^Last turn.*Prompt 2:.*Answer 2/)
})

test('a quoted phrase is one match, and its loose words are none', async () => {
  const write = around((session) => {
    session.prompt('Another zebra.')
    session.reply('Mind the **zebra** crossing.')
    session.reply('Another crossing.')
  })
  const { page, text, texts, shows, current, press } = await read(write, `q=${encodeURIComponent('"zebra crossing"')}`)
  await page.locator('.result').click()
  await shows(current)
  await text(COUNT).toBe('1 of 1')
  await press('n')
  await texts('.message mark').toEqual(['zebra', ' crossing'])
  await text(COUNT).toBe('1 of 1')
})
