// Files that are cut inside a turn, where prompts, commands and edits repeat.
import { renameSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { conversationOf } from '../../../src/engine/sessions/conversation.ts'
import { importStore } from '../../../src/engine/store/backups.ts'
import { sessionNamed } from '../../../src/engine/store/sessions.ts'
import { AT, CWD, call, ID, reply, typed, user } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { jsonLines } from '../../support/sessions.js'

const RUNS = { seed: 11, numRuns: process.env.PERCH_FAULTS === 'long' ? 1000 : 40 }
const TRANSCRIPT = `.claude/projects/-shop/${ID}.jsonl`

/** A step is `kind text`, at the minute of its place. The agent's shell is in a subfolder after the first. */
function rowsOf(step, minute) {
  const [, kind, text] = /^(\w+) (.*)/.exec(step)
  const more = { at: AT + minute * 60_000, cwd: minute === 0 ? CWD : `${CWD}/src` }
  if (kind === 'prompt') return [typed(text, more)]
  if (kind === 'reply') return [reply(text, 'end_turn', more)]
  const [tool, input] = kind === 'file' ? ['Write', { file_path: `${CWD}/${text}` }] : ['Bash', { command: text }]
  const id = `call${minute}`
  return [call(id, tool, input, more), user([{ tool_use_id: id, type: 'tool_result', content: 'ok' }], {}, more)]
}

function session(steps) {
  const sandbox = createSandbox()
  const perch = sandbox.open()
  async function shown(options) {
    await updateIndex(perch, options)
    const row = sessionNamed(perch.store, 'claude', ID)
    const { messages = [] } = row ? conversationOf(perch, row.key) : {}
    return { cwd: row?.cwd, steps: messages.map(({ kind, text, at }) => `${(at - AT) / 60_000} ${kind} ${text}`) }
  }
  return {
    sandbox,
    store: perch.store,
    shown,
    write: (minutes, path = TRANSCRIPT) =>
      sandbox.write(path, jsonLines(minutes.flatMap((minute) => rowsOf(steps[minute], minute)))),
    writeHistory() {
      const lines = steps.flatMap((step, minute) =>
        step.startsWith('prompt ') ? { display: step.slice(7), timestamp: AT + minute * 60_000, sessionId: ID } : [],
      )
      sandbox.write('.claude/history.jsonl', jsonLines(lines))
    },
    restoreFrom: (other) => importStore(perch.store, other.store, Date.now()),
  }
}

const numbered = (steps, minutes = steps.keys()) => [...minutes].map((minute) => `${minute} ${steps[minute]}`)

test.each([
  [
    'a command that is run again after the head was cut',
    'prompt go, command git status, reply looked, command git add, command git status, reply done',
    [0, 1, 2, 3],
    [2, 3, 4, 5],
  ],
  [
    'a command that is run again after a rewind',
    'prompt go, command npm test, reply fails, command npm test, reply passes',
    [0, 1, 2],
    [0, 3, 4],
  ],
  ['a file that is edited on both sides of a cut', 'prompt go, file src/a.ts, file src/a.ts', [0, 1], [2]],
  [
    'a turn whose end came before its prompt',
    'prompt one, reply a, prompt two, reply b, reply c, prompt three',
    [0, 1, 4, 5],
    [0, 1, 2, 3],
  ],
  ['edits that are left with a subfolder', 'prompt go, file README.md, file src/a.ts', [0, 1, 2], [1, 2]],
  ['edits that were first seen with a subfolder', 'prompt go, file README.md, file src/a.ts', [1, 2], [0]],
])('%s', async (_, listed, ...versions) => {
  const steps = listed.split(', ')
  const whole = { cwd: CWD, steps: numbered(steps) }
  const [reread, restored] = [session(steps), session(steps)]
  for (const minutes of versions) {
    reread.write(minutes)
    await reread.shown()
    // The same file, as another store last saw it.
    const other = session(steps)
    other.write(minutes)
    await other.shown()
    other.store.run('UPDATE sources SET path = ?', `${restored.sandbox.home}/${TRANSCRIPT}`)
    restored.restoreFrom(other)
  }
  expect(await reread.shown()).toEqual(whole)
  expect(await reread.shown({ rebuild: true })).toEqual(whole)
  expect(await restored.shown()).toEqual(whole)
})

test('an edit that was read before its folder was known is kept once', async () => {
  const steps = ['prompt one', 'file a.ts', 'prompt two', 'file b.ts', 'prompt three']
  const own = session(steps)
  own.write([0])
  await own.shown()
  const withoutFolder = rowsOf(steps[3], 3).map((row) => ({ ...row, cwd: undefined }))
  own.sandbox.write(TRANSCRIPT, jsonLines([...withoutFolder, { ...rowsOf(steps[4], 4)[0], cwd: CWD }]))
  await own.shown()
  own.write([...steps.keys()])
  expect((await own.shown()).steps).toEqual(numbered(steps))
})

test('an edit counts when its file is written anew between the call and its result', async () => {
  const steps = ['prompt go', 'file src/a.ts', 'reply done']
  const own = session(steps)
  const [started, ended] = rowsOf(steps[1], 1)
  const path = own.sandbox.write(TRANSCRIPT, jsonLines([...rowsOf(steps[0], 0), started]))
  await own.shown()
  rmSync(path)
  await own.shown()
  own.sandbox.write(TRANSCRIPT, jsonLines([ended, { ...rowsOf(steps[2], 2)[0], cwd: CWD }]))
  expect((await own.shown()).steps).toEqual(numbered(steps))
})

const ASKED_AGAIN = ['prompt one', 'reply a', 'prompt continue', 'reply b', 'prompt continue']

test.each([
  ['gets its head back', (own) => own.write([0, 1, 2, 3])],
  ['is copied', (own) => own.write([2, 3], TRANSCRIPT.replace('-shop', '-copy'))],
  ['is moved', (own, path) => renameSync(path, own.sandbox.write(TRANSCRIPT.replace('-shop', '-moved'), ''))],
])('a repeated prompt that only the history has stays when the transcript %s', async (_, change) => {
  const own = session(ASKED_AGAIN)
  const path = own.write([2, 3])
  own.writeHistory()
  await own.shown()
  change(own, path)
  const prompts = (await own.shown()).steps.filter((step) => step.includes('prompt'))
  expect(prompts).toEqual(numbered(ASKED_AGAIN, [0, 2, 4]))
})

test('two copies of a transcript answer for one line of the history', async () => {
  const own = session(ASKED_AGAIN)
  for (const folder of ['-shop', '-copy']) own.write([0, 1, 2, 3], TRANSCRIPT.replace('-shop', folder))
  own.writeHistory()
  expect((await own.shown()).steps).toEqual(numbered(ASKED_AGAIN))
})

const STEP = fc.constantFrom('prompt continue', 'prompt yes', 'reply', 'command make', 'file src/a.ts', 'file b.md')
const CONVERSATION = fc.array(STEP, { minLength: 4, maxLength: 14 }).map((steps) =>
  // One call's start and end can be on two sides of a cut, so a command repeats only after a step that is always seen.
  ['prompt go', ...steps].map((step, minute) => {
    if (step === 'reply') return `reply ${minute}.`
    return step === 'command make' && !['prompt', 'reply'].includes(steps[minute - 2]?.split(' ')[0])
      ? `command make ${minute}`
      : step
  }),
)
const stretchOf = (steps, [a, b]) => {
  const [from, to] = [a % steps.length, b % steps.length].sort((x, y) => x - y)
  return [...steps.keys()].slice(from, to + 1)
}
const STRETCH = fc.tuple(fc.nat(100), fc.nat(100))

test('any stretches of a file, read in any order, give each step that was seen, once and in order', {
  timeout: 600_000,
}, async () => {
  const property = fc.asyncProperty(
    CONVERSATION,
    fc.array(STRETCH, { minLength: 1, maxLength: 4 }),
    async (steps, cuts) => {
      const own = session(steps)
      const seen = new Set()
      for (const minutes of [...cuts.map((cut) => stretchOf(steps, cut)), [0]]) {
        own.write(minutes)
        for (const minute of minutes) seen.add(minute)
        await own.shown()
      }
      const inOrder = [...seen].sort((a, b) => a - b)
      expect(await own.shown()).toEqual({ cwd: CWD, steps: numbered(steps, inOrder) })
      own.write([...steps.keys()])
      expect((await own.shown()).steps).toEqual(numbered(steps))
    },
  )
  await fc.assert(property, RUNS)
})

test('whatever two stores have of a transcript and of the history, a restore keeps each prompt once', {
  timeout: 600_000,
}, async () => {
  const property = fc.asyncProperty(
    CONVERSATION,
    STRETCH,
    STRETCH,
    fc.boolean(),
    async (steps, theirs, ours, hasOwn) => {
      const [other, own] = [session(steps), session(steps)]
      for (const [each, cut] of hasOwn
        ? [
            [other, theirs],
            [own, ours],
          ]
        : [[other, theirs]]) {
        each.write(stretchOf(steps, cut))
        each.writeHistory()
        await each.shown()
      }
      other.store.run('UPDATE sources SET path = replace(path, ?, ?)', other.sandbox.home, own.sandbox.home)
      own.restoreFrom(other)
      const promptsIn = (all) => all.filter((step) => step.includes('prompt'))
      expect(promptsIn((await own.shown()).steps)).toEqual(promptsIn(numbered(steps)))
    },
  )
  await fc.assert(property, RUNS)
})
