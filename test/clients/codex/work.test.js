// Commands' results, edits' lines and failed turns. The texts are those that Codex writes.
import { describe, expect, test } from 'vitest'
import { readHook } from '../../../src/clients/codex/hooks.ts'
import { rollout } from '../../../src/clients/codex/records/rollout.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { call, event, eventsOf, header, ID, item, record, response, result, T0, valuesOf } from '../../support/codex.js'
import { commandsOf, editsOf } from '../../support/folded.js'

const ends = (records) =>
  commandsOf(eventsOf(records)).map(({ command, result, exitCode }) => [command, result, exitCode])
const exec = (cmd = 'make', id = 'c') => call(id, 'exec_command', { cmd })
const chunk = (state, output = '') =>
  `Chunk ID: 1a\nWall time: 0.5 seconds\nProcess ${state}\nOriginal token count: 2\nOutput:\n${output}`
const ended = (id, cmd, exit_code, more) =>
  item('CommandExecution', {
    id,
    command: ['bash', '-lc', cmd],
    status: exit_code ? 'failed' : 'completed',
    exit_code,
    ...more,
  })
const RUNNING = 'running with session ID 7'
const REJECTED = 'exec_command failed: CreateProcess { message: "Rejected(\\"`rm -rf a` rejected: not permitted\\")" }'
const DENIED = 'ExecToolCallOutput { exit_code: 128, aggregated_output: StreamOutput { text: "no \\"lock\\"\\n" } }'

describe('a command', () => {
  test.each([
    [chunk('exited with code 0', 'Exit code: 1\n'), ['ok', 0, 'Exit code: 1\n']],
    [`Command: bash -lc 'a\nb'\n${chunk('exited with code 3', 'err')}`, ['failed', 3, 'err']],
    ['Exit code: 2\nWall time: 1 seconds\nTotal output lines: 9\nOutput:\nerr', ['failed', 2, 'err']],
    ['{"output":"err","metadata":{"exit_code":1}}', ['failed', 1, 'err']],
    ['Exit code: 124\nWall time: 9 seconds\nOutput:\ncommand timed out', ['unfinished', 124, 'command timed out']],
    [chunk('exited with code 137'), ['unfinished', 137, '']],
    [chunk(RUNNING, 'first'), ['unfinished', undefined, 'first']],
    ['aborted by user after 1.2s', ['unfinished', undefined, 'aborted by user after 1.2s']],
    ['exec command rejected by user', ['refused', undefined, 'exec command rejected by user']],
    [REJECTED, ['refused', undefined, REJECTED]],
    [`exec_command failed for \`make\`: SandboxDenied { output: ${DENIED} }`, ['failed', 128, 'no "lock"\n']],
    [`exec_command failed: CreateProcess { message: ${JSON.stringify(DENIED)} }`, ['failed', 128, 'no "lock"\n']],
  ])('with the result %j', (text, expected) => {
    const events = eventsOf([exec(), result('c', text)]).filter(({ output }) => output !== undefined)
    expect(events.map(({ result, exitCode, output }) => [result, exitCode, output])).toEqual([expected])
  })

  test('that runs on ends with the poll that sees it exit, and has what it printed before', () => {
    const poll = (id, text) => [call(id, 'write_stdin', { session_id: 7 }), result(id, text)]
    const records = [
      exec(),
      result('c', chunk(RUNNING, 'first\n')),
      ...poll('p', 'write_stdin failed: stdin is closed'),
    ]
    expect(ends(records)).toEqual([['make', 'unfinished', null]])
    const all = [...records, ...poll('q', chunk('exited with code 4', 'second'))]
    expect(commandsOf(eventsOf(all))).toMatchObject([{ result: 'failed', exitCode: 4, output: 'first\nsecond' }])
  })

  test('that runs on leaves no secret in the state', () => {
    const state = rollout.start(`rollout-${ID}.jsonl`)
    const secret = `ghp_${'a1B2'.repeat(9)}`
    for (const each of [exec(`deploy ${secret}`), result('c', chunk(RUNNING, secret))])
      rollout.read(each, state, () => {})
    expect(state.commands).toHaveLength(1)
    expect(JSON.stringify(state)).not.toContain(secret)
  })

  test('that outlives its turn ends by its event', () => {
    const records = [
      exec(),
      result('c', 'aborted by user'),
      event('turn_aborted'),
      event('task_started'),
      ended('c', 'make', 0),
    ]
    expect(ends(records)).toEqual([['make', 'ok', 0]])
  })

  test('starts in the folder that its call or its event names, and before that event', () => {
    const records = [
      record('turn_context', { cwd: '/now' }),
      call('c', 'shell', { command: ['ls'], workdir: 'sub' }),
      ended('d', 'pwd', 0, { cwd: 'file:///my%20code', duration: { secs: 2, nanos: 5e8 } }),
      ended('e', 'dir', 0, { cwd: 'file:///C:/code' }),
    ]
    expect(valuesOf(records, 'commandRun', 'cwd')).toEqual(['/now/sub', '/my code', 'C:\\code'])
    expect(valuesOf(records, 'commandRun', 'at')).toEqual([T0, T0 - 2500, T0])
  })

  test("that the user typed is not taken for the model's, and makes no edit of the session", () => {
    const cmd = "echo 'my own line' > a.txt"
    const records = [exec(cmd), ended('u', cmd, 0, { source: 'user_shell' })]
    expect(ends(records)).toEqual([
      [cmd, 'unfinished', null],
      [cmd, 'ok', 0],
    ])
    expect(editsOf(eventsOf(records))).toEqual([])
  })
})

