import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { history } from '../../../src/clients/claude/records/history.ts'
import { advance, noActivity } from '../../../src/model/activity.ts'
import { CWD, call, eventsOf, ID, reply, result, row, typed, user } from '../../support/claude.js'

const ofType = (type, events) => events.filter((event) => event.type === type)
const prompts = (...rows) => ofType('prompt', eventsOf(rows)).map(({ text }) => text)
const activityOf = (...rows) => {
  const activity = noActivity()
  for (const event of eventsOf(rows)) advance(activity, event, event.at ?? 0)
  return activity
}
const OLD = { version: '2.0.76' }

describe('prompts are what the person typed', () => {
  test.each([
    '[Request interrupted by user]',
    '<command-name>/exit</command-name> shows up in my log',
    '<bash-input>ls</bash-input>',
    '<task-notification> is what?',
  ])('even %s', (text) => {
    expect(prompts(typed(text))).toEqual([text])
    expect(prompts(user(text, { thinkingMetadata: {} }))).toEqual([text])
    expect(prompts(user(text))).toEqual([])
  })

  test('a custom command reads as it was typed', () => {
    const markup =
      '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>a < b</command-args>'
    expect(prompts(typed(markup), user(markup), user('Its expansion', { isMeta: true }))).toEqual([
      '/fix a < b',
      '/fix a < b',
    ])
  })

  test("without an editor's notes or a compaction's summary", () => {
    const blocks = ['<ide_opened_file>a.ts</ide_opened_file>', 'Fix it'].map((text) => ({ type: 'text', text }))
    expect(prompts(typed(blocks), user('So far...', { isCompactSummary: true }))).toEqual(['Fix it'])
  })

  test('one typed during a turn counts once', () => {
    const queue = (operation, content) => ({ type: 'queue-operation', operation, content })
    const queued = (prompt, commandMode) =>
      row('attachment', { attachment: { type: 'queued_command', prompt, commandMode } })
    const handedOver = [queue('enqueue', 'B'), queue('remove')]
    expect(prompts(typed('A'), ...handedOver, queued('B', 'prompt'), queued('done', 'task-notification'))).toEqual([
      'A',
      'B',
    ])
    const waited = [queue('enqueue', 'C'), queue('dequeue'), user('C', {}, OLD)]
    const takenBack = [queue('enqueue', 'D'), queue('popAll')]
    expect(prompts(user('A', {}, OLD), ...takenBack, ...handedOver, ...waited)).toEqual(['A', 'B', 'C'])
  })

  test('the history keeps the words after a path or a custom command, and no command of the client', () => {
    const kept = ['/etc/hosts is wrong', '/tmp is full', '/plugin:run x', '/fix-issue 12']
    const lines = ['/exit ', '/cost', '/model opus', '/rename Team greeting', '!ls', ...kept]
    const entries = lines.map((display) => ({ display, sessionId: ID }))
    expect(ofType('prompt', eventsOf(entries, '', history)).map(({ text }) => text)).toEqual(kept)
  })
})

describe('a turn', () => {
  test('goes on when a Stop hook objects', () => {
    const objection = [
      user('Stop hook feedback:\nMore', { isMeta: true }),
      row('system', { subtype: 'stop_hook_summary', hookErrors: ['More'] }),
    ]
    expect(activityOf(typed('A'), reply('Done'), ...objection).turn).toBe('running')
  })

  test('of a shell command ends with its output, unless the model answers it', () => {
    const [input, output] = ['<bash-input>ls</bash-input>', '<bash-stdout>a</bash-stdout>']
    expect(activityOf(user(input), user(output)).turn).toBe('completed')
    expect(activityOf(user(input), user(output, { turnOrigin: 'human' })).turn).toBe('running')
  })

  test("does not inherit a killed turn's question", () => {
    expect(activityOf(typed('A'), call('a', 'AskUserQuestion', {}), typed('B')).openTools).toEqual([])
  })

  test('may be over after a reply with no stop reason', () => {
    expect(activityOf(typed('A'), reply('Done', null))).toMatchObject({ turn: 'running', mayBeOver: true })
  })
})

describe('calls', () => {
  test('a file counts as written only once the edit has worked', () => {
    const edits = ['a', 'b', 'c'].map((id) => call(id, 'Edit', { file_path: `/${id}` }))
    const events = eventsOf([...edits, result('b', 'ok'), result('a', 'no', { is_error: true })])
    expect(ofType('fileWritten', events)).toMatchObject([{ path: '/b' }])
  })

  test('tasks are created, changed and deleted', () => {
    const create = (id, subject) => [call(id, 'TaskCreate', { subject }), result(id, '', {}, { task: { id } })]
    const update = (taskId, status) => call('u', 'TaskUpdate', { taskId, status })
    const { todos } = activityOf(
      ...create('1', 'Parse'),
      ...create('2', 'Drop'),
      update('1', 'completed'),
      update('2', 'deleted'),
    )
    expect(todos).toEqual([{ id: '1', content: 'Parse', status: 'completed' }])
  })

  test.each([
    ['Bash', { description: 'Test', command: 'npm test\nnpm run lint' }, 'npm test'],
    ['Grep', { path: 'src', pattern: 'TODO' }, 'TODO'],
    ['AskUserQuestion', { questions: [{ question: 'Which?' }] }, 'Which?'],
    ['mcp__x__y', { anything: 1 }, ''],
  ])('%s is described in a line', (name, input, detail) => {
    expect(activityOf(call('a', name, input)).openTools).toMatchObject([{ name, detail }])
  })
})

describe('a session', () => {
  test('keeps its first folder, follows its branch, and does not take HEAD for one', () => {
    const rows = [
      typed('A'),
      reply('B', null, { cwd: '/else' }),
      typed('C', { gitBranch: 'HEAD' }),
      typed('D', { gitBranch: 'fix' }),
    ]
    expect(ofType('context', eventsOf(rows))).toMatchObject([
      { cwd: CWD, branch: 'main' },
      { cwd: CWD, branch: 'fix' },
    ])
  })

  test.each([
    [`/p/${ID} copy.jsonl`, { session: ID, role: 'transcript' }],
    ['/p/agent-a1.jsonl', { session: ID, role: 'subagent', agent: 'a1' }],
    ['C:\\p\\s\\subagents\\workflows\\w\\agent-a1.jsonl', { session: 's', role: 'subagent', agent: 'a1' }],
  ])('is found for %s', (path, fragment) => {
    expect(eventsOf([user('A')], path).at(-1).fragment).toEqual(fragment)
  })

  test('takes no prompt from a subagent whose rows stand among its own', () => {
    expect(eventsOf([user('Survey', {}, { isSidechain: true })]).at(-1).fragment.role).toBe('subagent')
  })
})

test('a field of any other type costs that field at most', () => {
  const rows = [
    typed('A'),
    call('a', 'TodoWrite', { todos: [{ content: 'T' }] }),
    call('b', 'Write', { file_path: '/b' }),
    result('b', 'ok'),
    reply('B'),
  ]
  const keys = [...new Set(JSON.stringify(rows).match(/\w+(?=":)/g))]
  const readsOn = (key, junk) => {
    const drifted = JSON.parse(JSON.stringify(rows, (each, value) => (each === key ? junk : value)))
    expect(prompts(...drifted, typed('Z')).at(-1)).toBe('Z')
  }
  fc.assert(fc.property(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), readsOn), { seed: 2, numRuns: 1000 })
})
