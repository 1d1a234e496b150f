// The results, edits and failures in runs of the real clients. `several/work` is made by test/live/record-work.sh.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { readLines } from '../../../src/engine/ingest/read-lines.ts'
import { show } from '../../../src/engine/sessions/show.ts'
import { lister } from '../../../src/system/files.ts'
import { FORMATS } from '../../support/parsers.js'
import { createSandbox } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const NAMES = ['copilot', 'opencode', 'pi', 'gemini', 'qwen']
const CWD = '/home/dev/code/work'

async function sessionsIn(sandbox, recording) {
  loadRecording(recording).unpack(sandbox.home)
  const perch = sandbox.open()
  await updateIndex(perch)
  const names = perch.store.list('SELECT json_group_array(json_array(client, id)) FROM sessions')
  const shown = names.map(async ([client, id]) => {
    const request = { session: { host: null, client, id }, include: ['work', 'edits', 'conversation'] }
    const { session, conversation, work, edits } = await show(perch, request, [])
    const commands = conversation.messages.filter(({ kind }) => kind === 'command')
    const step = async ({ step }) => (await show(perch, { session, step }, [])).step
    return { ...session, prompt: conversation.prompts[0], commands, work, edits, step }
  })
  return Promise.all(shown)
}

describe('the same work in five clients', () => {
  const sandbox = createSandbox({ cleanUp: afterAll })
  let sessions
  beforeAll(async () => {
    sessions = await sessionsIn(sandbox, 'several/work')
  })
  const session = (client, prompt) => sessions.find((each) => each.client === client && each.prompt === prompt)
  const linesOf = ({ diff }) => diff.split('\n').filter((line) => /^[-+]/.test(line))

  test.each(NAMES)("%s: each command's result, and the commit", (client) => {
    const { commands, work } = session(client, 'Please work')
    const ends = Object.fromEntries(
      commands.map(({ text, result, exitCode, output }) => [text, [result, exitCode, output]]),
    )
    const late = {
      copilot: ['failed', 4, 'late'],
      gemini: ['unfinished', null, null],
      qwen: ['unfinished', null, null],
    }
    expect(ends).toEqual({
      'echo "Exit Code: 7"': ['ok', 0, null],
      'echo kumquat; echo "no such table" >&2; exit 3': ['failed', 3, 'kumquat\nno such table'],
      'rm -rf build': ['refused', null, null],
      'git add -A && git commit -m "Count to two"': ['ok', 0, null],
      // Not every client's tool takes a folder, or runs a command in the background.
      pwd: ['opencode', 'gemini', 'qwen'].includes(client) ? ['ok', 0, null] : undefined,
      'sleep 2; echo late; exit 4': late[client],
    })
    expect(work.commits).toMatchObject([{ sha: expect.stringMatching(/^[\da-f]{7}$/), subject: 'Count to two' }])
  })

  test.each(NAMES)(
    '%s: whole lines with their indentation, and nothing for a read or an edit that failed',
    (client) => {
      expect(session(client, 'Please work').edits.map((edit) => [edit.path, ...linesOf(edit)])).toEqual([
        [`${CWD}/src/app.ts`, '-    return 1', '+    const n = 2', '+    return n'],
        [`${CWD}/src/new.ts`, '+export const m = 3'],
      ])
    },
  )

  test.each(NAMES)(
    '%s: what a command printed is read from the transcript, also where it succeeded',
    async (client) => {
      const { commands, step } = session(client, 'Please work')
      const outputOf = async (start) => (await step(commands.find(({ text }) => text.startsWith(start)))).output
      expect(await outputOf('echo "Exit')).toBe('Exit Code: 7')
      expect(await outputOf('echo kumquat')).toBe('kumquat\nno such table')
    },
  )

  // pi and Qwen Code do not tell a new file from one that was there.
  test.each(['copilot', 'opencode', 'gemini'])('%s: which file is new', (client) => {
    expect(session(client, 'Please work').edits.map(({ isNew }) => isNew)).toEqual([false, true])
  })

  test.each(['copilot', 'opencode'])('%s: a patch that moves, deletes and adds', (client) => {
    expect(session(client, 'Please patch').edits.map((edit) => ({ ...edit, lines: linesOf(edit) }))).toMatchObject([
      { path: `${CWD}/src/main.ts`, movedFrom: `${CWD}/src/app.ts`, lines: ['-    return 1', '+    return 3'] },
      { path: `${CWD}/README.md`, isDeleted: true, lines: ['-# work'] },
      { path: `${CWD}/src/new.ts`, isDeleted: false, lines: ['+export const m = 3'] },
    ])
  })

  // `gemini -p` records no error.
  test.each(['copilot', 'opencode', 'pi', 'qwen'])('%s: why a turn failed', (client) => {
    expect(session(client, 'Please hit the quota').failure).toMatchObject({
      kind: 'usageLimit',
      message: expect.stringContaining('You exceeded your current quota'),
    })
  })

  test.each(NAMES)("%s: every tool's output is there to be searched", (name) => {
    const { env } = sandbox.open()
    const client = CLIENTS.find((each) => each.name === name)
    const outputs = []
    const emit = (_, event) => event.type === 'toolEnded' && outputs.push(event.output)
    for (const { path, format } of client.sources(client.defaultRoot(env), lister(), env)) {
      const parser = FORMATS[name][format]
      if (parser.kind === 'lines') readLines(path, { ...parser, skim: undefined }, undefined, () => emit)
      else parser.read(path, parser.start(path, true), emit)
    }
    for (const text of ['// A counter', 'no such table', 'Count to two', 'missing.ts']) {
      expect(outputs.join('\n')).toContain(text)
    }
  })
})

