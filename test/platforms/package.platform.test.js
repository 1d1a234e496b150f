// A user's first hour with the packed package, on each Node. On macOS and Windows, that is the Node which runs the test.
import { spawn, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { WORKERS_FROM_BYTES } from '../../src/engine/ingest/changes.ts'
import { quotePosix } from '../../src/model/shell.ts'
import { stopAtEnd } from '../support/children.js'
import { call, result } from '../support/claude.js'
import { payloadOf } from '../support/hooks.js'
import { eventually, recordOf } from '../support/packages.js'
import { createSandbox } from '../support/perch.js'
import { loadRecording } from '../support/recordings.js'
import { jsonLines } from '../support/sessions.js'
import { filler, writtenSession } from '../support/written-session.js'
import { unpackedPackage } from './support/packed.js'
import { tool } from './support/tools.js'

const PROMPT = 'Teach the quokka café to say 猫 🐈'
const cli = unpackedPackage(afterAll)
const recordings = ['claude', 'codex', 'opencode'].map(loadRecording)

/** The system cannot start an arm64 program itself, so when Node starts Node, it is sent through qemu again. */
function emulatedNode() {
  const { write } = createSandbox({ cleanUp: afterAll })
  const system = tool('node-arm64')
  const preload = write('again.cjs', "process.execPath = require('node:path').join(__dirname, 'node')")
  // qemu's default processor signs pointers, which makes it several times slower.
  const argv = ['qemu-aarch64', '-cpu', 'neoverse-n1', '-L', system, join(system, 'usr/bin/node'), '-r', preload]
  const node = write('node', `#!/bin/sh\nexec ${argv.map(quotePosix).join(' ')} "$@"\n`)
  chmodSync(node, 0o755)
  return node
}

const NODES =
  process.platform === 'linux'
    ? [
        { name: 'the oldest Node', node: tool('node-oldest/bin/node'), cache: undefined },
        { name: 'the newest Node', node: tool('node-newest/bin/node'), cache: /-v26\..*-x64-/ },
        { name: 'arm64 Node', node: emulatedNode(), cache: /-v20\..*-arm64-/ },
      ]
    : [{ name: 'this Node', node: process.execPath, cache: new RegExp(`-${process.version}-${process.arch}-`) }]

/** Each command must end well, and print no warning of Node's or its own. */
function perchOn(node, { home, env }) {
  function run(...args) {
    const { status, stdout, stderr } = spawnSync(node, [cli, ...args], { cwd: home, env, encoding: 'utf8' })
    expect({ args, status, stderr }).toEqual({ args, status: 0, stderr: '' })
    return stdout
  }
  return { run, json: (...args) => JSON.parse(run(...args, '--json')) }
}

function saved(sandbox, prompt) {
  const session = writtenSession(sandbox, { id: randomUUID() })
  session.prompt(prompt)
  session.reply('It says so now.')
  session.save()
  return session
}

/** A process that Claude Code's status file names. */
function opened(sandbox, id, fields) {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env: sandbox.env })
  stopAtEnd(child)
  const record = { pid: child.pid, sessionId: id, cwd: sandbox.home, startedAt: Date.now(), kind: 'interactive' }
  const set = (more) => sandbox.write(`.claude/sessions/${child.pid}.json`, JSON.stringify({ ...record, ...more }))
  set(fields)
  return { child, set }
}

/** One that has ended may not have been reaped yet. */
function isRunning(pid) {
  if (process.platform !== 'win32')
    return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim())
  return spawnSync('tasklist', ['/fi', `pid eq ${pid}`]).stdout.includes('node')
}

const idsOf = (sessions) => sessions.map(({ id }) => id).sort()

