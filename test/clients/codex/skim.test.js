import fc from 'fast-check'
import { expect, test } from 'vitest'
import { rollout } from '../../../src/clients/codex/records/rollout.ts'
import { parseObject } from '../../../src/model/json.ts'
import { call, event, header, ID, item, record, response, result } from '../../support/codex.js'
import { commandsOf, storedOf } from '../../support/folded.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

function read(lines, { skim }) {
  const events = []
  const state = rollout.start(`rollout-${ID}.jsonl`)
  for (const line of lines) {
    const skimmed = skim ? rollout.skim(Buffer.from(line), state) : undefined
    const record = skimmed === undefined ? parseObject(line) : skimmed
    if (record) rollout.read(record, state, (fragment, said) => events.push({ ...fragment, ...said }))
  }
  return events
}

function expectSameEvents(lines) {
  expect(storedOf(read(lines, { skim: true }))).toEqual(storedOf(read(lines, { skim: false })))
}

const linesOf = (records) => records.map((record) => JSON.stringify(record))

function turnWith(text, path = '/code/a.ts') {
  const patch = `*** Begin Patch\n*** Add File: ${path}\n+${text}`
  const changes = {
    [path]: { type: 'add', content: text },
    '/old': { type: 'update', unified_diff: text, move_path: '/new' },
    '/gone': { type: 'delete', content: text },
  }
  return [
    event('task_started'),
    record('turn_context', { cwd: '/code/now', instructions: text }),
    record('compacted', { message: text }),
    record('novel', { text }),
    record('realtime_item', { id: 'r', type: 'transcript_segment', role: 'user', text }),
    event('novel', { text }),
    item('Novel', { text }),
    item('Reasoning', { text }),
    response('novel', { text }),
    response('function_call_output', { name: 'app', output: `<heartbeat>${text}</heartbeat>` }),
    call('q', 'request_user_input', { questions: [{ id: 'q', options: [{ label: 'Red' }] }] }),
    result('q', JSON.stringify({ answers: { q: { answers: ['Red', text] } } })),
    call('p', 'apply_patch', { input: `*** Begin Patch\n*** Add File: near.ts\n+${text}` }),
    result('p', `${text}Success. Updated the following files:`),
    event('patch_apply_end', { stdout: text, success: true, changes }),
    { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
    response('message', { role: 'user', content: [{ type: 'input_text', text }] }),
    item('UserMessage', { content: [{ type: 'text', text }] }),
    call('a', 'exec_command', { cmd: 'ls' }),
    result('a', text),
    item('CommandExecution', { command: ['sh', '-c', path], status: 'failed', aggregated_output: text }),
    item('CommandExecution', { command: [text], aggregated_output: text, status: 'declined' }),
    response('custom_tool_call', { name: 'apply_patch', input: patch, call_id: 'b' }),
    item('FileChange', { changes, status: 'completed' }),
    response('custom_tool_call_output', { call_id: 'b', output: [{ type: 'input_text', text }] }),
    response('custom_tool_call', { call_id: 'c', name: 'apply_patch', input: patch }),
    event('patch_apply_end', { stdout: text, success: true, changes }),
    response('custom_tool_call_output', { output: text, call_id: 'c' }),
    event('task_complete', { last_agent_message: text }),
  ]
}

const MARKERS = [
  '{"timestamp":"',
  ',"call_id":"x"',
  ',"content":"',
  '"}',
  '"}}',
  ',"stdout":"',
  ',"status":',
  '\\',
  '"',
  '}',
  '\n',
  '語',
  '\u2028',
  '\r',
  'x'.repeat(200),
]
const imitation = fc.array(fc.constantFrom(...MARKERS), { maxLength: 30 }).map((parts) => parts.join(''))

const HEADERS = [
  {},
  { history_mode: 'paginated' },
  { forked_from_id: 'parent' },
  { parent_thread_id: 'parent' },
  { thread_source: 'guardian_review' },
]

test.each(recordingNames('codex'))('skimming changes nothing in the recording %s', (name) => {
  const rollouts = [...loadRecording(name).files].filter(([path]) => path.includes('/rollout-'))
  expect(rollouts.length).toBeGreaterThan(0)
  for (const [, bytes] of rollouts) {
    const lines = bytes.toString().split('\n')
    expectSameEvents(lines)
    expect(read(lines, { skim: false }).filter(({ type }) => type === 'unknown')).toEqual([])
  }
})

test('text that imitates records cannot mislead it', () => {
  fc.assert(
    fc.property(imitation, imitation, fc.constantFrom(...HEADERS), (text, name, fields) =>
      expectSameEvents(linesOf([header(fields), ...turnWith(text, `/${name}`)])),
    ),
    { seed: 1, numRuns: 200 },
  )
})

test('a command is stored the same, whichever of its records tell its end', () => {
  const run = fc.record({
    cmd: fc.constantFrom('ls', 'npm test', 'npm test | tail', 'git commit -m x'),
    code: fc.constantFrom(0, 0, 1, 137),
    text: fc
      .tuple(fc.constantFrom('', '[main 1234567] x\n', 'Tests: 1 failed\n'), imitation)
      .map((parts) => parts.join('')),
    shape: fc.constantFrom('result', 'item', 'event', 'late event', 'poll', 'script'),
  })
  const recordsOf = ({ cmd, code, text, shape }, index) => {
    const id = `c${index}`
    const chunk = (state) => `Chunk ID: 1a\nWall time: 0.1 seconds\nProcess ${state}\nOutput:\n${text}`
    const [started, ended] = [call(id, 'exec_command', { cmd }), chunk(`exited with code ${code}`)]
    const [command, status] = [['sh', '-c', cmd], code ? 'failed' : 'completed']
    const asItem = (name) =>
      item('CommandExecution', { id: name, command, status, aggregated_output: text, exit_code: code })
    const asEvent = event('exec_command_end', {
      call_id: id,
      command,
      stdout: '',
      aggregated_output: text,
      exit_code: code,
      status,
    })
    const script = response('custom_tool_call', {
      call_id: id,
      name: 'exec',
      input: `text(await tools.exec_command({cmd: "${cmd}"}))`,
    })
    const poll = [call(`p${id}`, 'write_stdin', { session_id: 7 }), result(`p${id}`, ended)]
    return {
      result: [started, result(id, ended)],
      item: [started, asItem(id), result(id, ended)],
      event: [started, asEvent, result(id, ended)],
      'late event': [started, result(id, ended), asEvent],
      poll: [started, result(id, chunk('running with session ID 7')), ...poll],
      script: [script, asItem(`exec-${id}`), result(id, `Script completed\nWall time 1 seconds\nOutput:\n${text}`)],
    }[shape]
  }
  fc.assert(
    fc.property(fc.array(run, { maxLength: 5 }), fc.constantFrom(...HEADERS.slice(0, 2)), (runs, fields) => {
      const lines = linesOf([header(fields), ...runs.flatMap(recordsOf)])
      expectSameEvents(lines)
      const stored = commandsOf(read(lines, { skim: true })).map(({ command, exitCode }) => [command, exitCode])
      expect(stored).toEqual(runs.map(({ cmd, code }) => [cmd, code]))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('a record that is cut short, with the next glued on, is not taken for a whole one', () => {
  fc.assert(
    fc.property(imitation, fc.nat(), fc.nat(), (text, which, where) => {
      const lines = linesOf(turnWith(text))
      const at = which % (lines.length - 1)
      lines.splice(at, 2, lines[at].slice(0, 1 + (where % lines[at].length)) + lines[at + 1])
      expectSameEvents([...linesOf([header()]), ...lines])
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('output, and the text of a patch that has a record of its own, are left unread', () => {
  const state = { ...rollout.start(`rollout-${ID}.jsonl`), records: 'all' }
  const bulk = 'const a = { b: "c" }\n'.repeat(500)
  const records = [
    result('a', bulk),
    response('reasoning', { encrypted_content: bulk }),
    response('custom_tool_call', {
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Add File: a\n${bulk}`,
      call_id: 'b',
    }),
    item('CommandExecution', { command: ['ls'], status: 'completed', aggregated_output: bulk, exit_code: 0 }),
  ]
  for (const line of linesOf(records))
    expect(JSON.stringify(rollout.skim(Buffer.from(line), state)).length).toBeLessThan(300)
})
