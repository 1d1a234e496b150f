// At a limit, input is taken. Past it, the refusal is quick and clear, under a cap on memory and time.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LIMITS } from '../../src/model/limits.ts'
import { serveBoard } from '../support/board.js'
import { EVERY_SAMPLE, filesUnder } from '../support/fuzz.js'
import { payloadOf } from '../support/hooks.js'
import { createSandbox } from '../support/perch.js'
import { runSql } from '../support/samples.js'

const CAPS = { timeout: 50_000, killSignal: 'SIGKILL', env: { NODE_OPTIONS: '--max-old-space-size=300' } }
const ID = '019a0000-0000-7000-8000-000000000001'
const ROLLOUT = `.codex/sessions/2026/03/02/rollout-2026-03-02T08-00-00-${ID}.jsonl`
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)
const line = (type, payload) => `${JSON.stringify({ timestamp: '2026-03-02T08:00:00Z', type, payload })}\n`
const prompt = (message) => line('event_msg', { type: 'user_message', message })
const START = line('session_meta', { id: ID, cwd: '/home/dev/shop', source: 'cli' }) + prompt('first')

function capped() {
  const sandbox = createSandbox()
  const run = (...args) => sandbox.runWith(CAPS, ...args)
  return { ...sandbox, run, prompts: () => JSON.parse(run('show', '--json', ID).stdout).prompts }
}

/** Each block is a text, or a count of spaces. */
function zstd(blocks, windowLog = 17) {
  const packed = blocks.flatMap((block, index) => {
    const [isRun, head] = [typeof block === 'number', Buffer.alloc(3)]
    head.writeUIntLE((isRun ? block * 8 + 2 : block.length * 8) + Number(index === blocks.length - 1), 0, 3)
    return [head, Buffer.from(isRun ? ' ' : block)]
  })
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) * 8]), ...packed])
}

test('a line at the limit is read, and a longer one or one nested without end costs only itself', () => {
  const { write, append, prompts } = capped()
  const padded = (text, bytes) => `${prompt(text).trim().padEnd(bytes)}\n`
  write(ROLLOUT, START + padded('fits', LIMITS.lineBytes))
  append(ROLLOUT, padded('too long', LIMITS.lineBytes + 2 ** 20))
  append(ROLLOUT, `{"deep":${nested(LIMITS.lineBytes / 2 - 10)}}\n${prompt('last')}`)
  expect(prompts()).toEqual(['first', 'fits', 'last'])
})

test('a prompt is kept whole up to the limit, and cut past it', () => {
  const { write, prompts } = capped()
  const whole = 'word '.repeat(LIMITS.messageChars).slice(0, LIMITS.messageChars)
  write(ROLLOUT, START + prompt(whole) + prompt(`${whole}s`))
  expect(prompts().slice(1)).toEqual([whole, `${whole.slice(0, -1)}…`])
})

test.each([
  ['unpacks to 10 GiB', zstd([START, ...Array(80_000).fill(131_072)]), /more than 200 times its size/],
  ['asks for a window of 1 GiB', zstd([START, 1000], 30), /too much memory/],
  ['is no zstd', Buffer.from(START), /invalid zstd data/],
])('a compressed transcript that %s is refused', (_, bytes, why) => {
  const { write, run } = capped()
  write(`${ROLLOUT}.zst`, bytes)
  expect(run('find').status).toBe(0)
  expect(run('doctor').stdout).toMatch(why)
})

test('a compressed transcript that is cut short gives what it has', () => {
  const { write, prompts } = capped()
  write(`${ROLLOUT}.zst`, zstd([START, prompt('lost')]).subarray(0, -9))
  expect(prompts()).toEqual(['first'])
})

test('a database with more text than one read holds is read to its end', () => {
  const { write, run } = capped()
  const numbers = 'WITH RECURSIVE n (id) AS (SELECT 1 UNION SELECT id + 1 FROM n WHERE id < 40) SELECT'
  runSql(
    write('.local/share/opencode/opencode.db', ''),
    `CREATE TABLE session (id TEXT, parent_id, directory, title, time_created, time_updated);
    CREATE TABLE message (id TEXT, session_id TEXT, time_updated, data);
    CREATE TABLE part (id TEXT, message_id TEXT, session_id TEXT, time_updated, data);
    CREATE INDEX parts ON part (session_id);
    INSERT INTO session ${numbers} id, NULL, '/home/dev/shop', 'Shop', 1, 1 FROM n;
    INSERT INTO message SELECT id, id, 1, '{"role":"user"}' FROM session;
    INSERT INTO part SELECT id, id, id, 1, json_object('type', 'text', 'text', printf('hello%.999999c', '.')) FROM session`,
  )
  expect(JSON.parse(run('find', '--json', '--limit', '99').stdout)).toHaveLength(40)
})

