// Which of Qwen Code's rows the person typed.
import { describe, expect, test } from 'vitest'
import { transcript } from '../../../src/clients/qwen/transcript.ts'

const T0 = Date.UTC(2026, 0, 5)
const row = (type, parts, more) => ({ type, message: { parts }, ...more })
const user = (text, more) =>
  row(
    'user',
    [text].flat().map((each) => ({ text: each })),
    more,
  )
const system = (subtype, systemPayload) => ({ type: 'system', subtype, systemPayload })
const command = (rawCommand, sentToModel) => system('slash_command', { phase: 'invocation', rawCommand, sentToModel })
const REPLY = row('assistant', [{ text: 'Done' }], { usageMetadata: {} })
const called = (name, args, resultDisplay) => [
  row('assistant', [{ functionCall: { id: 'a', name, args } }]),
  row('tool_result', [{ functionResponse: { id: 'a' } }], { toolCallResult: { status: 'success', resultDisplay } }),
]

/** The rows are a second apart, unless one comes `after` more. The state is stored between them. */
function eventsOf(rows) {
  let [state, events, at] = [transcript.start('/nowhere/projects/shop/chats/one.jsonl'), [], T0]
  for (const { after = 1, ...each } of rows) {
    at += after * 1000
    transcript.read({ timestamp: new Date(at).toISOString(), ...each }, state, (_, event) => events.push(event))
    state = JSON.parse(JSON.stringify(state))
  }
  return events
}
const only = (type, rows) => eventsOf(rows).filter((event) => event.type === type)
const textsOf = (type, rows) => only(type, rows).map(({ text }) => text)

test.each([
  ['a custom command', [command('/assess pears', true), user('Expanded')], ['/assess pears']],
  ["an older version's", [command('/sp.plan pears'), user('Expanded')], ['/sp.plan pears']],
  [
    "one with a hook's context",
    [command('/assess pears', true), user('Expanded', { systemPayload: { displayText: 'Expanded' } })],
    ['/assess pears'],
  ],
  ["an editor's, which comes first", [user('/assess'), command('/assess', true), REPLY, user('go')], ['/assess', 'go']],
  ['a built-in command', [command('/rename Fruit', false), user('go'), command('/compress'), user('on')], ['go', 'on']],
  ['a command that led to nothing', [command('/typo'), user('go', { after: 5 })], ['go']],
  [
    'a goal',
    [command('/goal ripen', false), user('Continue', { subtype: 'goal_runtime' }), command('/goal clear', false)],
    ['/goal ripen'],
  ],
  [
    'an attached folder',
    [
      system('at_command', { status: 'success', userText: 'read @src' }),
      user(['read @src/**', '\n--- Content from referenced files ---', 'more']),
    ],
    ['read @src'],
  ],
  ['a reminder in the same part', [user('<system-reminder>\nA worktree\n</system-reminder>\n\ngo')], ['go']],
  ["a hook's context", [user(['go', '<qwen:user-prompt-submit-context>\nmore'])], ['go']],
  [
    "VS Code's open file",
    [user('/shop/a.ts#3-9\n\ngo', { cwd: '/shop' }), user('c:\\my shop\\a.ts\n\non')],
    ['go', 'on'],
  ],
  [
    'paths that were typed',
    ['/shop/a.ts is slow\n\nwhy', '/etc/hosts\n\nwhy', '/shop/a.ts'].map((text) => user(text, { cwd: '/shop' })),
    ['/shop/a.ts is slow\n\nwhy', '/etc/hosts\n\nwhy', '/shop/a.ts'],
  ],
  ['a tag that was typed', [user('what is <qwen:context>?')], ['what is <qwen:context>?']],
  ['spoken words', [user('go', { subtype: 'realtime_message' })], ['go']],
  ['a rewind', [user('go'), REPLY, system('rewind', {}), user('stay')], ['go', 'stay']],
  ['a side task', [user('go'), REPLY, system('parent_session', {}), user('and here')], ['go', 'and here']],
])('the prompts of %s', (_, rows, prompts) => {
  expect(textsOf('prompt', rows)).toEqual(prompts)
})

describe('what others send', () => {
  test("a schedule's and a teammate's words are notes that start a turn", () => {
    const sent = [
      ['cron', 'check the frost'],
      ['notification', '<teammate_message>ladders counted</teammate_message>'],
      ['notification', '<task-notification>done</task-notification>'],
    ]
    const rows = [user('go'), ...sent.map(([subtype, text]) => user(text, { subtype, provenance: 'system' }))]
    expect(textsOf('prompt', rows)).toEqual(['go'])
    expect(textsOf('note', rows)).toEqual(sent.slice(0, 2).map(([, text]) => text))
    expect(only('turnStarted', rows)).toHaveLength(4)
    expect(only('renamed', rows)).toEqual([])
  })

  test.each([
    [system('parent_session', { parentSessionId: 'two' }), 'Count the ladders', 'Count the ladders'],
    [
      system('session_source', { sourceType: 'default', sourceId: 'scheduled_task_run:7' }),
      'Scheduled task: Frost watch\nTask ID: 7\nSchedule: 0 5 * * *\n\nCheck the frost',
      'Frost watch',
    ],
  ])('a session that one of them began is listed under its task', (origin, task, title) => {
    const rows = [origin, user(task), REPLY, user('thanks')]
    expect(eventsOf(rows)).toContainEqual(expect.objectContaining({ unprompted: true }))
    expect(only('renamed', rows)).toMatchObject([{ title }])
    expect([textsOf('note', rows), textsOf('prompt', rows)]).toEqual([[task], ['thanks']])
  })
})

test.each([
  ['text', (text) => text],
  ['an object', (text) => ({ type: 'ask_user_question_answers', text })],
])('of answers shown as %s, the typed ones are prompts that move no turn', (_, shown) => {
  const options = [{ label: 'Red' }, { label: 'Blue' }]
  const questions = ['A', 'Skipped', 'B', 'C'].map((header) => ({ header, options, multiSelect: header === 'C' }))
  const text = 'User has provided the following answers:\n\n**A**: Red\n**B**: two\nlines\n**C**: Red, Blue, quince'
  const rows = called('ask_user_question', { questions }, shown(text))
  expect(only('prompt', rows)).toMatchObject(['two\nlines', 'quince'].map((each) => ({ text: each, inDialog: true })))
  expect(textsOf('note', rows)).toEqual(['Red', 'Red, Blue'])
})

test.each([
  ['replace', { file_path: '/shop/a' }],
  ['notebook_edit', { notebook_path: '/shop/a' }],
  ['tool_call', { name: 'notebook_edit', arguments: { notebook_path: '/shop/a' } }],
])('%s writes', (name, args) => {
  expect(only('fileWritten', called(name, args))).toMatchObject([{ path: '/shop/a' }])
})

test('the version is told when it changes, and rows with no rule are named', () => {
  const rows = [system('chat_compression'), system('hologram'), user('hm', { subtype: 'dream' }), { type: 'tide' }]
  const versioned = rows.map((each, at) => ({ ...each, version: at < 2 ? '0.5.0' : '0.24.4' }))
  expect(only('writtenBy', versioned).map(({ version }) => version)).toEqual(['0.5.0', '0.24.4'])
  expect(only('unknown', versioned).map(({ name }) => name)).toEqual(['system/hologram', 'user/dream', 'tide'])
  expect(only('prompt', versioned)).toEqual([])
})
