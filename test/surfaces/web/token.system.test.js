import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { launchWithProfile } from '../../../scripts/lib/chromium.mjs'
import { loginCode } from '../../../src/daemon/login-code.ts'
import { createRepository, eventually } from '../../support/board.js'
import { startDaemon } from '../../support/daemon.js'
import { fakeOpener } from '../../support/opener.js'
import { createSandbox } from '../../support/perch.js'

async function browserIn({ home }) {
  const browser = await launchWithProfile(home)
  onTestFinished(() => browser.close())
  return browser
}

async function tab(browser, url) {
  const page = await browser.newPage()
  await page.goto(url)
  return page
}

const isLive = (page) => eventually(() => page.locator('.connection').allTextContents()).toEqual(['Live'])
const isLocked = (page) => eventually(() => page.locator('h1').allTextContents()).toEqual(['This page needs its token'])

/** All that a server on another port is sent when `page` goes there, and can read in the browser's storage. */
async function seenNextDoor(page) {
  const seen = []
  const server = createServer((request, response) => {
    seen.push(request.url, ...request.rawHeaders)
    response.setHeader('content-type', 'text/html').end('<h1>Next door</h1>')
  }).listen(0, '127.0.0.1')
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, 'listening')
  await page.evaluate((url) => location.assign(url), `http://127.0.0.1:${server.address().port}/`)
  await page.getByText('Next door').waitFor()
  return [...seen, await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, window.name]))].join('\n')
}

test('both bookmarks work in a new tab and after restarts, and another port gets nothing', async () => {
  const { sandbox, root } = createRepository()
  const daemon = await startDaemon(sandbox, root)
  const browser = await browserIn(sandbox)
  const early = await tab(browser, daemon.origin)
  await isLocked(early)
  const page = await tab(browser, daemon.url)
  await isLive(page)
  await isLive(early)
  const bookmark = page.url()
  expect(bookmark).toBe(`${daemon.origin}/?${new URLSearchParams({ repo: root })}`)
  await isLive(await tab(browser, `${daemon.origin}/?token=outdated`))
  expect(await browser.cookies()).toEqual([])
  expect(await seenNextDoor(page)).not.toContain(daemon.token)

  await browser.close()
  await daemon.stop()
  await startDaemon(sandbox, root, '--port', new URL(daemon.url).port)
  const restarted = await browserIn(sandbox)
  for (const url of [bookmark, daemon.url]) await isLive(await tab(restarted, url))
})

test('more tabs than a browser has connections all follow the plan', async () => {
  const { sandbox, root } = createRepository()
  const { url } = await startDaemon(sandbox, root)
  const browser = await browserIn(sandbox)
  for (let count = 0; count < 7; count++) await isLive(await tab(browser, url))
  sandbox.write(`${root}/PLAN.md`, '## Written later {#later}\n')
  for (const page of browser.pages().slice(-7)) await page.locator('.component', { hasText: 'Written later' }).waitFor()
})

test("a browser with an earlier version's cookie keeps its bookmark, and loses the cookie", async () => {
  const sandbox = createSandbox()
  const { origin, token } = await startDaemon(sandbox)
  const browser = await browserIn(sandbox)
  const cookie = { name: `perch-${new URL(origin).port}`, value: token, httpOnly: true, sameSite: 'Strict' }
  await browser.addCookies([{ ...cookie, url: origin }])
  await isLive(await tab(browser, origin))
  expect(await browser.cookies()).toEqual([])
  const page = await tab(browser, origin)
  await isLive(page)
  expect(await seenNextDoor(page)).not.toContain(token)
})

test.runIf(process.platform === 'linux')('--open lets the browser in, at the repository that was named', async () => {
  const { sandbox, root } = createRepository()
  const opened = fakeOpener(sandbox)
  const daemon = await startDaemon(sandbox)
  sandbox.run('board', root, '--open')
  const { args: address } = await opened()
  const browser = await browserIn(sandbox)
  const page = await tab(browser, address)
  await isLive(page)
  expect(page.url()).toBe(`${daemon.origin}/?${new URLSearchParams({ repo: root })}`)
  await isLive(await tab(browser, address))
  await isLocked(await tab(await browserIn(createSandbox()), address))
})

// Only root can run a process as somebody else.
test.runIf(process.platform === 'linux' && process.geteuid() === 0)(
  'another user can neither use a code nor use it up',
  async () => {
    const { origin, token } = await startDaemon(createSandbox())
    const script = `fetch('${origin}/login', { method: 'POST', body: process.argv[1] }).then((r) => console.log(r.status))`
    const statusAs = (uid, body) =>
      spawnSync(process.execPath, ['-e', script, JSON.stringify(body)], { uid, cwd: '/', env: {}, encoding: 'utf8' })
        .stdout
    const code = loginCode(token, Date.now())
    expect([statusAs(65_534, { code }), statusAs(0, { code })]).toEqual(['401\n', '200\n'])
  },
)
