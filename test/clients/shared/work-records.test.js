// Results and edits in the forms that no recording has. They are from public sessions and the clients' source.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readHook as cursorHook } from '../../../src/clients/cursor/hooks.ts'
import { commandEnd as kiroEnd } from '../../../src/clients/kiro/results.ts'
import { describeHookedCall } from '../../../src/clients/shared/gemini-calls.ts'
import { shellEnd } from '../../../src/clients/shared/gemini-shell.ts'
import { foldWork, noWork, recordsToStore } from '../../../src/model/work/fold.ts'
import { mergedRecords } from '../../../src/model/work/records.ts'
import { commandsIn, editsIn } from '../../../src/model/work/resolve.ts'
import { FORMATS, readRecords } from '../../support/parsers.js'
import { createSandbox } from '../../support/perch.js'
import { jsonLines } from '../../support/sessions.js'

const AT = Date.parse('2026-03-02T08:00:00Z')
const timed = (records) =>
  records.map((record, at) => ({ timestamp: new Date(AT + at * 1000).toISOString(), ...record }))
const eventsOf = (format, path, records) => readRecords(format, path, timed(records)).map(({ event }) => event)
const ofType = (events, wanted) => events.filter(({ type }) => type === wanted)

/** The same must come of events that are stored together and of those stored one by one. */
function workOf(events) {
  const [together, apart] = [[events], events.map((event) => [event])].map((reads) => {
    const summary = { cwd: '/shop' }
    const stored = reads.flatMap((read) => {
      const work = noWork()
      for (const event of read) foldWork(work, summary, event, event.at ?? AT)
      return recordsToStore(work)
    })
    const records = mergedRecords(stored)
    return {
      commands: commandsIn(records).map(({ command, result, exitCode, output }) => [command, result, exitCode, output]),
      edits: editsIn(records, '/shop').map(({ path, text, isDeleted }) => [path, isDeleted ? 'deleted' : '', text]),
    }
  })
  expect(apart).toEqual(together)
  return together
}

describe('Copilot', () => {
  const read = (...records) => eventsOf(FORMATS.copilot.transcript, '/a/session-state/s/events.jsonl', records.flat())
  const start = (toolCallId, toolName, input) => ({
    type: 'tool.execution_start',
    data: { toolCallId, toolName, arguments: input },
  })
  const call = (toolCallId, name, input, content, more) => [
    start(toolCallId, name, input),
    { type: 'tool.execution_complete', data: { toolCallId, success: true, result: { content }, ...more } },
  ]
  const running = (shell) => `<command with shellId: ${shell} is still running after 30 seconds. Use read_bash.>`

  test('a command ends by its note, by a later read of its shell or by a notification', () => {
    const events = read(
      call('a', 'bash', { command: 'a' }, 'No\n<exited with exit code 1>'),
      call('b', 'powershell', { command: 'b' }, running(1)),
      call('c', 'bash', { command: 'c' }, running(2)),
      call('d', 'read_powershell', { shellId: '1' }, 'Late\n<command with id: 1 exited with exit code 101>'),
      { type: 'system.notification', data: { kind: { type: 'shell_completed', shellId: '2', exitCode: 0 } } },
      call('e', 'bash', { command: 'e' }, '<exited with exit code ERR_DLOPEN_FAILED>'),
      start('f', 'bash', { command: 'f' }),
      { type: 'permission.completed', data: { toolCallId: 'f', result: { kind: 'cancelled' } } },
    )
    expect(workOf(events).commands).toEqual([
      ['a', 'failed', 1, 'No'],
      ['b', 'failed', 101, 'Late'],
      ['c', 'ok', 0, null],
      ['e', null, null, null],
      ['f', 'refused', null, null],
    ])
  })

  test('a shell that is used again gives no result to its earlier command', () => {
    const events = read(
      call('a', 'bash', { command: 'a', sessionId: 'main' }, running('main')),
      call('b', 'bash', { command: 'b', sessionId: 'main' }, '<exited with exit code 0>'),
      call('c', 'read_bash', { sessionId: 'main' }, '<command with id: main exited with exit code 0>'),
    )
    expect(workOf(events).commands.map(([, result]) => result)).toEqual(['unfinished', 'ok'])
  })

  test('the call has the lines where the diff is cut or missing, and lends none to a deleted file', () => {
    const cut = '\ndiff --git a/shop/a b/shop/a\n--- a/shop/a\n+++ b/shop/a\n@@ -1,9 +1,9 @@\n-x\n<output too long>\n'
    const events = read(
      call('a', 'str_replace_editor', { command: 'str_replace', path: '/shop/a', old_str: 'x', new_str: 'y' }, cut),
      call('b', 'str_replace_editor', { command: 'view', path: '/shop/a' }, cut),
      call('c', 'apply_patch', '*** Delete File: b\n*** Add File: c\n+new', 'Done'),
    )
    expect(workOf(events).edits).toEqual([
      ['/shop/a', '', '@@\n-x\n+y'],
      ['/shop/b', 'deleted', undefined],
      ['/shop/c', '', 'new\n'],
    ])
  })
})