test('a document past the limit is not read', () => {
  const { write, run } = capped()
  fs.truncateSync(write('.gemini/tmp/shop/chats/session-1.json', ''), LIMITS.documentBytes + 1)
  expect(run('doctor').stdout).toMatch(/too large/)
})

test.each([
  ['pipe', (paths) => execFileSync('mkfifo', paths)],
  ['device', (paths) => paths.map((path) => fs.symlinkSync('/dev/zero', path))],
])('a %s in place of any file holds up no command', (_, make) => {
  for (const half of [0, 1]) {
    const { home, run } = capped()
    for (const [, , sample] of EVERY_SAMPLE.filter(([name]) => !/\d/.test(name))) sample.unpack(home)
    const settings = ['.codex/config.toml', '.codex/hooks.json', '.claude/settings.json', '.pi/agent/settings.json']
    const others = [...settings, '.gemini/projects.json', '.claude/sessions/1.json', 'perch-data/daemon.json']
    const some = filesUnder(home).filter((_, index) => index % 2 === half)
    const paths = [...new Set([...some, ...others.map((path) => join(home, path))])]
    for (const path of paths) {
      fs.rmSync(path, { force: true })
      fs.mkdirSync(join(path, '..'), { recursive: true })
    }
    make(paths)
    for (const command of ['find', 'status', 'restore --print']) expect(run(...command.split(' ')).status).toBe(0)
    expect(run('doctor').stdout).toMatch(/not a regular file/)
  }
})

test.each([
  ['perch-data/config.json', 'find', '{}', LIMITS.configBytes],
  ['PLAN.md', 'plan', '# Shop\n## Pay {#pay}\n', LIMITS.planBytes],
])('%s is read at its limit, and refused by name past it or as a pipe', (name, command, text, bytes) => {
  const { write, run } = capped()
  const refusal = () => {
    const { status, stdout, stderr } = run(...command.split(' '))
    return [status, (stdout + stderr).includes(name)]
  }
  write(name, text.padEnd(bytes))
  expect(run(...command.split(' ')).status).toBe(0)
  const path = write(name, text.padEnd(bytes + 1))
  expect(refusal()).toEqual([1, true])
  fs.rmSync(path)
  execFileSync('mkfifo', [path])
  expect(refusal()).toEqual([1, true])
})

test.each([
  ['perch-data/config.json', 'find'],
  ['.claude/settings.json', 'hooks install claude'],
])('%s is refused when it nests without end', (name, command) => {
  const { write, run } = capped()
  write(name, `{"roots":${nested(100_000)}}`)
  const { status, stdout, stderr } = run(...command.split(' '))
  expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/nests too deeply/)])
})

test('a file is edited near its limit, and left as it is when it is past it or would be', () => {
  const { write, run } = capped()
  const edit = (bytes) => {
    const path = write('shop/AGENTS.md', '# Notes'.padEnd(bytes, '.'))
    return [run('init', 'shop').status, fs.statSync(path).size > bytes]
  }
  const sizes = [-20_000, 0, 1].map((more) => LIMITS.userFileBytes + more)
  expect(sizes.map(edit).join(' ')).toBe('0,true 1,false 1,false')
})

test('a query is taken at its limit, and refused past it', () => {
  const { write, run } = capped()
  write(ROLLOUT, START)
  const query = Array.from({ length: 999 }, (_, index) => `firs${index}`).join(' ')
  expect(run('find', query.slice(0, LIMITS.queryChars)).status).toBe(0)
  expect(run('find', query.slice(0, LIMITS.queryChars + 1))).toMatchObject({ status: 2, stdout: '' })
})

test("a hook's payload counts as far as it goes, however long or deep", () => {
  const { runWith, run } = capped()
  const bulks = { long: JSON.stringify('x'.repeat(20 * LIMITS.hookBytes)), deep: nested(LIMITS.hookBytes) }
  for (const [id, bulk] of Object.entries(bulks)) {
    const start = JSON.stringify(payloadOf('UserPromptSubmit', { session_id: id, prompt: 'hello' })).slice(0, -1)
    expect(runWith({ ...CAPS, input: `${start},"bulk":${bulk}}` }, 'hook')).toMatchObject({ status: 0, stderr: '' })
  }
  expect(JSON.parse(run('find', '--json', 'hello').stdout).map(({ id }) => id)).toContain('long')
})

test('a request is taken at its limit, and refused past it', async () => {
  const { daemon } = await serveBoard()
  expect((await daemon.post('/hook', `{"a":${nested(LIMITS.requestBytes / 2 - 3)}}`)).status).toBe(200)
  const tooLarge = await daemon.post('/hook', '{}'.padEnd(LIMITS.requestBytes + 1)).catch(() => ({ status: 413 }))
  expect(tooLarge.status).toBe(413)
  expect((await daemon.get('/model')).runs).toEqual([])
})
