// Which words in a transcript were typed, and what becomes of the rest.

import { describe, expect, test } from 'vitest'
import { readHook } from '../../../src/clients/claude/hooks.ts'
import { history } from '../../../src/clients/claude/records/history.ts'
import { advance, noActivity } from '../../../src/model/activity.ts'
import { call, eventsOf, ID, reply, result, row, typed, user } from '../../support/claude.js'

const ofType = (type, rows) => eventsOf(rows).filter((event) => event.type === type)
const prompts = (...rows) => ofType('prompt', rows).map(({ text }) => text)
const notes = (...rows) => ofType('note', rows).map(({ text }) => text)
const titles = (...rows) => ofType('renamed', rows).map(({ title }) => title)
const isUnprompted = (...rows) => ofType('context', rows).some(({ unprompted }) => unprompted)
const turnOf = (...rows) => {
  const activity = noActivity()
  for (const event of eventsOf(rows)) if (!event.inDialog) advance(activity, event, event.at ?? 0)
  return activity.turn
}
const sent = (text, more) => user(text, { permissionMode: 'default' }, more)
const builtIn = (name, args = '') =>
  `<command-name>/${name}</command-name>\n  <command-message>${name}</command-message>\n  <command-args>${args}</command-args>`
const output = (text, fields) => user(`<local-command-stdout>${text}</local-command-stdout>`, fields)

describe('a refusal', () => {
  const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."
  const refused = (text, fields) => ({ ...result('a', text, { is_error: true }), ...fields })

  test.each([
    ['in the terminal', `${REJECTED} To tell you how to proceed, the user said:\nuse\ntabs`],
    ['with a reminder', `${REJECTED} the user said:\nuse\ntabs\n\nNote: The user's next message may contain more.`],
    ['in an editor', `${REJECTED} The user provided the following reason for the rejection:  use\ntabs`],
    ['to a subagent', 'Permission for this tool use was denied. It was rejected. The user said:\nuse\ntabs'],
    ['of a plan in an editor', 'User chose to stay in plan mode and go on\n\nComments on the plan:\nuse\ntabs'],
  ])('keeps its words %s', (_, text) => {
    expect(ofType('prompt', [refused(text)])).toMatchObject([{ text: 'use\ntabs', inDialog: true }])
  })

  test('goes by its fields where it has them', () => {
    expect(prompts(refused('Reworded', { userFeedback: 'use tabs', feedbackTyped: true }))).toEqual(['use tabs'])
    expect(prompts(refused('Reworded', { userFeedback: 'Not allowed', feedbackTyped: false }))).toEqual([])
  })

  test('has no words when none were typed, or when a tool only prints its like', () => {
    const quoted = `${REJECTED} the user said:\nuse tabs`
    expect(prompts(refused(`${REJECTED} STOP.`), result('a', quoted), refused(`Exit code 1\n${quoted}`))).toEqual([])
  })
})

test('words with an approval are kept, and what the client puts beside a result is not', () => {
  const beside = (text) => user([...result('a', 'ok').message.content, { type: 'text', text }])
  const added = ['Tool loaded.', '<system-reminder>x</system-reminder>', '<fork-boilerplate>x</fork-boilerplate> Go']
  expect(prompts(...[...added, '[Request interrupted by user for tool use]', 'and lint'].map(beside))).toEqual([
    'and lint',
  ])
})

test('a prompt that a hook blocked is kept, and starts no turn', () => {
  const content = 'UserPromptSubmit operation blocked by hook:\n[check]: No\n\n\nOriginal prompt: Drop it'
  const notice = row('system', { subtype: 'informational', content })
  expect([prompts(notice), turnOf(notice)]).toEqual([['Drop it'], null])
})

