import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { removeFolder } from './perch.js'

/** A tmux server with one session, `home`, until the test ends. */
export function tmuxServer() {
  const folder = mkdtempSync(join(tmpdir(), 'perch-tmux-'))
  const argv = ['tmux', '-u', '-f', '/dev/null', '-S', join(folder, 'a socket')]
  const env = { PATH: process.env.PATH, HOME: folder, SHELL: '/bin/sh' }
  const tmux = (...args) => execFileSync('tmux', [...argv.slice(1), ...args], { env, encoding: 'utf8' }).trim()
  tmux('new-session', '-d', '-s', 'home', 'cat')
  onTestFinished(() => {
    // The test may have killed it.
    spawnSync('tmux', [...argv.slice(1), 'kill-server'], { env })
    return removeFolder(folder)
  })
  /** Opens a pane that is not selected, by `new-session`, `new-window` or `split-window`. */
  function pane(how, { args = [], program = ['cat', '-'] } = {}) {
    const [id, pid] = tmux(how, '-d', '-P', '-F', '#{pane_id} #{pane_pid}', ...args, ...program).split(' ')
    return { id, pid: Number(pid) }
  }
  return {
    tmux,
    pane,
    attach: [...argv, 'attach', '-t', 'home'],
    viewed: () => tmux('list-clients', '-F', '#{pane_id}'),
  }
}
