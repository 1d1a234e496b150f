import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { rollout } from '../../../src/clients/codex/records/rollout.ts'
import {
  activityOf,
  call,
  event,
  eventsOf,
  header,
  ID,
  idAt,
  item,
  response,
  result,
  T0,
  valuesOf,
} from '../../support/codex.js'

const started = event('task_started', { turn_id: 't1' })
const typed = (text, turn) => item('UserMessage', { content: [{ type: 'text', text }] }, turn)
const script = (input) => response('custom_tool_call', { call_id: 'c', name: 'exec', input })
const prompts = (records) => valuesOf(records, 'prompt', 'text')

describe('prompts', () => {
  test('only what the person typed is a prompt', () => {
    const records = [
      response('message', { role: 'user', content: [{ type: 'input_text', text: '<environment_context>' }] }),
      event('user_message', { message: 'AGENTS.md', kind: 'user_instructions' }),
      typed('<div> is misaligned'),
      typed('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nfix it\n'),
    ]
    expect(prompts(records)).toEqual(['<div> is misaligned', 'fix it'])
  })

  test('the history leaves out slash commands and shell lines, but not a path', () => {
    const lines = ['/model fast', '!ls', '/quit', '/etc/hosts is wrong', '/tmp is full'].map((text) => ({
      session_id: ID,
      ts: 5,
      text,
    }))
    expect(eventsOf(lines, 'history')).toEqual([
      { session: ID, role: 'history', type: 'prompt', text: '/etc/hosts is wrong', at: 5000 },
      { session: ID, role: 'history', type: 'prompt', text: '/tmp is full', at: 5000 },
    ])
  })

  test('a rollout whose header is lost is known by its file name', () => {
    expect(eventsOf([typed('hello')])).toMatchObject([{ session: ID, role: 'transcript', text: 'hello' }])
  })
})

describe('turns', () => {
  test('records that land after an interruption do not start the turn again', () => {
    const late = [
      typed('go', 't1'),
      call('c', 'exec_command', { cmd: 'ls' }),
      item('CommandExecution', { command: ['ls'] }),
    ]
    const records = [started, event('turn_aborted', { turn_id: 't1' }), ...late]
    expect(activityOf(records)).toMatchObject({ turn: 'interrupted', openTools: [] })
    expect(prompts(records)).toEqual(['go'])
  })

  test('a failure is known from either of its records, and ends with the next turn', () => {
    const done = event('task_complete')
    expect(activityOf([started, event('task_complete', { error: { message: 'no' } })]).turn).toBe('failed')
    expect(activityOf([started, event('error'), done]).turn).toBe('failed')
    expect(activityOf([started, event('error'), done, started, done]).turn).toBe('completed')
  })

  test('a plan waits for an answer only once its turn has completed', () => {
    const proposed = [started, item('Plan', { text: '# Add a guide\n\n1. Write it' })]
    expect(activityOf(proposed).waiting).toBeNull()
    expect(activityOf([...proposed, event('task_complete')]).waiting).toMatchObject({
      reason: 'plan',
      detail: 'Add a guide',
    })
    expect(activityOf([...proposed, event('turn_aborted')]).waiting).toBeNull()
  })

  test('where turns are not recorded, a reply may be the last', () => {
    const exchange = [event('user_message', { message: 'hi' }), event('agent_message', { message: 'hello' })]
    expect(activityOf(exchange).mayBeOver).toBe(true)
    expect(activityOf([started, ...exchange]).mayBeOver).toBe(false)
  })
})

