// A home on a pretended Mac, with a tmux server whose panes run programs that pass for clients.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { typed } from '../../support/claude.js'
import { header, idAt } from '../../support/codex.js'
import { createSandbox } from '../../support/perch.js'
import { pretendMac } from './macos.js'

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 })

/** `pose PROGRAM ARGS...` has exactly those arguments, and $LOCK open. It waits, since it writes to a full pipe. */
const POSE = `exec 7<"\${LOCK:-/dev/null}" > >(exec sleep 600)
head -c 65536 /dev/zero
exec -a "$1" /bin/echo "\${@:2}"`

export function macScene() {
  const sandbox = createSandbox()
  const { home, env, write } = sandbox
  const mac = pretendMac(join(home, 'mac'))
  Object.assign(env, mac.variables, { USER: 'dev', SHELL: '/bin/bash', HISTFILE: '/dev/null' })
  const argv = ['-u', '-f', '/dev/null', '-S', join(home, 'a socket')]
  const tmux = (...args) => execFileSync('tmux', [...argv, ...args], { env, encoding: 'utf8' }).trim()
  onTestFinished(() => void spawnSync('tmux', [...argv, 'kill-server']))
  const pose = write('pose', POSE)
  mac.keepTo()
  let count = 0

  function pane(folder, command, variables = {}) {
    const cwd = join(home, folder)
    mkdirSync(cwd, { recursive: true })
    const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`)
    const format = ['-P', '-F', '#{pane_id} #{pane_pid} #{pane_tty}']
    const [id, pid, tty] = tmux('new-session', '-d', ...format, '-c', cwd, 'env', ...settings, ...command).split(' ')
    mac.keepTo(tty)
    return { pane: id, pid: Number(pid), cwd }
  }

  async function run(folder, args, variables) {
    const started = pane(folder, ['bash', pose, ...args], variables)
    await eventually(() => spawnSync('readlink', [`/proc/${started.pid}/exe`]).stdout.toString()).toMatch(/echo\n$/)
    return started
  }

  async function claude(folder, args = ['claude'], status = 'idle') {
    const started = await run(folder, args)
    const { pid, cwd } = started
    const [id, now] = [idAt(++count), Date.now()]
    const prompt = { ...typed('fix the cart', { at: now }), sessionId: id, cwd }
    write(`.claude/projects/${cwd.replace(/\W/g, '-')}/${id}.jsonl`, `${JSON.stringify(prompt)}\n`)
    write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: id, cwd, startedAt: now, status }))
    return { ...started, id }
  }

  async function codex(folder, args = ['codex']) {
    const id = idAt(Date.now() + ++count)
    const record = header({ id, cwd: join(home, folder), originator: 'codex-tui' }, Date.now())
    const day = new Date().toISOString().slice(0, 10)
    write(
      `.codex/sessions/${day.replaceAll('-', '/')}/rollout-${day}T00-00-00-${id}.jsonl`,
      `${JSON.stringify(record)}\n`,
    )
    return { ...(await run(folder, args, { LOCK: write(`.codex/thread-writer-locks/${id}.lock`, '') })), id }
  }

  for (const folder of ['.gemini/tmp', '.pi/agent']) mkdirSync(join(home, folder), { recursive: true })
  return { ...sandbox, mac, tmux, pane, pose, run, claude, codex, sessions: () => sandbox.json('status').sessions }
}
