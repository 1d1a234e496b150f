import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { transcript } from '../../../src/clients/claude/records/transcript.ts'
import { parseObject } from '../../../src/model/json.ts'
import { assistant, call, eventsOf, ID, reply, result, row, typed, user } from '../../support/claude.js'
import { storedOf } from '../../support/folded.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const RUNS = { seed: 20260413, numRuns: 600 }

const parsed = (lines, path) => storedOf(eventsOf(lines.map(parseObject), path))
const skimOne = (line) => (state) => {
  const record = transcript.skim(Buffer.from(line), state)
  return record === undefined ? parseObject(line) : record
}
const skimmed = (lines, path) => storedOf(eventsOf(lines.map(skimOne), path))

const MARKERS = [
  ...['"', '\\', ',', '{', '}', ']', '\n', '登录', '","', '\\"', '{"parentUuid"', '{"type":"api-request"'],
  ...['"}]},"uuid":"x","timestamp":"2020-01-01T00:00:00Z"', ',"is_error":true', 'x'.repeat(120)],
]
const text = fc
  .array(fc.constantFrom(...MARKERS), { maxLength: 12 })
  .chain((pieces) => fc.constantFrom('', 'y'.repeat(200)).map((padding) => padding + pieces.join('')))
const id = fc.constantFrom('a', 'b')
const content = fc.oneof(
  text,
  fc.array(fc.record({ type: fc.constant('text'), text }, { noNullPrototype: true }), { maxLength: 2 }),
)
const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
const questions = (label) => [{ question: 'Q', options: [{ label }] }]
const rowWithWords = fc.oneof(
  fc.tuple(id, text).map(([each, words]) => result(each, REFUSED + words, { is_error: true })),
  fc.tuple(id, text, text).map(([each, output, words]) =>
    user([
      { tool_use_id: each, type: 'tool_result', content: output },
      { type: 'text', text: words },
    ]),
  ),
  fc.tuple(id, text).map(([each, label]) => call(each, 'AskUserQuestion', { questions: questions(label) })),
  fc
    .tuple(id, text, text, text)
    .map(([each, label, Q, notes]) =>
      result(each, Q, {}, { questions: questions(label), answers: { Q }, annotations: { Q: { notes } } }),
    ),
  fc.tuple(id, text, text, fc.boolean()).map(([each, stdout, filePath, isListed]) => {
    const files = [{ filePath, hunks: [{ lines: [stdout] }] }]
    return result(each, stdout, {}, { stdout, bashEditDiff: { files, ...(isListed && { changedFiles: [filePath] }) } })
  }),
  text.map((planContent) => user(`Implement the following plan:\n\n${planContent}`, { planContent })),
  fc
    .tuple(fc.constantFrom('enqueue', 'remove', 'dequeue'), text)
    .map(([operation, each]) => ({ type: 'queue-operation', operation, content: each })),
  text.map((each) => reply(each, null, { version: '2.1.40' })),
  text.map((each) => ({ ...result('a', each), version: '2.1.41' })),
  text.map((each) => ({ type: 'continued-in', continuedInSessionId: each })),
)
const unknownRow = fc.oneof(
  text.map((each) => row('hologram', { toolUseResult: each }, { message: { content: [{ content: each }] } })),
  text.map((each) => row('system', { subtype: 'hologram', content: each })),
  text.map((data) => assistant({ type: 'hologram', data }, null)),
)
const knownRow = fc.oneof(
  { arbitrary: rowWithWords, weight: 8 },
  fc
    .tuple(id, content, fc.constantFrom({}, { is_error: true }, { is_error: false }), text)
    .map(([call, output, block, more]) =>
      result(call, output, block, { stdout: more, task: { id: '7' }, list: [more] }),
    ),
  fc.tuple(text, text).map(([one, two]) =>
    user([
      { tool_use_id: 'a', type: 'tool_result', content: one },
      { tool_use_id: 'b', type: 'tool_result', content: two, is_error: true },
    ]),
  ),
  fc.tuple(id, fc.constantFrom('Write', 'Bash', 'TaskCreate', 'TodoWrite'), text, text).map(([each, name, one, two]) =>
    call(each, name, {
      [{ Write: 'file_path', Bash: 'command' }[name] ?? 'subject']: one,
      content: two,
      todos: [{ content: two, status: 'pending' }],
    }),
  ),
  text.map((each) => typed(each)),
  text.map((each) => reply(each)),
  text.map((thinking) => assistant({ type: 'thinking', thinking }, 'end_turn')),
  text.map((customTitle) => ({ type: 'custom-title', customTitle })),
  text.map((each) => ({ type: 'api-request-blob', message: { role: 'user', content: each } })),
  fc.tuple(fc.constantFrom('queued_command', 'prompt_snapshot'), text).map(([type, prompt]) => {
    const { parentUuid, ...rest } = row('attachment')
    return { parentUuid, attachment: { type, prompt }, ...rest }
  }),
)
const command = fc.constantFrom('ls', 'npm test', 'npm test | tail', 'git commit -m x', 'gh pr create')
const printed = fc
  .tuple(
    fc.constantFrom(
      '',
      'Exit code 2\n',
      '[main 1234567] x\n',
      'Tests: 1 failed\n',
      'Command running in background with ID: j. ',
    ),
    text,
  )
  .map((pieces) => pieces.join(''))
