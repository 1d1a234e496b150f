// The built package in a mount namespace that passes for a WSL distribution. Windows's programs are stand-ins, but
// for PowerShell, which is real and is given a drive C:.
import { spawn, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stopAtEnd } from '../support/children.js'
import { CLI, createSandbox } from '../support/perch.js'
import { addClaude, idsOf } from '../support/sessions.js'
import { tool } from './support/tools.js'

const PROFILE = 'C:\\Users\\Zoë Ng'
const NAME = "it's ‘a’ $(shop); %OS% &  co"
const ENTER = `mount -t overlay overlay -o "lowerdir=$0/bin:/usr/bin" /usr/bin && mount --bind "$0/passwd" /etc/passwd &&
  mount --bind "$0/mountinfo" /proc/$$/mountinfo && exec "$@"`

function distribution() {
  const sandbox = createSandbox()
  const system = join(sandbox.home, 'system')
  const C = join(sandbox.home, 'win/c')
  const profile = join(C, 'Users/Zoë Ng')
  const read = (name) => readFileSync(join(system, name), 'utf8')
  const program = (path, code) => chmodSync(sandbox.write(path, `#!${process.execPath}\n${code}`), 0o755)
  const ofWindows = (name, code) =>
    program(`${C}/Windows/System32/${name}`, `require('fs').appendFileSync('${system}/started', '${name}\\n')\n${code}`)

  sandbox.write('system/started', '')
  sandbox.write('system/passwd', `me:x:0:0::${sandbox.home}:/bin/sh\n`)
  sandbox.write('system/mountinfo', `9 1 0:9 / ${C} rw - 9p C:\\134 rw,aname=drvfs;path=C:\\;uid=1000,mmap\n`)
  program('system/bin/wslpath', `console.log(${JSON.stringify('\\\\wsl.localhost\\Ubuntu\\')})`)
  const variables = `API_KEY=hunter2\r\nSystemRoot=C:\\Windows\r\nUSERPROFILE=${PROFILE}\r\n`
  ofWindows(
    'cmd.exe',
    `process.stdout.write(${JSON.stringify(variables)}, process.argv.includes('/u') ? 'utf16le' : 'latin1')`,
  )
  ofWindows(
    'tasklist.exe',
    `console.log('"System","4","Services","0","1 K"\\r\\n"claude.exe","7","Console","1","1 K"')`,
  )
  ofWindows(
    'WindowsPowerShell/v1.0/powershell.exe',
    `const script = "New-PSDrive C FileSystem '${C}' >$null; " + process.argv.at(-1)
    const env = { ...process.env, PATH: '${C}/npm', DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1', POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }
    env.PATH += ':${tool('powershell/bin')}:/usr/bin'
    process.exit(require('child_process').spawnSync('pwsh', ['-NoProfile', '-Command', script], { env, stdio: 'inherit' }).status)`,
  )
  program(`${C}/npm/claude`, 'console.log(JSON.stringify([process.cwd(), ...process.argv.slice(2)])); process.exit(3)')

  const within = (...argv) => ['--user', '--map-root-user', '--mount', 'sh', '-c', ENTER, system, ...argv]
  // As a service has it: none of WSL's variables, and nothing of Windows on the PATH.
  const options = { env: { ...sandbox.env, PATH: '/usr/bin:/bin' }, cwd: sandbox.home, encoding: 'utf8' }
  const runWith = (more, ...args) =>
    spawnSync('unshare', within(process.execPath, CLI, ...args), { ...options, ...more })
  function json(...args) {
    const { stdout, stderr } = runWith({}, ...args, '--json')
    expect(stderr).toBe('')
    return JSON.parse(stdout)
  }
  const start = (...args) => spawn('unshare', within(process.execPath, CLI, ...args), options)
  const windows = { write: (path, content) => sandbox.write(join(profile, path), content) }
  const started = () => read('started').split('\n').filter(Boolean)
  return { sandbox, C, profile, windows, options, runWith, json, start, started }
}

