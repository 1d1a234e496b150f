// What was typed and written, in each version of the format. The entries are made up in the shapes that pi writes.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readHook } from '../../../src/clients/pi/hooks.ts'
import { pi } from '../../../src/clients/pi/index.ts'
import { transcript } from '../../../src/clients/pi/transcript.ts'
import { parseObject } from '../../../src/model/json.ts'
import { lister } from '../../../src/system/files.ts'
import { readRecords } from '../../support/parsers.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const START = Date.parse('2025-03-01')
const ID = 'aaaaaaaa-0000-4000-8000-000000000001'
const STEM = `.pi/agent/sessions/--shop--/2025-03-01T00-00-00-000Z_${ID}`

const header = (more) => ({ type: 'session', id: ID, cwd: '/shop', ...more })
const message = (role, content, more) => ({ type: 'message', message: { role, content, ...more } })
const timed = (entries) => entries.map((entry, at) => ({ timestamp: new Date(START + at).toISOString(), ...entry }))
const lines = (...entries) =>
  timed(entries)
    .map((entry) => `${JSON.stringify(entry)}\n`)
    .join('')
const read = (entries, path = `/nowhere/${STEM}.jsonl`) =>
  readRecords(transcript, path, timed(entries)).map(({ event }) => event)
/** Prompts as they are, words of a dialog in brackets and notes in parentheses. */
const said = (entries, path) =>
  read(entries, path).flatMap(({ type, text, inDialog }) =>
    type === 'note' ? `(${text})` : type !== 'prompt' ? [] : inDialog ? `[${text}]` : text,
  )
const DONE = message('assistant', 'Done', { stopReason: 'stop' })

test.each([
  ['<file name="/a.md">\nx</file>\ny\n</file>\n<file name="/b.png"></file>\nWhat is this?', 'What is this?'],
  ['<file name="/a.md">\nx\n</file>\n<file name="/b.png"></file>\n', '@/a.md @/b.png'],
  ['<file name="mine">x</file>\nIs this XML?', '<file name="mine">x</file>\nIs this XML?'],
  ['<skill name="tidy" location="/s">\nEnd with </skill> always\n</skill>', '/skill:tidy'],
  ['Look\n\n[Image converted from image/bmp to image/png.]\n[Image: original 4000x3000, displayed at…]', 'Look'],
  ['Look\n\n[Image one]', 'Look\n\n[Image one]'],
])('the message %j was typed as %j', (text, typed) => {
  expect(said([header(), message('user', text)])).toEqual([typed])
})

describe('a prompt template', () => {
  const OPENING = 'Investigate this ticket and report what is left:'
  const DEFAULTED = `---\ndescription: x\n---\n${OPENING} $1. Mind $\{2:-the tests}, and close $1.\n`

  test.each([
    ['.pi/agent/prompts', DEFAULTED, `${OPENING} 42. Mind the tests, and close 42.`, '/ticket 42'],
    ['.pi/agent/prompts', DEFAULTED, `${OPENING} 42. Mind me, and close 42.`, '/ticket 42 me'],
    ['.pi/agent/prompts', DEFAULTED, `${OPENING} 42. Mind me`],
    ['shop/.pi/prompts', `${OPENING}\n`, `${OPENING}\n`, '/ticket'],
    ['shop/.pi/prompts', OPENING, `${OPENING} and more`],
    ['.pi/agent/npm/node_modules/@a/b/prompts', `${OPENING}\n\n$@`, `${OPENING}\n\nthe cart`, '/ticket the cart'],
    ['.pi/agent/prompts', 'Fix $@', 'Fix the cart, whose total is wrong for every order'],
  ])('in %s, %j, with the message %j', (folder, template, text, typed = text) => {
    const { home, write } = createSandbox()
    write('.pi/agent/settings.json', JSON.stringify({ packages: ['npm:@a/b@1.0.0'] }))
    write(`${folder}/ticket.md`, template)
    expect(said([header({ cwd: `${home}/shop` }), message('user', text)], `${home}/${STEM}.jsonl`)).toEqual([typed])
  })
})

test.each([
  ['question', { answer: 'Mauve', wasCustom: true }, ['[Mauve]']],
  ['question', { answer: 'Red', wasCustom: false }, ['(Red)']],
  ['question', { answer: null }, []],
  ['questionnaire', { answers: [{ label: 'Red' }, { label: 'Mauve', wasCustom: true }] }, ['(Red)', '[Mauve]']],
  ['ask_user', { response: { kind: 'freeform', text: 'Mauve' } }, ['[Mauve]']],
  ['ask_user', { response: { kind: 'selection', selections: ['Red'], comment: 'dark' } }, ['(Red)', '[dark]']],
  ['ask_user_question', { answers: [{ kind: 'custom', answer: 'Mauve', notes: 'dark' }] }, ['[Mauve]', '[dark]']],
  ['task', { answer: 'Mauve', notes: 'dark' }, []],
])('the result of %s with %j', (toolName, details, wanted) => {
  expect(said([header(), message('toolResult', [], { toolName, details })])).toEqual(wanted)
})

