import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { CODE_MS, codeRedeemer, loginCode, openBoard } from '../../../src/daemon/login-code.ts'
import { menuOf } from '../../../src/surfaces/desktop/menu.ts'
import { peerUid } from '../../../src/system/socket-owner.ts'
import { stopAtEnd } from '../../support/children.js'
import { startDaemon } from '../../support/daemon.js'
import { fakeOpener } from '../../support/opener.js'
import { CLI, createSandbox } from '../../support/perch.js'

const TOKEN = 'made-up_token-0123456789abcdefgh'
const START = ['start', '--port', '0', '--no-desktop']
const onLinux = test.runIf(process.platform === 'linux')

function withToken() {
  const sandbox = createSandbox()
  sandbox.write('perch-data/token', `${TOKEN}\n`)
  onTestFinished(() => sandbox.run('stop'))
  return sandbox
}

async function firstOutput(sandbox, ...args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: sandbox.home, env: sandbox.env })
  stopAtEnd(child)
  return String(await once(child.stdout, 'data'))
}

const logIn = (origin, body, headers) =>
  fetch(`${origin}/login`, { method: 'POST', body: JSON.stringify(body), headers })

test('the log never gets the token, and loses it where an earlier version wrote it', () => {
  const sandbox = withToken()
  const lines = (token) => `café\nThe board is at http://127.0.0.1:5330/?repo=%2Fshop&token=${token}\nlater\n`
  const masked = lines('*'.repeat(TOKEN.length))
  const [log, older] = ['daemon.log', 'daemon.log.old'].map((name) => sandbox.write(`perch-data/${name}`, lines(TOKEN)))
  expect(sandbox.run('logs').stdout).toBe(masked)

  const address = new URL(sandbox.run(...START).stdout.match(/http\S+/)[0])
  expect(address.searchParams.get('token')).toBe(TOKEN)
  sandbox.run('stop')
  expect(readFileSync(older, 'utf8')).toBe(masked)
  const text = readFileSync(log, 'utf8')
  expect(text.slice(0, masked.length)).toBe(masked)
  expect(text).toContain('If you ever shared them, replace it')
  expect(text).toContain(`The board is at ${address.origin}/ `)
  expect(text).not.toContain(TOKEN)
})

test('a script that runs it in the foreground is told the token', async () => {
  expect(await firstOutput(withToken(), ...START, '--foreground')).toContain(`token=${TOKEN}`)
})

onLinux('nor is the log of a login, while a file that the user chose is', () => {
  const sandbox = withToken()
  function printed(name, variables = () => ({})) {
    const file = join(sandbox.home, name)
    const out = openSync(file, 'w')
    sandbox.runWith({ stdio: ['ignore', out, out], env: variables(fstatSync(out)) }, ...START)
    closeSync(out)
    return new URL(readFileSync(file, 'utf8').match(/http\S+/)[0]).searchParams.get('token')
  }
  const item = join(sandbox.home, '.config/autostart/perch.desktop')
  expect(printed('journal', ({ dev, ino }) => ({ JOURNAL_STREAM: `${dev}:${ino}` }))).toBe(null)
  expect(printed('.xsession-errors')).toBe(null)
  expect(printed('gnome', () => ({ GIO_LAUNCHED_DESKTOP_FILE: item }))).toBe(null)
  expect(printed('address.txt', () => ({ JOURNAL_STREAM: '1:1' }))).toBe(TOKEN)
})

onLinux.each([[['board', '--port', '0']], [START], [['demo']]])(
  '%j --open starts the browser with a code that works once',
  async (args) => {
    const sandbox = withToken()
    const opened = fakeOpener(sandbox)
    const printed = new URL((await firstOutput(sandbox, ...args, '--open')).match(/http\S+/)[0])
    const token = printed.searchParams.get('token')
    const address = (await opened()).args
    expect(address).not.toContain(token)
    const code = new URL(address).searchParams.get('code')
    for (const query of [`code=${code}`, `token=${code}`]) {
      expect((await fetch(`${printed.origin}/status?${query}`)).status).toBe(401)
    }
    expect(await (await logIn(printed.origin, { code })).json()).toEqual({ token })
    expect((await logIn(printed.origin, { code })).status).toBe(401)
  },
)

