// Whatever perch does not understand in a client's folder shows in `doctor`, and can be reported with no private text.
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { addToReport, compareVersions } from '../../../src/model/parse-report.ts'
import { reply, row, typed } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { runSql, samplesOf } from '../../support/samples.js'
import { idOf, jsonLines, transcriptOf } from '../../support/sessions.js'

const reportOn = (sandbox, name) => sandbox.json('doctor').clients.find(({ client }) => client === name)
const TALK = [typed('Plant the quince'), reply('Planted.')]
const NOVEL = { type: 'hologram', payload: { caption: 'quince', byPath: { '/home/dev/quince': 1, quince: 2 } } }

function oddHome() {
  const sandbox = createSandbox()
  const put = (path, records) => sandbox.write(path, jsonLines(records))
  const folder = '.claude/projects/-home-dev-quince'
  put(`${folder}/${idOf(1)}.jsonl`, TALK)
  put(`${folder}/${idOf(1)}/subagents/agent-a1.jsonl`, TALK)
  put(`${folder}/${idOf(2)}.jsonl`, [])
  put(`${folder}/${idOf(3)}.jsonl`, [row('utterance', { words: 'Plant the quince' }), reply('Planted the quince.')])
  put(`${folder}/${idOf(4)}.jsonl`, [{ speaker: { role: 'assistant', says: 'quince' } }])
  put(`${folder}/${idOf(5)}/subagents/agent-a2.jsonl`, TALK)
  put(`${folder}/${idOf(6)}.jsonl`, [{ ...NOVEL, sessionId: idOf(6) }])
  sandbox.write(`${folder}/${idOf(7)}.jsonl`, 'quince\nquince\n')
  put('.claude/history.jsonl', [])
  put('.claude/threads/quince/1.jsonl', TALK)
  put('.claude/threads/quince/map.json', [{ quince: [reply('Yes')] }])
  sandbox.write(`${folder}/${idOf(8)}.jsonl.gz`, gzipSync(jsonLines(TALK)))
  put('.claude/timings/1.jsonl', [{ ms: 3, quoted: JSON.stringify(reply('quince')) }])
  runSql(
    join(sandbox.home, '.claude/next.db'),
    "create table messages (id, body); insert into messages values (1, 'quince')",
  )
  // Logins are not opened, and a second way to a file is not a second file.
  put('.claude/.credentials.json', [reply('quince')])
  put('.claude/servers/oauth-token.json', [reply('quince')])
  symlinkSync(join(sandbox.home, '.claude'), join(sandbox.home, '.claude/loop'))
  return sandbox
}

test('every file that could hold a conversation is accounted for, once', () => {
  const sandbox = oddHome()
  const { accounts, findings } = reportOn(sandbox, 'claude')
  const nameOf = (path) => relative(join(sandbox.home, '.claude'), path).replace('projects/-home-dev-quince/', '')
  const all = accounts.flatMap(({ status, reason, paths }) =>
    paths.map((path) => [nameOf(path), `${status}: ${reason}`]),
  )
  expect(all).toHaveLength(14)
  expect(Object.fromEntries(all)).toEqual({
    [`${idOf(1)}.jsonl`]: 'read: read into a session',
    [`${idOf(1)}/subagents/agent-a1.jsonl`]: "part: a subagent's work",
    [`${idOf(2)}.jsonl`]: 'empty: nothing was asked in it',
    [`${idOf(3)}.jsonl`]: "notUnderstood: has a model's replies, and gave no session",
    [`${idOf(4)}.jsonl`]: "notUnderstood: has a model's replies, and gave no session",
    [`${idOf(5)}/subagents/agent-a2.jsonl`]: "notUnderstood: is a subagent's work, whose session was not found",
    [`${idOf(6)}.jsonl`]: 'notUnderstood: has records of unknown types, and gave no session',
    [`${idOf(7)}.jsonl`]: 'notUnderstood: has no line of JSON',
    'history.jsonl': 'part: prompts or facts of many sessions',
    'threads/quince/1.jsonl': expect.stringMatching(/^notUnderstood: .* does not read/),
    'threads/quince/map.json': expect.stringMatching(/^notUnderstood: .* does not read/),
    [`${idOf(8)}.jsonl.gz`]: 'notUnderstood: is compressed as .gz, which perch does not read',
    'timings/1.jsonl': 'empty: holds no conversation',
    'next.db': expect.stringMatching(/^notUnderstood: a database/),
  })
  expect(findings.filter(({ level }) => level === 'problem').flatMap(({ paths }) => paths)).toHaveLength(9)
  expect(sandbox.run('doctor').stdout).toContain(
    'files: 1 read into a session, 2 part of another, 2 empty, 9 not understood',
  )
})