describe('in code mode', () => {
  const script = (input) => response('custom_tool_call', { call_id: 'c', name: 'exec', input })
  const printed = (how, text) => result('c', [{ text: `Script ${how}\nWall time 0.1 seconds\nOutput:\n` }, { text }])
  const lone = script('text(await tools.exec_command({"cmd":"make","workdir":"/sub"}))')
  const paginated = header({ history_mode: 'paginated' })
  const exited = printed('completed', '{"chunk_id":"1a","exit_code":2,"output":"err"}')
  const running = printed('completed', '{"chunk_id":"1a","session_id":7,"output":""}')

  test.each([
    ['ends', [lone, ended('exec-1', 'make', 2), exited], [['make', 'failed', 2]]],
    ['is refused by a rule', [lone, printed('failed', `Script error:\n${REJECTED}`)], [['make', 'refused', null]]],
    [
      'is declined',
      [lone, ended('exec-1', 'make', undefined, { status: 'declined' }), result('c', 'aborted')],
      [['make', 'refused', null]],
    ],
    ['runs on', [lone, running], [['make', 'unfinished', null]]],
    ['ends later', [lone, running, ended('exec-1', 'make', 0, { process_id: '7' })], [['make', 'ok', 0]]],
    [
      'runs on beside another',
      [lone, running, ended('exec-2', 'make', 0, { process_id: '8' })],
      [
        ['make', 'unfinished', null],
        ['make', 'ok', 0],
      ],
    ],
    [
      'is put together',
      [script('await tools.exec_command({cmd: "make " + goal})'), ended('exec-1', 'make all', 0)],
      [['make all', 'ok', 0]],
    ],
    ['is never reached', [script('if (no) await tools.exec_command({cmd: "make"})'), printed('completed', '')], []],
  ])('a command that %s', (_, records, expected) => {
    expect(ends([paginated, ended('exec-0', 'ls', 0), ...records]).slice(1)).toEqual(expected)
  })

  test("a rollout's first command counts once", () => {
    expect(ends([paginated, lone, printed('failed', `Script error:\n${REJECTED}`)])).toEqual([
      ['make', 'refused', null],
    ])
    expect(ends([paginated, lone, running, ended('exec-1', 'make', 0)])).toEqual([['make', 'ok', 0]])
  })

  test('a version with no events has the result of a lone command, and each version gives its output once', () => {
    expect(ends([lone, exited])).toEqual([['make', 'failed', 2]])
    for (const records of [
      [lone, exited],
      [paginated, lone, ended('exec-1', 'make', 2, { aggregated_output: 'err' }), exited],
    ])
      expect(eventsOf(records).flatMap(({ output }) => output || [])).toEqual(['err'])
  })
})

