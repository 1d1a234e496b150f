// A conversation names its steps, and each can then be read in full.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { CWD, call, result, typed } from '../../support/claude.js'
import * as codex from '../../support/codex.js'
import { createSandbox } from '../../support/perch.js'
import { addCodex, idOf, jsonLines } from '../../support/sessions.js'
import { addWorked, edited, failed, ran, wrote } from '../../support/worked.js'

function reading(sandbox, session) {
  const show = (request) => sandbox.engine().show({ session, ...request })
  const messages = async (...more) => (await show({ include: ['conversation', ...more] })).conversation.messages
  const steps = async () => {
    const named = (await messages()).filter(({ step }) => step)
    return Promise.all(named.map(async ({ step }) => (await show({ step })).step))
  }
  return { show, messages, steps }
}

function worked(...steps) {
  const sandbox = createSandbox()
  const { id, path } = addWorked(sandbox, [typed('Go'), ...steps])
  return { sandbox, id, path, ...reading(sandbox, { client: 'claude', id }) }
}

const FILE = `${CWD}/a.js`

test('a conversation has the counts of each write to a file, and the lines only when asked', async () => {
  const { messages, steps } = worked(wrote(FILE, 'one\ntwo\n'), edited(FILE, 'one', 'three'))
  const edits = (await messages()).flatMap(({ edits = [] }) => edits)
  expect(edits).toMatchObject([
    { path: FILE, added: 2, removed: 0, isNew: true },
    { path: FILE, added: 1, removed: 1, isNew: false },
  ])
  expect(edits.filter((edit) => 'diff' in edit)).toEqual([])
  const diffs = ['@@ -0,0 +1,2 @@\n+one\n+two', '@@ -1,1 +1,1 @@\n-one\n+three']
  expect((await messages('diffs')).flatMap(({ edits = [] }) => edits.map(({ diff }) => diff))).toEqual(diffs)
  expect((await steps()).map(({ edits }) => edits[0].diff)).toEqual(diffs)
})

test("a fork's conversation has the edits that it copied, though they are not its work", async () => {
  const { sandbox, id, path } = worked(wrote(FILE, 'one\n'))
  const rows = readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse)
  const fork = idOf(1)
  writeFileSync(path.replace(id, fork), jsonLines(rows.map((row) => ({ ...row, sessionId: fork, session_id: id }))))
  const { show, steps } = reading(sandbox, { client: 'claude', id: fork })
  expect((await show({ include: ['edits'] })).edits).toEqual([])
  expect(await steps()).toMatchObject([{ edits: [{ path: FILE, added: 1 }] }])
})

test("a subagent's steps are its own, and its output is read from its file", async () => {
  const { sandbox, id, path, messages, steps } = worked(ran('make', 'by the session'), edited(FILE, 'a', 'b'))
  const rows = [typed('Help'), ...ran('make', 'by the subagent'), ...edited(FILE, 'b', 'c')].map((row) => ({
    ...row,
    ...{ sessionId: id, isSidechain: true, agentId: 'a1', timestamp: '2026-06-01T10:00:00Z' },
  }))
  sandbox.write(path.replace('.jsonl', '/subagents/agent-a1.jsonl'), jsonLines(rows))
  expect((await messages()).map(({ subagent }) => subagent)).toEqual([false, false, false, true, true, true])
  const told = (await steps()).map(({ output, edits }) => output ?? edits[0].diff.slice(-2))
  expect(told).toEqual(['by the session', '+b', 'by the subagent', '+c'])
})

test('the work is unpacked once, whatever is asked for', async () => {
  const { sandbox, show } = worked(wrote(FILE, 'one\n'), ran('npm test'))
  await show({})
  const value = vi.spyOn(sandbox.open().store, 'value')
  await show({ include: ['conversation', 'diffs', 'work', 'edits'], cached: true })
  expect(value.mock.calls.filter(([sql]) => /^SELECT (?:head|lines) FROM work/.test(sql))).toHaveLength(2)
})

test('each run of a command has its own output, masked and without colours', async () => {
  const key = `ghp_${'a1B2'.repeat(9)}`
  const { steps } = worked(ran('make', '\x1b[32mfirst\x1b[0m\r\n'), ran('make', `token ${key}`), ran('make'))
  const [first, second, third] = await steps()
  expect(first).toEqual({ command: 'make', output: 'first', omitted: 0, whyNoOutput: null, edits: [] })
  expect(second.output).toMatch(/^token /)
  expect(second.output).not.toContain(key.slice(8))
  expect(third).toMatchObject({ output: null, whyNoOutput: 'unrecorded' })
})

test('an id that is used again gives the output of its own run', async () => {
  const used = (command, stdout) => [call('0', 'Bash', { command }), result('0', stdout, {}, { stdout })]
  const { steps } = worked(used('date', 'Monday'), used('pwd', '/shop'), used('date', 'Tuesday'))
  expect((await steps()).map(({ output }) => output)).toEqual(['Monday', '/shop', 'Tuesday'])
})

test.each(['cat .env', 'printenv', `true ${'x'.repeat(LIMITS.commandChars)}; cat .env`])(
  'the output of a command that may print secrets is withheld: %#',
  async (command) => {
    const [step] = await worked(ran(command, 'COLOUR=kumquat')).steps()
    expect(step).toMatchObject({ command, output: null, whyNoOutput: 'withheld' })
  },
)

test('a long output keeps its start and its end, and says how much is missing', async () => {
  const output = `start\n${'line\n'.repeat(200_000)}end`
  const [, step] = await worked(ran('yes', output), ran('seq', output)).steps()
  expect(step.output).toMatch(/^start\n[^…]+\n…\n[^…]+\nend$/)
  expect([step.output.length, step.omitted]).toEqual([
    LIMITS.shownOutputChars + 3,
    output.length - LIMITS.shownOutputChars,
  ])
})

test('once the transcript is gone, the lines and the excerpt are left', async () => {
  const { path, messages, steps } = worked(failed('echo a > f; make', 'Error: no rule'))
  await messages()
  rmSync(path)
  expect((await messages())[1].output).toBe('Error: no rule')
  expect(await steps()).toMatchObject([
    { output: null, whyNoOutput: 'gone', edits: [{ diff: expect.stringContaining('+a') }] },
  ])
})

test('there is no step of an unknown name, or of a forgotten session', async () => {
  const { sandbox, id, show, messages } = worked(ran('make', 'made'))
  const { step } = (await messages())[1]
  expect((await show({ step: '../none' })).step).toBeNull()
  await sandbox.engine().act('forget', { sessions: [{ client: 'claude', id }] })
  expect(await show({ step })).not.toHaveProperty('step')
})

test('the pieces that Codex polled of one command are joined', async () => {
  const sandbox = createSandbox()
  const { id, path } = addCodex(sandbox)
  const pieces = ['first\n'.repeat(1000), 'second\n', 'third']
  const rows = pieces.flatMap((piece, index) => {
    const [name, input] =
      index === 0 ? ['exec_command', { cmd: 'make' }] : ['write_stdin', { session_id: 7, chars: '' }]
    const state = index < 2 ? 'running with session ID 7' : 'exited with code 0'
    const output = `Chunk ID: a\nWall time: 1 seconds\nProcess ${state}\nOutput:\n${piece}`
    return [codex.call(`c${index}`, name, input), codex.result(`c${index}`, output)]
  })
  sandbox.append(path, jsonLines([codex.event('task_started'), ...rows]))
  expect(await reading(sandbox, { client: 'codex', id }).steps()).toMatchObject([{ output: pieces.join('') }])
})
