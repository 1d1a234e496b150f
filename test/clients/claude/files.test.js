// Whole home folders, and what the reader says of a file.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claude } from '../../../src/clients/claude/index.ts'
import { parseObject } from '../../../src/model/json.ts'
import { lister } from '../../../src/system/files.ts'
import { assistant, call, eventsOf, ID, reply, result, row, typed, user } from '../../support/claude.js'
import { sandboxWith } from '../../support/inputs.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

const FIRST = 'aaaaaaaa-0000-4000-8000-000000000001'
const SECOND = 'bbbbbbbb-0000-4000-8000-000000000002'
const found = (sandbox, ...args) => sandbox.json('find', ...args).map(({ id }) => id)
const ofType = (type, events) => events.filter((event) => event.type === type)

describe('inputs', () => {
  test.each([
    ['claude-dialog-words', ['Add a licence', 'use the kumquat wording instead', 'and mention the persimmon deadline']],
    ['claude-queued-early', ['Run the checks', 'also bump the gooseberry version']],
    ['claude-teammate-message', ['Form a team']],
    ['claude-notification-early', ['Run the checks']],
  ])('%s has the prompts that were typed', (input, prompts) => {
    const sandbox = sandboxWith(input)
    expect(sandbox.json('show', FIRST)).toMatchObject({ prompts, title: prompts[0], detail: 'completed' })
    expect(found(sandbox, prompts.at(-1))).toEqual([FIRST])
  })

  test('sessions that /plan and /goal began are listed', () => {
    const sandbox = sandboxWith('claude-plan-goal')
    expect(found(sandbox).sort()).toEqual([FIRST, SECOND])
    expect(sandbox.json('show', FIRST).prompts).toEqual(['/plan migrate the walnut tables'])
    expect(sandbox.json('show', SECOND).prompts).toEqual(['/goal all pecan checks are green'])
  })

  test('a teammate in a pane of its own is found by its task and its work', () => {
    const sandbox = sandboxWith('claude-pane-teammate')
    for (const query of [['loquat'], ['tamarind'], ['--file', 'docs/guide.md']]) {
      expect(found(sandbox, ...query)).toEqual([SECOND])
    }
    expect(sandbox.json('show', SECOND)).toMatchObject({ prompts: [], title: 'Proofread the tamarind guide.' })
  })

  test('a session that went on in the background is listed once', () => {
    expect(sandboxWith('claude-backgrounded').json('find')).toMatchObject([{ id: SECOND, detail: 'completed' }])
  })

  test('a session is idle after /compact, though its turn had no end', async () => {
    const sandbox = sandboxWith('compact-open-turn')
    const path = `.claude/projects/-home-dev-code-shop/${FIRST}.jsonl`
    const now = Date.now()
    const shift = now - Date.parse('2026-12-20T10:02:10Z')
    const moved = (time) => new Date(Date.parse(time) + shift).toISOString()
    sandbox.write(path, readFileSync(join(sandbox.home, path), 'utf8').replace(/2026-12-20T[\d:.]+Z/g, moved))
    const [cwd, startedAt] = ['/home/dev/code/shop', now - 180_000]
    sandbox.write('.claude/sessions/41.json', JSON.stringify({ pid: 41, sessionId: FIRST, cwd, startedAt }))
    const machine = fakeMachine([{ pid: 41, name: 'claude', cwd, startedAt }])
    expect((await sandbox.status({ machine, now })).sessions).toMatchObject([{ id: FIRST, state: 'idle' }])
  })
})

