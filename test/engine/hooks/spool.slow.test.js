import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { takeSpool } from '../../../src/engine/hooks/take-spool.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { writeSpoolFile } from '../../../src/system/spool/folder.ts'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { CLI, createSandbox, fakeMachine } from '../../support/perch.js'

const AT = Date.parse('2026-04-13T10:00:00Z')
const prompt = (text, fields) => payloadOf('UserPromptSubmit', { prompt: text, ...fields })
const write = { tool_name: 'Write', tool_input: { file_path: '/home/dev/shop/cart.ts' }, tool_use_id: 't1' }

test('a session known only from hooks is listed and found, and outlives a rebuild', () => {
  const sandbox = createSandbox()
  const stop = payloadOf('Stop', { last_assistant_message: 'Rounded to cents' })
  for (const payload of [prompt('fix the rounding'), payloadOf('PostToolUse', write), stop, payloadOf('SessionEnd')]) {
    spoolHook(sandbox, payload, { at: AT })
  }
  sandbox.run('index')
  sandbox.run('index', '--rebuild')
  const session = { id: 'hooked-1', title: 'fix the rounding', project: 'shop', state: 'ended', detail: 'completed' }
  expect(sandbox.json('find', 'cents')).toMatchObject([{ ...session, source: null, sourceGone: false, startedAt: AT }])
  expect(sandbox.json('show', 'hooked-1').filesWritten).toEqual([write.tool_input.file_path])
})

test('it is open while its process lives, however long, and not for a later process with that pid', async () => {
  const sandbox = createSandbox()
  spoolHook(sandbox, prompt('hello'), { at: AT, pid: 40, startTicks: '7' })
  spoolHook(sandbox, payloadOf('Stop'), { at: AT + 9, pid: 40, startTicks: '7' })
  const status = async (startTicks) =>
    (await sandbox.status({ machine: fakeMachine([{ pid: 40, startTicks }]), now: AT + 1e9 })).sessions
  expect(await status('7')).toMatchObject([{ state: 'idle', detail: 'completed', unseen: true, pid: 40 }])
  expect(await status('8')).toEqual([])
})

test('with no process known it is open until a timeout, which is shown as one, or its next hook', async () => {
  const sandbox = createSandbox()
  spoolHook(sandbox, payloadOf('PermissionRequest', write), { at: AT })
  const status = async (now) => (await sandbox.status({ now })).sessions
  const [session] = await status(AT + LIMITS.hookSilenceMs - 1)
  expect(session).toMatchObject({ state: 'waiting', detail: 'permission', asks: 'Write: /home/dev/shop/cart.ts' })
  expect(session.evidence).toContainEqual(expect.objectContaining({ source: 'timeout', unsure: true }))
  expect(await status(AT + LIMITS.hookSilenceMs)).toEqual([])
  spoolHook(sandbox, payloadOf('PostToolUse', write), { at: AT + 1e8 })
  expect(await status(AT + 1e8)).toMatchObject([{ state: 'working' }])
})

test('a process that has moved to another session has only that one open', async () => {
  const sandbox = createSandbox()
  spoolHook(sandbox, prompt('one'), { at: AT, pid: 40 })
  spoolHook(sandbox, prompt('two', { session_id: 'next' }), { at: AT + 5, pid: 40 })
  expect((await sandbox.status({ machine: fakeMachine([{ pid: 40 }]), now: AT })).sessions).toMatchObject([
    { id: 'next' },
  ])
})

test('a hook that is registered twice counts once, and equal turns that are very short each count', async () => {
  const sandbox = createSandbox()
  const perch = sandbox.open()
  for (let turn = 0; turn < 5; turn++) {
    for (const payload of [prompt('go'), prompt('go'), payloadOf('Stop'), payloadOf('Stop')])
      writeSpoolFile(perch.env, { client: 'claude' }, Buffer.from(JSON.stringify(payload)))
  }
  const { open, changed } = await poll(perch)
  expect([...changed]).toEqual([open[0].key])
  expect(sandbox.json('show', 'hooked-1').prompts).toHaveLength(5)
  expect((await poll(perch)).changed.size).toBe(0)
})

