// Which sessions are open, by Wine's real process table.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync, rmSync, utimesSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { reply, typed } from '../../support/claude.js'
import { event, header, idAt } from '../../support/codex.js'
import { startCodexDaemon } from '../../support/codex-daemon.js'
import { eventually } from '../../support/packages.js'
import { installProgram, installScript, launch } from '../support/windows-programs.js'
import { CLI, createWindows, NODE } from '../support/wine.js'

const windows = createWindows({ cleanUp: afterAll })
const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const now = () => new Date().toISOString()
const open = (client) => windows.json('status').sessions.filter((session) => session.client === client)

function project(name) {
  const cwd = `C:\\Code\\${name} é`
  windows.write(`${cwd}\\README`, '')
  return cwd
}

function claudeSession(id, cwd, pid, startedAt = Date.now()) {
  const rows = [typed('Mend the basket'), reply('Done')].map((row) => ({
    ...row,
    sessionId: id,
    cwd,
    timestamp: now(),
  }))
  windows.write(`.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${id}.jsonl`, lines(...rows))
  windows.write(`.claude/sessions/${pid}.json`, JSON.stringify({ pid, sessionId: id, cwd, startedAt, status: 'busy' }))
}

test("a terminal's session keeps its flags, and is offered for restoring only if the terminal went down", async () => {
  installScript(windows, 'claude', '@anthropic-ai\\claude-code\\cli.js')
  const [cwd, other] = [project('Shop'), project('My docs')]
  const [closed, quit, panel] = await Promise.all([
    launch(windows, `claude --add-dir "${other}" --model opus`, { cwd }),
    launch(windows, 'claude', { cwd }),
    launch(windows, 'claude --model haiku', { cwd, isTyped: false }),
  ])
  for (const [id, { pid }] of Object.entries({ closed, quit, panel })) claudeSession(id, cwd, pid)
  const sessions = Object.fromEntries(open('claude').map((session) => [session.id, session]))
  expect(sessions.closed).toMatchObject({ state: 'working', pid: closed.pid, cwd })
  expect(sessions.panel).toMatchObject({ state: 'working', pid: panel.pid })
  expect(windows.json('show', 'closed').resume).toContain(`--add-dir '${other}'`)
  expect(windows.json('show', 'panel').resume).not.toContain('haiku')

  // With no file left behind, only what perch saw of the terminals tells.
  for (const { pid } of [closed, quit, panel]) rmSync(windows.local(`.claude/sessions/${pid}.json`))
  quit.quit()
  await Promise.all([closed.closeTerminal(), panel.closeTerminal()])
  expect(open('claude')).toEqual([])
  expect(windows.json('restore').map(({ id }) => id)).toEqual(['closed'])
})

test('a pid that a later process has keeps no session open, by a status file or by a hook', async () => {
  const cwd = project('Reused')
  const later = await launch(windows, 'node x', { cwd })
  onTestFinished(later.closeTerminal)
  claudeSession('dead', cwd, later.pid, Date.now() - 600_000)
  for (const [slot, id] of ['dead-hooked', 'hooked'].entries()) {
    const payload = { session_id: id, cwd, hook_event_name: 'UserPromptSubmit', prompt: 'Hello' }
    const file = windows.write(
      `${windows.data}\\spool\\0-${slot}.json`,
      lines({ client: 'qwen', pid: later.pid }, payload),
    )
    if (slot === 0) utimesSync(windows.local(file), ...Array(2).fill(Date.now() / 1000 - 600))
    expect(windows.json('status').sessions.map((session) => session.id)).toEqual(slot === 0 ? [] : [id])
  }
})