describe('tools', () => {
  test.each([
    [script('text(await tools.exec_command({"cmd":"echo \\"a\\""}))'), { name: 'exec_command', detail: 'echo "a"' }],
    [script("await tools.exec_command({ cmd: 'npm test' })"), { name: 'exec_command', detail: 'npm test' }],
    [script('tools.apply_patch("*** Begin Patch\\n*** Add File: a.ts\\n+x")'), { name: 'apply_patch', detail: 'a.ts' }],
    [call('c', 'shell', { command: ['bash', '-lc', 'ls -l'] }), { name: 'shell', detail: 'ls -l' }],
    [call('c', 'request_user_input', { questions: [{ question: 'Red?' }] }), { asks: 'question', detail: 'Red?' }],
  ])('a running call says what it does (%#)', (record, tool) => {
    expect(activityOf([started, record]).openTools).toMatchObject([tool])
  })

  test('the todo list is read from a direct call and from a script', () => {
    const todos = [{ content: 'Write', status: 'in_progress' }]
    expect(activityOf([call('c', 'update_plan', { plan: [{ step: 'Write', status: 'in_progress' }] })]).todos).toEqual(
      todos,
    )
    expect(
      activityOf([script('tools.update_plan({ plan: [{ step: "Write", status: "in_progress" }] })')]).todos,
    ).toEqual(todos)
  })

  test('a command counts once, also when it was declined', () => {
    const run = (id, status) => [
      call(id, 'exec_command', { cmd: id }),
      item('CommandExecution', { command: ['/bin/zsh', '-lc', id], status }),
      result(id),
    ]
    const records = [started, ...run('ls', 'completed'), ...run('rm', 'declined'), ...run('make', 'failed')]
    expect(valuesOf(records, 'commandRun', 'command')).toEqual(['ls', 'rm', 'make'])
    expect(valuesOf(records, 'commandEnded', 'result')).toEqual(['ok', 'refused', 'failed'])
    expect(valuesOf(records, 'toolEnded', 'failed')).toEqual([false, true, true])
  })

  const patchText = (file) => `*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch`
  const heredoc = `apply_patch <<'EOF'\n${patchText('a.ts')}\nEOF`
  const APPLIED = 'Success. Updated the following files:\nA a.ts'

  test.each([
    [response('custom_tool_call', { call_id: 'c', name: 'apply_patch', input: patchText('a.ts') }), '/now/a.ts'],
    [call('c', 'apply_patch', { input: patchText('a.ts') }), '/now/a.ts'],
    [call('c', 'apply_patch', { input: patchText('/else/a.ts') }), '/else/a.ts'],
    [call('c', 'apply_patch', { input: '*** Update File: a.ts\n*** Move to: b.ts\n' }), '/now/b.ts'],
    [call('c', 'container.exec', { cmd: ['apply_patch', patchText('a.ts')] }), '/now/a.ts'],
    [call('c', 'shell', { command: ['bash', '-lc', heredoc], workdir: '/else' }), '/else/a.ts'],
    [call('c', 'shell_command', { command: `cd "my lib" && ${heredoc}` }), '/now/my lib/a.ts'],
    [call('c', 'exec_command', { cmd: `cd ../lib && ${heredoc}`, workdir: 'src' }), '/now/lib/a.ts'],
    [
      response('local_shell_call', { call_id: 'c', action: { command: [heredoc], working_directory: '/b' } }),
      '/b/a.ts',
    ],
  ])('a patch that leaves no record of its own is placed by its turn and its call (%#)', (record, path) => {
    const turn = { type: 'turn_context', payload: { cwd: '/now' } }
    for (const output of [APPLIED, { content: APPLIED }, [{ type: 'input_text', text: APPLIED }]])
      expect(valuesOf([header(), turn, record, result('c', output)], 'fileWritten', 'path')).toEqual([path])
  })

  test('a version that records patches and `!` lines, but not commands, loses no command and doubles no patch', () => {
    const records = [
      event('exec_command_end', { command: ['pwd'], source: 'user_shell' }),
      call('p', 'apply_patch', { input: patchText('a.ts') }),
      event('patch_apply_end', { success: true, changes: { '/a.ts': { type: 'add' } } }),
      result('p', APPLIED),
      call('l', 'exec_command', { cmd: 'ls' }),
      result('l'),
      script('await tools.exec_command({ cmd: "make" }); await tools.exec_command({ cmd: "make test" })'),
      result('c'),
    ]
    expect(valuesOf(records, 'commandRun', 'command')).toEqual(['pwd', 'ls', 'make', 'make test'])
    expect(valuesOf(records, 'fileWritten', 'path')).toEqual(['/a.ts'])
  })

  test('a moved file is written under its new name, and a deleted or declined one is not written', () => {
    const changes = { '/a': { type: 'update', move_path: '/b' }, '/c': { type: 'delete' } }
    const records = [
      item('FileChange', { changes, status: 'completed' }),
      item('FileChange', { changes: { '/d': { type: 'add' } }, status: 'declined' }),
    ]
    expect(valuesOf(records, 'fileWritten', 'path')).toEqual(['/b'])
  })

  test('where effects are not recorded, they come from calls that succeeded', () => {
    const patch = (id) => call(id, 'shell', { command: ['apply_patch', `*** Begin Patch\n*** Add File: ${id}\n+x`] })
    const records = [
      [call('1', 'shell', { command: ['ls'] }), result('1', 'a.ts')],
      [call('2', 'shell', { command: ['rm'] }), result('2', 'exec command rejected by user')],
      [patch('good.ts'), result('good.ts', 'Success. Updated the following files:\nA good.ts')],
      [patch('bad.ts'), result('bad.ts', 'apply_patch verification failed')],
    ].flat()
    expect(valuesOf(records, 'commandRun', 'command')).toEqual(['ls', 'rm'])
    expect(valuesOf(records, 'fileWritten', 'path')).toEqual(['good.ts'])
  })
})