describe('an answer', () => {
  const options = ['No', 'Red, dark', 'Blue'].map((label) => ({ label }))
  const asked = call('a', 'AskUserQuestion', { questions: [{ question: 'Q', options }] })
  const answered = (Q, annotation, more) => [
    asked,
    result('a', 'Answered', {}, { answers: { Q }, annotations: { Q: annotation }, ...more }),
  ]

  test.each([
    ['Blue', undefined, [], ['Blue']],
    ['Red, dark, Blue', undefined, [], ['Red, dark, Blue']],
    ['green', undefined, ['green'], []],
    ['No, use the other table', undefined, ['No, use the other table'], []],
    ['Blue', { notes: 'but paler' }, ['but paler'], ['Blue']],
    ['green', { notes: 'green' }, ['green'], []],
    ['(notes only)', { notes: 'neither' }, ['neither'], []],
    ['The card was closed', { unanswered: 'dismissed' }, [], []],
  ])('%s with %o', (answer, annotation, words, picked) => {
    expect(prompts(...answered(answer, annotation))).toEqual(words)
    expect(notes(...answered(answer, annotation))).toEqual(picked)
  })

  test('may be one text for all the questions', () => {
    expect(prompts(...answered(undefined, undefined, { response: 'ask later' }))).toEqual(['ask later'])
  })

  test('is kept when the user leaves the questions to chat', () => {
    const left = 'The user wants to clarify these questions.\n- "Q"\n  Answer: Blue\n- "R"\n  Answer: green\n- "S"'
    const text = `The user doesn't want to proceed with this tool use. the user said:\n${left}`
    expect(prompts(asked, result('a', text, { is_error: true }))).toEqual(['green'])
  })

  test("is read from Conductor's tool too", () => {
    const rows = [
      call('a', 'mcp__conductor__AskUserQuestion', { questions: [{ options: ['Blue'] }, { options: ['Red'] }] }),
      result('a', [{ type: 'text', text: 'User responses:\n1. Blue\n2. green' }]),
    ]
    expect([prompts(...rows), notes(...rows)]).toEqual([['green'], ['Blue']])
  })
})

describe('a queued prompt of an early version', () => {
  const early = (text) => sent(text, { version: '2.1.49' })
  const [put, removed, taken] = [
    (content) => ({ type: 'queue-operation', operation: 'enqueue', content }),
    { type: 'queue-operation', operation: 'remove' },
    { type: 'queue-operation', operation: 'dequeue' },
  ]
  const notices = [put('{"task_id":"a1"}'), put('<task-notification>x</task-notification>'), put('/model'), put()]

  test('is told from the notices and commands in the queue', () => {
    expect(prompts(early('A'), ...notices, put('B'), removed, removed, removed)).toEqual(['A', 'B'])
  })

  test('counts once when something else was removed, and it then gets a row or an attachment', () => {
    const attached = row('attachment', { attachment: { type: 'queued_command', prompt: 'B' } })
    expect(prompts(early('A'), ...notices, put('B'), removed, taken, early('B'))).toEqual(['A', 'B'])
    expect(prompts(early('A'), put('B'), removed, attached)).toEqual(['A', 'B'])
  })

  test('counts again when it is typed again', () => {
    const rows = [early('A'), put('yes'), removed, early('yes'), put('yes'), taken, early('yes')]
    expect(prompts(...rows)).toEqual(['A', 'yes', 'yes', 'yes'])
  })

  test('is kept when a compaction takes the place of its row', () => {
    expect(
      prompts(early('A'), put('B'), taken, user('So far', { isCompactSummary: true }, { version: '2.1.49' })),
    ).toEqual(['A', 'B'])
  })

  test('is no prompt when it was a shell line or came from a schedule', () => {
    const more = { version: '2.1.80' }
    const shell = [put('ls'), taken, user('<bash-input>ls</bash-input>', {}, more)]
    const scheduled = [put('Check CI'), taken, user('Check CI', { isMeta: true }, more)]
    expect(prompts(sent('A', more), ...shell, ...scheduled, removed, removed)).toEqual(['A'])
  })
})

test('words typed for a summary, in the rewind dialog, are a prompt', () => {
  const summary = user('Summary', { isCompactSummary: true, summarizeMetadata: { userContext: 'Keep the mango part' } })
  expect(prompts(summary)).toEqual(['Keep the mango part'])
})

