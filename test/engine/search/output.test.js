import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { UsageError } from '../../../src/model/errors.ts'
import { AT, typed } from '../../support/claude.js'
import * as codex from '../../support/codex.js'
import { createSandbox } from '../../support/perch.js'
import { addSession, failed, highlighted, ran, read } from '../../support/printed.js'
import { idsOf, jsonLines } from '../../support/sessions.js'

const KEY = ['ghp', 'x7Kq2mVd9RtLw4ZbN8cYh3FjP6sAe1UgT5oB'].join('_')

function setUp() {
  const sandbox = createSandbox()
  const search = (output, request, options) => sandbox.engine().search({ output, limit: 20, ...request }, options)
  return { sandbox, search, find: async (...asked) => idsOf((await search(...asked)).found) }
}

const beside = ({ path }, name) => path.replace(/\.jsonl$/, `/${name}`)

/** A zstd frame of one block that is stored as it is. */
function zstd(text) {
  const [body, block] = [Buffer.from(text), Buffer.alloc(3)]
  block.writeUIntLE((body.length << 3) | 1, 0, 3)
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), block, body])
}

test('only what tools printed counts, latest first', async () => {
  const { sandbox, search } = setUp()
  const command = addSession(sandbox, ran('ls', `${'padding\n'.repeat(500)}the Walrus (sic) said`))
  const file = addSession(sandbox, read('a walrus (sic)'))
  addSession(sandbox, ran('echo walrus (sic) >/dev/null', 'walrus sic'), {
    prompt: 'walrus (sic)',
    answer: 'walrus (sic)',
  })
  const { found, unsearched } = await search('WALRUS (sic')
  expect(found).toMatchObject([file, command].map(({ id }) => ({ id, matchedIn: 'output' })))
  expect([found.map(highlighted), unsearched]).toEqual([[['walrus (sic'], ['Walrus (sic']], 0])
})

test.each([
  ['quotes and backslashes', String.raw`open "C:\new\file"`, String.raw`open "c:\new\file"`],
  ['line ends', 'first\r\nsecond', 'first\nsecond'],
  ['colour codes', '\x1b[31mFA\x1b[1;4mIL\x1b[0m: cart', 'fail: cart'],
  ['a link', 'see\x1b]8;;https://a.test\x07here', 'seehere'],
  ['other scripts', 'ОШИБКА 支付失败', 'ошибка 支付'],
  ['marks alone', 'a !== b', '!=='],
])('%s match', async (_, printed, text) => {
  const { sandbox, find } = setUp()
  const [plain, spelled] = [addSession(sandbox, ran('make', printed)), addSession(sandbox, ran('make', printed))]
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  const everyUnit = printed.replace(/./gs, escaped)
  writeFileSync(spelled.path, readFileSync(spelled.path, 'utf8').replaceAll(JSON.stringify(printed), `"${everyUnit}"`))
  expect(await find(text)).toEqual([spelled.id, plain.id])
})

test('a compressed rollout is searched, through the JSON inside its JSON', async () => {
  const { sandbox, find } = setUp()
  const output = JSON.stringify({ output: 'said "wal\x1b[0mrus"', metadata: { exit_code: 0 } })
  const records = [
    codex.header(),
    codex.event('user_message', { message: 'hello' }),
    codex.call('a', 'shell', { command: ['ls'] }),
    codex.result('a', output),
  ]
  const path = `.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${codex.ID}.jsonl`
  const plain = sandbox.write(path, jsonLines(records))
  expect(await find('said "walrus"')).toEqual([codex.ID])
  rmSync(plain)
  sandbox.write(`${path}.zst`, zstd(jsonLines(records)))
  expect(await sandbox.engine().search({ output: 'said "walrus"', limit: 1 })).toMatchObject({
    found: [{ id: codex.ID }],
    unsearched: 0,
  })
})

test("a subagent's output and side files are their session's", async () => {
  const { sandbox, find } = setUp()
  const session = addSession(sandbox, [])
  const rows = [typed('look'), ...read('walrus')].map((row) => ({ ...row, sessionId: session.id, isSidechain: true }))
  sandbox.write(beside(session, 'subagents/agent-a1.jsonl'), jsonLines(rows))
  sandbox.write(beside(session, 'tool-results/b1.txt'), `${'é'.repeat(128 * 1024 - 2)}nar\x1b[1mwhal`)
  sandbox.write(beside(session, 'tool-results/b2.json'), JSON.stringify([{ type: 'text', text: 'a "seal"' }]))
  sandbox.write(beside(session, 'tool-results/hook-1-stdout.txt'), 'otter')
  for (const text of ['walrus', 'narwhal', 'a "seal"']) expect(await find(text)).toEqual([session.id])
  expect(await find('otter')).toEqual([])
})

