// The desktop app's files, laid out as those who have read its bundle describe them.
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { onHost } from '../../../src/clients/claude/desktop/record.ts'
import { claude } from '../../../src/clients/claude/index.ts'
import { lister } from '../../../src/system/files.ts'
import { AT, call, ID, reply, result, typed } from '../../support/claude.js'
import { createSandbox, fakeMachine } from '../../support/perch.js'

const ACCOUNT = 'aaaaaaaa-0000-4000-8000-000000000001/bbbbbbbb-0000-4000-8000-000000000002'
const UUID = 'c0c0c0c0-1111-4222-8333-444444444444'
const TASK = `local-agent-mode-sessions/${ACCOUNT}/local_${UUID}`
const VM = '/sessions/quiet-river'
const FOLDER = '/Users/ana/Tax papers'
const DESKTOP = { kind: 'desktop', name: 'Claude' }
const APP_DATA = { linux: '.config', darwin: 'Library/Application Support', win32: 'AppData/Roaming' }
const APP = `${APP_DATA[process.platform]}/Claude`
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

const RECORD = { cliSessionId: ID, title: 'Receipts', userSelectedFolders: [FOLDER], createdAt: AT, lastActivityAt: AT }
const inVm = { cwd: VM, entrypoint: 'local-agent', gitBranch: 'HEAD' }
const written = (id, file_path) => [call(id, 'Write', { file_path, content: 'A\n' }, inVm), result(id, 'ok')]
const ROWS = [
  typed('<uploaded_files>a.pdf</uploaded_files>\nSort the receipts', inVm),
  reply('Sorted', 'end_turn', inVm),
]

function withTask({ app = APP, task = TASK, folder = task, record = {}, rows = ROWS } = {}) {
  const sandbox = createSandbox()
  sandbox.write(`${app}/${task}.json`, JSON.stringify({ ...RECORD, ...record }))
  const source = sandbox.write(`${app}/${folder}/.claude/projects/session/${ID}.jsonl`, lines(rows))
  return Object.assign(sandbox, { source, put: (path, text) => sandbox.write(`${app}/${folder}/${path}`, text) })
}

