import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { currentMachine } from '../../src/engine/perch.ts'
import { tmuxTerminals } from '../../src/terminals/tmux-screen.ts'

const home = mkdtempSync(join(tmpdir(), 'perch-tmux-'))
const socket = join(home, 'a socket,1')
const env = { PATH: process.env.PATH, HOME: home, SHELL: '/bin/sh' }
const tmux = (...args) =>
  execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env, encoding: 'utf8' })
const machine = () => currentMachine({ home, platform: process.platform, variables: {} })

/** Starts a program in a pane of its own, and gives its pid. */
function pane(title, text, ...wrapper) {
  const program = ['sh', '-c', 'printf "\\033]2;%s\\007%s" "$0" "$1"; exec sleep 60', title, text]
  return Number(tmux('new-session', '-d', '-P', '-F', '#{pane_pid}', ...wrapper, ...program))
}

afterAll(() => {
  tmux('kill-server')
  rmSync(home, { recursive: true })
})

test('each process gets the title and the screen of its own pane', async () => {
  const [first, second] = [pane('⠋ 修复 | shop', 'Would you like to run it?'), pane('blog', 'Done')]
  await expect.poll(async () => (await machine()).terminalScreen(first)).toMatch(/^Would you like to run it\?\s*$/)
  await expect.poll(async () => (await machine()).terminalScreen(second)).toMatch(/^Done\s*$/)
  const look = await machine()
  expect([look.terminalTitle(first), look.terminalTitle(second)]).toEqual(['⠋ 修复 | shop', 'blog'])
})

test('a terminal that only inherited the variables of a pane is not taken for it', () => {
  pane('shop', '')
  const terminals = tmuxTerminals({
    process: () => ({ tty: '/dev/pts/elsewhere' }),
    variables: () => ({ TMUX: `${socket},1,0`, TMUX_PANE: '%0' }),
  })
  expect([terminals.terminalTitle(1), terminals.terminalScreen(1)]).toEqual([null, null])
})

test('a server that has gone tells nothing', () => {
  const terminals = tmuxTerminals({
    process: () => ({ tty: '/dev/pts/0' }),
    variables: () => ({ TMUX: `${join(home, 'gone')},1,0` }),
  })
  expect(terminals.terminalTitle(1)).toBeNull()
})
