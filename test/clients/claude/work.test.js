// Commands' results, edits' lines, commits, copies and failed turns. The texts are those that the client writes.
import { describe, expect, test } from 'vitest'
import { readHook } from '../../../src/clients/claude/hooks.ts'
import { readPost } from '../../../src/clients/post.ts'
import { noActivity } from '../../../src/model/activity.ts'
import { assistant, CWD, call, eventsOf, ID, reply, result, row, typed, user } from '../../support/claude.js'
import { commandsOf, editsOf, recordsOf } from '../../support/folded.js'
import { FORMATS } from '../../support/parsers.js'

const ofType = (type, rows, ...rest) => eventsOf(rows, ...rest).filter((event) => event.type === type)
const ends = (events) => commandsOf(events).map(({ result, exitCode }) => [result, exitCode])
const counts = (events) => editsOf(events).map(({ path, added, removed }) => [path, added, removed])
const bash = (command = 'make', more = {}) => call('a', 'Bash', { command }, more)
const ran = (details) => result('a', 'shown', {}, { stdout: '', stderr: '', interrupted: false, ...details })
const error = (text, more) => ({ ...result('a', text, { is_error: true }, `Error: ${text}`), ...more })
const bare = (id, text) => ({ ...result(id, text), toolUseResult: undefined })
const REJECTED = "The user doesn't want to proceed with this tool use."

