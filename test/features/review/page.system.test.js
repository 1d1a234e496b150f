import { expect, test } from 'vitest'
import { AWKWARD } from '../../support/awkward.js'
import { withBrowser } from '../../support/browser.js'
import { typed } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { addWorked, ran } from '../../support/worked.js'

const open = withBrowser()
const FAILURE = 'FAIL totals.test.ts > rounds once\nTests  1 failed | 2 passed (3)'

/** Opens the review of an agent that has done `work`. */
async function reviewing(work, options) {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  work(agent, sandbox)
  const daemon = await startDaemon(sandbox)
  return { sandbox, agent, daemon, ...(await open(`${daemon.url}&view=review&session=claude/${agent.id}`, options)) }
}

function failing(agent) {
  agent.edit('src/totals.ts', [' function total() {', '-  return 1', '+  return 2'])
  agent.run('npm test', FAILURE)
  agent.finish('All **done**.')
}

test('a review has the request, the claim, the failed check and the coloured lines', async () => {
  const { page, text, texts } = await reviewing(failing)
  await text('.review .notes').toContain('its tests failed')
  await texts('.review .words').toEqual(['Work on shop', 'All done.'])
  await text('.check').toMatch(/failed.*npm test.*rounds once/s)
  await text('.change > button').toBe('src/totals.ts+1 −1')
  await texts('.diff :is(.added, .removed)').toEqual(['-  return 1', '+  return 2'])
  const colours = () =>
    page
      .locator('.diff :is(.added, .removed, .same)')
      .evaluateAll((rows) => rows.map((row) => getComputedStyle(row).backgroundColor))
  const light = await colours()
  await page.keyboard.press('t')
  expect(new Set([...light, ...(await colours())]).size).toBe(5)

  await page.getByRole('link', { name: 'Conversation' }).click()
  await texts('.step .outcome').toEqual(['failed, exit 1'])
  await page.getByRole('button', { name: /^Ran npm test/ }).click()
  await text('.step .excerpt').toContain('rounds once')
  await text('.result .notes').toContain('its tests failed')
})

test('commits come latest first, each with what became of it', async () => {
  const sandbox = createSandbox()
  const steps = [ran('git commit -m A', '[main aaaaaaa] A'), ran('git commit --amend -m B', '[main bbbbbbb] B')]
  const { id } = addWorked(sandbox, [typed('Go'), ...steps])
  const { text } = await open(`${(await startDaemon(sandbox)).url}&view=review&session=claude/${id}`)
  await text('.review dl').toMatch(/bbbbbbb B\s*aaaaaaa A amended since/)
})

test('its route gives what `perch review` does, and only with the token', async () => {
  const sandbox = createSandbox()
  const agent = agentIn(sandbox, 'shop')
  failing(agent)
  const daemon = await startDaemon(sandbox)
  const path = `/sessions/claude/${agent.id}/review`
  expect(await daemon.get(path)).not.toHaveProperty('diffs')
  expect(await daemon.get(`${path}?diff=1`)).toEqual(sandbox.json('review', agent.id, '--diff'))
  expect((await fetch(daemon.origin + path)).status).toBe(401)
  expect((await daemon.request('/sessions/claude/none/review')).status).toBe(404)
})

test('it follows a session that goes on, and leaves a folded file folded', async () => {
  const { page, agent, text, texts } = await reviewing((agent) => agent.edit('a.ts', ['+one']))
  await texts('.diff .added').toEqual(['+one'])
  await page.click('.change > button')
  agent.edit('b.ts', ['+two'])
  await texts('.diff .added').toEqual(['+two'])
  agent.fail('Claude AI usage limit reached')
  await text('.review .state').toBe('failed: usage limit')
})

test('keys go through the files and the sessions, and mark one as seen', async () => {
  const { page, sandbox, text, texts } = await reviewing((agent, sandbox) => {
    agent.edit('a.ts', ['+one'])
    failing(agent)
    agentIn(sandbox, 'blog').finish()
  })
  await texts('.diff .added').toHaveLength(2)
  await texts('.queue .result').toHaveLength(2)
  for (const key of ['j', 'j', 'k', 'Enter']) await page.keyboard.press(key)
  await texts('.diff .added').toEqual(['+  return 2'])
  await page.getByRole('button', { name: 'Fold all' }).click()
  await texts('.diff').toEqual([])
  await page.keyboard.press('d')
  await texts('.queue strong').toEqual(['Work on blog'])
  await page.keyboard.press('n')
  await text('.review h1').toBe('Work on blog')
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await text('.queue').toContain('Nothing waits')
  expect(sandbox.json('status').counts.claude.done).toBe(0)
})

test("a waiting session's review has what it asks, and the keys of Now", async () => {
  const { page, sandbox, text, texts } = await reviewing((agent) => agent.ask('make deploy'))
  await text('.review .asks').toContain('make deploy')
  await texts('.review .actions .button').toEqual(['Jump', 'Conversation', 'Snooze'])
  await page.keyboard.press('d')
  await text('.review output').toContain('Only a finished turn')
  for (const key of ['s', 'Escape', 's', 'Enter']) await page.keyboard.press(key)
  await texts('.review .actions .button').toContain('Wake')
  expect(Math.round((sandbox.json('status').sessions[0].snoozedUntil - Date.now()) / 600_000)).toBe(3)
  await page.keyboard.press('Enter')
  await text('.review output').toMatch(/Could not raise|No terminal/)
})

test('a long diff starts folded, and is drawn in parts', async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => `+line ${index}`)
  const { page, text, texts } = await reviewing((agent) => agent.edit('big.ts', lines))
  await text('.change > button').toContain('+5000')
  await texts('.diff').toEqual([])
  await page.click('.change > button')
  await texts('.diff p').toHaveLength(1000)
  await page.getByRole('button', { name: 'Show more' }).click()
  await texts('.diff p').toHaveLength(2000)
})

test('awkward text stays text, and fits a narrow screen', async () => {
  const awkward = `<img src=x> ${Object.values(AWKWARD).join('')}${'x'.repeat(300)}`.replaceAll('\n', ' ')
  const work = (agent) => {
    agent.edit(`<img src=x>${'long-'.repeat(30)}.ts`, [`+${awkward}`])
    agent.run(`npm test -- '<img src=x>'`, `${awkward}\n${FAILURE}`)
    agent.finish(awkward)
  }
  const { page, text } = await reviewing(work, { viewport: { width: 420, height: 800 } })
  for (const part of ['.diff', '.change > button', '.excerpt', '.words', '.review .notes'])
    await text(part).toContain('<img src=x>')
  await text('.review').not.toMatch(/[\u202a-\u202e\u2066-\u2069]/)
  expect(await page.locator('main img').count()).toBe(0)
  const overflows = (boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth)
  expect(await page.locator('html, .review, .change').evaluateAll(overflows)).toEqual([0, 0, 0])
})
