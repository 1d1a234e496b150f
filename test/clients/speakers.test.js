// No text that is not the agent's own is shown under its name, and what it put to the user is in the conversation.
import { rmSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { askedIn } from '../../src/clients/shared/asked.ts'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { clientNamed } from '../../src/engine/ingest/roots.ts'
import { conversationOf } from '../../src/engine/sessions/conversation.ts'
import { filteredKeys } from '../../src/engine/store/filter.ts'
import { speakerOf } from '../../src/model/speaker.ts'
import { conversationText } from '../../src/surfaces/mcp/replies.ts'
import { linesOf } from '../../src/surfaces/tui/transcript.ts'
import { AT, call, ID, reply, result, typed, user } from '../support/claude.js'
import { createSandbox } from '../support/perch.js'
import { samplesOf } from '../support/samples.js'
import { jsonLines } from '../support/sessions.js'

async function messagesIn(sandbox) {
  const perch = sandbox.open()
  await updateIndex(perch)
  return filteredKeys(perch.store, {}).flatMap((key) => conversationOf(perch, key).messages)
}
const labelled = (messages) => messages.map((each) => `${speakerOf(each, 'Agent').label}: ${each.text.split('\n')[0]}`)

const [DATABASE, COLOUR] = [/^Agent asked: Which database/, /^Agent asked: Which colour/]
const [CHOSE, PLAN] = [/^You chose: (SQLite|Red|Blue)$/, /^Agent proposed a plan: \S/]

test.each([
  ['claude', [DATABASE, CHOSE, PLAN]],
  ['codex', [COLOUR, CHOSE, PLAN]],
  ['copilot', [COLOUR, CHOSE, PLAN]],
  ['gemini', [COLOUR, CHOSE, PLAN]],
  ['opencode', [COLOUR, CHOSE]],
  ['pi', [COLOUR, CHOSE]],
  ['qwen', [DATABASE, CHOSE, PLAN]],
])("the recording of %s has the agent's questions and plans, and the user's picks", async (client, expected) => {
  const sandbox = createSandbox()
  samplesOf(client)
    .find(({ name }) => name === client)
    .unpack(sandbox.home)
  const said = labelled(await messagesIn(sandbox))
  for (const pattern of expected) expect(said).toContainEqual(expect.stringMatching(pattern))
})

test.each([
  [{ question: 'Q', choices: ['a', 'b'] }, 'Q\n\n- a\n- b'],
  [{ message: 'Q' }, 'Q'],
  [
    { questions: [{ prompt: 'Q', options: [{ label: 'a', description: 'b' }] }, { question: 'R' }] },
    'Q\n\n- a: b\n\nR',
  ],
  [{ questions: [null, { question: 3, options: 'a' }] }, undefined],
])('the question in %j', (input, text) => {
  expect(askedIn('question', input)[0]?.text).toBe(text)
})

test.each([undefined, 'choice', 'approvedPlan', 'memory', 'refusal', 'sent'])(
  "a note (%s) is not the agent's",
  (subkind) => {
    for (const subagent of [false, true]) {
      const message = { kind: 'note', subkind, subagent, at: AT, text: 'words' }
      expect(speakerOf(message, 'claude')).toMatchObject({ label: expect.not.stringMatching(/claude|^Subagent/) })
      expect(linesOf([message], { client: 'claude', cwd: null })[0].speaker).not.toMatch(/claude|agent/)
    }
  },
)

const at = (seconds) => ({ at: AT + seconds * 1000 })
const options = [{ label: 'SQLite' }, { label: 'Postgres' }]
const ROWS = [
  typed('Pick a database', at(0)),
  call('p', 'ExitPlanMode', { plan: '# Cache the quinces' }, at(1)),
  { ...result('p', 'Approved'), timestamp: new Date(at(2).at).toISOString() },
  call('q', 'AskUserQuestion', { questions: [{ question: 'Which medlar?', options }] }, at(3)),
  {
    ...result('q', 'Answered', {}, { answers: { 'Which medlar?': 'SQLite' } }),
    timestamp: new Date(at(4).at).toISOString(),
  },
  reply('Done', 'end_turn', at(5)),
  user('<bash-input>ls</bash-input>', {}, at(6)),
  user('<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>', {}, at(7)),
]
const SAID = [
  ...['You: Pick a database', 'Agent proposed a plan: # Cache the quinces', 'Agent asked: Which medlar?'],
  ...['You chose: SQLite', 'Agent: Done', 'You: ls'],
]
const written = (sandbox, rows = ROWS) => sandbox.write(`.claude/projects/-shop/${ID}.jsonl`, jsonLines(rows))

test('show, its export and MCP say who asked and who chose, and a question and a plan are found', async () => {
  const sandbox = createSandbox()
  written(sandbox)
  const messages = await messagesIn(sandbox)
  expect(labelled(messages)).toEqual(SAID)
  expect(sandbox.run('show', ID, '--full').stdout).toMatch(/claude asked .*Which medlar.*you chose \S+\n {2}SQLite/s)
  expect(sandbox.run('show', ID, '--format', 'markdown').stdout.match(/(?<=^## ).*(?=,)/gm)).toEqual([
    ...['You', 'claude proposed a plan', 'claude asked', 'You chose', 'claude'],
  ])
  expect(conversationText(messages)).toMatch(/\[note [^\]]*, the user chose\]\nSQLite/)
  expect(sandbox.json('show', ID).prompts).toEqual(['Pick a database'])
  expect(sandbox.json('find', 'medlar', 'quinces')).toMatchObject([{ id: ID, matchedIn: 'reply', missing: [] }])
})

/** A reader that knows no subkinds, and keeps the events that `isKept`. */
async function indexWithOlderReader(sandbox, isKept) {
  const spies = Object.values(clientNamed('claude').formats).map((format) => {
    const load = format.parser
    return vi.spyOn(format, 'parser').mockImplementation(async () => {
      const parser = await load()
      const older = (emit) => (ref, event) =>
        isKept(event) && emit(ref, { ...event, subkind: undefined, byUser: false })
      return { ...parser, read: (input, state, emit, ...rest) => parser.read(input, state, older(emit), ...rest) }
    })
  })
  await updateIndex(sandbox.open())
  for (const spy of spies) spy.mockRestore()
  sandbox.open().store.run('UPDATE sources SET reader = reader - 1')
}

test.each([
  ['is unchanged', () => {}, []],
  ['has grown', (sandbox) => written(sandbox, [...ROWS, typed('More', at(9))]), ['You: More']],
  ['has lost its head', (sandbox) => written(sandbox, ROWS.slice(1)), []],
])('after an upgrade each message has its speaker, once, where the file %s', async (_, change, more) => {
  for (const isKept of [() => true, ({ type }) => type !== 'asked']) {
    const sandbox = createSandbox()
    written(sandbox)
    await indexWithOlderReader(sandbox, isKept)
    change(sandbox)
    expect(labelled(await messagesIn(sandbox))).toEqual([...SAID, ...more])
  }
})

test("an older reader's note, whose transcript is gone, is nobody's", async () => {
  const sandbox = createSandbox()
  const path = written(sandbox)
  await indexWithOlderReader(sandbox, ({ type }) => type !== 'asked')
  rmSync(path)
  expect(labelled(await messagesIn(sandbox))).toContain('Note: SQLite')
})
