// perch's scripts in PowerShell 7 for Windows, under Wine, with real windows on a display of their own.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { root } from '../../../scripts/lib/checkout.mjs'
import { senderFor, sendToCommand } from '../../../src/features/notify/senders.ts'
import { win32Windows } from '../../../src/terminals/win32.ts'
import { AWKWARD } from '../../support/awkward.js'
import { payloadOf } from '../../support/hooks.js'
import { compile, OFFLINE, sourceFiles } from '../support/powershell.js'
import { tool } from '../support/tools.js'
import { CLI, createWindows, NODE, PACKAGE } from '../support/wine.js'

const TEXT = Object.values(AWKWARD).join(' ')
const WAIT = { timeout: 120_000, interval: 500 }
const eventually = (read) => expect.poll(read, WAIT)

const display = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset', '-screen', '0', '1024x768x24'])
afterAll(() => display.kill())
const DISPLAY = `:${String((await once(display.stdout, 'data'))[0]).trim()}`
const xdotool = (...args) =>
  execFileSync('xdotool', args.map(String), {
    env: { PATH: process.env.PATH, DISPLAY },
    encoding: 'utf8',
    stdio: 'pipe',
  })

const windows = createWindows({
  cleanUp: afterAll,
  variables: {
    ...OFFLINE,
    DISPLAY,
    WINEPATH: 'C:\\nodejs;C:\\powershell',
    // Wine loads no library of .NET without its mscoree.
    WINEDLLOVERRIDES: 'mshtml,winemenubuilder.exe,winedbg.exe=',
  },
})
symlinkSync(tool('powershell-windows/powershell'), windows.local('C:\\powershell'))
// On Windows 10, Windows Forms calls GetThreadDpiHostingBehavior, which Wine 8 lacks.
windows.exec(['reg', 'add', 'HKCU\\Software\\Wine\\AppDefaults\\powershell.exe', '/v', 'Version', '/d', 'win81'])
// Wine starts its desktop for the first window, and it would keep the pipes of that window's program open.
beforeAll(async () => {
  windows.start(['notepad'])
  await vi.waitUntil(() => boxes().length > 0, WAIT)
})

/** A `Runner` that starts the program from Windows Node, as perch does. */
async function run([program, ...args], { variables, input } = {}) {
  const job = windows.write('job.json', JSON.stringify({ program, args, variables, input }))
  const relay = `const { program, args, variables, input } = require(process.argv[1])
const options = { env: { ...process.env, ...variables }, input, encoding: 'utf8', windowsHide: true }
console.log(JSON.stringify(require('node:child_process').spawnSync(program, args, options)))`
  const { status, stdout, stderr } = JSON.parse(windows.exec([NODE, '-e', relay, job]).stdout)
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
  return stdout
}

test('the hook keeps every byte of its payload, where no script file may run', async () => {
  const env = { PERCH_HOME: `${windows.home}\\it's [a] $café 猫` }
  const perch = (...args) => windows.runWith({ env }, ...args)
  expect(perch('hooks', 'install', 'gemini')).toMatchObject({ status: 0 })
  const [{ command }] = JSON.parse(windows.read('.gemini/settings.json')).hooks.BeforeAgent[0].hooks
  const input = JSON.stringify(payloadOf('BeforeAgent', { prompt: TEXT.repeat(500) }))
  const argv = ['powershell.exe', '-NoProfile', '-ExecutionPolicy', 'Restricted', '-Command', command]
  expect(await run(argv, { input })).toBe('')
  const spool = `${env.PERCH_HOME}\\spool`
  const spooled = readdirSync(windows.local(spool)).map((name) => windows.read(`${spool}\\${name}`).split('\n'))
  expect(spooled).toEqual([[expect.stringContaining('"client":"gemini"'), input]])
})

test("the user's notify command keeps its quotes, and finds the event in $input", async () => {
  const line =
    '$event = $input | ConvertFrom-Json; [IO.File]::WriteAllText("$HOME\\heard.txt", "$($event.title) ""猫""")'
  await sendToCommand(line, { title: TEXT }, 'win32', run)
  expect(windows.read('heard.txt')).toBe(`${TEXT} "猫"`)
})

// Wine shows the balloon, but does not report what becomes of it. So the icon is sent the messages that Windows sends.
test.each([
  ['clicked', 0x405, true],
  ['left alone', 0x404, false],
])('a notification that is %s ends, and says so', async (_, message, isClicked) => {
  const user = `Add-Type -AssemblyName System.Windows.Forms
$user = New-Object Windows.Forms.Timer
$user.add_Tick({
  $receive = $icon.GetType().GetMethod('WndProc', [Reflection.BindingFlags]'NonPublic, Instance')
  $receive.Invoke($icon, @([Windows.Forms.Message]::Create(0, 0x800, 1, ${message})))
})
$user.Start()`
  const withUser = (argv, options) => run([...argv.slice(0, -1), `${user}\n${argv.at(-1)}`], options)
  expect(await senderFor('win32')({ title: TEXT, body: isClicked ? TEXT : '' }, withUser)).toBe(isClicked)
})

