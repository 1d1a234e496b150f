// resume, new and restore in a real tmux, and in a stand-in for cmux whose surfaces are tmux's panes.
import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { quotePosix } from '../../../src/model/shell.ts'
import { CLI, createSandbox } from '../../support/perch.js'
import { addClaude, idsOf } from '../../support/sessions.js'
import { tmuxServer } from '../../support/tmux-server.js'

const AWKWARD = 'it\'s #(echo a) "$(echo b)" \\new 店;'
/** Notes how it was started, says that its session is open, and leaves no trace when it quits or is hung up on. */
const CLIENT = `#!/bin/sh
status=$HOME/.claude/sessions/$$.json
trap 'rm "$status"' EXIT
# The terminal's end also ends the read. A handler could be cut short by the second hang-up, from the shell's exit.
trap '' HUP
mkdir -p "$HOME/.claude/sessions"
echo "{\\"sessionId\\":\\"$2\\",\\"status\\":\\"idle\\",\\"startedAt\\":$(date +%s)999}" >"$status"
printf '%s|%s\\n' "$(pwd -P)" "$*" >>"$HOME/started"
read -r line
`
const soon = (look) => expect.poll(look, { timeout: 20_000 })

function setUp() {
  const sandbox = createSandbox()
  const { home, env } = sandbox
  chmodSync(sandbox.write('bin/claude', CLIENT), 0o755)
  chmodSync(sandbox.write('bin/perch', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`), 0o755)
  Object.assign(env, { PATH: join(home, 'bin') + delimiter + env.PATH, SHELL: '/bin/sh' })
  function session(folder, more) {
    const cwd = join(home, folder)
    mkdirSync(cwd, { recursive: true })
    const { id } = addClaude(sandbox, { cwd, at: Date.now() - 60_000, prompt: `work on ${folder}`, ...more })
    return { id, cwd, run: `${cwd}|--resume ${id}` }
  }
  function terminal() {
    const server = tmuxServer()
    const { tmux } = server
    for (const [name, value] of Object.entries(env)) tmux('set-environment', '-g', name, value)
    const show = (id, format) => tmux('display', '-p', '-t', id, format)
    function shell() {
      const program = ['env', `PATH=${env.PATH}`, 'sh', '-i']
      const { id } = server.pane('new-window', { args: ['-c', home], program })
      const keys = (text) => tmux('send-keys', '-t', id, '-l', text)
      const screen = () => tmux('capture-pane', '-p', '-J', '-t', id)
      return { id, keys, screen, type: (line) => keys(`${line}\r`), tty: show(id, '#{pane_tty}') }
    }
    const outside = (...args) => sandbox.runWith({ env: { TMUX: `${show('home', '#{socket_path}')},1,0` } }, ...args)
    return { ...server, show, shell, outside, panes: () => tmux('list-panes', '-a', '-F', '#I.#P').split('\n') }
  }
  const log = join(home, 'started')
  const started = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [])
  return { sandbox, session, terminal, started }
}

test.each([
  ['tab', ['0.0', '1.0', '2.0']],
  ['split', ['0.0', '1.0', '1.1']],
])('--in %s opens the session beside perch, whatever its folder is called', async (spot, expected) => {
  const { session, terminal, started } = setUp()
  const [{ id, run }, { shell, panes }] = [session(AWKWARD), terminal()]
  shell().type(`perch resume ${id} --in ${spot}`)
  await soon(started).toEqual([run])
  expect(panes()).toEqual(expected)
})

test('a session that is open is jumped to, and not started again', async () => {
  const { session, terminal, started } = setUp()
  const [{ id, run }, { shell, show, outside }] = [session('shop'), terminal()]
  const first = shell()
  first.type(`perch resume ${id}`)
  await soon(started).toEqual([run])
  expect(outside('resume', id, '--in', 'tab')).toMatchObject({ status: 0, stdout: expect.stringContaining('Jumped') })
  expect(show('home:', '#{pane_id}')).toBe(first.id)
  expect(started()).toEqual([run])
})

test('--surface types only at a prompt, and drops what is half typed', async () => {
  const { session, terminal, started } = setUp()
  const [{ id, run }, { shell, outside, tmux }] = [session(AWKWARD), terminal()]
  const send = (pane) => outside('resume', id, '--surface', pane)
  for (const program of ['cat', "sh -c 'read line'"]) {
    const busy = shell()
    busy.type(`printf 'on%s\\n' ward; ${program}`)
    await soon(busy.screen).toContain('onward')
    expect(send(busy.id)).toMatchObject({ status: 1, stderr: expect.stringContaining('is running in') })
    expect(busy.screen()).not.toContain('claude')
  }
  expect(send('%99').stderr).toContain('tmux has no pane %99')
  const free = shell()
  tmux('set', '-w', '-t', free.id, 'synchronize-panes', 'on')
  expect(send(free.id).stderr).toContain('synchronized')
  tmux('set', '-w', '-t', free.id, 'synchronize-panes', 'off')
  free.keys('echo half ')
  tmux('copy-mode', '-t', free.id)
  expect(send(free.id).status).toBe(0)
  await soon(started).toEqual([run])
})

test('when a worktree is gone, Enter takes the main repository', async () => {
  const { sandbox, session, terminal, started } = setUp()
  const { id, cwd } = session('tree')
  sandbox.write('shop/.git/worktrees/tree/commondir', '../..')
  sandbox.write('tree/.git', `gitdir: ${sandbox.home}/shop/.git/worktrees/tree`)
  sandbox.run('index')
  rmSync(cwd, { recursive: true })
  const { type, screen } = terminal().shell()
  type(`perch resume ${id}`)
  await soon(screen).toMatch(/its worktree, .*tree, is gone\s+Folder to go on in \(Enter for .*shop\)/)
  type('')
  await soon(started).toEqual([`${sandbox.home}/shop|--resume ${id}`])
})

test('new opens a fresh session in a tab', async () => {
  const { session, terminal, started } = setUp()
  const { cwd } = session('shop')
  expect(terminal().outside('new', 'claude', 'shop', '--in', 'tab').status).toBe(0)
  await soon(started).toEqual([`${cwd}|`])
})

test('restore brings back what went down with the server, and not what was quit or closed before', async () => {
  const { sandbox, session, terminal, started } = setUp()
  const [quit, closed, ...lost] = ['quit', 'closed', 'shop', AWKWARD].map((folder) => session(folder))
  const first = terminal()
  const [quitter, closer] = [quit, closed, ...lost].map(({ id, cwd }) => {
    const pane = first.shell()
    pane.type(`cd ${quotePosix(cwd)}; claude --resume ${id}`)
    return pane
  })
  const open = () => sandbox.json('status').sessions.length
  await soon(() => started().length).toBe(4)
  expect(open()).toBe(4)
  quitter.type('bye')
  first.tmux('kill-pane', '-t', closer.id)
  await soon(open).toBe(2)
  expect(sandbox.json('restore')).toEqual([])
  // As if that were a while ago: a tab that closes just before its terminal does counts as going down with it.
  sandbox.open().store.run('UPDATE sightings SET gone_at = gone_at - 10000')
  first.tmux('kill-server')
  await soon(() => idsOf(sandbox.json('restore')).sort()).toEqual(idsOf(lost))
  expect(sandbox.run('restore', '--print').stdout.trim().split('\n')).toHaveLength(2)

  const second = terminal()
  const { type, screen } = second.shell()
  type('perch restore')
  await soon(screen).toContain('Reopen which?')
  type('2')
  await soon(() => started().length).toBe(5)
  expect(second.outside('restore', '--all').status).toBe(0)
  await soon(() => started().slice(4).sort()).toEqual(lost.map(({ run }) => run).sort())
  expect(second.panes()).toHaveLength(4)
  expect(sandbox.json('restore')).toEqual([])
})

test('with no look in between, restore knows what perch itself resumed, and what was quit there', async () => {
  const { sandbox, session, terminal, started } = setUp()
  const [quit, lost, { shell, tmux }] = [session('quit'), session('shop'), terminal()]
  const [first, second] = [shell(), shell()]
  first.type(`perch resume ${quit.id}; echo status $?`)
  await soon(started).toEqual([quit.run])
  first.type('bye')
  await soon(first.screen).toContain('status 0')
  second.type(`perch resume ${lost.id}`)
  await soon(started).toContain(lost.run)
  tmux('kill-server')
  await soon(() => idsOf(sandbox.json('restore'))).toEqual([lost.id])
})

const OWN_SURFACE = '5A000000-0000-4000-8000-000000000001'

function inCmux(sandbox, { mode = 'automation', surfaces = [] } = {}) {
  const standIn = join(import.meta.dirname, '../../support/cmux.js')
  chmodSync(sandbox.write('bin/cmux', `#!/bin/sh\nexec '${process.execPath}' '${standIn}' "$@"\n`), 0o755)
  const all = [{ id: OWN_SURFACE }, ...surfaces].map((each, index) => ({
    ref: `surface:${index + 1}`,
    type: 'terminal',
    ...each,
  }))
  const socket = sandbox.write('cmux.json', JSON.stringify({ mode, surfaces: all, entered: [] }))
  const env = { CMUX_SOCKET_PATH: socket, CMUX_SURFACE_ID: OWN_SURFACE.toLowerCase(), CMUX_WORKSPACE_ID: 'stale' }
  return { run: (...args) => sandbox.runWith({ env }, ...args), state: () => JSON.parse(readFileSync(socket, 'utf8')) }
}

test.each([
  ['tab', 'new-surface'],
  ['split', 'new-split'],
  ['window', 'new-workspace'],
])('in cmux, --in %s enters one line that resumes the session', (spot, madeBy) => {
  const { sandbox, session, started } = setUp()
  const [{ id, run }, cmux] = [session(AWKWARD), inCmux(sandbox)]
  expect(cmux.run('resume', id, '--in', spot)).toMatchObject({ status: 0, stderr: '' })
  const { entered } = cmux.state()
  expect(entered).toMatchObject([{ ref: 'surface:2', madeBy }])
  execFileSync('sh', ['-c', entered[0].line], { env: sandbox.env, input: 'bye\n' })
  expect(started()).toEqual([run])
})

test('in cmux, --surface types only into a terminal that is known to be at its prompt', () => {
  const { sandbox, session, terminal } = setUp()
  const [{ id }, { shell, show }] = [session('shop'), terminal()]
  const [free, busy] = [shell().tty, show('home:0', '#{pane_tty}')].map((tty) => tty.replace('/dev/', ''))
  const uuid = OWN_SURFACE.replace(/1$/, '2')
  const surfaces = [
    { id: uuid, tty: free, draft: 'rm -r ' },
    { id: 'B', tty: busy },
    { tty: null },
    { type: 'browser' },
  ]
  const cmux = inCmux(sandbox, { surfaces })
  const refusals = ['cat is running', 'cannot tell what runs', 'not a terminal', 'has no surface']
  for (const [index, why] of refusals.entries()) {
    expect(cmux.run('resume', id, '--surface', `surface:${index + 3}`).stderr).toContain(why)
  }
  expect(cmux.run('resume', id, '--surface', uuid.toLowerCase()).status).toBe(0)
  expect(cmux.state().entered).toEqual([{ ref: 'surface:2', line: sandbox.json('show', id).resume }])
})

test.each([
  ['cmuxOnly', 'start perch from a cmux terminal'],
  ['password', 'cmux refused'],
  ['off', 'cmux is not running'],
])('a refusal by cmux in the mode %s is explained, and the mode stays', (mode, why) => {
  const { sandbox, session } = setUp()
  const [{ id }, cmux] = [session('shop'), inCmux(sandbox, { mode })]
  expect(cmux.run('resume', id, '--in', 'tab')).toMatchObject({ status: 1, stderr: expect.stringContaining(why) })
  expect(cmux.state()).toMatchObject({ mode, entered: [] })
})