describe('a command', () => {
  test.each([
    ['succeeds', ran({ stdout: 'out', stderr: 'err' }), ['ok', 0, 'out\nerr']],
    ['succeeds with no details', bare('a', 'out'), ['ok', 0, 'out']],
    ['finds nothing', ran({ returnCodeInterpretation: 'No matches found' }), ['ok', 1, '']],
    ['ends in a way that is only described', ran({ returnCodeInterpretation: 'Copied' }), ['ok', undefined, '']],
    ['fails', error('Exit code 3\nout\nerr'), ['failed', 3, 'out\nerr']],
    ['fails with words of a refusal', error(`Exit code 1\n${REJECTED}`), ['failed', 1, REJECTED]],
    [
      'times out',
      error('Exit code 143\nCommand timed out after 2m'),
      ['unfinished', 143, 'Command timed out after 2m'],
    ],
    ['is killed', error('Exit code 137'), ['unfinished', 137, '']],
    ['is interrupted', ran({ interrupted: true }), ['unfinished', undefined, '']],
    [
      'is stopped as it runs',
      error(REJECTED, { toolDenialKind: 'user-rejected', toolCallEnded: 'stopped_during_run' }),
      ['unfinished', undefined, REJECTED],
    ],
  ])('%s', (_, end, expected) => {
    const [{ result, exitCode, output }] = ofType('commandEnded', [bash(), end])
    expect([result, exitCode, output]).toEqual(expected)
  })

  test.each([
    [REJECTED, 'refused'],
    ['Permission to use Bash with command rm a.txt has been denied.', 'refused'],
    ['PreToolUse:Bash hook error: [guard]: not here', 'refused'],
    ["A hook's own reason", 'refused'],
    ['<tool_use_error>Sibling tool call errored</tool_use_error>', 'unfinished'],
    ["[Tool call interrupted: the session ended before this call's result was recorded]", 'unfinished'],
  ])('with the error %s is %s', (text, expected) => {
    expect(ends(eventsOf([bash(), error(text)]))).toEqual([[expected, null]])
  })

  test('of a version that gave no exit codes fails by its error', () => {
    expect(ends(eventsOf([bash('make', { version: '1.0.60' }), error('No rule')]))).toEqual([['failed', null]])
  })

  test('has all its text and the folder that the shell is in, and gives its output once', () => {
    const command = `cat > a <<'EOF'\n${'line\n'.repeat(5000)}EOF`
    const rows = [bash(command, { cwd: '/sub' }), ran({ stdout: 'out' }), call('b', 'Read', {}), result('b', 'text')]
    expect(ofType('commandRun', rows)).toMatchObject([{ id: 'a', command, cwd: '/sub' }])
    expect(eventsOf(rows).flatMap(({ output }) => output ?? [])).toEqual(['out', 'text'])
  })

  const notice = (status, words, job = 'j') =>
    `<task-notification>\n<task-id>${job}</task-id>\n<status>${status}</status>\n<summary>Background command "exit code 9" ${words}</summary>\n</task-notification>`
  const failed = notice('failed', 'failed with exit code 4')
  const queued = (content) => ({ type: 'queue-operation', operation: 'enqueue', content })
  const poll = call('b', 'TaskOutput', { task_id: 'j' })
  const polled = (task) => result('b', '', {}, { task: { task_id: 'j', ...task } })

  test.each([
    ['nothing', [], ['unfinished', null]],
    ['a notice', [user(notice('completed', 'completed (exit code 0)'))], ['ok', 0]],
    ['a queued notice', [queued(failed), user(failed)], ['failed', 4]],
    [
      'an attached notice',
      [row('attachment', { attachment: { type: 'queued_command', prompt: failed } })],
      ['failed', 4],
    ],
    ['the second of two notices', [user(`${notice('completed', 'completed', 'k')}\n${failed}`)], ['failed', 4]],
    ['its being stopped', [user(notice('killed', 'was stopped'))], ['unfinished', null]],
    ['a poll while it runs', [poll, polled({ status: 'running' })], ['unfinished', null]],
    ['a poll', [poll, polled({ status: 'failed', exitCode: 2 })], ['failed', 2]],
    [
      'a poll of 2.0',
      [call('b', 'BashOutput', {}), result('b', '', {}, { shellId: 'j', status: 'completed', exitCode: 0 })],
      ['ok', 0],
    ],
    [
      'a poll with no details',
      [poll, bare('b', '<task_id>j</task_id>\n<status>failed</status>\n<exit_code>5</exit_code>')],
      ['failed', 5],
    ],
  ])('in the background, followed by %s', (_, rows, expected) => {
    const moved = bare(
      'a',
      'so far\nCommand did not complete within its 1s timeout and was moved to the background (ID: j).',
    )
    for (const first of [ran({ backgroundTaskId: 'j' }), moved])
      expect(ends(eventsOf([bash(), first, ...rows]))).toEqual([expected])
  })

  test('in the background takes its output from the poll that waits for it', () => {
    const end = polled({ status: 'failed', exitCode: 4, output: 'no rule' })
    const [{ output }] = commandsOf(eventsOf([bash(), ran({ backgroundTaskId: 'j' }), poll, queued(failed), end]))
    expect(output).toBe('no rule')
  })

  const shellLine = (command, stdout, stderr, more) => [
    user(`<bash-input>${command}</bash-input>`, {}, more),
    user(`<bash-stdout>${stdout}</bash-stdout><bash-stderr>${stderr}</bash-stderr>`, {}, more),
  ]

  test.each([
    ['out', '', '2.1.358', 'ok'],
    ['', 'err', '2.1.358', 'failed'],
    ['', '', '2.1.358', null],
    ['', '\nShell cwd was reset to /a', '2.1.358', null],
    ['', 'err', '2.0.76', null],
  ])('that the user typed, with the output %j and the errors %j in %s, is %s', (stdout, stderr, version, result) => {
    expect(commandsOf(eventsOf(shellLine('make', stdout, stderr, { version })))).toMatchObject([
      { command: 'make', result },
    ])
  })

  test('that the user typed makes no edit of the session', () => {
    const command = "echo 'my own line' | tee b.txt; echo 'my own line' > a.txt"
    expect(editsOf(eventsOf([bash(command), ran({})]))).not.toEqual([])
    expect(editsOf(eventsOf(shellLine(command, 'my own line', '')))).toEqual([])
  })

  test.each([
    ['created', ['commit', 'pullRequest']],
    ['commented', ['commit']],
  ])('with a commit and a pull request that it %s', (action, expected) => {
    const url = 'https://github.com/acme/shop/pull/7'
    const rows = [
      bash('./ship'),
      ran({ gitOperation: { commit: { sha: '1ebaef3' }, pr: { url, action } } }),
      { type: 'pr-link', prUrl: url },
    ]
    expect(recordsOf(eventsOf(rows)).map(({ type }) => type)).toEqual(['command', ...expected])
  })
})

