// A real shell in a tmux pane of 80×24, in a sandbox's home. On its PATH are perch and a stand-in for each client.
import { spawnSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { quotePosix } from '../../src/model/shell.ts'
import { CLI } from './perch.js'
import { tmuxServer } from './tmux-server.js'

const SHELLS = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'] }

/** The pids that `ps` selects, without zombies. */
export function running(by, pid) {
  const { stdout } = spawnSync('ps', ['-o', 'pid=,stat=', by, String(pid)], { encoding: 'utf8' })
  return [...stdout.matchAll(/(\d+) +[^Z ]/g)].map(([, each]) => Number(each))
}

export function shellPane(sandbox, shell = 'bash') {
  const programs = {
    perch: `exec ${quotePosix(process.execPath)} ${quotePosix(CLI)} "$@"`,
    claude: 'echo "claude $* in $(basename "$PWD")$PERCH_CD_FILE"; read -r line; echo "heard $line"',
    codex: 'echo "codex $* in $(basename "$PWD")"',
  }
  for (const [name, body] of Object.entries(programs))
    chmodSync(sandbox.write(`bin/${name}`, `#!/bin/sh\n${body}\n`), 0o755)
  const PATH = [join(sandbox.home, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(':')
  const variables = Object.entries({ ...sandbox.env, PATH, LANG: 'C.UTF-8' }).map((pair) => pair.join('='))
  // Runs once the server is gone. A shell that is hung up on still writes its history into the home.
  onTestFinished(() => expect.poll(() => running('-s', pid), { timeout: 30_000 }).toEqual([]))
  const server = tmuxServer()
  const { id, pid } = server.pane('new-session', {
    args: ['-x', '80', '-y', '24', '-c', sandbox.home],
    program: ['env', ...variables, shell, ...SHELLS[shell]],
  })
  const tmux = (command, ...args) => server.tmux(command, '-t', id, ...args)
  const screen = () => expect.poll(() => tmux('capture-pane', '-p', '-J'), { timeout: 30_000 })
  const type = (text) => tmux('send-keys', '-l', '--', text)
  return {
    server,
    pid,
    tmux,
    type,
    press: (...keys) => tmux('send-keys', ...keys),
    run: (command) => type(`${command}\r`),
    shows: (wanted) => screen().toMatch(wanted),
    lacks: (unwanted) => screen().not.toMatch(unwanted),
  }
}
