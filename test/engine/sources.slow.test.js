// One conversation is told by transcripts, a prompt history and hooks. Each thing is shown once, whoever has it.
import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { AT, CWD } from '../support/claude.js'
import { payloadOf, spoolHook } from '../support/hooks.js'
import { createSandbox } from '../support/perch.js'
import { loadRecording, recordingNames } from '../support/recordings.js'
import { conversations, ID, indexed, REWRITABLE, textsOf, turnAt } from '../support/rewritable.js'
import { find, jsonLines } from '../support/sessions.js'

const claude = REWRITABLE['Claude Code lines']
const [A, B, C] = [1, 2, 3].map((minute) => turnAt(minute))
const typed = (sandbox, ...turns) =>
  sandbox.append(
    '.claude/history.jsonl',
    jsonLines(turns.map(({ at, prompt }) => ({ display: prompt, timestamp: at - 20, project: CWD, sessionId: ID }))),
  )

test.each([
  ['together', ['transcript history']],
  ['the transcript first', ['transcript', 'history']],
  ['the history first', ['history', 'transcript']],
])('a prompt that only the history has is shown in its place, when read %s', async (_, steps) => {
  const sandbox = createSandbox()
  for (const step of steps) {
    if (step.includes('transcript')) claude.write(sandbox, 0, [A, C])
    if (step.includes('history')) typed(sandbox, A, B, C)
    await indexed(sandbox, 'claude')
  }
  const wanted = ['ask1', 'answer1', 'ask2', 'ask3', 'answer3']
  expect(await indexed(sandbox, 'claude')).toEqual(wanted)
  expect(await find(sandbox, 'ask2')).toMatchObject([{ id: ID, snippet: 'ask2' }])
  expect(await indexed(sandbox, 'claude', { rebuild: true })).toEqual(wanted)
  sandbox.write('.claude/history.jsonl', '')
  expect(await indexed(sandbox, 'claude')).toEqual(wanted)
})

test("a prompt typed after the transcript was deleted is the session's latest", async () => {
  const sandbox = createSandbox()
  claude.write(sandbox, 0, [A])
  typed(sandbox, A)
  await indexed(sandbox, 'claude')
  claude.remove(sandbox, 0)
  typed(sandbox, B)
  const shown = sandbox.json('show', ID)
  expect(shown).toMatchObject({ prompts: ['ask1', 'ask2'], updatedAt: B.at - 20, recap: { request: 'ask2' } })
})

test("Codex's history is merged too, though it counts in seconds", async () => {
  const sandbox = createSandbox()
  REWRITABLE['Codex lines'].write(sandbox, 0, [{ ...B, at: B.at + 900 }])
  const lines = [A, B].map(({ at, prompt }) => ({ session_id: ID, ts: at / 1000, text: prompt }))
  sandbox.write('.codex/history.jsonl', jsonLines(lines))
  expect(await indexed(sandbox, 'codex')).toEqual(['ask1', 'ask2', 'answer2'])
  expect(await find(sandbox)).toMatchObject([{ firstPrompt: 'ask1', startedAt: AT }])
})

test.each([
  ['a paste', ['Fix [Pasted text #1 +2 lines] please'], 'Fix one\ntwo\nthree please'],
  ['nothing but a paste', ['[Pasted text #1 +2 lines]'], 'one\ntwo\nthree'],
  ['two queued prompts that were sent as one', ['first this', 'then that'], 'first this\nthen that'],
  ['what an earlier version masked', ['use sk-learn-notes now'], 'use [masked] now'],
  ['other white space', ['  tidy up\n'], 'tidy up'],
])("the history's spelling of %s is no second prompt", async (_, lines, recorded) => {
  const sandbox = createSandbox()
  claude.write(sandbox, 0, [turnAt(5, recorded)])
  typed(sandbox, ...lines.map((line) => turnAt(4, line)))
  expect(await indexed(sandbox, 'claude')).toEqual([recorded, 'answer5'])
})

test('a word that was typed twice and recorded once is shown twice', async () => {
  const sandbox = createSandbox()
  const [first, again] = [turnAt(1, 'yes'), turnAt(2, 'yes')]
  claude.write(sandbox, 0, [first])
  for (const turn of [first, again]) {
    typed(sandbox, turn)
    await indexed(sandbox, 'claude')
  }
  expect(await indexed(sandbox, 'claude', { rebuild: true })).toEqual(['yes', 'answer1', 'yes'])
})

test('a history that takes several readings is compared with the whole of each transcript', async () => {
  const sandbox = createSandbox()
  claude.write(sandbox, 0, [A, B])
  const filler = { display: 'word '.repeat(100_000), timestamp: AT, project: CWD, sessionId: 'another' }
  sandbox.write('.claude/history.jsonl', jsonLines(Array(8).fill(filler)))
  typed(sandbox, { ...A, at: C.at }, { ...B, at: C.at })
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B]))
})

test('two copies that have gone separate ways are shown as one', async () => {
  const sandbox = createSandbox()
  claude.write(sandbox, 0, [A, B])
  claude.write(sandbox, 1, [B, C])
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B, C]))
  expect(await find(sandbox)).toMatchObject([{ firstPrompt: 'ask1' }])
  claude.remove(sandbox, 0)
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B, C]))
})

test('a turn that only the hooks saw stays when a transcript appears', async () => {
  const sandbox = createSandbox()
  for (const { at, prompt, reply } of [A, B]) {
    spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: ID, prompt }), { at: at + 100 })
    spoolHook(sandbox, payloadOf('Stop', { session_id: ID, last_assistant_message: reply }), { at: at + 900 })
  }
  await indexed(sandbox, 'claude')
  claude.write(sandbox, 0, [B])
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf([A, B]))
})

test('a reply that only the hooks saw is kept, though an earlier turn had the same', async () => {
  const sandbox = createSandbox()
  const turns = [1, 2].map((minute) => turnAt(minute, 'yes', 'Done.'))
  claude.write(sandbox, 0, turns.slice(0, 1))
  for (const { at, prompt, reply } of turns) {
    spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: ID, prompt }), { at: at + 100 })
    await indexed(sandbox, 'claude')
    spoolHook(sandbox, payloadOf('Stop', { session_id: ID, last_assistant_message: reply }), { at: at + 9000 })
    await indexed(sandbox, 'claude')
  }
  expect(await indexed(sandbox, 'claude')).toEqual(textsOf(turns))
})

test.each(recordingNames())('%s, followed as it ran with its hooks and history, has nothing twice', async (name) => {
  const { hooks, timeline, unpack, cutTo } = loadRecording(name)
  const [plain, followed] = [createSandbox(), createSandbox()]
  unpack(plain.home)
  for (const client of ['claude', 'codex']) rmSync(`${plain.home}/.${client}/history.jsonl`, { force: true })
  const left = [...hooks]
  for (const checkpoint of timeline) {
    while (left[0]?.at <= checkpoint.at) {
      const { at, payload, event } = left.shift()
      spoolHook(followed, payload, { client: name.split('-')[0], at, event })
    }
    cutTo(followed.home, checkpoint)
    await updateIndex(followed.open())
  }
  unpack(followed.home)
  const [kept, onDisk] = [await conversations(followed), await conversations(plain)]
  // Copilot takes a prompt out of its file when Esc comes before any answer.
  if (name === 'copilot') onDisk['b16fdeb0-3003-4eba-86cd-3d091f4f004b'].push('prompt This one will stall')
  expect(kept).toEqual(onDisk)
})