describe('files are written', () => {
  const written = (...rows) => ofType('fileWritten', eventsOf(rows)).map(({ path }) => path)

  test.each([
    ['MultiEdit', { file_path: '/a', edits: [] }, ['/a']],
    ['NotebookEdit', { notebook_path: '/a' }, ['/a']],
    ['mcp__acp__Edit', { file_path: '/a' }, ['/a']],
    ['mcp__filesystem__write_file', { path: '/a' }, ['/a']],
    ['mcp__filesystem__edit_file', { path: '/a', dryRun: true }, []],
    ['mcp__filesystem__read_file', { path: '/a' }, []],
  ])('or not, by %s', (name, input, paths) => {
    expect(written(call('a', name, input), result('a', 'ok'))).toEqual(paths)
  })

  test('by a command, where the client saw that it alone changed them', () => {
    const edited = (bashEditDiff) => [call('a', 'Bash', { command: 'make' }), result('a', '', {}, { bashEditDiff })]
    const files = [{ filePath: '/a' }]
    expect(written(...edited({ files, changedFiles: ['/a', '/b'] }), ...edited({ files }))).toEqual(['/a', '/b', '/a'])
    expect(written(...edited({ files, shared: true }))).toEqual([])
  })
})

describe('the reader', () => {
  test('names the rows and blocks that it has no rule for', () => {
    const rows = [
      { type: 'hologram' },
      row('system', { subtype: 'tide' }),
      assistant({ type: 'song' }),
      { type: 'mode' },
    ]
    const names = ofType('unknown', eventsOf(rows)).map(({ name }) => name)
    expect(names).toEqual(['hologram', 'system/tide', 'assistant/song'])
  })

  test.each(recordingNames('claude'))('has a rule for all of %s', (name) => {
    const transcripts = [...loadRecording(name).files].filter(([path]) => /projects\/.*\.jsonl$/.test(path))
    const events = transcripts.flatMap(([path, bytes]) => eventsOf(String(bytes).split('\n').map(parseObject), path))
    expect(events.length).toBeGreaterThan(50)
    expect(ofType('unknown', events)).toEqual([])
  })

  test('tells the version when it changes', async () => {
    const { start, read } = await claude.formats.transcript.parser()
    const [state, events] = [start(`${ID}.jsonl`), []]
    for (const each of [typed('A', { version: '2.1.9' }), reply('B', null, { version: '2.1.9' }), typed('C')]) {
      read(each, state, (_, event) => events.push(event))
    }
    expect(ofType('writtenBy', events).map(({ version }) => version)).toEqual(['2.1.9', '2.1.358'])
  })

  test('says once that a warm-up is no session', () => {
    expect(eventsOf([user('Warmup'), reply('Ready')], 'agent-a1.jsonl')).toMatchObject([{ type: 'skipped' }])
  })
})

describe('other folders', () => {
  const TASK = 'Claude/local-agent-mode-sessions/account/organisation/local_1/.claude'

  test.each([
    ['darwin', 'Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig'],
    ['darwin', `Library/Application Support/${TASK}`],
    ['win32', `AppData/Roaming/${TASK}`],
    ['linux', `.config/${TASK}`],
  ])('on %s, %s is read with the usual folder, and not resumed', (platform, folder) => {
    const sandbox = createSandbox()
    const source = sandbox.write(`${folder}/projects/-shop/${ID}.jsonl`, '')
    const env = { home: sandbox.home, platform, variables: {} }
    const paths = (root) => claude.sources(root, lister(), env).map(({ path }) => path)
    expect(paths(claude.defaultRoot(env))).toContain(source)
    expect(paths(join(sandbox.home, 'work'))).not.toContain(source)
    expect(claude.resume({ id: ID, source }, env)).toBeNull()
  })

  test('doctor looks everywhere but in what is known to hold no session', () => {
    const { unrelated } = claude.survey('/home/dev/.claude', { home: '/home/dev', platform: 'linux', variables: {} })
    const others = ['plugins/a/b.jsonl', 'projects/p/s/tool-results/a.json', 'projects/p/s/subagents/agent-a.meta.json']
    const paths = [...others, 'projects/p/s/new/a.jsonl', 'threads/a.jsonl']
    expect(paths.filter((path) => unrelated.test(path))).toEqual(others)
  })
})
