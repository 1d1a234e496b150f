// The built package on Windows Node under Wine. A folder stands in for \\wsl.localhost\Ubuntu, and a script for wsl.exe.
import { spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { createSandbox } from '../support/perch.js'
import { addClaude } from '../support/sessions.js'
import { createWindows } from './support/wine.js'

const SHARE = '\\\\wsl.localhost\\Ubuntu'
const REGISTRY = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Lxss'
const WSL = `#!/usr/bin/env node
const fs = require('fs'), args = process.argv.slice(2)
fs.appendFileSync('C:/wsl/asked', JSON.stringify(args) + '\\n')
if (args[0] === '--list') process.stdout.write(fs.readFileSync('C:/wsl/running', 'utf8'), 'utf16le')
else if (args.includes('-c')) process.stdout.write(['/home/me', '/bin/bash', ${JSON.stringify(`${SHARE}\\`)}, '/mnt/c/'].join('\\0'))`

let windows
let linux
let share
const home = { write: (path, content) => linux.write(`home/me/${path}`, content) }
const setRunning = (...names) => windows.write('C:\\wsl\\running', names.map((name) => `${name}\r\n`).join(''))
/** What wsl.exe was given since the last call. */
function asked() {
  const lines = windows.read('C:\\wsl\\asked').split('\n').filter(Boolean)
  windows.write('C:\\wsl\\asked', '')
  return lines.map((line) => JSON.parse(line))
}

const cleanUps = []
afterAll(async () => {
  for (const each of cleanUps) await each()
})
beforeAll(() => {
  const cleanUp = (each) => cleanUps.push(each)
  linux = createSandbox({ cleanUp })
  windows = createWindows({ cleanUp, variables: { WINEPATH: 'C:\\wsl;C:\\nodejs' } })
  share = join(windows.env.WINEPREFIX, 'dosdevices/unc/wsl.localhost/Ubuntu')
  mkdirSync(join(share, '..'), { recursive: true })
  symlinkSync(linux.home, share)
  windows.write('C:\\wsl\\wsl.cmd', '@node "%~dp0\\wsl.js" %*')
  windows.write('C:\\wsl\\wsl.js', WSL)
  for (const name of ['Ubuntu', 'Debian', 'docker-desktop'])
    windows.exec(['reg', 'add', `${REGISTRY}\\{${name}}`, '/v', 'DistributionName', '/d', name, '/f'])
  setRunning('docker-desktop', 'Ubuntu')
})

test("a running distribution's sessions are found, are open while their process lives, and outlast it", () => {
  mkdirSync(join(linux.home, 'home/me/shop/.git'), { recursive: true })
  const at = Date.now()
  const open = addClaude(home, { cwd: '/home/me/shop', file: '/home/me/shop/cart.ts', at })
  const killed = addClaude(home, { cwd: '/mnt/c/wsl', at: at - 1000 })
  for (const [pid, { id }] of Object.entries({ 7: open, 8: killed })) {
    const times = { startedAt: at, statusUpdatedAt: at, procStart: '55', pidDomain: 'linux:aa:pid:[1]' }
    home.write(
      `.claude/sessions/${pid}.json`,
      JSON.stringify({ sessionId: id, cwd: '/home/me/shop', status: 'waiting', ...times }),
    )
  }
  for (const [pid, ticks] of Object.entries({ 1: 1, 7: 55, 8: 99 }))
    linux.write(`proc/${pid}/stat`, `${pid} (claude) S ${'0 '.repeat(18)}${ticks} 0`)

  expect(windows.json('find')).toMatchObject([
    { id: open.id, label: 'WSL Ubuntu', cwd: `${SHARE}\\home\\me\\shop`, project: 'shop', state: 'waiting' },
    { id: killed.id, cwd: 'C:\\wsl', state: 'ended' },
  ])
  expect(windows.json('find', '--file', '\\\\wsl$\\Ubuntu\\home\\me\\shop\\cart.ts')).toMatchObject([{ id: open.id }])
  expect(asked().flatMap(([flag, name]) => (flag === '-d' ? name : []))).toEqual(['Ubuntu'])

  // Without its file, wsl fails.
  rmSync(windows.local('C:\\wsl\\running'))
  expect(windows.json('status')).toMatchObject({
    sessions: [{ id: open.id, state: 'waiting', evidence: [{ unsure: true }] }],
    warnings: [{ message: expect.stringContaining('wsl.exe did not say whether Ubuntu runs') }],
  })
  expect(windows.run('resume', open.id)).toMatchObject({ status: 1, stderr: expect.stringContaining('no second copy') })

  // If perch looked now, it would find the files gone.
  setRunning()
  renameSync(share, `${share}.stopped`)
  const { stdout, stderr } = windows.run('find', '--json')
  const kept = { state: 'ended', sourceGone: false, resume: expect.stringMatching(/^wsl -d 'Ubuntu' --exec /) }
  expect(JSON.parse(stdout)).toMatchObject([kept, kept])
  expect(stderr).toBe('')
  expect(
    windows
      .json('doctor')
      .wsl.map(({ name, state }) => `${name} ${state}`)
      .sort(),
  ).toEqual(['Debian stopped', 'Ubuntu stopped'])
  expect(asked().filter(([flag]) => flag !== '--list')).toEqual([])
  renameSync(`${share}.stopped`, share)
})

test.each(["it's $(a) %OS% &  co", 'a "quoted"\\ * name'])(
  'resume starts a stopped distribution, and goes to %s',
  (name) => {
    const cwd = join(linux.home, name)
    mkdirSync(cwd)
    const { id } = addClaude(home, { cwd })
    setRunning('Ubuntu')
    windows.json('find')
    setRunning()
    expect(windows.run('resume', id)).toMatchObject({ status: 0, stderr: '' })
    const [flag, distribution, exec, program, ...args] = asked().at(-1)
    expect([flag, distribution, exec]).toEqual(['-d', 'Ubuntu', '--exec'])
    // Windows PowerShell would not hand one on.
    expect(args.join()).not.toContain('"')

    // The client is on the PATH only by the user's profile.
    chmodSync(linux.write('bin/claude', '#!/bin/sh\nprintf "%s\\n" "$PWD" "$@" >"$HOME/ran"'), 0o755)
    writeFileSync(join(linux.home, '.profile'), 'PATH=$HOME/bin:$PATH')
    spawnSync('setsid', ['--wait', program, ...args], { env: linux.env, stdio: 'ignore' })
    expect(readFileSync(join(linux.home, 'ran'), 'utf8')).toBe(`${cwd}\n--resume\n${id}\n`)
  },
)