const BOTH_EDITS = ['+1 -1', '+1 -0']
/** By the name of a scenario's folder: its commands' results, its edits' counts, and its failure. */
const USUAL = {
  slow: ['ok'],
  approve: ['ok'],
  deny: ['refused'],
  interrupt: ['unfinished'],
  killed: ['unfinished'],
  edit: BOTH_EDITS,
  patch: BOTH_EDITS,
  commands: ['ok'],
  error: ['Scripted refusal'],
}

test.each([
  // Its `deny` refuses an edit.
  ['copilot', { ...USUAL, deny: undefined }],
  // OpenCode 1 keeps no exit code for a typed command.
  ['opencode', { ...USUAL, commands: [null] }],
  ['opencode-1.1.65', { ...USUAL, slow: undefined, patch: undefined, commands: undefined }],
  [
    'opencode-2.2.5',
    {
      ...{ ...USUAL, slow: undefined, approve: undefined, killed: undefined, commands: undefined },
      ...{ queue: ['ok'], refusal_words: ['refused'], upgrade: BOTH_EDITS },
    },
  ],
  ['pi', { ...USUAL, patch: undefined }],
  [
    'gemini',
    {
      ...{ slow: ['ok'], approve: ['ok'], esc: ['unfinished'], kill: ['unfinished'] },
      ...{ edit: BOTH_EDITS, todo: ['+1 -0'], error: ['Scripted failure'] },
    },
  ],
  ['gemini-0.20.0', { edit: BOTH_EDITS }],
  ['qwen', { approve: ['ok', ...BOTH_EDITS], plan: ['+1 -0'], plain: ['Scripted failure'] }],
])('the scenarios of %s', async (recording, expected) => {
  const found = (await sessionsIn(createSandbox(), recording)).map(({ cwd, commands, edits, failure }) => [
    cwd?.split('/').at(-1),
    [
      ...commands.map(({ result }) => result),
      ...edits.map(({ added, removed }) => `+${added} -${removed}`),
      ...(failure?.message.match(/Scripted \w+/) ?? []),
    ],
  ])
  expect(Object.fromEntries(found.filter(([, facts]) => facts.length > 0))).toEqual(expected)
})
