import { join } from 'node:path'
import { expect, test } from 'vitest'
import { v2 } from '../../../src/clients/kiro/v2.ts'
import { v3 } from '../../../src/clients/kiro/v3.ts'
import { platformDataFolder } from '../../../src/system/environment.ts'
import { sampled } from '../../support/sample-home.js'
import { runSql } from '../../support/samples.js'
import { jsonLines } from '../../support/sessions.js'

const CWD = '/home/dev/code/shop'
const AT = Date.parse('2026-03-02T08:00:00Z')
const V3 = '.kiro/sessions/bucket/sess_new'

const steering = (text) =>
  `[LIVE STEERING - New message from user]\n\nAdjust.\n\n<user_message id="steer-1">\n${text}\n</user_message>\n\nIMPORTANT: a note.`
const textsOf = ({ messages }, wanted) => messages.flatMap(({ kind, text }) => (kind === wanted ? text : []))

async function v1Session(value) {
  const home = sampled('kiro')
  const json = JSON.stringify(value).replaceAll("'", "''")
  runSql(
    join(platformDataFolder(home.open().env), 'kiro-cli/data.sqlite3'),
    `insert into conversations_v2 (key, conversation_id, value, created_at, updated_at) values ('${CWD}', 'new', '${json}', ${AT}, ${AT})`,
  )
  return (await home.sessions()).new
}

const turn = (content, timestamp = new Date(AT)) => ({
  user: { content, timestamp },
  assistant: { Response: { content: 'Ok' } },
})

function v3Home(payloads, variables) {
  const home = sampled('kiro', variables)
  home.write(`${V3}/session.json`, JSON.stringify({ workspacePaths: [CWD], title: 'New Session' }))
  home.write(`${V3}/messages.jsonl`, v3Lines(payloads))
  return home
}
const v3Lines = (payloads) =>
  jsonLines(payloads.map((payload, at) => ({ timestamp: new Date(AT + at * 1000), payload })))

test("v1 keeps words typed with a refusal, and none of the client's", async () => {
  const { prompts } = await v1Session({
    history: [
      turn({ Prompt: { prompt: 'Begin' } }),
      turn({ CancelledToolUses: { prompt: 'no, the other table' } }),
      turn({
        CancelledToolUses: {
          prompt: 'I deny this tool request. Ask a follow up question clarifying the expected action',
        },
      }),
      turn({ Prompt: { prompt: 'You took too long to respond - try to split up the work into smaller steps.' } }),
      turn({ Prompt: { prompt: 'In a few words, summarize our conversation so far.' } }),
    ],
  })
  expect(prompts).toEqual(['Begin', 'no, the other table'])
})

test('v1 keeps the prompts from before a compaction', async () => {
  const { prompts, title } = await v1Session({
    latest_summary: ['A summary', {}],
    transcript: ['> First> \nof two', 'Ok\n[Tool uses: none]', '> y', '> more', '> !ls', '> /compact', '> more'],
    history: [turn({ Prompt: { prompt: 'the output of a call' } }, null), turn({ Prompt: { prompt: 'more' } })],
  })
  expect([title, prompts]).toEqual(['First of two', ['First\nof two', 'more', 'more']])
})

test("v2 keeps words typed during a turn, and drops an editor's context and the client's messages", async () => {
  const home = sampled('kiro')
  const row = (kind, ...content) => ({ kind, data: { content } })
  const text = (data) => ({ kind: 'text', data })
  const denial = { status: 'error', content: [text('Tool use was denied by the user. Reason: not on main')] }
  home.write(
    '.kiro/sessions/cli/new.jsonl',
    jsonLines([
      row('Prompt', text('<editor-context>\nOpen files\n</editor-context>'), text('Begin')),
      row('ToolResults', { kind: 'toolResult', data: denial }, text(steering('also run lint'))),
      row('Prompt', text('[SYSTEM] Sub-agent synthesis: it has finished.')),
      row('Prompt', text('<my-tag>typed</my-tag>')),
    ]),
  )
  const session = (await home.sessions()).new
  expect(session.prompts).toEqual(['Begin', 'also run lint', '<my-tag>typed</my-tag>'])
  expect(textsOf(session, 'note')).toEqual(['not on main'])
})

