import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withBrowser } from '../../support/browser.js'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'

const open = withBrowser()

async function startDemo(sandbox = createSandbox()) {
  const temporary = join(sandbox.home, 'tmp')
  mkdirSync(temporary)
  const env = { ...sandbox.env, TMPDIR: temporary, CLAUDE_CONFIG_DIR: join(sandbox.home, '.claude') }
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

test('the demo is labelled, moves, and puts the session that waits first', async () => {
  const { page, text, texts } = await startDemo()
  await text('.demo').toContain('made-up')
  await texts('.run .state').toEqual(['waiting: permission', 'done', 'working', 'working'])
  await text('.run .asks').toContain('npm run migrate')
  await text('.run .subagents').toContain('List the postcode formats')
  await texts('.live strong').toContain('Check out')
  await text('.findings').toMatch(/Two sessions, one file.*no edit seen.*off the plan/)
  expect(await page.title()).toBe('(1) bookshop · perch')
})

test('a run card dismisses a finished session, and tells how a jump went', async () => {
  const { page, text, texts } = await startDemo()
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await texts('.run .state').toEqual(['waiting: permission', 'working', 'working', 'idle'])
  await page.locator('.run.waiting').getByRole('button', { name: 'Jump' }).click()
  await text('.run.waiting output').toContain('No terminal is known')
})

test('the demo has a session that is done but failed its tests, and its review has real edits', async () => {
  const { page, text, texts } = await startDemo()
  await text('.run.done .notes').toContain('its tests failed')
  await page.locator('.run.done').getByRole('link', { name: 'Review' }).click()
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
