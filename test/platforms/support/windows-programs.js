// Stand-ins for clients under Wine: Node, under a client's name or on a script where npm would install it.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs'
import { dirname, win32 } from 'node:path'
import { eventually } from '../../support/packages.js'
import { NODE } from './wine.js'

const NPM = 'C:\\Program Files\\npm'

/** Loaded into each stand-in. A file that is open to nobody else reads as locked, and Wine enforces no other lock. */
const STAY = `const fs = require('fs')
if (process.env.HOLD) fs.openSync(process.env.HOLD, fs.constants.O_RDWR | fs.constants.O_CREAT | 0x10000000)
fs.writeFileSync(process.env.REPORT + '.new', JSON.stringify({ pid: process.pid }))
fs.renameSync(process.env.REPORT + '.new', process.env.REPORT)
while (!fs.existsSync(process.env.REPORT + '.quit')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500)
process.exit()`

/** As a terminal does, it runs a shell in a console, and the shell stays. The line is passed as it is. */
const TERMINAL = `const { LINE, ...env } = process.env
const options = { windowsHide: true, windowsVerbatimArguments: true, env: { ...env, NODE_OPTIONS: '-r C:/stay.js' } }
require('child_process').spawn('cmd.exe', [LINE], options).stdout.resume()`

/** What npm writes for a package's command. */
export function installScript(windows, name, script) {
  windows.write(`${NPM}\\node_modules\\${script}`, '#!/usr/bin/env node\n')
  const lines = ['@ECHO off', 'SET dp0=%~dp0', `"node"  "%dp0%\\node_modules\\${script}" %*`]
  windows.write(`${NPM}\\${name}.cmd`, `${lines.join('\r\n')}\r\n`)
}

export function installProgram(windows, name) {
  const path = windows.local(win32.join(NPM, name))
  mkdirSync(dirname(path), { recursive: true })
  // Wine would name the process after a link's target.
  copyFileSync(windows.local(NODE), path)
}

let runs = 0

/** Gives `{ pid, quit, closeTerminal }`. With `isTyped` false, a program starts it, as an editor would. */
export async function launch(windows, line, { cwd, env, isTyped = true } = {}) {
  const REPORT = `C:\\run-${runs++}`
  const script = windows.write('C:\\terminal.js', TERMINAL)
  if (!existsSync(windows.local('C:\\stay.js'))) windows.write('C:\\stay.js', STAY)
  const variables = { LINE: `${isTyped ? '/k' : '/c'} ${line}`, REPORT, WINEPATH: `${NPM};C:\\nodejs`, ...env }
  const terminal = windows.start([NODE, script], { cwd, env: variables })
  await eventually(() => existsSync(windows.local(REPORT))).toBe(true)
  const quit = () => windows.write(`${REPORT}.quit`, '')
  return { ...JSON.parse(windows.read(REPORT)), quit, closeTerminal: () => quit() && terminal.stop() }
}