describe('a patch', () => {
  const patch =
    '*** Begin Patch\n*** Delete File: gone\n*** Update File: old\n*** Move to: new\n@@\n-a\n+b\n+c\n*** End Patch'
  const APPLIED = 'Success. Updated the following files:\n'
  const edits = (events) =>
    editsOf(events).map(({ path, added, removed, isDeleted, movedFrom }) => [
      path,
      added,
      removed,
      isDeleted,
      movedFrom,
    ])
  const folder = record('turn_context', { cwd: '/now' })
  const applied = call('c', 'apply_patch', { input: patch })
  const moved = ['/now/new', 2, 1, false, '/now/old']
  const byText = [['/now/gone', null, null, true, null], moved]

  test('has the lines of its record, once', () => {
    const changes = {
      '/now/gone': { type: 'delete', content: 'x\ny\n' },
      '/now/old': { type: 'update', unified_diff: '@@ -1 +1,2 @@\n-a\n+b\n+c\n', move_path: '/now/new' },
      '/now/added': { type: 'add', content: 'x\n' },
    }
    const records = [
      folder,
      applied,
      event('patch_apply_end', { call_id: 'c', success: true, changes }),
      result('c', APPLIED),
    ]
    expect(edits(eventsOf(records))).toEqual([
      ['/now/gone', 0, 2, true, null],
      moved,
      ['/now/added', 1, 0, false, null],
    ])
  })

  test('with no record has those of its text, if it was applied', () => {
    expect(edits(eventsOf([folder, applied, result('c', APPLIED)]))).toEqual(byText)
    expect(edits(eventsOf([folder, applied, result('c', 'apply_patch verification failed')]))).toEqual([])
  })

  test('that a shell applies along with other commands is a command too', () => {
    const cmd = `apply_patch <<'EOF'\n${patch}\nEOF\nmake`
    const records = [folder, exec(cmd), ended('c', cmd, 2), result('c', chunk('exited with code 2', APPLIED))]
    expect(ends(records)).toEqual([[cmd, 'failed', 2]])
    expect(edits(eventsOf(records))).toEqual(byText)
  })

  test('in a hook has those of its text', () => {
    const payload = {
      session_id: ID,
      cwd: '/now',
      hook_event_name: 'PostToolUse',
      tool_name: 'apply_patch',
      tool_input: { command: patch },
    }
    expect(edits(readHook(payload, { activityOf: noActivity }).events)).toEqual(byText)
  })
})

describe('a failed turn', () => {
  const limits = event('token_count', {
    rate_limits: {
      primary: { used_percent: 100, resets_at: 1798563231 },
      secondary: { used_percent: 21, resets_at: 1798882860 },
    },
  })

  test.each([
    [
      { message: 'Limit hit', codex_error_info: 'usage_limit_exceeded' },
      { message: 'Limit hit', kind: 'usageLimit', resetsAt: 1798563231000 },
    ],
    [
      { message: 'No room', codex_error_info: 'context_window_exceeded' },
      { message: 'No room', kind: 'context' },
    ],
    [
      { message: 'Gave up', codex_error_info: { response_too_many_failed_attempts: { http_status_code: 503 } } },
      { message: 'Gave up', status: 503 },
    ],
    [{ message: '{"error":{"message":"Bad input"}}', codex_error_info: 'other' }, { message: 'Bad input' }],
  ])('has its reason (%#)', (error, expected) => {
    for (const end of [[event('task_complete', { error })], [event('error', error), event('task_complete')]]) {
      const next = [event('task_started'), event('task_complete')]
      expect(valuesOf([event('task_started'), limits, ...end, ...next], 'turnEnded', 'failure')).toEqual([
        expected,
        undefined,
      ])
    }
  })
})