describe('an edit', () => {
  const structuredPatch = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 3, lines: ['-a', '+b', '+c', '+d'] }]
  const piece = { old_string: 'a', new_string: 'b' }
  const [edit, write] = [
    { file_path: '/f', ...piece },
    { file_path: '/f', content: 'b\nc\n' },
  ]

  test.each([
    ['Edit', edit, { structuredPatch }, [3, 1]],
    ['MultiEdit', { file_path: '/f', edits: [piece] }, { structuredPatch }, [3, 1]],
    ['Write', write, { type: 'create', structuredPatch: [] }, [2, 0]],
    ['Write', write, { type: 'update', structuredPatch }, [3, 1]],
    ['Write', write, { type: 'update', structuredPatch: [], originalFile: 'b\nc\n' }, [0, 0]],
    ['Write', write, { type: 'update', structuredPatch, userModified: true }, [2, 0]],
    ['Edit', edit, { structuredPatch, userModified: true }, [null, null]],
    ['NotebookEdit', { notebook_path: '/f', new_source: 'a\nc' }, { old_source: 'a\nb', new_source: 'a\nc' }, [1, 1]],
    ['NotebookEdit', { notebook_path: '/f', new_source: 'a\nc' }, {}, [2, 0]],
    ['mcp__filesystem__edit_file', { path: '/f', edits: [{ oldText: 'a', newText: 'b' }] }, {}, [1, 1]],
    ['mcp__acp__Write', write, {}, [2, 0]],
  ])('by %s has its lines (%#)', (name, input, details, expected) => {
    expect(counts(eventsOf([call('a', name, input), result('a', 'Done', {}, details)]))).toEqual([['/f', ...expected]])
  })

  test('whose result has no details takes its lines from its call', () => {
    const rows = [call('a', 'MultiEdit', { file_path: '/f', edits: [piece, piece] }), bare('a', 'Done')]
    expect(counts(eventsOf(rows, `/p/${ID}/subagents/agent-1.jsonl`))).toEqual([['/f', 2, 2]])
    expect(counts(eventsOf([call('r', 'Read', {}), bare('r', 'a'), ...rows]))).toEqual([['/f', 2, 2]])
  })

  test('counts for nothing if it is refused or has no result', () => {
    expect(counts(eventsOf([call('a', 'Write', write), error(REJECTED), call('b', 'Write', write)]))).toEqual([])
  })

  test('that the client saw a command make has its lines', () => {
    const bashEditDiff = {
      files: [{ filePath: '/f', hunks: structuredPatch }],
      changedFiles: ['/f', '/g'],
      deletedFiles: ['/g'],
    }
    expect(editsOf(eventsOf([bash(), ran({ bashEditDiff })]))).toMatchObject([
      { path: '/f', how: 'shell', added: 3, isDeleted: false },
      { path: '/g', how: 'shell', added: null, isDeleted: true },
    ])
  })
})

describe('a row is a copy', () => {
  const OTHER = 'aaaaaaaa-0000-4000-8000-000000000001'
  const wrote = (more) => [call('a', 'Write', { file_path: '/f', content: '' }, more), { ...result('a', ''), ...more }]
  const [own, foreign] = [wrote({ session_id: ID }), wrote({ session_id: OTHER })]
  const clear = user('<command-name>/clear</command-name>')
  const madeUp = row('assistant', {}, { message: { model: '<synthetic>', content: [] } })

  test.each([
    ['in a fork', [typed('Go'), ...foreign, madeUp, ...foreign, ...own], [OTHER, OTHER, undefined]],
    ['by the session that it names', [...wrote({ sessionId: OTHER }), ...wrote()], [OTHER, undefined]],
    [
      'after /branch only where it says so',
      [...wrote({ forkedFrom: { sessionId: OTHER } }), ...foreign],
      [OTHER, undefined],
    ],
    ['never after /clear', [clear, typed('Go'), ...foreign], [undefined]],
    [
      'never after a plan that cleared the context',
      [user('Plan', { planContent: 'Plan', sessionId: OTHER }), ...foreign],
      [undefined],
    ],
    ['never after /resume', [...own, ...foreign], [undefined, undefined]],
    ["never after /resume of an older version's session", [reply('Hello'), ...foreign], [undefined]],
  ])('%s', (_, rows, expected) => {
    expect(ofType('fileWritten', rows).map(({ copiedFrom }) => copiedFrom)).toEqual(expected)
  })

  test("never in a subagent's file", () => {
    expect(ofType('fileWritten', foreign, `/p/${ID}/subagents/agent-1.jsonl`)[0].copiedFrom).toBeUndefined()
  })
})

