// The built package on stand-ins for Apple's ps and lsof.
import { spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { writeSpoolFile } from '../../src/system/spool/folder.ts'
import { ID } from '../support/claude.js'
import { startDaemon } from '../support/daemon.js'
import { createSandbox } from '../support/perch.js'
import { eventually, macScene } from './support/mac-scene.js'
import { pretendMac } from './support/macos.js'

const namesOf = (started) => started.map(({ name }) => name).sort()
const pidsOf = (sessions) => sessions.map(({ pid }) => pid).sort()

test('with no session open, status starts no program once it has the list of mounts', () => {
  const { home, env, write, json } = createSandbox()
  const mac = pretendMac(join(home, 'mac'))
  Object.assign(env, mac.variables)
  write('.claude/sessions/.keep', '')
  mkdirSync(join(home, '.codex/tmp/arg0'), { recursive: true })
  json('status')
  expect(namesOf(mac.takeStarted())).toEqual(['mount'])
  expect(json('status').sessions).toEqual([])
  expect(mac.takeStarted()).toEqual([])
})

test('a poll starts the same three programs for one session as for twenty', async () => {
  const { mac, home, claude, codex, run, write, sessions } = macScene()
  const script = write('Library/Application Support/npm/gemini', '')
  const open = [await codex('first')]
  const poll = () => {
    expect(pidsOf(sessions())).toEqual(pidsOf(open))
    return mac.takeStarted().filter(({ name }) => name !== 'mount')
  }
  expect(namesOf(poll())).toEqual(['lsof', 'ps', 'tmux'])
  for (let at = 0; at < 5; at++) {
    open.push(await claude(`a ${at}`), await run(`b ${at}`, ['node', script]), await run(`c ${at}`, ['pi']))
    if (at > 0) open.push(await codex(`d ${at}`))
  }
  const started = poll()
  expect(namesOf(started)).toEqual(['lsof', 'ps', 'tmux'])
  expect(started.find(({ name }) => name === 'lsof').args.join(' ')).not.toContain(home)
})

test('spaces, dashes and NAME=value leave the program, the folder and the flags right', async () => {
  const { mac, home, claude, codex, run, write, json, sessions } = macScene()
  const program = join(home, 'Library/Application Support/Claude/claude')
  const script = write('Library/Application Support/né/gemini', '')
  for (const folder of ['café/my docs', 'twins/my', 'twins/my docs']) mkdirSync(join(home, folder), { recursive: true })
  const flags = ['--add-dir', 'my docs', '--disallowedTools', 'Bash(rm -rf:*)', '--model', 'opus']
  const sure = await claude('café', [program, ...flags, 'set HOME=/x and --effort max'])
  const unsure = await claude('twins', ['claude', '--model', 'opus', '--add-dir', 'my', 'docs'])
  const hidden = await codex('hidden', ['codex', 'update CODEX_HOME=/x for me'])
  const others = [
    await codex('prompt', ['codex', '-c', 'model=o3', 'help me set CODEX_HOME=/x']),
    await run('gem ini', ['node', script, 'hooks need GEMINI_CLI_HOME=/x']),
  ]
  await run('tool', ['node', script, 'hooks', 'migrate'])
  mac.withhold(hidden.pid)

  const byPid = (a, b) => a.pid - b.pid
  const open = [sure, unsure, hidden, ...others].map(({ pid, cwd }) => ({ pid, cwd }))
  expect(sessions().sort(byPid)).toMatchObject(open.sort(byPid))
  const resumed = ({ id }) => json('show', id).resume.replace(/.* --resume \S+ /, '')
  expect(resumed(sure)).toBe(`--model opus --add-dir '${sure.cwd}/my docs' --disallowed-tools 'Bash(rm -rf:*)'`)
  expect(resumed(unsure)).toBe('--model opus')
})

test('a probe that fails is tried once, and the last state stands, marked', async () => {
  const { mac, codex, json } = macScene()
  const { pid } = await codex('shop')
  expect(json('status')).toMatchObject({ sessions: [{ pid }], warnings: [] })
  const faults = { ps: ['hang', 'fail', 'cut', 'silent', 'missing'], lsof: ['fail', 'killed', 'cut'] }
  for (const [program, each] of Object.entries(faults)) {
    for (const fault of each) {
      mac.setFault(program, fault)
      mac.takeStarted()
      const { sessions, warnings } = json('status')
      expect(sessions, `${program} ${fault}`).toMatchObject([{ pid }])
      expect(JSON.stringify(warnings)).toContain(`${program} `)
      expect(namesOf(mac.takeStarted()).filter((name) => name === program)).toEqual([program])
    }
    mac.setFault(program, 'slow 0.5')
  }
  expect(json('status')).toMatchObject({ sessions: [{ pid }], warnings: [] })
})

test('the daemon starts nothing at rest, and still sees a start, an approval and an end', async () => {
  const scene = macScene()
  const { mac, tmux, home, env } = scene
  const working = await scene.claude('busy', ['claude'], 'busy')
  const idle = await scene.codex('idle')
  const shell = scene.pane('new', ['bash', '--norc'])
  await startDaemon(scene)
  const { sessions } = scene
  await eventually(async () => pidsOf(await sessions())).toEqual(pidsOf([working, idle]))

  // A working session has it poll each second.
  const startedAtRest = async () => {
    mac.takeStarted()
    await sleep(4000)
    await sessions()
    return namesOf(mac.takeStarted())
  }
  await eventually(startedAtRest).toEqual([])

  tmux('send-keys', '-t', shell.pane, `bash ${scene.pose} pi`, 'Enter')
  await eventually(sessions).toContainEqual(expect.objectContaining({ client: 'pi', cwd: shell.cwd }))
  process.kill(idle.pid, 'SIGKILL')
  await eventually(async () => pidsOf(await sessions())).not.toContain(idle.pid)

  // As in an editor: no terminal, and nothing is written when the user approves.
  const panel = spawn('bash', ['-c', 'read; sleep 600 & read; kill $!'], { env, argv0: 'claude' })
  onTestFinished(() => void panel.stdin.end())
  const hook = { session_id: ID, cwd: home, hook_event_name: 'PermissionRequest', tool_name: 'Bash' }
  writeSpoolFile(scene.open().env, { client: 'claude', pid: panel.pid }, Buffer.from(JSON.stringify(hook)))
  const stateOf = async () => (await sessions()).find(({ id }) => id === ID)?.state
  await eventually(stateOf).toBe('waiting')
  await sleep(2000)
  panel.stdin.write('\n')
  await eventually(stateOf).toBe('working')
})