test('v3 keeps what was typed, once, and nothing that a hook or the engine sent', async () => {
  const user = (content, kiro, source) => ({ type: 'user', content, source, _meta: { kiro } })
  const asked = (id, selectedOption) => [
    { type: 'pending_interaction', interactionType: 'user_input', toolCallId: id, options: [{ title: 'Red' }] },
    { type: 'interaction_resolved', toolCallId: id, outcome: 'answered', selectedOption },
  ]
  const { sess_new: session } = await v3Home([
    user(
      '[AGENT SYSTEM PROMPT] Rules\n[CURRENT USER REQUEST -- respond to this]\nBegin\n\n<EnvironmentContext>\na\n</EnvironmentContext>',
    ),
    user('hurry', undefined, 'steer'),
    user(steering('hurry'), { syntheticUserMessageReason: 'steering-injection' }),
    user('[notification/info] Done', undefined, 'steer'),
    ...asked('a', 'Red'),
    ...asked('b', 'Teal, please'),
    { type: 'pending_interaction', toolCallId: 'c' },
    { type: 'interaction_resolved', toolCallId: 'c', selectedOption: 'reject', rejectionReason: 'use pnpm' },
    { type: 'assistant', operationType: 'Summary', content: 'So far' },
    user('Update the docs', undefined, 'hook'),
    user('A long expansion', { displayText: '/review a.ts' }),
    user('[notification/info] what is this?', { userMessageTag: 'prompt_1' }),
  ]).sessions()
  const typed = ['Begin', 'hurry', 'Teal, please', 'use pnpm', '/review a.ts', '[notification/info] what is this?']
  expect(session).toMatchObject({ title: 'Begin', prompts: typed })
  expect(textsOf(session, 'note')).toEqual(['[notification/info] Done', 'Red', 'Update the docs'])
  expect(textsOf(session, 'reply')).toEqual([])
})

test("a workflow's step is listed by its task, also where the engine ignores KIRO_HOME", async () => {
  const content = '<original_user_request>\nBuild it\n</original_user_request>\n\nWrite the tests'
  const { sess_new } = await v3Home([{ type: 'user', content }], { KIRO_HOME: '~/elsewhere' }).sessions()
  expect(sess_new).toMatchObject({ title: 'Write the tests', prompts: [] })
})

test("v3 has its subagents' edits, and a call that is recorded again counts once", async () => {
  const call = (toolCallId, toolName, args, kind) => ({ type: 'tool_call', toolCallId, toolName, args, kind })
  const result = (toolCallId) => ({ type: 'tool_result', toolCallId, success: true })
  const calls = [call('a', 'run_command', { command: 'make' }), call('b', 'new_tool', { path: 'b.ts' }, 'edit')]
  const home = v3Home([{ type: 'user', content: 'Go' }, ...calls, result('a'), result('b'), ...calls])
  home.write(`${V3}/sub-executions/one.jsonl`, v3Lines([call('c', 'strReplace', { path: 'c.ts' }), result('c')]))
  const { sess_new: session } = await home.sessions()
  expect(session.filesWritten.sort()).toEqual([`${CWD}/b.ts`, `${CWD}/c.ts`])
  expect(textsOf(session, 'command')).toEqual(['make'])
})

test.each([
  [v2, ['Compaction', 'ResetTo', 'Future'].map((kind) => ({ kind }))],
  [v3, ['tombstone', 'usage_summary', 'Future'].map((type) => ({ payload: { type } }))],
])('a record with no rule is reported', (format, rows) => {
  const [names, state] = [[], format.start('/none/a.jsonl')]
  for (const row of rows) format.read(row, state, (_, { name }) => names.push(name))
  expect(names).toEqual(['Future'])
})