describe.each([true, false])('a fork whose copies are marked: %s', (marked) => {
  test('has only its own output', async () => {
    const { sandbox, find } = setUp()
    const first = addSession(sandbox, [...ran('ls', 'walrus'), ...read('seal'), ...read('otter')])
    const fork = addSession(sandbox, read('otter'), { forkOf: first, marked })
    expect([await find('walrus'), await find('seal')]).toEqual([[first.id], [first.id]])
    expect(await find('otter')).toEqual([fork.id, first.id])
    expect(await find('seal', { filter: { since: fork.at } })).toEqual([])
    rmSync(first.path)
    expect(await find('walrus')).toEqual([first.id])
  })

  test('keeps what it copied from a session that perch never saw', async () => {
    const { sandbox, find } = setUp()
    const first = addSession(sandbox, ran('ls', 'walrus'))
    const fork = addSession(sandbox, [], { forkOf: first, marked })
    rmSync(first.path)
    expect(await find('walrus')).toEqual([fork.id])
  })
})

test('filters, words, hiding, forgetting and the limit narrow it', async () => {
  const { sandbox, find } = setUp()
  const [shop, blog, last] = [{ prompt: 'migrate' }, { cwd: '/home/dev/blog' }, { at: AT }].map((more) =>
    addSession(sandbox, read('walrus'), more),
  )
  expect(await find('walrus', { limit: 2 })).toEqual([last.id, blog.id])
  expect(await find('walrus', { query: 'migrate' })).toEqual([shop.id])
  expect(await find('walrus', { query: 'migrant' })).toEqual([])
  expect(await find('walrus', { filter: { project: { name: 'blog' } } })).toEqual([blog.id])
  await sandbox.engine().act('forget', { sessions: [{ client: 'claude', id: last.id }] })
  sandbox.write('perch-data/config.json', JSON.stringify({ hide: [{ folder: '/home/dev/blog' }] }))
  expect([await find('walrus'), await find('walrus', { all: true })]).toEqual([[shop.id], [blog.id, shop.id]])
})

test('a snippet is masked, also when the text is a part of the secret', async () => {
  const { sandbox, search } = setUp()
  const body = Array.from(
    { length: 40 },
    (_, line) => `MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us${line}x`,
  )
  const pem = ['-----BEGIN', 'PRIVATE KEY-----\n'].join(' ') + body.join('\n')
  addSession(sandbox, ran('env', `using ${KEY.slice(0, 9)}\x1b[0m${KEY.slice(9)} for walrus`))
  sandbox.write(beside(addSession(sandbox, []), 'tool-results/a.txt'), `${'.\n'.repeat(130_500)}key:\n${pem}`)
  const only = async (text) => (await search(text)).found.map(({ snippet, highlights }) => [snippet, highlights.length])
  expect(await only('walrus')).toEqual([['using [masked] for walrus', 1]])
  expect(await only(KEY.slice(10, 20))).toEqual([['using [masked] for walrus', 0]])
  for (const text of ['9Us3x', '9Us38x'])
    expect(await only(text)).toEqual([[expect.stringMatching(/^(?!.*MIIE).*\[masked\]/), 0]])
})

test('the excerpts answer for a transcript that is gone, which is counted', async () => {
  const { sandbox, search, find } = setUp()
  const gone = addSession(sandbox, [...failed('no walrus here'), ...read('seal')])
  expect(await find('seal')).toEqual([gone.id])
  rmSync(gone.path)
  expect(await search('alrus her')).toMatchObject({
    found: [{ id: gone.id, snippet: 'no walrus here' }],
    unsearched: 1,
  })
  expect(await search('seal')).toMatchObject({ found: [], unsearched: 1 })
})

test('a file that cannot be read is a warning, and is counted', async () => {
  const { sandbox, search } = setUp()
  const path = `.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${codex.ID}.jsonl.zst`
  sandbox.write(path, zstd(jsonLines([codex.header(), codex.event('user_message', { message: 'hello' })])))
  await search('walrus')
  sandbox.write(path, 'not zstd')
  expect(await search('walrus')).toMatchObject({
    unsearched: 1,
    warnings: [{ path: expect.stringContaining(codex.ID) }],
  })
})

test.each(['', ' \n', '\x1b[0m', 'x'.repeat(3000), 7])('a text that cannot be looked for is refused (%#)', (text) =>
  expect(setUp().search(text)).rejects.toThrow(UsageError),
)