describe('Gemini CLI and Qwen Code', () => {
  const PGID = '\nProcess Group PGID: 7'
  const older = (fields) => `Command: make\nDirectory: (root)\n${fields}\nBackground PIDs: (none)${PGID}`

  test.each([
    [older('Output: No\nError: (none)\nExit Code: 2\nSignal: (none)'), ['failed', 2, 'No']],
    [older('Stdout: (empty)\nStderr: No\nError: (none)\nExit Code: 2\nSignal: 0'), ['failed', 2, 'No']],
    [older('Output: (empty)\nError: (none)\nExit Code: (none)\nSignal: SIGTERM'), ['unfinished', undefined, '']],
    [`Output: Bye\nSignal: 9${PGID}`, ['unfinished', undefined, 'Bye']],
    [`Output too large. Showing first 8,000.\nOutput: No\nExit Code: 1${PGID}`, ['failed', 1, 'No']],
    ['Command timed out after 9ms. Below is the output before it timed out:\nHalf', ['unfinished', undefined, 'Half']],
    ['Background command started. PID: 7', ['unfinished', undefined, undefined]],
    ['The build worked.', [undefined, undefined, 'The build worked.']],
  ])('the success %j is %j', (text, expected) => {
    const { result, exitCode, output } = shellEnd({ status: 'success', text })
    expect([result, exitCode, output]).toEqual(expected)
  })

  test('no output passes for an exit code', () => {
    const line = fc.constantFrom('ok', 'Exit Code: 1', 'Exit Code: 0', 'Output: a', 'Process Group PGID: 1')
    const printed = fc.array(line, { minLength: 1 }).map((lines) => ['first', ...lines].join('\n'))
    const property = fc.property(printed, fc.constantFrom(0, 1, 2), (output, exitCode) => {
      const text = `Output: ${output}${exitCode ? `\nExit Code: ${exitCode}` : ''}${PGID}`
      expect(shellEnd({ status: 'success', text, display: output })).toMatchObject({ exitCode, output })
    })
    fc.assert(property, { seed: 14 })
  })

  test("a hook has a command's result", () => {
    const response = { llmContent: `Output: No\nExit Code: 2${PGID}` }
    const { effects } = describeHookedCall('run_shell_command', { command: 'make' }, { tool_response: response })
    expect(workOf(effects).commands).toEqual([['make', 'failed', 2, 'No']])
  })

  test("what Gemini CLI imported is the first session's", () => {
    const first = createSandbox().write('chats/session-first.jsonl', jsonLines([{ sessionId: 'first' }]))
    const ran = (id, at) => ({
      ...{ id, type: 'gemini', content: '', timestamp: at },
      toolCalls: [{ id, name: 'run_shell_command', args: { command: id }, status: 'success' }],
    })
    const events = eventsOf(FORMATS.gemini.transcript, first.replace('session-first', 'session-fork'), [
      { sessionId: 'fork' },
      { type: 'info', content: `Imported session from ${first}` },
      ran('copied', AT - 5000),
      ran('own', AT + 5000),
    ])
    expect(ofType(events, 'commandRun').map(({ copiedFrom }) => copiedFrom)).toEqual(['first', undefined])
  })

  const qwen = (...rows) => eventsOf(FORMATS.qwen.transcript, '/a/chats/s.jsonl', rows.flat())
  const call = (uuid, name, args, output, resultDisplay, more) => [
    { uuid, type: 'assistant', message: { parts: [{ functionCall: { id: '1', name, args } }] }, ...more },
    {
      ...{ type: 'tool_result', toolCallResult: { status: 'success', resultDisplay }, ...more },
      message: { parts: [{ functionResponse: { id: '1', response: { output } } }] },
    },
  ]

  test("Qwen Code's stand-in for a long diff is not taken for the lines, and a fork's copy is marked", () => {
    const display = { fileDiff: '@@ -1 +1 @@\n-Full diff omitted\n+Saved preview', fileDiffTruncated: true }
    const fork = { forkedFrom: { sessionId: 'first' } }
    const events = qwen(call('a', 'write_file', { file_path: '/shop/a', content: 'new\n' }, '', display, fork))
    expect(workOf(events).edits).toEqual([['/shop/a', '', 'new\n']])
    expect(ofType(events, 'fileWritten')).toMatchObject([{ copiedFrom: 'first' }])
  })

  test('a command in the background of Qwen Code ends with its notification', () => {
    const text =
      '<task-notification>\n<task-id>bg_1</task-id>\n<status>failed</status>\n<result>exited with code 2</result>\n<output-tail truncated="false">a &lt; b</output-tail>'
    const events = qwen(call('a', 'run_shell_command', { command: 'make' }, 'Background shell started.\nid: bg_1\n'), {
      ...{ type: 'user', subtype: 'notification', message: { parts: [{ text }] } },
    })
    expect(workOf(events).commands).toEqual([['make', 'failed', 2, 'a < b']])
  })

  test('a request that the user aborted is no failure', () => {
    const uiEvent = { 'event.name': 'qwen-code.api_error', prompt_id: 's########1', error_type: 'APIUserAbortError' }
    const events = qwen(
      { type: 'user', message: { parts: [{ text: 'Go' }] } },
      { type: 'system', subtype: 'ui_telemetry', systemPayload: { uiEvent } },
    )
    expect(ofType(events, 'turnEnded')).toMatchObject([{ outcome: 'interrupted' }])
  })
})