describe.each(NODES)('on $name', ({ node, cache }) => {
  const sandbox = createSandbox({ cleanUp: afterAll })
  const perch = perchOn(node, sandbox)
  const session = saved(sandbox, PROMPT)

  test('a history that needs the workers is indexed, searched and shown', () => {
    for (const { unpack } of recordings) unpack(sandbox.home)
    const output = `${filler(1000)} wombat`
    const steps = Array.from({ length: Math.ceil(WORKERS_FROM_BYTES / output.length) }, (_, index) => [
      call(`read-${index}`, 'Read', { file_path: '/home/dev/code/shop/basket.js' }, { uuid: randomUUID() }),
      { ...result(`read-${index}`, output), uuid: randomUUID() },
    ])
    sandbox.append(session.path, jsonLines(steps.flat().map((row) => ({ ...row, sessionId: session.id }))))

    const all = [session, ...recordings.flatMap(({ expected }) => expected.sessions)]
    expect(idsOf(perch.json('find', '--all', '--limit', '1000'))).toEqual(expect.arrayContaining(idsOf(all)))
    expect(idsOf(perch.json('find', 'quokkas', 'cafe'))).toEqual([session.id])
    expect(idsOf(perch.json('find', '--output', 'wombat'))).toEqual([session.id])
    expect(perch.run('show', session.id)).toContain(PROMPT)
  })

  test('status shows a live process, and reads the code cache that it wrote', () => {
    opened(sandbox, session.id, { status: 'waiting', waitingFor: 'permission prompt' })
    const folder = join(sandbox.env.PERCH_HOME, 'code-cache')
    const entries = () =>
      (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
        .filter((name) => name.endsWith('.status.v8'))
        .map((name) => ({ name, writtenAt: statSync(join(folder, name)).mtimeMs }))
    expect(perch.json('status')).toMatchObject({ sessions: [{ id: session.id, state: 'waiting' }], warnings: [] })
    const written = entries()
    if (cache) expect(written[0].name).toMatch(cache)
    else expect(written).toEqual([])
    expect(perch.run('status')).toContain('quokka')
    // An entry that V8 turned down would have been removed.
    expect(entries()).toEqual(expect.arrayContaining(written))
  })

  test('an installed hook is heard', () => {
    perch.run('hooks', 'install', 'claude')
    const settings = JSON.parse(readFileSync(join(sandbox.home, '.claude/settings.json'), 'utf8'))
    const [{ command, shell }] = settings.hooks.UserPromptSubmit.at(-1).hooks
    const [program, flag] = shell === 'powershell' ? ['powershell.exe', '-Command'] : ['sh', '-c']
    const input = JSON.stringify(payloadOf('UserPromptSubmit', { prompt: 'Feed the axolotl 猫' }))
    const ran = spawnSync(program, [flag, command], { env: sandbox.env, input, encoding: 'utf8' })
    expect(ran).toMatchObject({ status: 0, stdout: '', stderr: '' })
    expect(perch.json('find', 'axolotl')).toMatchObject([{ id: 'hooked-1', title: 'Feed the axolotl 猫' }])
  })

  test('the daemon serves its page, follows a session, answers a command and stops', async () => {
    onTestFinished(() => recordOf(sandbox) && perch.run('stop'))
    const address = new URL(perch.run('start', '--no-desktop', '--port', '0').match(/http:\S+/)[0])
    const headers = { authorization: `Bearer ${address.searchParams.get('token')}` }
    const get = (path) => fetch(new URL(path, address), { headers })
    const page = await (await get('/')).text()
    const assets = [...page.matchAll(/(?:src|href)="([^"]*assets\/[^"]+)"/g)].map(([, path]) => path)
    expect(assets.length).toBeGreaterThan(1)
    for (const path of assets) expect([path, (await get(path)).status]).toEqual([path, 200])

    const fresh = saved(sandbox, 'Count the narwhals')
    const { child, set } = opened(sandbox, fresh.id, { status: 'busy' })
    const state = async () => (await (await get('/status')).json()).sessions.find(({ id }) => id === fresh.id)?.state
    await eventually(state).toBe('working')
    set({ status: 'waiting', waitingFor: 'permission prompt' })
    await eventually(state).toBe('waiting')
    expect(idsOf(perch.json('find', 'narwhals'))).toEqual([fresh.id])
    child.kill()
    await eventually(state).toBeUndefined()

    const { pid } = recordOf(sandbox)
    perch.run('stop')
    await eventually(() => isRunning(pid)).toBe(false)
    await expect(get('/status')).rejects.toThrow()
    expect(readFileSync(join(sandbox.env.PERCH_HOME, 'daemon.log'), 'utf8')).not.toMatch(
      /Warning|Error|cannot|^\s+at /im,
    )
  })

  test('an agent searches through MCP', async () => {
    const { env, home: cwd } = sandbox
    const transport = new StdioClientTransport({ command: node, args: [cli, 'mcp'], env, cwd, stderr: 'pipe' })
    const warnings = []
    transport.stderr.on('data', (text) => warnings.push(String(text)))
    const client = new Client({ name: 'test', version: '1' })
    onTestFinished(() => client.close())
    await client.connect(transport)
    const { content } = await client.callTool({ name: 'search_sessions', arguments: { query: 'quokka' } })
    expect(content[0].text).toContain(session.id)
    expect(warnings).toEqual([])
  })
})

test('each Node reads what the others stored', () => {
  const sandbox = createSandbox()
  const stored = NODES.map(({ name, node }) => {
    const session = saved(sandbox, `${PROMPT}, on ${name}`)
    perchOn(node, sandbox).json('find')
    // So that only the store has it.
    rmSync(join(sandbox.home, session.path))
    return session
  })
  for (const { node } of NODES) {
    const found = perchOn(node, sandbox).json('find', 'quokka', 'café')
    expect(idsOf(found)).toEqual(idsOf(stored))
    expect(found.map(({ title }) => title).sort()).toEqual(NODES.map(({ name }) => `${PROMPT}, on ${name}`).sort())
  }
})