describe('a Cowork task', () => {
  test.each([
    ['darwin', 'Library/Application Support/Claude'],
    ['darwin', 'Library/Application Support/Claude-3p'],
    ['linux', '.config/Claude'],
    ['win32', 'AppData/Roaming/Claude'],
    ['win32', 'AppData/Local/Claude-3p'],
    ['win32', 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude'],
    ['win32', 'AppData/Local/Packages/AnthropicPBC.Claude_fnn82j28hfe8t/LocalCache/Roaming/Claude'],
    ['win32', 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local/Claude-3p'],
    ['win32', 'AppData/Local/Claude-Data'],
    ['win32', 'AppData/Local/Claude-Data/claude_pzs8sxrjxfjjc'],
  ])('is found on %s in %s', (platform, app) => {
    const { home, source } = withTask({ app })
    const env = { home, platform, variables: {} }
    expect(claude.sources(claude.defaultRoot(env), lister(), env).slice(0, -1)).toEqual([
      { path: source, format: 'transcript' },
      { path: join(home, app, `${TASK}.json`), format: 'record' },
    ])
  })

  test.each([
    ['its id', {}],
    ['the start of its id', { folder: TASK.replace(`local_${UUID}`, 'c0c0c0c0') }],
    ['its id alone', { folder: TASK.replace('local_', '') }],
    ['an agent', { task: TASK.replace('local_', 'agent/local_ditto_') }],
    ['its id, and archived', { record: { isArchived: true } }],
  ])("in a folder named for %s has the app's title and the user's folder, and no way to resume", (_, layout) => {
    const sandbox = withTask(layout)
    sandbox.put('audit.jsonl', lines(ROWS))
    expect(sandbox.json('find')).toMatchObject([
      { id: ID, title: 'Receipts', firstPrompt: 'Sort the receipts', cwd: FOLDER, app: DESKTOP, resume: null },
    ])
  })

  test('that has ended is left to the app by jump and resume, and doctor says where it was found', () => {
    const sandbox = withTask()
    for (const command of ['jump', 'resume'])
      expect(sandbox.run(command, ID).stderr).toContain('Open it in the Claude app.')
    expect(sandbox.run('doctor').stdout).toContain(`looked in ${join(sandbox.home, APP, 'local-agent-mode-sessions')}`)
  })

  test('follows a new title, and a folder that is given later', () => {
    const sandbox = withTask({ record: { userSelectedFolders: [] } })
    expect(sandbox.json('find')).toMatchObject([{ cwd: null }])
    sandbox.write(`${APP}/${TASK}.json`, JSON.stringify({ ...RECORD, title: 'Receipts of 2026' }))
    expect(sandbox.json('find')).toMatchObject([{ title: 'Receipts of 2026', cwd: FOLDER }])
  })

  test('is known by its record once its transcript has gone', () => {
    const sandbox = createSandbox()
    sandbox.write(`${APP}/${TASK}.json`, JSON.stringify({ ...RECORD, initialMessage: 'Sort the receipts' }))
    expect(sandbox.json('find', 'receipts')).toMatchObject([{ id: ID, cwd: FOLDER, sourceGone: true }])
  })

  test("has its files under this machine's paths, and its commands", () => {
    const record = { userSelectedFolders: [FOLDER, '/old/Tax papers'], folderMountNames: { '/old/Tax papers': 'Old' } }
    const paths = ['mnt/Tax papers/sum.csv', 'mnt/Old/a/b.md', 'mnt/outputs/report.md', 'scratch.py']
    const command = [call('c', 'mcp__workspace__bash', { command: 'pdftotext a.pdf' }, inVm), result('c', 'ok')]
    const rows = [ROWS[0], ...paths.flatMap((path, at) => written(`w${at}`, `${VM}/${path}`)), ...command]
    const sandbox = withTask({ record, rows })
    expect(sandbox.json('show', ID).filesWritten.toSorted()).toEqual(
      [
        `${FOLDER}/sum.csv`,
        '/old/Tax papers/a/b.md',
        join(sandbox.home, APP, TASK, 'outputs/report.md'),
        `${VM}/scratch.py`,
      ].sort(),
    )
    expect(sandbox.json('show', ID, '--full').messages).toContainEqual(
      expect.objectContaining({ kind: 'command', text: 'pdftotext a.pdf', result: 'ok' }),
    )
  })

  test("maps any path in a mounted folder into that folder, in its system's spelling", () => {
    const steps = fc.array(fc.stringMatching(/^\w[\w .-]{0,8}$/), { maxLength: 4 })
    fc.assert(
      fc.property(
        steps,
        fc.constantFrom([FOLDER, '/'], ['C:\\Users\\ana\\Tax papers', '\\']),
        (names, [folder, sep]) => {
          const path = onHost([`${VM}/mnt/Tax papers`, ...names].join('/'), '/task', { userSelectedFolders: [folder] })
          expect(path).toBe([folder, ...names].join(sep))
        },
      ),
      { seed: 17 },
    )
  })

  test('puzzles doctor only with a transcript in a place that is not read', () => {
    const sandbox = withTask()
    for (const path of ['audit.jsonl', 'outputs/chat.jsonl', 'uploads/chat.jsonl', '.claude/backups/a.jsonl'])
      sandbox.put(path, lines(ROWS))
    sandbox.write(`${APP}/local-agent-mode-sessions/${ACCOUNT}/local_unused.json`, '{"title":"New task"}')
    const report = () => sandbox.run('doctor').stdout
    expect(report()).not.toMatch(/not understood|does not read/)
    sandbox.write(`${APP}/local-agent-mode-sessions/${ACCOUNT}/new/task/.claude/projects/p/${UUID}.jsonl`, lines(ROWS))
    expect(report()).toMatch(/does not read/)
  })
})

describe('an open Cowork task', () => {
  const NOW = AT + 60_000
  const statusFile = (sandbox, fields) =>
    sandbox.put('.claude/sessions/7.json', JSON.stringify({ sessionId: ID, startedAt: AT - 1, ...inVm, ...fields }))
  const open = async (sandbox, processes) =>
    (await sandbox.status({ machine: fakeMachine(processes), now: NOW })).sessions
  const app = { pid: 90, name: 'Claude', startedAt: AT - 9000 }
  const isUnsure = ({ evidence }) => evidence.some(({ unsure }) => unsure)

  test("in the virtual machine has its state, marked unsure, and never this machine's process of that pid", async () => {
    const sandbox = withTask()
    statusFile(sandbox, { status: 'waiting', waitingFor: 'input needed' })
    const sessions = await open(sandbox, [app, { pid: 7, name: 'claude', startedAt: 1 }])
    expect(sessions).toMatchObject([{ state: 'waiting', detail: 'question', pid: null, cwd: FOLDER, app: DESKTOP }])
    expect(isUnsure(sessions[0])).toBe(true)
  })

  test('is jumped to by its app, which is not started', async () => {
    const sandbox = withTask()
    statusFile(sandbox, { status: 'waiting' })
    const jump = (...processes) => sandbox.engine({ machine: fakeMachine(processes), now: NOW }).act('jump', {})
    expect((await jump({ ...app, args: ['claude', '--type=utility'] })).message).toMatch(
      /^Could not raise .*: Claude \(/,
    )
    expect(await jump({ pid: 7, name: 'claude', startedAt: 1 })).toMatchObject({
      ok: false,
      message: expect.stringMatching(/^Could not raise .*: Claude is not running here\.$/),
    })
  })

  test.each([{ isArchived: true }, { cliSessionId: UUID }])('has ended where its record says %j', async (record) => {
    const sandbox = withTask({ record })
    statusFile(sandbox, { status: 'busy' })
    expect(await open(sandbox, [app])).toEqual([])
  })

  test.each(['darwin', 'win32'])('has ended on %s once the app has quit, or started anew', async (platform) => {
    const sandbox = withTask({ app: `${APP_DATA[platform]}/Claude` })
    statusFile(sandbox, { status: 'busy', cwd: '/work', pidDomain: 'linux::pid:[4026531836]' })
    const env = { home: sandbox.home, platform, variables: {} }
    const pids = async (...processes) =>
      (await claude.presence(claude.defaultRoot(env), fakeMachine(processes), env)).map(({ pid }) => pid)
    const other = { pid: 7, name: 'launchd', startedAt: 1 }
    expect(await pids(other, app)).toEqual([null])
    expect(await pids(other)).toEqual([])
    expect(await pids(other, { ...app, startedAt: AT + 600_000 })).toEqual([])
  })

  test('in a version that writes no state waits while its audit log has an unanswered request', async () => {
    const sandbox = withTask({ rows: [ROWS[0], call('c', 'mcp__cowork__request_cowork_directory', {}, inVm)] })
    statusFile(sandbox, {})
    const logged = (subtype) => ({ type: 'system', subtype, _audit_timestamp: new Date(AT).toISOString() })
    sandbox.put('audit.jsonl', lines([logged('permission_request')]))
    expect(await open(sandbox, [app])).toMatchObject([{ state: 'waiting', detail: 'permission' }])
    sandbox.put('audit.jsonl', lines([logged('permission_request'), logged('permission_response')]))
    const [session] = await open(sandbox, [app])
    expect([session.state, isUnsure(session)]).toEqual(['working', true])
  })
})

test("a session of the Code tab has the app's title, and can be resumed", () => {
  const sandbox = createSandbox()
  const more = { entrypoint: 'claude-desktop' }
  sandbox.write(
    `.claude/projects/-shop/${ID}.jsonl`,
    lines([typed('Fix it', more), { type: 'ai-title', aiTitle: 'Fix' }]),
  )
  for (const [name, cliSessionId] of Object.entries({ here: ID, remote: UUID }))
    sandbox.write(
      `${APP}/claude-code-sessions/${ACCOUNT}/local_${name}.json`,
      JSON.stringify({ ...RECORD, cliSessionId }),
    )
  expect(sandbox.json('find')).toMatchObject([
    { id: ID, title: 'Receipts', cwd: '/home/dev/code/shop', app: DESKTOP, resume: expect.stringContaining(ID) },
  ])
})
