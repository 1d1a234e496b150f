import fc from 'fast-check'
import { expect, test } from 'vitest'
import { transcript } from '../../../src/clients/pi/transcript.ts'
import { spoolHook } from '../../support/hooks.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const START = Date.parse('2025-03-01')
const FOLDER = '.pi/agent/sessions/--shop--'

const header = (id, more) => ({ type: 'session', id, cwd: '/shop', ...more })
const message = (role, content, more) => ({ type: 'message', message: { role, content, ...more } })
const write = (id, path) => ({ type: 'toolCall', id, name: 'write', arguments: { path } })
const lines = (...records) =>
  records.map((record, n) => `${JSON.stringify({ timestamp: new Date(START + n), ...record })}\n`).join('')

test('a skill is shown as typed, and only edits that succeeded count', () => {
  const sandbox = createSandbox()
  sandbox.write(
    `${FOLDER}/a.jsonl`,
    lines(
      header('one'),
      message('user', '<skill name="tidy" location="/s/SKILL.md">\nLong text\n</skill>\n\nthe cart'),
      message('assistant', [write('1', '@src/a.ts'), write('2', 'b.ts')], { stopReason: 'toolUse' }),
      message('toolResult', [], { toolCallId: '2', isError: true }),
      message('toolResult', [], { toolCallId: '1', isError: false }),
    ),
  )
  expect(sandbox.json('show', 'one')).toMatchObject({
    prompts: ['/skill:tidy the cart'],
    filesWritten: ['/shop/src/a.ts'],
  })
})

test('a fork has only its own turns', () => {
  const sandbox = createSandbox()
  const copied = { ...message('user', 'Copied'), timestamp: new Date(START - 1) }
  sandbox.write(
    `${FOLDER}/a.jsonl`,
    lines(header('fork', { parentSession: '/p.jsonl' }), copied, message('user', 'Own')),
  )
  expect(sandbox.json('show', 'fork').prompts).toEqual(['Own'])
})

test.each([
  ['agent/sessions/--shop--', { PI_CODING_AGENT_DIR: '~/agent' }, {}],
  ['flat', { PI_CODING_AGENT_SESSION_DIR: '~/flat' }, {}],
  ['flat', {}, { sessionDir: '~/flat' }],
])('a session in %s is found and seen open with %o and the settings %o', async (folder, variables, settings) => {
  const sandbox = createSandbox({ variables })
  sandbox.write('.pi/agent/settings.json', JSON.stringify(settings))
  sandbox.write(`${folder}/a.jsonl`, lines(header('moved'), message('user', 'Hello')))
  expect(sandbox.json('find')).toMatchObject([{ id: 'moved' }])
  const machine = fakeMachine([{ pid: 7, name: 'pi', cwd: '/shop', startedAt: START }])
  expect((await sandbox.status({ machine, now: START + 9 })).sessions).toMatchObject([
    { id: 'moved', state: 'working' },
  ])
})

test('one whose environment is withheld is found in another of its folders, and only there', async () => {
  const sandbox = createSandbox()
  sandbox.write('.pi/agent/settings.json', '{}')
  sandbox.write('perch-data/config.json', JSON.stringify({ roots: [{ client: 'pi', path: '~/work' }] }))
  sandbox.write('work/sessions/--shop--/a.jsonl', lines(header('one'), message('user', 'Hello')))
  const machine = fakeMachine([{ pid: 7, name: 'pi', cwd: '/shop', startedAt: START }])
  expect((await sandbox.status({ machine, now: START + 9 })).sessions).toMatchObject([{ id: 'one', pid: 7 }])
})

test('the extension tells apart two terminals in one folder', async () => {
  const sandbox = createSandbox()
  const pids = { a: 7, b: 8 }
  const machine = fakeMachine([7, 8].map((pid) => ({ pid, name: 'pi', cwd: '/shop', startedAt: START - pid })))
  for (const [session, pid] of Object.entries(pids)) {
    const transcript = sandbox.write(`${FOLDER}/${session}.jsonl`, lines(header(session), message('user', 'Hello')))
    spoolHook(sandbox, { event: 'opened', session, transcript, cwd: '/shop' }, { client: 'pi', pid, at: START })
  }
  const { sessions } = await sandbox.status({ machine })
  expect(Object.fromEntries(sessions.map(({ id, pid }) => [id, pid]))).toEqual(pids)
  expect(sessions.map(({ evidence }) => evidence.at(-1).unsure)).toEqual([undefined, undefined])
})

test('no shape of a message breaks the reader', () => {
  const role = fc.constantFrom('user', 'assistant', 'toolResult', 'bashExecution')
  const call = fc.record({ type: fc.constantFrom('toolCall', 'text'), arguments: fc.jsonValue(), text: fc.jsonValue() })
  const property = fc.property(role, fc.oneof(fc.jsonValue(), fc.array(call)), (who, content) => {
    const [state, sessions] = [transcript.start('a.jsonl'), new Set()]
    for (const record of [header('one'), message(who, content)])
      transcript.read(record, state, ({ session }) => sessions.add(session))
    expect([...sessions]).toEqual(['one'])
  })
  fc.assert(property, { seed: 6 })
})
