// Whose words count as typed.
import { describe, expect, test } from 'vitest'
import { readHook } from '../../../src/clients/codex/hooks.ts'
import { noActivity } from '../../../src/model/activity.ts'
import {
  call,
  event,
  eventsOf,
  header,
  ID,
  idAt,
  item,
  record,
  response,
  result,
  T0,
  valuesOf,
} from '../../support/codex.js'

const started = (turn_trigger) => event('task_started', { turn_attribution: { turn_trigger } })
const done = event('task_complete')
const message = (text) => item('UserMessage', { content: [{ type: 'text', text }] })
const prompts = (records) => valuesOf(records, 'prompt', 'text')
const notes = (records) => valuesOf(records, 'note', 'text')
const inHistory = (text) => eventsOf([{ session_id: ID, ts: 5, text }], 'history').map((said) => said.text)

function hooked(prompt, thread = ID) {
  const transcript_path = `/sessions/rollout-2026-04-13T10-00-00-${thread}.jsonl`
  const { events } = readHook(
    { session_id: ID, hook_event_name: 'UserPromptSubmit', prompt, transcript_path },
    { root: '/.codex', activityOf: noActivity },
  )
  return events.flatMap(({ text }) => text ?? [])
}

const comment = (number, fields, words) => `## User Comment ${number}\nFile: a.ts\n${fields}Comment:\n${words}\n\n`

describe('wrappers', () => {
  test.each([
    ['\n## My request for Codex:\ngo on\n', 'go on'],
    ['# Files pasted by the user:\n\n## a.txt: /a.txt\n\n## My request:\nsum it up', 'sum it up'],
    ['\n# A section of next month:\nx\n## My request:\nstill found\n', 'still found'],
    ['<in-app-browser-context source="x">\ntab\n</in-app-browser-context>\n\n## My request:\nwhy red?', 'why red?'],
    ['# Selected text:\n\n## Selection 1\n## My request:\nquoted\n\n## My request:\nexplain', 'explain'],
    [
      `\n# Diff comments:\n\n${comment(1, '', 'rename it')}${comment(2, 'Pull request: 7\n', 'a reviewer wrote this')}${comment(3, '', 'two\nlines')}# Selected text:\nx\n## My request:\nfix these\n`,
      'fix these\n\nrename it\n\ntwo\nlines',
    ],
    [
      `\n# Browser comments:\n\n${comment(1, '', 'too wide')}## My request:\n\nThe next image shows the page.`,
      'too wide',
    ],
    [
      '\n# Response annotations:\n<response-annotations>\n[{"text":"its words","annotation":"why?"},{"text":"more"}]\n</response-annotations>\n\n## My request:\n',
      'why?',
    ],
  ])('are taken off in a rollout, the history and a hook (%#)', (text, typed) => {
    expect([prompts([message(text)]), inHistory(text), hooked(text)]).toEqual([[typed], [typed], [typed]])
  })

  test.each([
    '# Notes\n\nSome background.\n\n## My request:\nKeep all of this',
    'Why does it look for "## My request for Codex:"?',
    '<heartbeat> is not closed in this file',
    '<environment_context>\n<cwd>/pasted</cwd>\n</environment_context>',
    'Automation: is it worth it?',
  ])('a person can type what looks like one (%#)', (text) => {
    expect(prompts([message(text)])).toEqual([text])
  })

  test('a message of attachments alone is still a prompt', () => {
    const files = '\n# Files mentioned by the user:\n\n## a.pdf: /a.pdf\n\n## My request:\n'
    const images = [
      item('UserMessage', { content: [{ type: 'local_image', path: '/a.png' }] }),
      event('user_message', { message: '', images: ['data:'] }),
    ]
    expect(prompts([message(files), ...images, message('')])).toEqual(['[Attachment]', '[Image]', '[Image]'])
  })
})