test.each([
  [
    "You've hit your limit",
    { error: 'rate_limit', quotaLimits: { resetsAt: 1798563234 } },
    { kind: 'usageLimit', resetsAt: 1798563234000 },
  ],
  [
    'Claude AI usage limit reached|1750000000',
    {},
    { message: 'Claude AI usage limit reached', resetsAt: 1750000000000 },
  ],
  ['Server is limiting requests (not your usage limit)', { error: 'rate_limit' }, { kind: 'overloaded' }],
  ['OAuth token has expired', { error: 'authentication_failed' }, { kind: 'auth' }],
  ['API Error', { error: 'unknown', apiErrorStatus: 529 }, { status: 529 }],
])('a turn fails with %s', (text, fields, expected) => {
  const [{ failure }] = ofType('turnEnded', [
    assistant({ type: 'text', text }, null, { isApiErrorMessage: true, ...fields }),
  ])
  expect(failure).toEqual({ message: text, ...expected })
})

describe.each([
  ['a hook', (payload) => readHook(payload, { activityOf: noActivity })],
  ['a post', (payload) => readPost(payload, () => undefined)],
])('%s tells', (_, read) => {
  const told = (...payloads) => payloads.flatMap((payload) => read({ session_id: ID, cwd: CWD, ...payload }).events)
  const make = { tool_name: 'Bash', tool_input: { command: 'make' } }

  test("each command's result, also with no ids", () => {
    const events = told(
      { ...make, hook_event_name: 'PreToolUse' },
      { ...make, hook_event_name: 'PostToolUse', tool_response: { stdout: '', interrupted: false } },
      { ...make, hook_event_name: 'PostToolUseFailure', error: 'Exit code 3\nerr' },
      { ...make, hook_event_name: 'PostToolUseFailure', error: 'Stopped', is_interrupt: true },
    )
    expect(ends(events)).toEqual([
      ['ok', 0],
      ['failed', 3],
      ['unfinished', null],
    ])
  })

  test('the lines of an edit that worked', () => {
    const edit = (file_path) => ({ tool_name: 'Edit', tool_input: { file_path, old_string: 'a', new_string: 'b\nc' } })
    const events = told(
      { ...edit('/f'), hook_event_name: 'PostToolUse' },
      { ...edit('/g'), hook_event_name: 'PostToolUseFailure' },
    )
    expect(counts(events)).toEqual([['/f', 2, 1]])
  })

  test('why a turn failed', () => {
    const events = told({ hook_event_name: 'StopFailure', error: 'rate_limit', last_assistant_message: 'Limit hit' })
    expect(events.at(-1).failure).toEqual({ kind: 'usageLimit', message: 'Limit hit' })
  })
})

describe('Qoder', () => {
  const qoderEvents = (rows) => eventsOf(rows, undefined, FORMATS.qoder.transcript)

  test.each([
    [{ kind: 'completed', exitCode: 0 }, ['ok', 0]],
    [{ kind: 'completed', exitCode: 2 }, ['failed', 2]],
    [{ kind: 'completed', exitCode: 1, returnCodeInterpretation: 'No matches found' }, ['ok', 1]],
    [{ kind: 'cancelled' }, ['unfinished', null]],
    [{ kind: 'backgrounded', taskId: 'j' }, ['unfinished', null]],
  ])("has a command's end in its details: %j", (details, expected) => {
    expect(ends(qoderEvents([bash('make', { version: '1.1.52' }), ran(details)]))).toEqual([expected])
  })

  test("has its IDE's edits by their calls, and no results of its commands", () => {
    const used = (name, input) => [
      call(name, name, input, { version: undefined }),
      { ...result(name, 'ok'), version: undefined },
    ]
    const events = qoderEvents([
      ...used('run_in_terminal', { command: 'make' }),
      ...used('search_replace', { file_path: '/f', replacements: [{ original_text: 'a', new_text: 'b' }] }),
      ...used('delete_file', { file_path: '/g' }),
    ])
    expect(ends(events)).toEqual([[null, null]])
    expect(editsOf(events)).toMatchObject([
      { path: '/f', added: 1, removed: 1 },
      { path: '/g', isDeleted: true },
    ])
  })
})