onLinux("the tray's menu opens the board with a code too", async () => {
  const sandbox = createSandbox()
  const opened = fakeOpener(sandbox)
  const context = { env: () => sandbox.open().env, boardUrl: `http://127.0.0.1:1/?token=${TOKEN}` }
  const menu = await menuOf(context, { sessions: [], warnings: [] }, [], expect.fail)
  menu.find(({ id }) => id === 'board').onClick()
  const { args } = await opened()
  expect(args).toBe(`http://127.0.0.1:1/?code=${loginCode(TOKEN, Number(args.match(/code=(\d+)/)[1]))}`)
})

test('on macOS the code is on no command line', async () => {
  const sandbox = createSandbox()
  const opened = fakeOpener(sandbox, 'osascript')
  openBoard(`http://127.0.0.1:1/?repo=%22&token=${TOKEN}`, { platform: 'darwin', variables: sandbox.env }, expect.fail)
  const input = expect.stringMatching(/^open location "http:\/\/127\.0\.0\.1:1\/\?repo=%22&code=[\w.-]+"$/)
  expect(await opened()).toEqual({ args: '-', input })
})

test('a code is good once, while it is fresh, and only on the server that was up when it was made', () => {
  const NOW = 1_800_000_000_000
  const span = fc.nat(2 * CODE_MS)
  const property = fc.property(span, span, fc.string({ minLength: 1 }), (age, uptime, junk) => {
    const redeem = codeRedeemer(TOKEN)
    const code = loginCode(TOKEN, NOW - age)
    const wrong = [junk, code + junk, `0${code}`, loginCode(`${TOKEN}x`, NOW), code.replace(/^\d+/, NOW + 1)]
    expect(wrong.filter((each) => redeem(each, NOW, uptime))).toEqual([])
    expect(redeem(code, NOW, uptime)).toBe(age <= CODE_MS && age <= uptime)
    expect(redeem(code, NOW, uptime)).toBe(false)
  })
  fc.assert(property, { seed: 1 })
})

test("a connection's owner is that of its own open socket, not of one like it", () => {
  const socket = { localAddress: '127.0.0.1', localPort: 5330, remoteAddress: '127.0.0.1', remotePort: 40_000 }
  const row = (from, to, state, uid) =>
    `   1: ${from} ${to} ${state} 00000000:00000000 00:00000000 00000000  ${uid} 0 7\n`
  const others = [
    row('0100007F:14D2', '0100007F:9C40', '01', 1000),
    row('0200007F:9C40', '0100007F:14D2', '01', 1000),
    row('0100007F:9C40', '0100007F:14D2', '05', 0),
  ].join('')
  expect(peerUid(socket, others)).toBeUndefined()
  expect(peerUid(socket, others + row('0100007F:9C40', '0100007F:14D2', '01', 1001))).toBe(1001)
})

test('scripts send the token in three ways, and a cookie is none of them', async () => {
  const { origin, url } = await startDaemon(withToken())
  const status = async (path, headers) => (await fetch(origin + path, { headers })).status
  expect(await status(`/status?token=${TOKEN}`)).toBe(200)
  expect(await status('/status', { authorization: `Bearer ${TOKEN}` })).toBe(200)
  expect(await status('/status', { 'x-agenttrail-token': TOKEN })).toBe(200)
  expect(await status('/status', { cookie: `perch-${new URL(origin).port}=${TOKEN}` })).toBe(401)
  expect(await status('/status', { accept: 'text/html' })).toBe(401)
  expect(await status('/', { accept: 'text/html' })).toBe(200)
  for (const body of [{}, null, { token: 'é'.repeat(16) }, { token: [TOKEN] }, { code: 1 }]) {
    expect((await logIn(origin, body)).status).toBe(401)
  }
  for (const response of [await fetch(url), await logIn(origin, { token: TOKEN })]) {
    expect([response.status, response.headers.getSetCookie()]).toEqual([200, []])
  }
})

test("an earlier version's cookies are deleted, but not before the page can trade one for the token", async () => {
  const { origin, url } = await startDaemon(withToken())
  const own = `perch-${new URL(origin).port}`
  const headers = { cookie: `${own}=${TOKEN}; perch-1=${TOKEN}; perch-2=another; theme=dark`, accept: 'text/html' }
  for (const path of ['/', '/assets/page.js', '/events']) {
    expect((await fetch(origin + path, { headers })).headers.getSetCookie()).toEqual([])
  }
  const traded = await logIn(origin, {}, headers)
  expect(await traded.json()).toEqual({ token: TOKEN })
  for (const response of [traded, await fetch(url, { headers })]) {
    expect(response.headers.getSetCookie()).toEqual([`${own}=; Max-Age=0; Path=/`, 'perch-1=; Max-Age=0; Path=/'])
  }
})
