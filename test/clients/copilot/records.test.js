// What was typed and written, in each layout and version. The records are made up in the shapes that Copilot writes.
import { readFileSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { copilot } from '../../../src/clients/copilot/index.ts'
import { transcript } from '../../../src/clients/copilot/transcript.ts'
import { parseObject } from '../../../src/model/json.ts'
import { lister } from '../../../src/system/files.ts'
import { sandboxWith } from '../../support/inputs.js'
import { readRecords } from '../../support/parsers.js'
import { createSandbox } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'

const T = Date.UTC(2026, 0, 1)
const ID = 'aaaaaaaa-0000-4000-8000-000000000001'
const FILE = `.copilot/session-state/${ID}/events.jsonl`
const iso = (seconds) => new Date(T + seconds * 1000).toISOString()

const records = (events) => events.map(([type, data, more], at) => ({ type, data, timestamp: iso(at), ...more }))
const lines = (...events) =>
  `${records(events)
    .map((record) => JSON.stringify(record))
    .join('\n')}\n`
const read = (...events) => readRecords(transcript, FILE, records(events))
const ofType = (wanted, events) => read(...events).flatMap(({ event }) => (event.type === wanted ? event : []))
/** Prompts as they are, words of a dialog in brackets and notes in parentheses. */
const said = (...events) =>
  read(...events).flatMap(({ event: { type, text, inDialog } }) =>
    type === 'note' ? `(${text})` : type !== 'prompt' ? [] : inDialog ? `[${text}]` : text,
  )
const user = (content, more) => ['user.message', { content, ...more }]
const start = (toolName, input, more) => [
  'tool.execution_start',
  { toolCallId: 'c', toolName, arguments: input, ...more },
]
const end = (more) => ['tool.execution_complete', { toolCallId: 'c', success: true, ...more }]
const result = (content, detailedContent) => end({ result: { content, detailedContent } })

describe('files written', () => {
  const PATCH = '*** Add File: a.ts\n+x\n*** Update File: b.ts\n*** Move to: c.ts\n@@\n*** Delete File: d.ts\n'

  test('an edit with no `fileEdits` counts', () => {
    expect(sandboxWith('copilot-older-edits').json('show', ID).filesWritten).toEqual([
      '/home/dev/code/shop/src/price.ts',
    ])
  })

  test.each([
    ['edit', { path: 'a.ts' }, {}, ['a.ts']],
    ['edit', { path: 'a.ts' }, { success: false }, []],
    ['view', { path: 'a.ts' }, {}, []],
    ['str_replace_editor', { command: 'insert', path: 'a.ts' }, {}, ['a.ts']],
    ['str_replace_editor', { command: 'view', path: 'a.ts' }, {}, []],
    ['apply_patch', PATCH, {}, ['a.ts', 'c.ts']],
    ['apply_patch', { input: PATCH }, {}, ['a.ts', 'c.ts']],
    [
      'apply_patch',
      PATCH,
      { success: false, fileEdits: [{ path: '/a.ts' }, { path: '/d.ts', kind: 'delete' }] },
      ['/a.ts'],
    ],
  ])('%s with %j, ending in %j', (name, input, ending, paths) => {
    expect(ofType('fileWritten', [start(name, input), end(ending)]).map(({ path }) => path)).toEqual(paths)
  })
})

describe('dialogs', () => {
  const refused = end({ success: false, error: { message: 'The user rejected this tool call. User feedback: Not it' } })
  const decided = (more) => ['permission.completed', { toolCallId: 'c', result: { feedback: 'Not it' }, ...more }]
  const recorded = (response, actor) => ['human_response.recorded', { toolCallId: 'c', actor, response }]
  const requestedSchema = {
    properties: {
      colour: { type: 'string', enum: ['Red'] },
      tags: { type: 'array', items: { anyOf: [{ const: 'x' }, { const: 'y' }] } },
      sure: { type: 'boolean' },
      port: { type: 'number', default: 80 },
    },
  }
  const [asked, form, plan] = [start('ask_user', {}), start('ask_user', { requestedSchema }), start('exit_plan_mode')]
  const feedback = (words) =>
    result(
      `Plan not approved. User feedback:\n\n${words}\n\nPlease update the plan based on this feedback and try again.`,
    )

  test.each([
    ['a refusal', [start('bash'), decided({ decisionSource: 'human_response' }), refused], ['[Not it]']],
    ['an older refusal', [start('bash'), refused], ['[Not it]']],
    ['a refusal that names no call', [start('bash'), decided({ toolCallId: undefined }), refused], ['[Not it]']],
    ["a host's refusal", [start('bash'), decided({ decisionSource: 'host_policy' }), refused], []],
    ['output that reads like an answer', [start('bash'), result('User responded: Mauve')], []],
    ['a typed answer', [asked, result('User responded: Mauve')], ['[Mauve]']],
    ['a choice', [asked, result('User selected: Red')], ['(Red)']],
    ["autopilot's answer", [asked, result('User responded: The user is not available to respond and will…')], []],
    [
      'a recorded choice',
      [asked, recorded({ answer: 'Red', wasFreeform: false }), result('User selected: Red')],
      ['(Red)'],
    ],
    ["a host's answer", [asked, recorded({ answer: 'Go' }, 'host_automation'), result('User responded: Go')], []],
    [
      'a recorded form',
      [
        form,
        recorded({ requestedSchema, content: { colour: 'Mauve', tags: ['x'], sure: true, port: 80 } }),
        result('User responded: …'),
      ],
      ['[Mauve]', '(x)', '(true)', '(80)'],
    ],
    [
      'an older form',
      [form, result('User responded: …', 'User responded:\ncolour: Mauve,\nor so\ntags: x, y\nport: 81')],
      ['[Mauve,\nor so]', '(x, y)', '[81]'],
    ],
    ['feedback on a plan', [plan, recorded({ feedback: 'Test first' }), feedback('Test first')], ['[Test first]']],
    ['older feedback', [plan, feedback('Test first')], ['[Test first]']],
    ['no feedback', [plan, feedback('User requested changes but did not provide specific feedback.')], []],
  ])('%s', (_, events, wanted) => {
    expect(said(...events)).toEqual(wanted)
  })

  test("words in a subagent's dialog are the session's", () => {
    const events = read(...[start('bash'), refused].map(([type, data]) => [type, data, { agentId: 'sub' }]))
    expect(events.find(({ event }) => event.type === 'prompt').fragment.role).toBe('transcript')
  })
})

describe("the user's turn", () => {
  const SKILL = '<skill-context name="tidy">\nLong text\n</skill-context>'
  const OWN_TAGS = 'Explain\n<context>\nmine\n</context>\n<reminder>be brief</reminder>'
  const expanded = { transformedContent: 'A long prompt' }

  test.each([
    [user('Go', { delivery: 'steering' }), ['Go']],
    [user('Go', { source: 'command-7' }), ['Go']],
    [user('Go', { source: 'system' }), []],
    [user('', { source: 'autopilot' }), []],
    [user('Autopilot objective: ship it', { source: 'autopilot-objective' }), ['/goal ship it']],
    [user(SKILL), []],
    [user(SKILL, { delivery: 'idle' }), [SKILL]],
    [user('<system_notification>\nDone\n</system_notification>'), []],
    [user('Go\n\n<current_datetime>now</current_datetime>\n\n<reminder>\nx\n</reminder>'), ['Go']],
    [user(OWN_TAGS, { delivery: 'idle' }), [OWN_TAGS]],
    [
      user('Go\n<reminder>\nx\n</reminder>\n<attachments>\ny\n</attachments>\n<userRequest>\nGo\n</userRequest>\n'),
      ['Go'],
    ],
    [user('/tidy the cart', expanded), ['/tidy the cart']],
    [user('Review: the cart', expanded), ['/review the cart']],
    [user('Review: my code changes', expanded), ['/review']],
    [user('Review: the cart', { transformedContent: 'now\n\nReview: the cart' }), ['Review: the cart']],
    [user('Fleet deployed: paint', expanded), ['/fleet paint']],
    [user('Local search only.\n\nResearching: figs', expanded), ['/research figs']],
    [['session.compaction_complete', { customInstructions: 'keep prices' }], ['[/compact keep prices]']],
    [['session.schedule_created', { prompt: 'Long', displayPrompt: '/tidy', origin: 'user' }], ['[/tidy]']],
    [['session.schedule_created', { prompt: 'Check again', origin: 'model' }], []],
  ])('%j', (event, wanted) => {
    expect(said(event)).toEqual(wanted)
  })

  test.each([
    ['another agent', [user('Count the figs', { source: 'agent-1' })]],
    ['a schedule', [user('Count the figs', { source: 'schedule-1' })]],
    ['a session', [['session.start', { detachedFromSpawningParentSessionId: 'p' }], user('Count the figs')]],
  ])('a session that %s began has a title and no prompt', (_, events) => {
    const sandbox = createSandbox()
    sandbox.write(FILE, lines(['session.start', { context: { cwd: '/shop' } }], ...events))
    expect(sandbox.json('show', ID)).toMatchObject({ title: 'Count the figs', prompts: [] })
  })

  test("a stop hook's words are no prompt, though they are queued like one", () => {
    const blocked = ['hook.end', { hookType: 'agentStop', output: { decision: 'block', reason: 'Run the tests' } }]
    expect(said(blocked, user('Mine'), user('Run the tests'), user('Run the tests'))).toEqual(['Mine', 'Run the tests'])
  })

  test("a fork has only its own turns, and another session's early records are its own", () => {
    const copied = [...user('Copied'), { timestamp: iso(-9) }]
    expect(said(['session.start', { startTime: iso(0) }], copied, user('Own'))).toEqual(['Own'])
    expect(said(['session.start', { startTime: iso(-20) }], copied, user('Own'))).toEqual(['Copied', 'Own'])
  })

  test('an older subagent is known by the call that started it', () => {
    const events = read(
      user('Go'),
      ['assistant.message', { content: 'Found', parentToolCallId: 'task' }],
      ['subagent.completed', { toolCallId: 'task' }],
      ['assistant.turn_end'],
    )
    expect(events.slice(2).map(({ fragment, event }) => [fragment.agent, event.type])).toEqual([
      ['task', 'reply'],
      ['task', 'turnEnded'],
    ])
  })
})

describe('older layouts', () => {
  const TRUSTED = 'Folder /shop has been added to trusted folders.'
  const edit = (path, type) => ({
    type: 'tool_call_completed',
    callId: path,
    name: 'str_replace_editor',
    arguments: { command: 'create', path },
    result: { type },
  })
  const timeline = [
    { type: 'info', text: TRUSTED },
    { type: 'user', text: 'Add @a.ts', expandedText: 'Add the whole file' },
    edit('/shop/a.ts', 'success'),
    edit('/shop/b.ts', 'rejected'),
    { type: 'copilot', text: 'Done' },
  ].map((entry, at) => ({ ...entry, timestamp: iso(at - 60) }))

  test('a lone transcript is a session', () => {
    const sandbox = createSandbox()
    sandbox.write(`.copilot/session-state/${ID}.jsonl`, lines(['session.info', { message: TRUSTED }], user('Go')))
    expect(sandbox.json('find')).toMatchObject([{ id: ID, cwd: '/shop', title: 'Go' }])
  })

  test('a timeline is a session, and stays one when Copilot imports it', () => {
    const sandbox = createSandbox()
    const legacySession = { sessionId: ID, chatMessages: [], timeline }
    const old = sandbox.write(`.copilot/history-session-state/session_${ID}_1.json`, JSON.stringify(legacySession))
    const wanted = { cwd: '/shop', prompts: ['Add @a.ts'], filesWritten: ['/shop/a.ts'] }
    expect(sandbox.json('show', ID)).toMatchObject({ ...wanted, detail: 'completed' })
    rmSync(old)
    sandbox.write(FILE, lines(['session.start', {}], ['session.import_legacy', { legacySession }], user('More')))
    expect(sandbox.json('show', ID)).toMatchObject({ ...wanted, prompts: ['Add @a.ts', 'More'] })
  })

  test.each([
    ['summary: Fix the cart', 'Fix the cart'],
    ['name: |-\n  Go\n  <reminder>\n  IMPORTANT', 'Go'],
  ])('the title of %j', (yaml, title) => {
    const sandbox = createSandbox()
    sandbox.write(FILE, lines(user('Other words')))
    sandbox.write(`.copilot/session-state/${ID}/workspace.yaml`, yaml)
    expect(sandbox.json('find')).toMatchObject([{ title }])
  })
})

describe('for doctor', () => {
  test('tells the version, and the types that have no rule', () => {
    const events = [
      ['session.start', { copilotVersion: '1.0.45' }],
      ['hook.end'],
      ['model.response'],
      ['a.new'],
      ['b.new', {}, { ephemeral: true }],
    ]
    expect(ofType('unknown', events)).toMatchObject([{ name: 'a.new' }])
    const told = []
    transcript.read(records(events)[0], transcript.start(FILE), (_, { version }) => version && told.push(version))
    expect(told).toEqual(['1.0.45'])
  })

  test('the recording has nothing unknown', () => {
    const sandbox = createSandbox()
    loadRecording('copilot').unpack(sandbox.home)
    const sources = copilot
      .sources(`${sandbox.home}/.copilot`, lister())
      .filter(({ format }) => format === 'transcript')
    const events = sources.flatMap(({ path }) =>
      readRecords(transcript, path, readFileSync(path, 'utf8').split('\n').map(parseObject)),
    )
    expect(sources).not.toEqual([])
    expect(events.filter(({ event }) => event.type === 'unknown')).toEqual([])
  })

  test('looks in session folders, but not among what the agent keeps there', () => {
    const { unrelated } = copilot.survey('/root')
    const paths = ['session-store.db', 'pkg/a.json', 'session-state/a/files/b.jsonl', 'session-state/a/new.jsonl']
    expect(paths.filter((path) => !unrelated.test(path))).toEqual(['session-state/a/new.jsonl'])
  })
})

test('skimming a line gives the same events as parsing it', () => {
  const HEADLESS = 'You are running in non-interactive mode'
  const type = fc.constantFrom(
    ...['user.message', 'system.message', 'human_response.recorded', 'session.compaction_complete', 'session.info'],
    ...[
      'tool.execution_complete',
      'subagent.completed',
      'hook.end',
      'model.response',
      'skill.invoked',
      'a.new',
      'a-b',
      '',
    ],
  )
  const text = fc
    .tuple(fc.nat(500), fc.constantFrom(HEADLESS, '{"type":"abort"', 'é"\n'))
    .map(([at, words]) => 'x'.repeat(at) + words)
  const data = fc.record({
    content: text,
    hookType: fc.constantFrom('agentStop', 'preToolUse'),
    output: fc.constant({ decision: 'block', reason: 'Go' }),
    customInstructions: text,
    toolCallId: text,
    response: fc.record({ answer: text }),
    input: fc.record({ type }),
  })
  const record = fc.record(
    { type, data, agentId: fc.constant('sub'), ephemeral: fc.boolean() },
    { requiredKeys: ['type', 'data'] },
  )
  const property = fc.property(record, (each) => {
    const skimmed = transcript.skim(Buffer.from(JSON.stringify(each)))
    // A hook's record shows only in what is made of the next.
    const eventsOf = (first) => readRecords(transcript, FILE, [first, ...records([user('Go')])])
    expect(eventsOf(skimmed === undefined ? each : skimmed)).toEqual(eventsOf(each))
  })
  fc.assert(property, { seed: 12, numRuns: 400 })
})