describe('a built-in command', () => {
  const entries = (...lines) => lines.map((line) => ({ sessionId: ID, ...(line.display ? line : { display: line }) }))
  const inHistory = (...lines) => eventsOf(entries(...lines), '', history).flatMap(({ text }) => text ?? [])

  test('is a prompt if it has words for the model, in a transcript as in the history', () => {
    const kept = ['/plan the move', '/goal tests pass', '/compact keep the schema', '/btw why']
    const lines = ['/plan', '/plan open', '/goal clear', '/model opus', '/compact', ...kept]
    const markups = lines.map((line) => builtIn(...line.slice(1).split(/ (.*)/, 2)))
    expect(prompts(...markups.map((markup) => user(markup)))).toEqual(kept)
    expect(prompts(...markups.map((content) => row('system', { subtype: 'local_command', content })))).toEqual(kept)
    expect(inHistory(...lines)).toEqual(kept)
  })

  test('starts a turn only if the model is set to work', () => {
    const plan = user(builtIn('plan', 'the move'))
    expect(turnOf(plan, output('Enabled plan mode'))).toBe('running')
    expect(turnOf(plan, output('Reworded', { turnOrigin: 'human' }))).toBe('running')
    expect(turnOf(plan, output('Already in plan mode'))).toBe('completed')
    expect(turnOf(typed('A'), reply('B'), user(builtIn('compact', 'briefly')), output('Compacted'))).toBe('completed')
  })

  test.each([
    ['manual', 'completed'],
    ['auto', 'running'],
  ])('leaves a turn, after a %s compaction, %s', (trigger, turn) => {
    expect(turnOf(typed('A'), row('system', { subtype: 'compact_boundary', compactMetadata: { trigger } }))).toBe(turn)
  })

  test('the history has no way out, no approved plan, and counts a prompt that names no session', () => {
    expect(inHistory('exit', ':q!', '/', 'Implement the following plan:\n\n# Plan', 'exit early')).toEqual([
      'exit early',
    ])
    expect(eventsOf([{ display: 'Hello' }], '', history)).toMatchObject([{ type: 'unknown' }])
  })

  test('the history has the pastes that it holds itself', () => {
    const display = 'Compare [Pasted text #1 +2 lines] with [Pasted text #2 +90 lines]'
    const pastedContents = { 1: { content: 'a\n$&\nc' }, 2: { contentHash: '5e38' } }
    expect(inHistory({ display, pastedContents })).toEqual(['Compare a\n$&\nc with [Pasted text #2 +90 lines]'])
  })
})

test('a file that Zed attaches is no part of the prompt', () => {
  const texts = ['Fix it', '\n<context ref="file:///a.py">\nprint(1)\n</context>']
  expect(prompts(sent(texts.map((text) => ({ type: 'text', text }))))).toEqual(['Fix it'])
})

