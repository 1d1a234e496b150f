import { expect, test } from 'vitest'
import { transcript } from '../../../src/clients/qoder/transcript.ts'
import { sandboxWith } from '../../support/inputs.js'
import { sampled, sampleId } from '../../support/sample-home.js'
import { jsonLines } from '../../support/sessions.js'

const ID = sampleId(9)
const HUMAN = { origin: { kind: 'human' }, permissionMode: 'default', entrypoint: 'cli' }
const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\n"

const user = (content, fields) => ({ type: 'user', message: { role: 'user', content }, ...fields })
const typed = (content, text) => user(content, { ...HUMAN, humanInput: { text, mode: 'prompt' } })
const assistant = (...content) => ({ type: 'assistant', message: { content } })

async function sessionOf(...rows) {
  const home = sampled('qoder')
  const start = Date.parse('2026-03-02T08:00:00Z')
  const timed = rows.map((row, at) => ({ ...row, version: '1.1.52', timestamp: new Date(start + at * 1000) }))
  home.write(`.qoder/projects/shop/${ID}.jsonl`, jsonLines(timed))
  return (await home.sessions())[ID]
}

test("a task in the IDE's own folder is listed, and cannot be resumed", () => {
  expect(sandboxWith('qoder-ide-cache').json('find')).toMatchObject([
    { id: 'task-0001.session.execution', title: 'Fix the basket', cwd: '/home/dev/code/shop', resume: null },
  ])
})

test("the IDE's text-only history counts for a task that has no transcript", async () => {
  const home = sampled('qoder')
  const row = { role: 'user', message: { content: [{ type: 'text', text: '<user_query>\nOnly here\n</user_query>' }] } }
  for (const task of ['task-7', sampleId(4).slice(0, 8)]) {
    home.write(`.qoder/cache/projects/shop-1a/conversation-history/${task}/${task}.jsonl`, jsonLines([row]))
  }
  const sessions = Object.values(await home.sessions()).filter(({ title }) => title === 'Only here')
  expect(sessions).toMatchObject([{ id: 'task-7.shop-1a', resume: null }])
})

test('a prompt is what was typed, here or on another device', async () => {
  const { prompts, messages } = await sessionOf(
    typed('Review the file named below with care.', '/review a.ts'),
    typed('<hook_context>\nRules\n</hook_context>\nSee the whole paste', 'See [Pasted text #1]'),
    typed('<loaded_context>what</loaded_context> is it?', '<loaded_context>what</loaded_context> is it?'),
    user('From my phone', { origin: { kind: 'bridge' } }),
    { type: 'attachment', attachment: { type: 'queued_command', prompt: 'And this', origin: { kind: 'bridge' } } },
    user('<attached_files>\na.ts\n</attached_files>\n<user_query>\nIn the IDE\n</user_query>'),
    user('Output token limit hit.', { ...HUMAN, isMeta: true }),
    user('Shown only', { isVisibleInTranscriptOnly: true }),
    user('<bash-input>make</bash-input>', { isMeta: true, humanInput: { text: 'make', mode: 'bash' } }),
  )
  expect(prompts).toEqual([
    '/review a.ts',
    'See the whole paste',
    '<loaded_context>what</loaded_context> is it?',
    'From my phone',
    'And this',
    'In the IDE',
  ])
  expect(messages.at(-1)).toMatchObject({ kind: 'command', text: 'make' })
})

test('words typed with a refusal or as an answer are kept, and a summary is a title', async () => {
  const questions = [{ question: 'Which?', options: [{ label: 'Red' }] }]
  const session = await sessionOf(
    typed('Begin', 'Begin'),
    user([{ type: 'tool_result', tool_use_id: 'a', is_error: true, content: `${REFUSAL}use pnpm` }]),
    assistant({ type: 'tool_use', id: 'b', name: 'AskUserQuestion', input: { questions } }),
    user([{ type: 'tool_result', tool_use_id: 'b' }], { toolUseResult: { questions, answers: { 'Which?': 'Teal' } } }),
    { type: 'summary', summary: 'Colours', leafUuid: 'u' },
  )
  expect(session).toMatchObject({ title: 'Colours', prompts: ['Begin', 'use pnpm', 'Teal'] })
})

test("Qoder's own records are not reported as unknown, and its version is told once", () => {
  const types = `last-prompt tag workspace-directories runtime-config mode content-replacement file-history-snapshot
    token-stats active-leaf relocated worktree-state session_meta progress future`
  const rows = [
    ...types.split(/\s+/).map((type) => ({ type })),
    ...['error', 'informational', 'task_started', 'local_command_output'].map((subtype) => ({
      type: 'system',
      subtype,
    })),
    assistant({ type: 'responses_reasoning_item' }, { type: 'thinking' }),
  ]
  const [told, state] = [[], transcript.start(`/${ID}.jsonl`)]
  for (const row of rows) transcript.read({ ...row, version: '1.1.52' }, state, (_, event) => told.push(event))
  expect(told).toMatchObject([{ version: '1.1.52' }, { type: 'unknown', name: 'future' }])
})