test('selftest sends its turn through cmd and PowerShell, and removes its store', async () => {
  expect(await run([NODE, CLI, 'selftest'])).toMatch(/-> OK\n$/)
  expect(readdirSync(windows.local('Temp')).filter((name) => name.startsWith('perch-'))).toEqual([])
})

test('a window is listed with its title, and raised though it is minimised', async () => {
  const before = boxes().length
  const other = windows.start(['notepad', windows.write("it's 猫 $(a) & b.txt", '')])
  await eventually(() => boxes().length).toBeGreaterThan(before)
  const listed = await win32Windows({ run })
  const notepads = listed.filter(({ program }) => program === 'notepad')
  expect(notepads.map(({ title }) => title)).toContainEqual(expect.stringContaining("it's 猫 $(a) & b"))
  const window = notepads.find(({ title }) => title.includes('Untitled'))
  const user32 = (declaration, ...args) =>
    run([NODE, '-p', `require('@koromix/koffi-win32-x64').load('user32.dll').func('${declaration}')(${args})`])
  const isMinimised = async () => Number(await user32('int IsIconic(intptr_t)', window.id)) === 1
  await user32('int ShowWindow(intptr_t, int)', window.id, 6)
  expect(await isMinimised()).toBe(true)
  // It fails unless that window is the foreground one afterwards.
  await window.activate()
  await eventually(isMinimised).toBe(false)
  await other.stop()
})

/** The windows on the screen. */
function boxes() {
  try {
    const said = xdotool('search', '--onlyvisible', '--class', '.', 'getwindowgeometry', '--shell', '%@')
    return [...said.matchAll(/WINDOW=(\d+)\nX=(-?\d+)\nY=(-?\d+)\nWIDTH=(\d+)\nHEIGHT=(\d+)/g)].map((found) => {
      const [id, x, y, width, height] = found.slice(1).map(Number)
      return { id, x, y, width, height }
    })
  } catch {
    return []
  }
}

test('the daemon shows a cat that can be dragged, its bubble, and a tray whose menu quits', async () => {
  // PowerShell 7 would compile against the libraries of a later .NET, which have other names.
  const sources = sourceFiles(/\.cs$/).map((path) => join(root, 'src', path))
  compile(sources, windows.local('C:\\host.dll'))
  const script = `${PACKAGE}\\dist\\hosts\\windows\\host.ps1`
  const precompiled = `function Add-Type($AssemblyName, $LiteralPath, $ReferencedAssemblies) {
  if ($AssemblyName) { Microsoft.PowerShell.Utility\\Add-Type -AssemblyName $AssemblyName }
  else { $null = Get-Item -LiteralPath $LiteralPath; Microsoft.PowerShell.Utility\\Add-Type -Path C:\\host.dll }
}`
  windows.write(script, `${precompiled}\n${windows.read(script)}`)
  const known = boxes()
  /** Waits for a window that has not been seen before. */
  async function next(fits) {
    const isNew = (box) => !known.some(({ id }) => id === box.id)
    known.push(await vi.waitUntil(() => boxes().find((box) => isNew(box) && fits(box)), WAIT))
    return known.at(-1)
  }
  await run([NODE, CLI, 'start', '--port', '0'])
  // Wine keeps tray icons in a narrow window.
  const tray = await next(({ height }) => height < 30)
  const cat = await next(({ width, height }) => width === height && width > 100)

  const place = () => boxes().find(({ id }) => id === cat.id)
  const [x, y] = [cat.x + cat.width / 2, cat.y + cat.height * 0.75].map(Math.round)
  // A press goes through to the desktop until the cat is drawn.
  await eventually(() => {
    xdotool('mousemove', x, y, 'mousedown', 1, 'sleep', 0.5, 'mousemove', x - 20, y - 20, 'sleep', 0.5, 'mouseup', 1)
    return place().x
  }).toBeLessThan(cat.x)

  const header = JSON.stringify({ client: 'claude' })
  const asking = payloadOf('PermissionRequest', { tool_name: 'Bash', tool_input: { command: TEXT } })
  windows.write(`${windows.data}\\spool\\0-0.json`, `${header}\n${JSON.stringify(asking)}`)
  await next(({ width, height, y }) => width > 2 * height && y > cat.y / 2)

  xdotool('mousemove', tray.x + 8, tray.y + 8, 'click', 3)
  const menu = await next(({ width, height }) => height > 150 && width > 100)
  await eventually(() => {
    xdotool('mousemove', menu.x + 60, menu.y + menu.height - 12, 'click', 1)
    return existsSync(windows.local(`${windows.data}\\daemon.json`))
  }).toBe(false)
  await eventually(place).toBeUndefined()
  expect(windows.read(`${windows.data}\\daemon.log`)).not.toContain('host')
})