test("this user's sessions are found with no set-up, and Windows is asked once", () => {
  const { sandbox, C, profile, windows, runWith, json, started } = distribution()
  const shop = join(sandbox.home, 'shop')
  mkdirSync(shop)
  const { id } = addClaude(windows, { cwd: `\\\\wsl$\\Ubuntu${shop.replaceAll('/', '\\')}` })
  addClaude({ write: (path, text) => sandbox.write(`${C}/Users/me/${path}`, text) }, { cwd: 'C:\\Users\\me' })
  expect(json('find')).toMatchObject([{ id, label: 'Windows', cwd: shop }])
  expect(idsOf(JSON.parse(runWith({ cwd: shop }, 'find', '--project', '.', '--json').stdout))).toEqual([id])
  expect(json('status').sessions).toEqual([])
  expect(runWith({}, 'doctor').stdout).toContain(`Windows: looked in ${profile}`)
  expect(started()).toEqual(['cmd.exe'])
  expect(readFileSync(join(sandbox.env.PERCH_HOME, 'wsl.json'), 'utf8')).not.toContain('hunter2')
})

test("another HOME, or a container with Windows's drive, gets nothing of Windows", () => {
  const { sandbox, windows, options, runWith, json, started } = distribution()
  addClaude(windows, { cwd: PROFILE })
  const HOME = createSandbox().home
  expect(JSON.parse(runWith({ env: { ...options.env, HOME } }, 'find', '--json').stdout)).toEqual([])
  rmSync(join(sandbox.home, 'system/bin/wslpath'))
  expect(json('find')).toEqual([])
  expect(started()).toEqual([])
})

test('with interop off, doctor says what to set, and hooks stay out of a shared folder', () => {
  const { sandbox, C, profile, windows, runWith, json } = distribution()
  const settings = windows.write('.claude/settings.json', '{}')
  chmodSync(`${C}/Windows/System32/cmd.exe`, 0o644)
  symlinkSync(join(profile, '.claude'), join(sandbox.home, '.claude'))
  expect(runWith({}, 'hooks', 'install', 'claude').status).toBe(1)
  expect(readFileSync(settings, 'utf8')).toBe('{}')
  expect(json('doctor').wsl).toMatchObject([{ home: null, says: expect.stringContaining('Set "wsl"') }])
})

test('resume and its printed command run the client in PowerShell, in its folder', () => {
  const { profile, windows, options, runWith, json } = distribution()
  mkdirSync(join(profile, NAME), { recursive: true })
  const { id } = addClaude(windows, { cwd: `${PROFILE}\\${NAME}` })
  const [{ resume }] = json('find')
  for (const { stdout, stderr, status } of [runWith({}, 'resume', id), spawnSync('sh', ['-c', resume], options)]) {
    expect({ stderr, status }).toEqual({ stderr: '', status: 3 })
    expect(JSON.parse(stdout)).toEqual([join(profile, NAME), '--resume', id])
  }
})

test('a watcher sees a session open and close on Windows, with no file event', async () => {
  const { windows, json, start } = distribution()
  json('find')
  const watcher = start('status', '--watch', '--json')
  stopAtEnd(watcher, 'SIGKILL')
  let output = ''
  watcher.stdout.on('data', (chunk) => {
    output += chunk
  })
  const latest = expect.poll(() => JSON.parse(output.trim().split('\n').at(-1)).sessions, { timeout: 60_000 })
  await latest.toEqual([])
  const { id } = addClaude(windows, { cwd: PROFILE, at: Date.now() })
  const status = { sessionId: id, cwd: PROFILE, status: 'waiting', startedAt: Date.now(), statusUpdatedAt: Date.now() }
  const file = windows.write('.claude/sessions/7.json', JSON.stringify(status))
  await latest.toMatchObject([{ id, state: 'waiting', pid: null, label: 'Windows' }])
  rmSync(file)
  await latest.toEqual([])
})