describe('what a schedule, an agent or a button sent', () => {
  const heartbeat =
    '<heartbeat>\n<automation_id>a</automation_id>\n<instructions>\nCheck CI\n</instructions>\n</heartbeat>'

  test.each([
    ['Automation: Digest\nAutomation ID: d\nAutomation memory: m.md\nLast run: never\n\nSum up', 'Sum up', 'Digest'],
    [heartbeat, 'Check CI', 'Check CI'],
    [
      '<codex_delegation>\n<source_thread_id>t</source_thread_id>\n<input>a &lt; b</input>\n</codex_delegation>',
      'a < b',
      'a < b',
    ],
    ['<realtime_delegation><input>List the files</input></realtime_delegation>', 'List the files', 'List the files'],
    ['PLEASE IMPLEMENT THIS PLAN:\n# A guide\n1. Write', '# A guide\n1. Write', 'A guide'],
    ['A previous agent produced the plan below to accomplish a task.\n\n# A guide', '# A guide', 'A guide'],
    [
      'Read the approved plan at /p.md and implement it.',
      expect.stringContaining('/p.md'),
      'Implement the approved plan',
    ],
  ])('is searched and names a session that it begins, but is no prompt anywhere (%#)', (text, note, title) => {
    expect(eventsOf([message(text)])).toMatchObject([
      { type: 'context', unprompted: true },
      { type: 'renamed', title },
      { type: 'note', text: note },
      { type: 'turnStarted' },
    ])
    expect([inHistory(text), hooked(text)]).toEqual([[], []])
  })

  test('does not rename a session that has begun, in this file or before a rewind', () => {
    for (const before of [message('hello'), header({ history_base: { thread_id: ID } })])
      expect(valuesOf([before, message(heartbeat)], 'renamed', 'title')).toEqual([])
  })

  test('is known by its trigger or its thread, which outrank the text', () => {
    const turn = (trigger) => [started(trigger), message('Check CI'), message('steered'), done]
    expect(prompts(turn('automation_cron_scheduled'))).toEqual(['steered'])
    expect(prompts(turn('queue'))).toEqual(['Check CI', 'steered'])
    expect(prompts([header({ thread_source: 'agent_created_thread' }), ...turn()])).toEqual(['steered'])
    expect(prompts([started('user'), message(heartbeat)])).toEqual([heartbeat])
  })

  test("may come as a tool's result, and the next message is then typed", () => {
    const given = (name, output) => response('function_call_output', { name, output })
    const records = [
      [header({ thread_source: 'automation' }), started(), given('automation_update', 'Sum up'), message('shorter')],
      [done, started(), given('goal_objective', 'Be fast'), given('context', 'An open tab'), given('app', heartbeat)],
    ].flat()
    expect([prompts(records), notes(records)]).toEqual([['shorter'], ['Sum up', 'Check CI']])
  })

  test('"Implement the plan." is a button only after a plan', () => {
    const approval = [done, started('user'), message('Implement the plan.')]
    expect(prompts([started(), message('plan'), item('Plan', { text: 'x' }), ...approval])).toEqual(['plan'])
    expect(prompts([started(), message('talk'), ...approval])).toEqual(['talk', 'Implement the plan.'])
  })
})

describe('answers', () => {
  const options = [{ label: 'Red' }, { label: 'Blue' }]
  const asked = call('q', 'request_user_input', {
    questions: [
      { id: 'a', options },
      { id: 'key', isSecret: true },
    ],
  })
  const answered = (answers, name = 'a') => result('q', JSON.stringify({ answers: { [name]: { answers } } }))
  const words = (records) =>
    eventsOf(records).flatMap(({ type, text, inDialog }) => (text ? [[type, text, inDialog]] : []))

  test('a note and a free answer are typed in the dialog, and an option is only picked', () => {
    expect(words([asked, answered(['Red', 'user_note: but dark'])])).toEqual([
      ['note', 'Red', undefined],
      ['prompt', 'but dark', true],
    ])
    expect(words([asked, answered(['None of the above', 'user_note: Blue'])])).toEqual([['prompt', 'Blue', true]])
    expect(words([asked, answered(['teal'])])).toEqual([['prompt', 'teal', true]])
  })

  test("a secret is not kept, and another tool's output is no answer", () => {
    expect(words([asked, answered(['hunter2'], 'key')])).toEqual([])
    expect(words([call('q', 'exec_command', {}), answered(['user_note: printed'])])).toEqual([])
  })

  test('those to a question that did not stop the turn come in a message, and count once', () => {
    const question = call('q', 'request_user_input_async', { questions: [{ title: 'Size?', options: ['Small'] }] })
    const replies = JSON.stringify([{ question: 'Size?', answer: 'Small' }, { answer: 'like a melon' }])
    const text = `<send_user_message_question_reply>\n${replies}\n</send_user_message_question_reply>`
    expect(words([question, result('q', '{"accepted":true}'), message(text)])).toEqual([
      ['note', 'Small', undefined],
      ['prompt', 'like a melon', true],
    ])
    expect([inHistory('> Size?\n\nSmall'), hooked(text)]).toEqual([[], []])
  })
})