test('the calls that a tool made count', () => {
  const call = (name, input, status) => ({ name, arguments: input, status })
  const calls = [
    call('write', { path: 'a' }, 'ok'),
    call('edit', { path: 'b' }, 'error'),
    call('powershell', { command: 'ls' }),
  ]
  expect(read([header(), message('toolResult', [], { nestedCalls: { calls } })]).slice(2)).toMatchObject([
    { type: 'fileWritten', path: 'a' },
    { type: 'commandRun', command: 'ls' },
  ])
})

test('a branch of the first format has only its own turns', () => {
  const copied = { ...message('user', 'Copied'), timestamp: START - 9 }
  expect(said([header({ branchedFrom: '/p.jsonl' }), copied, message('user', 'Own')])).toEqual(['Own'])
})

test('a turn that is tried again with no entry between ends as the last try does', () => {
  const sandbox = createSandbox()
  sandbox.write(
    `${STEM}.jsonl`,
    lines(header(), message('user', 'Go'), message('assistant', [], { stopReason: 'error' }), DONE),
  )
  expect(sandbox.json('find')).toMatchObject([{ detail: 'completed' }])
})

describe('extensions', () => {
  const told = (content, more) => ({ type: 'custom_message', content, display: true, ...more })

  test('their messages are no prompts, and are searched if they were shown', () => {
    const older = message('hookMessage', 'Older', { display: true })
    expect(said([header(), told('Shown'), told('Hidden', { display: false }), older])).toEqual(['(Shown)', '(Older)'])
  })

  test('a session that one began is listed, under its words until someone types', () => {
    const sandbox = createSandbox()
    const entries = [header(), told('The build is red'), DONE, message('user', 'Fix it')]
    const titles = [2, 3, 4].map((count) => {
      sandbox.write(`${STEM}.jsonl`, lines(...entries.slice(0, count)))
      return sandbox.json('find').map(({ title }) => title)
    })
    expect(titles).toEqual([[], ['The build is red'], ['Fix it']])
  })

  test("a subagent's work is its parent's, also where `/run` was all that was typed", async () => {
    const sandbox = createSandbox()
    const details = { result: { details: { results: [{ agent: 'scout', task: 'Count the figs' }] } } }
    sandbox.write(`${STEM}.jsonl`, lines(header(), told('Running', { customType: 'subagent-slash-result', details })))
    const call = { type: 'toolCall', id: '1', name: 'write', arguments: { path: 'figs.md' } }
    const work = [
      message('user', 'Task: loquats'),
      message('assistant', [call]),
      message('toolResult', [], { toolCallId: '1' }),
    ]
    sandbox.write(`${STEM}/1a2b/run-0/session.jsonl`, lines(header({ id: 'child' }), ...work, DONE))
    sandbox.write('.pi/agent/sessions/--shop--/subagent-artifacts/1a2b.jsonl', lines(header({ id: 'copy' }), ...work))
    expect(sandbox.json('find', 'loquats')).toMatchObject([{ id: ID, title: 'Count the figs' }])
    expect(sandbox.json('show', ID)).toMatchObject({ prompts: [], filesWritten: ['/shop/figs.md'] })
    const machine = fakeMachine([{ pid: 7, name: 'pi', cwd: '/shop', startedAt: START }])
    expect((await sandbox.status({ machine, now: START + 9 })).sessions).toMatchObject([{ id: ID }])
  })

  test("a forked subagent's task is no prompt", () => {
    const task = 'Task: You are a delegated subagent running from a fork of the parent session. More.\n\nTask:\nCount'
    expect(read([header({ parentSession: '/p.jsonl' }), message('user', task)]).slice(1)).toMatchObject([
      { unprompted: true },
      { type: 'renamed', title: 'Count' },
      { type: 'note', text: 'Count' },
      { type: 'turnStarted' },
    ])
  })
})

describe('for doctor', () => {
  const unknownIn = (events) => events.flatMap(({ type, name }) => (type === 'unknown' ? name : []))

  test('tells the types and roles that have no rule', () => {
    const entries = [header(), { type: 'usage' }, { type: 'new' }, message('system'), message('new')]
    expect(unknownIn(read(entries))).toEqual(['new', 'message/new'])
  })

  test('the recording has nothing unknown', () => {
    const sandbox = createSandbox()
    loadRecording('pi').unpack(sandbox.home)
    const sources = pi.sources(`${sandbox.home}/.pi/agent`, lister(), sandbox.open().env)
    const entriesOf = (path) => readFileSync(path, 'utf8').trim().split('\n').map(parseObject)
    expect(sources).not.toEqual([])
    expect(sources.flatMap(({ path }) => unknownIn(read(entriesOf(path), path)))).toEqual([])
  })

  test('looks in a chosen folder too', () => {
    const sandbox = createSandbox({ variables: { PI_CODING_AGENT_SESSION_DIR: '~/flat' } })
    expect(pi.survey('/pi', sandbox.open().env).folders).toEqual(['/pi', join(sandbox.home, 'flat')])
  })
})

test("the extension's prompt has no attached file either", () => {
  const text = '<file name="/home/dev/README.md">\n# Shop\n</file>\nWhat is this?'
  expect(readHook({ session: 'one', event: 'started', text }, {}).events.at(-1)).toEqual({
    type: 'prompt',
    text: 'What is this?',
  })
})