test('unknown records are counted by name and version, however the file was read, and a newer client is named', () => {
  const sandbox = createSandbox()
  const newer = { version: '9.10.0' }
  const path = sandbox.write(transcriptOf(idOf(1)), jsonLines([...TALK, NOVEL]))
  expect(reportOn(sandbox, 'claude').findings.map(({ says }) => says)).toEqual([
    'passed over 1 record of unknown type: 1 hologram (2.1.358)',
  ])
  sandbox.append(path, jsonLines([NOVEL, typed('Again', newer), NOVEL]))
  for (const flags of [[], ['--rebuild']]) {
    sandbox.run('index', ...flags)
    const { version, unknownRecords, findings } = reportOn(sandbox, 'claude')
    expect(version).toBe('9.10.0')
    expect(unknownRecords).toMatchObject([
      { name: 'hologram', version: '2.1.358', count: 2, paths: [path] },
      { name: 'hologram', version: '9.10.0', count: 1 },
    ])
    expect(findings.at(-1).says).toMatch(/^Claude Code 9.10.0 is newer than any/)
  }
})

test('the report has versions, counts and shapes, and no prompt or path', () => {
  const sandbox = oddHome()
  sandbox.write('.gemini/tmp/quince/chats/session-1.json', '{"quince": quince')
  for (const flags of [[], ['--json']]) {
    const { stdout, status } = sandbox.run('doctor', '--report', ...flags)
    expect(status).toBe(0)
    expect(stdout).toContain(process.versions.node)
    expect(stdout).toContain('{type: string, payload: {caption: string, byPath: object}, sessionId: string}')
    expect(stdout).toContain('table messages (id, body)')
    for (const secret of ['quince', sandbox.home, '/home/', idOf(3)]) expect(stdout).not.toContain(secret)
  }
})

test('no value of an unknown record, and no key of a map in it, is remarked', () => {
  const secret = fc.stringMatching(/^zq[a-z]{3}$/)
  const value = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 5 },
      secret,
      fc.array(tie('any'), { maxLength: 4 }),
      fc.dictionary(secret, tie('any'), { maxKeys: 3 }),
      fc.record({ type: secret, text: tie('any') }),
    ),
  })).any
  const property = fc.property(value, secret, (body, word) => {
    const parseReport = {}
    addToReport(parseReport, { type: 'writtenBy', version: word })
    addToReport(parseReport, { type: 'unknown', name: `/home/${word}`, record: { body, [`a ${word}`]: word } })
    expect(JSON.stringify(parseReport)).not.toContain('zq')
    expect(parseReport.unknown).toMatchObject([{ count: 1 }])
  })
  fc.assert(property, { seed: 12 })
})

test('versions are compared by their numbers', () => {
  expect(['0.10.0', '1.0.0', '0.9.12'].sort(compareVersions)).toEqual(['0.9.12', '0.10.0', '1.0.0'])
})

const SAMPLES = CLIENTS.flatMap(({ name }) => samplesOf(name).map((sample) => [sample.name, name, sample]))

test.each(SAMPLES)('all of %s is understood', (_, client, sample) => {
  const sandbox = createSandbox()
  sample.unpack(sandbox.home)
  const { accounts, unknownRecords, gaps } = reportOn(sandbox, client)
  expect(accounts.filter(({ status }) => status === 'notUnderstood')).toEqual([])
  expect(accounts.map(({ status }) => status)).toContain('read')
  expect([...unknownRecords, ...gaps]).toEqual([])
})

test.each([
  ['claude', '"message":', 'replies'],
  ['claude', '"text":', 'replies'],
  ['claude', '"file_path":', 'written files'],
  ['codex', '"text":', 'replies'],
  ['copilot', '"toolName":', 'tool calls'],
  ['pi', '"toolCall"', 'tool calls'],
  ['qwen', '"functionCall":', 'tool calls'],
])('when %s renames %s, its sessions are found to lack %s', (client, field, lacks) => {
  const sandbox = createSandbox()
  samplesOf(client)
    .find(({ name }) => name === client)
    .unpack(sandbox.home)
  for (const name of readdirSync(sandbox.home, { recursive: true }).filter((each) => each.endsWith('.jsonl'))) {
    const path = join(sandbox.home, name)
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(field, field.replace(/\w+/, '$&2')))
  }
  expect(reportOn(sandbox, client).findings).toContainEqual(
    expect.objectContaining({ level: 'problem', says: expect.stringContaining(`found no ${lacks}`) }),
  )
})

test('a new table of messages beside the old is a problem, and the report has its columns', () => {
  const sandbox = createSandbox()
  samplesOf('opencode')
    .find(({ name }) => name === 'opencode')
    .unpack(sandbox.home)
  runSql(join(sandbox.home, '.local/share/opencode/opencode.db'), 'create table turn as select * from message')
  expect(reportOn(sandbox, 'opencode').findings[0]).toMatchObject({
    level: 'problem',
    says: expect.stringContaining('table/turn'),
  })
  expect(sandbox.run('doctor', '--report').stdout).toContain('session_id: string')
})