describe('commands', () => {
  test.each([
    [
      item('EnteredReviewMode', { target: { type: 'custom', instructions: 'mind the cents' } }),
      '/review mind the cents',
    ],
    [event('entered_review_mode', { target: { type: 'baseBranch', branch: 'main' } }), '/review'],
    [
      event('entered_review_mode', { prompt: 'mind the cents', user_facing_hint: 'mind the cents' }),
      '/review mind the cents',
    ],
    [event('entered_review_mode', { prompt: 'Review the changes…', user_facing_hint: 'current changes' }), '/review'],
  ])('a review is its command, not what that expands to (%#)', (entered, typed) => {
    for (const end of [event('exited_review_mode'), event('turn_aborted')])
      expect(prompts([entered, started(), message('Review the changes…'), end, message('fix it')])).toEqual([
        typed,
        'fix it',
      ])
  })

  test('a review that was migrated, or cut short by a crash, neither doubles nor hides a prompt', () => {
    const migrated = [started(), item('EnteredReviewMode', { target: { instructions: 'cents' } }), done, started()]
    const records = [...migrated, message('cents'), message('cents'), started(), message('go on')]
    expect(prompts(records)).toEqual(['/review cents', 'go on'])
  })

  test("a hook does not take a review's message for a prompt", () => {
    expect(hooked('Review the changes…', idAt(T0 + 5))).toEqual([])
  })

  test("a review's findings are a reply where no other record has them", () => {
    const review_output = { overall_explanation: 'One fault', findings: [{ title: 'Rounding', body: 'Loses a cent' }] }
    const [exited, repeated] = [
      event('exited_review_mode', { review_output }),
      event('agent_message', { message: 'Same' }),
    ]
    const replies = (records) => valuesOf(records, 'reply', 'text')
    expect(replies([exited, repeated, message('again'), repeated])).toEqual([
      'One fault\n\nRounding\n\nLoses a cent',
      'Same',
    ])
    expect(replies([started(), exited, repeated])).toEqual(['Same'])
  })

  const goal = (objective, fields, tokensUsed = 0) =>
    event('thread_goal_updated', { goal: { objective, tokensUsed }, ...fields })

  test('a goal counts when the user sets or edits it, and not as it goes on or when the model sets it', () => {
    const records = [goal('be fast'), goal('be fast', {}, 9), goal('be small', {}, 9), goal('its own', { turnId: 't' })]
    expect(prompts(records)).toEqual(['/goal be fast', '/goal be small'])
    expect(prompts([goal('from before the fork', {}, 9)])).toEqual([])
  })

  test('a goal that is also sent as a message counts once', () => {
    expect(prompts([goal('be fast'), message('be fast'), message('be fast')])).toEqual(['/goal be fast', 'be fast'])
    expect(prompts([message('/goal be fast'), goal('be fast')])).toEqual(['/goal be fast'])
  })

  test('/init is not its expansion', () => {
    const text = 'Generate a file named AGENTS.md that serves as a contributor guide for this repository.\nMore.'
    expect([prompts([message(text)]), inHistory(text)]).toEqual([['/init'], ['/init']])
  })

  test('the history has the words of commands as the rollout has them', () => {
    const lines = [
      '/plan a guide',
      '/goal be fast',
      '/goal pause',
      '/review cents',
      '/side why?',
      '/rename Work',
      '/plan',
    ]
    expect(lines.flatMap(inHistory)).toEqual(['a guide', '/goal be fast', '/review cents', '/side why?'])
  })
})

test('what was said aloud is kept, and starts no turn', () => {
  const said = (role, text) => record('realtime_item', { type: 'transcript_segment', role, text })
  expect(eventsOf([said('user', ' Hello'), said('assistant', 'Hi')])).toMatchObject([
    { type: 'prompt', text: 'Hello', inDialog: true },
    { type: 'reply', text: 'Hi' },
  ])
})