describe('pi', () => {
  const read = (...messages) =>
    eventsOf(FORMATS.pi.transcript, '/a/s.jsonl', [
      { type: 'session', id: 's' },
      ...messages.flat().map((message) => ({ type: 'message', message })),
    ])
  const call = (name, input, text, more) => [
    { role: 'assistant', stopReason: 'toolUse', content: [{ type: 'toolCall', id: '1', name, arguments: input }] },
    { role: 'toolResult', toolCallId: '1', content: [{ type: 'text', text }], ...more },
  ]

  test('calls with one id are told apart, and only an error has a status', () => {
    const make = (text, isError) => call('bash', { command: 'make' }, text, { isError })
    const nested = { calls: [{ name: 'bash', arguments: { command: 'ls' }, status: 'error', error: 'Cut sho' }] }
    const events = read(
      make('No\n\nCommand exited with code 2', true),
      make('Half\n\nCommand timed out after 5 seconds', true),
      make('Command exited with code 2', false),
      call('codemode', {}, '', { nestedCalls: nested }),
    )
    expect(workOf(events).commands).toEqual([
      ['make', 'failed', 2, 'No'],
      ['make', 'unfinished', null, null],
      ['make', 'ok', 0, null],
      ['ls', null, null, null],
    ])
  })

  test('an older version has only the numbered diff of the screen', () => {
    const diff = '    ...\n  9 \ta\n-10 12 b\n+10 \n    ...\n+40 c\n    ...'
    expect(workOf(read(call('edit', { path: 'a' }, '', { details: { diff } }))).edits).toEqual([
      ['/shop/a', '', '@@\n \ta\n-12 b\n+\n@@\n+c'],
    ])
  })
})

describe('Cursor', () => {
  const read = (...rows) => eventsOf(FORMATS.cursor.transcript, '/a/agent-transcripts/s/s.jsonl', rows)
  const call = (name, input) => ({ role: 'assistant', message: { content: [{ type: 'tool_use', name, input }] } })

  test("a transcript has each edit's lines, and no command's result", () => {
    const events = read(
      call('Shell', { command: 'make' }),
      call('StrReplace', { path: '/a', old_string: 'a', new_string: 'b' }),
      call('StrReplace', { path: '/a', old_string: 'c', new_string: 'd' }),
      call('Write', { path: '/b', contents: 'new' }),
      call('Delete', { path: '/c' }),
    )
    expect(workOf(events)).toEqual({
      commands: [['make', null, null, null]],
      edits: [
        ['/a', '', '@@\n-a\n+b'],
        ['/a', '', '@@\n-c\n+d'],
        ['/b', '', 'new'],
        ['/c', 'deleted', undefined],
      ],
    })
  })

  test("a hook has an edit's lines", () => {
    const edits = [{ old_string: 'a', new_string: 'b' }]
    const payload = { conversation_id: 's', hook_event_name: 'afterFileEdit', file_path: '/a', edits }
    const { events } = cursorHook(payload, { activityOf: () => ({ turn: 'running' }) })
    expect(workOf(events).edits).toEqual([['/a', '', '@@\n-a\n+b']])
  })

  test('an error is a failure, unless the user stopped the turn', () => {
    const ended = (error) => ({ type: 'turn_ended', status: 'error', error })
    const events = read(ended('Other Models usage limit reached'), ended('User aborted request'))
    expect(events.filter(({ type }) => type !== 'context')).toEqual([
      { type: 'turnEnded', outcome: 'failed', failure: { message: 'Other Models usage limit reached' } },
      { type: 'turnEnded', outcome: 'interrupted' },
    ])
  })
})