const hunks = (line) => [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-a', `+${line}`] }]
const ranAs = fc.constantFrom(
  ...[
    {},
    { interrupted: true },
    { backgroundTaskId: 'j' },
    { returnCodeInterpretation: 'Files differ' },
    { exitCode: 3 },
  ],
  { gitOperation: { commit: { sha: 'abcdef0' }, pr: { url: `https://${'h'.repeat(99)}/pull/1`, action: 'created' } } },
  { bashEditDiff: { files: [{ filePath: '/s', hunks: hunks('s'.repeat(120)) }] } },
  null,
)
const withDetails = (each, details) => ({ ...each, toolUseResult: details ?? undefined })
/** A call and its result. */
const exchange = fc.oneof(
  fc
    .tuple(command, printed, text, ranAs, fc.constantFrom({}, { is_error: false }, { is_error: true }))
    .map(([each, stdout, stderr, more, block]) => [
      call('a', 'Bash', { command: each }),
      withDetails(result('a', stdout, block), more && { stdout, stderr, interrupted: false, ...more }),
    ]),
  fc
    .tuple(text, text, fc.constantFrom('create', 'update', null), fc.boolean())
    .map(([content, originalFile, type, userModified]) => [
      call('a', 'Write', { file_path: '/a', content }),
      withDetails(
        result('a', 'Done'),
        type && { type, content, structuredPatch: hunks(content), originalFile, userModified },
      ),
    ]),
  fc
    .tuple(text, text, fc.boolean(), fc.boolean())
    .map(([old_string, new_string, hasPatch, isSidechain]) => [
      call('b', 'Edit', { file_path: '/b', old_string, new_string }, { isSidechain }),
      withDetails(
        { ...result('b', old_string), isSidechain },
        hasPatch ? { originalFile: old_string, structuredPatch: hunks(new_string) } : null,
      ),
    ]),
  fc
    .tuple(text, text)
    .map(([old_source, new_source]) => [
      call('b', 'NotebookEdit', { notebook_path: '/n', new_source }),
      result('b', new_source, {}, { old_source, new_source }),
    ]),
  printed.map((output) => [
    call('b', 'TaskOutput', { task_id: 'j' }),
    result('b', output, {}, { task: { task_id: 'j', status: 'failed', exitCode: 1, output } }),
  ]),
)
const anyRow = fc.oneof({ arbitrary: knownRow, weight: 8 }, unknownRow)

const isPlain = (value) => value?.constructor === Object
const reordered = (order) => (_, value) => (isPlain(value) ? Object.fromEntries(order(Object.entries(value))) : value)
const asWritten = (value) => JSON.stringify(value)
const spelling = fc.constantFrom(
  asWritten,
  asWritten,
  (value) =>
    JSON.stringify(
      value,
      reordered((entries) => entries.reverse()),
    ),
  (value) =>
    JSON.stringify(
      value,
      reordered((entries) => entries.sort()),
    ),
  (value) => JSON.stringify(value, null, 1).replace(/\n */g, ' '),
  (value) => JSON.stringify(value, null, 1).replace(/\n */g, ''),
  (value) => `${JSON.stringify(value)}\r`,
)

describe('skimming a line stores what parsing it does', () => {
  test.each(recordingNames('claude'))('in %s', (name) => {
    const transcripts = [...loadRecording(name).files].filter(([path]) => /projects\/.*\.jsonl$/.test(path))
    expect(transcripts.length).toBeGreaterThan(5)
    for (const [path, bytes] of transcripts) {
      const lines = bytes.toString().split('\n')
      expect(skimmed(lines, path)).toEqual(parsed(lines, path))
    }
  })

  test('whatever the text imitates, and in any key order or spacing', () => {
    const sameEvents = (rows, spell) => {
      const lines = rows.map(spell)
      expect(skimmed(lines)).toEqual(parsed(lines))
    }
    fc.assert(fc.property(fc.array(anyRow, { maxLength: 8 }), spelling, sameEvents), RUNS)
  })

  test('for commands and edits', () => {
    const sameWork = (exchanges, spell) => {
      const lines = exchanges.flat().map(spell)
      expect(skimmed(lines)).toEqual(parsed(lines))
    }
    fc.assert(fc.property(fc.array(exchange, { maxLength: 4 }), spelling, sameWork), RUNS)
  })

  test('for the result of a question', () => {
    const sameEvents = (answer) => {
      const lines = [call('a', 'AskUserQuestion', { questions: questions('A') }), answer].map(asWritten)
      expect(skimmed(lines)).toEqual(parsed(lines))
    }
    fc.assert(fc.property(rowWithWords, sameEvents), { ...RUNS, numRuns: 200 })
  })

  test('when a row is cut short and the next is glued on', () => {
    const sameEvents = (cut, place, next) => {
      const whole = asWritten(cut)
      const lines = [
        asWritten(call('a', 'Write', { file_path: '/a' })),
        whole.slice(0, 1 + (place % whole.length)) + asWritten(next),
      ]
      expect(skimmed(lines)).toEqual(parsed(lines))
    }
    fc.assert(fc.property(anyRow, fc.nat(), anyRow, sameEvents), { ...RUNS, numRuns: 1500 })
  })
})

describe('skimming leaves out', () => {
  const bulk = 'const a = f("b", { c: "d" })\n'.repeat(2000)
  const skim = (...values) => {
    const state = transcript.start(`${ID}.jsonl`)
    for (const value of values.slice(0, -1)) transcript.read(value, state, () => {})
    return transcript.skim(Buffer.from(asWritten(values.at(-1))), state)
  }
  const edit = call('a', 'Edit', { file_path: '/a', old_string: bulk, new_string: bulk })
  const write = call('a', 'Write', { file_path: '/a', content: bulk })

  test.each([
    ['tool output', [result('a', bulk, {}, { stdout: bulk })]],
    [
      'the output of a check that passed',
      [call('a', 'Bash', { command: 'npm test' }), result('a', bulk, {}, { stdout: bulk })],
    ],
    ['output in blocks', [result('a', [{ type: 'text', text: bulk }], {}, { file: { content: bulk } })]],
    ["an edit's input, which its result repeats", [edit]],
    ['the file before an edit', [edit, result('a', 'Done', {}, { originalFile: bulk, structuredPatch: hunks('b') })]],
    ['the second copy of a new file', [write, result('a', 'Done', {}, { type: 'create', content: bulk })]],
    ['a pasted image', [typed([{ type: 'image', source: { type: 'base64', data: bulk } }])]],
  ])('%s', (_, values) => {
    expect(asWritten(skim(...values)).length).toBeLessThan(1000)
  })

  test('all of a request log', () => {
    expect(skim({ type: 'api-request-blob', message: bulk })).toBeNull()
  })
})