test('clients that name no process are found by their programs and folders', async () => {
  installScript(windows, 'gemini', '@google\\gemini-cli\\bundle\\gemini.js')
  installScript(windows, 'pi', '@earendil-works\\pi-coding-agent\\dist\\bundle\\cli.js')
  installScript(windows, 'qodercli', '@qoder-ai\\qodercli\\bundle\\qodercli.js')
  installScript(windows, 'agent', 'cursor-agent\\versions\\1\\index.js')
  for (const name of ['OpenCode.EXE', 'copilot.exe']) installProgram(windows, name)
  const cwd = project('Many')
  const commands = {
    gemini: 'gemini',
    pi: 'pi',
    qoder: 'qodercli',
    cursor: 'agent',
    opencode: 'opencode',
    copilot: 'copilot',
  }
  // Its home is the same folder, whatever the case.
  const env = { GEMINI_CLI_HOME: windows.home.toUpperCase() }
  const runs = await Promise.all(Object.values(commands).map((line) => launch(windows, line, { cwd, env })))
  onTestFinished(() => Promise.all(runs.map((run) => run.closeTerminal())))
  const pids = Object.fromEntries(Object.keys(commands).map((client, index) => [client, runs[index].pid]))

  windows.write('.gemini/projects.json', JSON.stringify({ projects: { [cwd.toLowerCase()]: 'many' } }))
  windows.write('.gemini/tmp/many/chats/session-1-gemini.jsonl', lines({ sessionId: 'gemini', startTime: now() }))
  windows.write(
    `.pi/agent/sessions/--${cwd.replace(/[\\:]/g, '-')}--/1_pi.jsonl`,
    lines({ type: 'session', id: 'pi', cwd, timestamp: now() }),
  )
  windows.write(
    `.qoder/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/qoder.jsonl`,
    lines({ ...typed('Hello'), sessionId: 'qoder', cwd, timestamp: now() }),
  )
  windows.write(`.cursor/chats/${createHash('md5').update(cwd).digest('hex')}/cursor/store.db`, '')
  windows.write(
    '.local/share/opencode/storage/session/p/opencode.json',
    JSON.stringify({
      id: 'opencode',
      directory: cwd.toLowerCase(),
      time: { created: Date.now(), updated: Date.now() },
    }),
  )
  windows.write(`.copilot/session-state/copilot/inuse.${pids.copilot}.lock`, '')

  const sessions = windows.json('status').sessions.filter(({ client }) => client in commands)
  expect(Object.fromEntries(sessions.map(({ id, pid }) => [id, pid]))).toEqual(pids)
})

test("Codex's daemon gives the state of its threads, and a terminal is matched with its own", async () => {
  installProgram(windows, 'codex.exe')
  const [cwd, elsewhere] = [project('Shown'), project('Left')]
  const [shown, left] = [idAt(Date.now()), idAt(Date.now() + 1)]
  const lock = (id) => windows.write(`.codex/thread-writer-locks/${id}.lock`, '')
  const runs = await Promise.all([
    launch(windows, 'codex', { cwd }),
    launch(windows, 'codex app-server --listen unix://', { isTyped: false, env: { HOLD: lock(shown) } }),
    launch(windows, 'node x', { isTyped: false, env: { HOLD: lock(left) } }),
  ])
  onTestFinished(() => Promise.all(runs.map((run) => run.closeTerminal())))
  const daemon = await startCodexDaemon(windows.local('.codex'))
  daemon.threads = Object.entries({ [shown]: cwd, [left]: elsewhere }).map(([id, folder]) => {
    const rows = [header({ id, cwd: folder }, Date.now()), event('user_message', { message: 'Hello' }, Date.now())]
    const path = windows.write(`.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`, lines(...rows))
    const status = { type: 'active', activeFlags: id === shown ? ['waitingOnApproval'] : [] }
    return { id, cwd: `\\\\?\\${folder}`, path: `\\\\?\\${path}`, status }
  })
  const UNIX_PATH = `${windows.home}\\.codex\\app-server-control\\app-server-control.sock`
  const relay = createServer((socket) =>
    socket
      .on('error', () => {})
      .pipe(connect(windows.local(UNIX_PATH)))
      .pipe(socket),
  )
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => relay.close())
  const preload = windows.write(
    'C:\\unix-socket.cjs',
    readFileSync(new URL('../support/unix-socket.cjs', import.meta.url)),
  )
  async function status() {
    const run = windows.start([NODE, '-r', preload, CLI, 'status', '--json'], {
      env: { UNIX_PATH, UNIX_PORT: relay.address().port },
    })
    expect([await run.ended, run.output().stderr]).toEqual([0, ''])
    const sessions = JSON.parse(run.output().stdout).sessions.filter(({ client }) => client === 'codex')
    return Object.fromEntries(sessions.map(({ id, state, pid }) => [id, { state, pid }]))
  }

  // The daemon gets less than a second, which a loaded machine may use up.
  await eventually(status).toEqual({
    [shown]: { state: 'waiting', pid: runs[0].pid },
    [left]: { state: 'working', pid: null },
  })
  daemon.silent = true
  expect(Object.keys(await status())).toContain(shown)
})