describe('Kiro', () => {
  test.each([
    [{ content: [{ exit_status: '1', stdout: 'Out', stderr: 'Err' }] }, ['failed', 1, 'Out\nErr']],
    [{ content: [{ exit_status: 'exit status: 0', stdout: '', stderr: '' }] }, ['ok', 0, '']],
    [{ content: [{ exit_status: 'signal: 9 (SIGKILL)' }] }, ['unfinished', undefined, '']],
    [{ failed: true, content: ['Tool use was denied by the user.'] }, ['refused', undefined, undefined]],
    [{ content: ['Started'] }, [undefined, undefined, 'Started']],
  ])('the result %j is %j', (given, expected) => {
    const { result, exitCode, output } = kiroEnd(given)
    expect([result, exitCode, output]).toEqual(expected)
  })

  test("v2 has a command's exit code and an edit's lines", () => {
    const call = (toolUseId, name, input, status, content) => [
      { kind: 'AssistantMessage', data: { content: [{ kind: 'toolUse', data: { toolUseId, name, input } }] } },
      { kind: 'ToolResults', data: { content: [{ kind: 'toolResult', data: { toolUseId, status, content } }] } },
    ]
    const events = eventsOf(FORMATS.kiro.v2, '/a/s.jsonl', [
      ...call('a', 'shell', { command: 'make' }, 'success', [
        { kind: 'json', data: { exit_status: 'exit status: 2', stderr: 'No' } },
      ]),
      ...call('b', 'write', { command: 'strReplace', path: 'a', oldStr: 'a', newStr: 'b' }, 'success'),
      ...call('c', 'write', { command: 'insert', path: 'a', content: 'c' }, 'success'),
      ...call('d', 'write', { command: 'create', path: 'b', content: 'No' }, 'error'),
    ])
    expect(workOf(events)).toEqual({
      commands: [['make', 'failed', 2, 'No']],
      edits: [
        ['/shop/a', '', '@@\n-a\n+b'],
        ['/shop/a', '', '@@\n+c'],
      ],
    })
  })

  test('v3 has those too, and denials, deletions and the error of a turn', () => {
    const call = (toolCallId, toolName, args, content, status) => [
      { type: 'tool_call', toolCallId, toolName, args, status },
      { type: 'tool_result', toolCallId, content, success: true },
    ]
    const payloads = [
      ...call('a', 'execute_bash', { command: 'make' }, 'Output:\nNo\n\n\nExit Code: 2'),
      ...call('b', 'execute_bash', { command: 'rm a' }, '', 'denied'),
      ...call('c', 'fs_write', { path: 'a', text: 'new' }),
      ...call('d', 'fs_write', { path: 'b', text: 'No' }, '', 'denied'),
      ...call('e', 'delete_file', { targetFile: 'c' }),
      { type: 'session_metadata', key: 'displayError', value: { message: 'The selected model is not available.' } },
      { type: 'turn_end', stopReason: 'error' },
    ]
    const events = eventsOf(
      FORMATS.kiro.v3,
      '/a/sess_s/messages.jsonl',
      payloads.map((payload) => ({ payload })),
    )
    expect(workOf(events)).toEqual({
      commands: [
        ['make', 'failed', 2, 'No'],
        ['rm a', 'refused', null, null],
      ],
      edits: [
        ['/shop/a', '', 'new'],
        ['/shop/c', 'deleted', undefined],
      ],
    })
    expect(events.at(-1).failure).toEqual({ message: 'The selected model is not available.' })
  })
})