describe('forks', () => {
  const parent = header({ id: idAt(T0 - 60_000), cwd: '/code/parent' })
  const turn = (message, turn_id, at) => [
    event('task_started', { turn_id }, at),
    event('user_message', { message }, at),
  ]

  test('replayed turns are told by their ids, however soon the fork goes on', () => {
    const records = [header(), parent, ...turn('old', idAt(T0 - 50_000)), ...turn('new', idAt(T0 + 5))]
    expect(prompts(records)).toEqual(['new'])
    expect(eventsOf(records).filter(({ type }) => type === 'context')).toMatchObject([
      { session: ID, cwd: '/code/shop' },
    ])
  })

  test('without such ids, they are told by being written in one burst', () => {
    const records = [
      header(),
      parent,
      ...turn('old', '1', T0 + 3),
      ...turn('new', '2', T0 + 4000),
      ...turn('next', '3', T0 + 4001),
    ]
    expect(prompts(records)).toEqual(['new', 'next'])
  })

  test("a command that comes before the fork's first turn is its own", () => {
    const review = event('entered_review_mode', { target: { instructions: 'cents' } }, T0 + 4000)
    const records = [header(), parent, ...turn('old', idAt(T0 - 50_000)), review, ...turn('cents', idAt(T0 + 4001))]
    expect(prompts(records)).toEqual(['/review cents'])
  })

  test('a fork that points to its parent loses none of its own prompts', () => {
    expect(prompts([header({ forked_from_id: 'p', history_base: {} }), typed('new')])).toEqual(['new'])
  })
})

describe('subagents', () => {
  const work = [typed('do this part'), item('FileChange', { changes: { '/a': { type: 'add' } }, status: 'completed' })]

  test.each([
    { session_id: 'root', parent_thread_id: 'middle' },
    { source: { subagent: { thread_spawn: { parent_thread_id: 'root' } } } },
  ])('their edits go to the session, and their instructions are not prompts (%#)', (fields) => {
    expect(eventsOf([header(fields), started, ...work])).toMatchObject([
      { type: 'turnStarted' },
      { type: 'note', text: 'do this part' },
      { session: 'root', role: 'subagent', agent: ID, type: 'fileWritten', path: '/a' },
    ])
  })

  test('a task that comes as a message between agents is searched, and the answer to it is not doubled', () => {
    const message = response('agent_message', { content: [{ type: 'input_text', text: 'write it' }] })
    expect(valuesOf([header({ parent_thread_id: 'root' }), message], 'note', 'text')).toEqual(['write it'])
    expect(valuesOf([header(), message], 'note', 'text')).toEqual([])
  })

  test.each([
    { source: { subagent: 'memory_consolidation' } },
    { source: 'vscode', thread_source: 'ambient_suggestions' },
    { source: { subagent: { other: 'guardian' } }, parent_thread_id: 'root' },
    { source: { internal: 'guardian' }, session_id: 'root' },
  ])('a thread that Codex runs for itself is no session, and no part of one (%#)', (fields) => {
    expect(eventsOf([header(fields), ...work])).toMatchObject([{ type: 'skipped' }])
  })
})

describe('what is not understood', () => {
  test('is named by its types, and what is passed over on purpose is not', () => {
    const records = [
      [event('token_count'), item('Reasoning'), response('ghost_snapshot'), { type: 'world_state', payload: {} }],
      [event('novel'), item('Novel'), response('novel'), { type: 'novel', payload: {} }, { type: 'bare' }, {}],
    ].flat()
    expect(valuesOf(records, 'unknown', 'name')).toEqual([
      ...['event_msg/novel', 'event_msg/item_completed/Novel', 'response_item/novel'],
      ...['novel', 'bare', 'untyped'],
    ])
  })

  test("is put down to the version in the file's own header", () => {
    const [state, said] = [rollout.start(''), []]
    for (const record of [header({ cli_version: '0.118.0' }), header({ id: 'parent', cli_version: '0.99.0' })])
      rollout.read(record, state, (_, { version }) => version && said.push(version))
    expect(said).toEqual(['0.118.0'])
  })
})

test('fields of any type cause no error, and no event without its text', () => {
  const kinds =
    'task_started user_message agent_message exec_command_end patch_apply_end function_call custom_tool_call function_call_output Plan entered_review_mode exited_review_mode thread_goal_updated thread_name_updated'
  const fields =
    'id message content text command changes status name input arguments call_id output turn_id source git goal target prompt review_output thread_name'
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('exec', 'shell', 'update_plan', 'completed', 'request_user_input'),
  )
  const anyRecord = fc
    .tuple(
      fc.constantFrom(event, response, item, (_, rest) => header(rest)),
      fc.constantFrom(...kinds.split(' ')),
      fc.dictionary(fc.constantFrom(...fields.split(' ')), value),
    )
    .map(([make, kind, rest]) => make(kind, rest))
  fc.assert(
    fc.property(fc.array(anyRecord), (records) => {
      for (const said of eventsOf(records)) {
        for (const key of ['session', 'text', 'command', 'path', 'detail'])
          if (key in said) expect(said[key]).toBeTypeOf('string')
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})