test('a file that was stored but not removed is not stored again', async () => {
  const sandbox = createSandbox()
  const perch = sandbox.open()
  const files = ['one', 'two'].map((text) => spoolHook(sandbox, prompt(text)))
  perch.store.run("CREATE TEMP TRIGGER killed BEFORE INSERT ON chunks BEGIN SELECT RAISE(ABORT, 'killed'); END")
  await expect(takeSpool(perch)).rejects.toThrow('killed')
  perch.store.run('DROP TRIGGER killed')

  const write = perch.store.write.bind(perch.store)
  let writes = 0
  perch.store.write = (work) => (++writes === 1 ? write(work) : expect.unreachable('killed'))
  await expect(takeSpool(perch)).rejects.toThrow('killed')
  expect(files.map(fs.existsSync)).toEqual([true, true])
  expect(sandbox.json('show', 'hooked-1').prompts).toEqual(['one', 'two'])
  expect(files.map(fs.existsSync)).toEqual([false, false])
})

test('a file that takes a name which has just been freed does not overtake older ones', async () => {
  const sandbox = createSandbox()
  const reused = spoolHook(sandbox, prompt('taken by another process'), { at: AT })
  const taking = takeSpool(sandbox.open())
  spoolHook(sandbox, prompt('one'), { at: AT + 1 })
  fs.renameSync(spoolHook(sandbox, prompt('two'), { at: AT + 2 }), reused)
  await taking
  expect(sandbox.json('show', 'hooked-1').prompts).toEqual(['one', 'two'])
})

test('processes that race, some of them killed, store each event once and in order', { timeout: 60_000 }, async () => {
  const sandbox = createSandbox()
  const prompts = Array.from({ length: 3000 }, (_, index) => `prompt ${index}`)
  const [file] = prompts.map((text, index) => spoolHook(sandbox, prompt(text), { at: AT + Math.floor(index / 7) }))
  const start = () => spawn(process.execPath, [CLI, 'index'], { env: sandbox.env, stdio: 'ignore' })
  const children = [start(), start(), start(), start()]
  const exits = children.map((child) => once(child, 'exit'))
  const watcher = fs.watch(dirname(file), () => children.splice(2).map((child) => child.kill('SIGKILL')))
  const statuses = await Promise.all(exits)
  watcher.close()
  expect(statuses.slice(0, 2).map(([status]) => status)).toEqual([0, 0])
  expect(sandbox.json('show', 'hooked-1').prompts).toEqual(prompts)
  expect(fs.readdirSync(dirname(file))).toEqual([])
})

test('bad files are set aside, within a bound, and doctor names each cause', () => {
  const sandbox = createSandbox()
  const spool = dirname(spoolHook(sandbox, prompt('good')))
  spoolHook(sandbox, [1])
  spoolHook(sandbox, { hook_event_name: 'Stop' })
  spoolHook(sandbox, prompt('x'), { client: 'nobody' })
  sandbox.write(join(spool, 'folder.json/inside'), '')
  sandbox.write(join(spool, 'junk.json'), 'junk')
  expect(
    sandbox
      .json('doctor')
      .spool.findings.map(({ says }) => says.split(': ')[1])
      .sort(),
  ).toEqual([
    'it is not a file',
    'its first line names no client',
    'its payload is not a JSON object',
    'its payload names no session',
    'perch knows no hooks of "nobody"',
  ])
  expect(sandbox.json('find')).toMatchObject([{ title: 'good' }])
  for (let index = 0; index < 150; index++) spoolHook(sandbox, null)
  expect(sandbox.json('doctor').spool.findings.flatMap(({ paths }) => paths)).toHaveLength(LIMITS.rejectedHooks)
  expect(fs.readdirSync(spool)).toEqual([])
})

test("another client that runs Claude Code's hooks makes no Claude Code session", () => {
  const sandbox = createSandbox()
  spoolHook(sandbox, prompt('a', { cursor_version: '2.0' }))
  spoolHook(sandbox, prompt('b', { transcript_path: '/home/dev/.qoder/projects/a/b.jsonl' }))
  expect(sandbox.json('status').sessions).toEqual([])
})
