import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withBrowser } from '../../support/browser.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const open = withBrowser()

async function startDemo(sandbox = createSandbox(), variables = {}) {
  const temporary = join(sandbox.home, 'tmp')
  mkdirSync(temporary)
  const env = { ...sandbox.env, TMPDIR: temporary, CLAUDE_CONFIG_DIR: join(sandbox.home, '.claude'), ...variables }
  const child = spawn(process.execPath, [CLI, 'demo'], { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const stop = () => {
    child.kill('SIGINT')
    return exited
  }
  onTestFinished(stop)
  const [address] = String(await once(child.stdout, 'data')).match(/http\S+/)
  return { ...(await open(`${address}&view=board`)), stop }
}

const COVERS = '.run:has-text("covers load slowly")'

test('the demo is labelled, moves, and puts the sessions that wait or failed first', async () => {
  const { page, text, texts } = await startDemo()
  await text('.demo').toContain('made-up')
  await texts('.run .state').toEqual([
    ...['waiting: question', 'waiting: permission', 'failed: usage limit'],
    ...['done', 'done', 'working', 'working', 'idle'],
  ])
  await text('.run .asks').toMatch(/out of stock.*\n.*npm run migrate/)
  await text('.run.failed .notes').toContain('hit your usage limit')
  await text('.run.waiting .notes').toMatch(/ranking\.ts: session \d+, "Make search/)
  await text('.run .closing').toContain('A receipt goes out')
  await text('.run .subagents').toContain('List the postcode formats')
  await texts('.live strong').toContain('Check out')
  expect(await page.title()).toMatch(/^\(\d\) bookshop · perch$/)
})

test.each(['with', 'without'])('%s git, the demo has worktrees with their own ticks, and findings', async (git) => {
  const { text, texts } = await startDemo(undefined, git === 'without' && { PATH: createSandbox().home })
  await texts('.repositories a').toHaveLength(2)
  await texts('.worktrees .fill').toEqual(['main', 'gift-cards', 'invoices', 'receipts', 'refunds', 'search'])
  await texts('.worktrees summary:has-text("receipts") .ticks').toEqual(['✓1'])
  await text('.findings').toMatch(/one file.*ranking\.ts.*no edit seen.*off the plan/)
  // Only git can tell what is merged already.
  if (git === 'with') await text('.group:has-text("at the merge")').toContain('totals.ts')
})

test('a run card dismisses a finished session, and tells how a jump went', async () => {
  const { page, text } = await startDemo()
  await page.locator(COVERS).getByRole('button', { name: 'Dismiss' }).click()
  await text(`${COVERS} .state`).toBe('idle')
  await page.locator('.run.failed').getByRole('button', { name: 'Jump' }).click()
  await text('.run:has-text("as a PDF") output').toContain('This is a demo')
})

test('the demo has a session that is done but failed its tests, and its review has real edits', async () => {
  const { page, text, texts } = await startDemo()
  await text(`${COVERS} .notes`).toContain('its tests failed')
  await page.locator(COVERS).getByRole('link', { name: 'Review' }).click()
  await texts('.check b').toEqual(['failed', 'passed'])
  await text('.check .excerpt').toContain('a square cover keeps its shape')
  await texts('.diff .removed').toEqual(['-  book.cover = store(scan)'])
  await page.keyboard.press('3')
  await page.getByRole('link', { name: /off by one cent/ }).click()
  await page.locator('.conversation').getByRole('link', { name: 'Review' }).click()
  await text('.diff .added').toContain('Math.round(net')
})

test('the demo shows no real session, and leaves nothing behind', async () => {
  const sandbox = createSandbox()
  addClaude(sandbox, { prompt: 'Private business', at: Date.now() })
  const files = () => readdirSync(sandbox.home, { recursive: true }).filter((name) => name !== 'tmp')
  const before = files()
  const { page, text, stop } = await startDemo(sandbox)
  await page.getByRole('link', { name: 'Sessions' }).click()
  await text('.results').toContain('passkey')
  await text('.results').not.toContain('Private business')
  expect(await stop()).toEqual([0, null])
  expect(files()).toEqual(before)
})
