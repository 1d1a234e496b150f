// An X11 desktop with a window manager, and a stand-in client that notes the keys that reach it.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'
import { tool } from '../support/tools.js'

export const AWKWARD = 'it\'s #(echo a) "$(echo b)" $HOME \\new 店;'
export const soon = (look) => expect.poll(look, { timeout: 60_000, interval: 100 })

const CLIENT = `#!/bin/sh
mkdir -p "$HOME/.claude/sessions"
echo "{\\"sessionId\\":\\"$2\\",\\"status\\":\\"idle\\",\\"startedAt\\":$(date +%s)999}" >"$HOME/.claude/sessions/$$.json"
printf '%s|%s\\n' "$(pwd -P)" "$2" >>"$HOME/started"
while read -r line; do echo "$2 $line" >>"$HOME/typed"; done
`
/** In place of a user at a prompt: runs each line that comes through a pipe. */
const PROMPT = `#!/bin/sh
while :; do
  line=$(cat "$HOME/lines")
  (eval "$line") >"$HOME/output" 2>&1
  echo $? >"$HOME/status"
done
`

/** Call it at the top of a file. Gives the function that sets up one test. */
export function useDesktop() {
  const shared = { started: [] }
  beforeAll(async () => {
    const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1000x700x24', '-nolisten', 'tcp'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    shared.started.push(server)
    shared.display = `:${String((await once(server.stdout, 'data'))[0]).trim()}`
    const { env, home } = createSandbox({
      variables: { DISPLAY: shared.display },
      cleanUp: (remove) => (shared.remove = remove),
    })
    shared.started.push(spawn('openbox', ['--startup', `touch ${home}/up`], { env, stdio: 'ignore' }))
    await soonOutside(() => existsSync(join(home, 'up')))
  })
  afterAll(() => {
    for (const child of shared.started.reverse()) child.kill()
    return shared.remove?.()
  })
  return () => setUp(shared.display)
}

/** `expect.poll` works only inside a test. */
const soonOutside = (isSo) => vi.waitUntil(isSo, { timeout: 60_000 })

function setUp(display) {
  const sandbox = createSandbox({ variables: { DISPLAY: display, LANG: 'C.UTF-8', LIBGL_ALWAYS_SOFTWARE: '1' } })
  const { home, env } = sandbox
  const program = (name, text) => chmodSync(sandbox.write(`bin/${name}`, text), 0o755)
  program('claude', CLIENT)
  program('prompt', PROMPT)
  program('perch', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`)
  Object.assign(env, {
    PATH: [join(home, 'bin'), tool('zellij', 'bin'), env.PATH].join(delimiter),
    SHELL: '/bin/sh',
    XDG_RUNTIME_DIR: home,
    TMPDIR: home,
    TMUX_TMPDIR: home,
  })
  execFileSync('mkfifo', [join(home, 'lines')])
  onTestFinished(() => stopAll(home))
  const run = (...argv) => execFileSync(argv[0], argv.slice(1), { env, encoding: 'utf8', stdio: 'pipe' }).trim()
  const read = (name) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8').trim() : '')
  const start = (argv, options) => spawn(argv[0], argv.slice(1), { env, cwd: home, stdio: 'ignore', ...options })
  const active = () => run('xdotool', 'getactivewindow')
  let words = 0

  /** Opens a plain window, which takes the keyboard, and gives its id. */
  async function window(title) {
    start(['xterm', '-T', title, '-e', 'cat'])
    await soon(() => run('xdotool', 'getactivewindow', 'getwindowname')).toBe(title)
    return active()
  }
  return {
    ...sandbox,
    program,
    command: run,
    read,
    start,
    active,
    window,
    session(folder) {
      const cwd = join(home, folder)
      mkdirSync(cwd, { recursive: true })
      const { id } = addClaude(sandbox, { cwd, at: Date.now() - 60_000, prompt: 'add a cart' })
      return { id, cwd, hasStarted: () => soon(() => read('started').split('\n')).toContain(`${cwd}|${id}`) }
    },
    /** Runs a line where `prompt` runs. */
    async enter(line) {
      rmSync(join(home, 'status'), { force: true })
      writeFileSync(join(home, 'line'), line)
      start(['sh', '-c', 'cat line >lines'])
      await soon(() => read('status')).not.toBe('')
      return { status: Number(read('status')), output: read('output') }
    },
    /** As from a key binding, with none of a terminal's variables. */
    jump(id) {
      const { status, stdout, stderr } = sandbox.run('jump', id)
      return `${status} ${stdout}${stderr}`
    },
    /** Keys reach this session, and it has had no others. */
    async hasKeyboard({ id }) {
      rmSync(join(home, 'typed'), { force: true })
      const word = `key${words++}`
      run('xdotool', 'type', `${word}\r`)
      await soon(() => read('typed')).toBe(`${id} ${word}`)
    },
  }
}

/** Multiplexers leave their parents, so the test's processes are told by the home folder that only they have. */
async function stopAll(home) {
  const isOwn = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${home}`)
    } catch {
      return false
    }
  }
  await soonOutside(() => {
    const pids = readdirSync('/proc').filter((name) => Number(name) > 0 && isOwn(name))
    for (const pid of pids) {
      try {
        process.kill(Number(pid), 'SIGKILL')
      } catch {
        // It went with its parent.
      }
    }
    return pids.length === 0
  })
}