describe('a wrapper', () => {
  const WRAPPED = [
    '<system_instruction>\nIn an app\n</system_instruction>\n\n<system-instruction>x</system-instruction>\n\nFix it',
    '<system-reminder>In a worktree</system-reminder>\nFix it',
    '<uploaded_files><file>a.pdf</file></uploaded_files>\n\nFix it',
    '<ide_selection>Lines 1 to 2</ide_selection> Fix it',
    '\n\n<pasted_content id="0a1b">\nFix it\n</pasted_content id="0a1b">\n',
  ]
  const MESSAGES = [
    '<task-notification>\n<status>done</status>\n</task-notification>',
    'Another Claude session sent a message:\n<teammate-message teammate_id="a">\nHi\n</teammate-message>\n\nMind.',
    '<cross-session-message from="a">Hi</cross-session-message>',
    '<system-reminder>x</system-reminder>\n<ci-monitor-event>Red</ci-monitor-event>',
    '<scheduled-task name="nightly" file="a">Hi</scheduled-task>',
  ]
  const hooked = (prompt) =>
    readHook(
      { session_id: ID, hook_event_name: 'UserPromptSubmit', prompt },
      { activityOf: noActivity },
    ).events.flatMap(({ text }) => text ?? [])

  test.each(WRAPPED)('is taken off %j, also by a hook', (text) => {
    expect(prompts(sent(text), typed(text, { entrypoint: 'claude-desktop' }))).toEqual(['Fix it', 'Fix it'])
    expect(hooked(text)).toEqual(['Fix it'])
  })

  test.each(MESSAGES)('makes %j no prompt, though it starts a turn', (text) => {
    for (const each of [user(text), sent(text), user(text, { thinkingMetadata: {} })]) {
      expect([prompts(each), turnOf(each)]).toEqual([[], 'running'])
    }
    expect(hooked(text)).toEqual([])
  })

  test.each([...WRAPPED.slice(0, -1), ...MESSAGES])('stays in %j when a field says that it was typed', (text) => {
    expect(prompts(user(text, { promptSource: 'typed' }), typed(text, { entrypoint: 'cli' }))).toEqual([text, text])
  })

  test.each([
    '<user-prompt-submit-hook>Branch: main</user-prompt-submit-hook>',
    'Stop hook feedback:\n- Try harder',
    'Unknown skill: nosuch',
    '<user-memory-input>Use tabs</user-memory-input>',
  ])('%j is no prompt in a version with no fields', (text) => {
    expect(prompts(user(text))).toEqual([])
  })
})

describe('a session that nobody typed into', () => {
  const plan = '# Cache plan\n\n1. Add it'
  const approved = (more, fields) =>
    user(`Implement the following plan:\n\n${plan}${more}`, { planContent: plan, ...fields })

  test('is named for the plan that began it, and keeps the feedback', () => {
    const rows = [approved('\n\nRead the transcript.\n\nUser feedback on this plan: keep it small')]
    expect([prompts(...rows), notes(...rows), titles(...rows)]).toEqual([['keep it small'], [plan], ['Cache plan']])
    const later = approved('', { origin: { kind: 'auto-continuation' }, planFeedback: '' })
    expect([prompts(later), isUnprompted(later)]).toEqual([[], true])
  })

  test("is named for the desktop app's schedule", () => {
    const task = typed('<scheduled-task name="nightly" file="a">\nSweep\n</scheduled-task>', {
      entrypoint: 'claude-desktop',
    })
    expect([prompts(task), notes(task), titles(task)]).toEqual([[], ['Sweep'], ['nightly']])
  })

  test('is named for its first reply where nothing else tells, until something is typed', () => {
    const attached = sent('<system_instruction>Files are attached</system_instruction>')
    expect(isUnprompted(attached)).toBe(false)
    expect(isUnprompted(attached, reply('Reading the plan.'))).toBe(true)
    expect(titles(attached, reply('Reading the plan.\nThen'), reply('Done'), typed('Ship it'), typed('Now'))).toEqual([
      'Reading the plan.',
      'Ship it',
    ])
  })
})

test("a schedule's or a teammate's words are a note, and do not rename a session", () => {
  const fired = row('system', { subtype: 'scheduled_task_fire' })
  const mail = (body) => `<teammate-message teammate_id="a">\n${body}\n</teammate-message>`
  const rows = [
    ...[typed('A'), reply('B'), fired, user('Check CI', { isMeta: true }), reply('Green')],
    ...[fired, user('<command-message>ci</command-message>\n<command-name>/ci</command-name>')],
    user('Check again', { isMeta: true, promptSource: 'system' }),
    user(`${mail('Proofread')}\n${mail('{"type":"idle_notification"}')}`),
  ]
  expect([prompts(...rows), titles(...rows)]).toEqual([['A'], []])
  expect(notes(...rows)).toEqual(['Check CI', '/ci', 'Check again', 'Proofread'])
  expect(turnOf(...rows.slice(0, 4))).toBe('running')
})
