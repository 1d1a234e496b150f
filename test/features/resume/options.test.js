// How a session was started comes back. `npm run test:live -- restore options` holds this to the real clients.
import { chmodSync, mkdirSync, rmSync } from 'node:fs'
import { delimiter, join, sep } from 'node:path'
import { describe, expect, test } from 'vitest'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { resumeLaunch } from '../../../src/engine/sessions/record.ts'
import { allSpelled } from '../../../src/engine/sessions/resume-flags.ts'
import { runMaintenance } from '../../../src/engine/store/maintenance.ts'
import { salvage } from '../../../src/engine/store/salvage.ts'
import { saveRun, sessionNamed } from '../../../src/engine/store/sessions.ts'
import { notesOn } from '../../../src/features/resume/notes.ts'
import { AT, row, user } from '../../support/claude.js'
import { event, record } from '../../support/codex.js'
import { createSandbox, fakeMachine, TABLES } from '../../support/perch.js'
import { addClaude, addCodex, DAY, jsonLines } from '../../support/sessions.js'
import { filesWith } from '../../support/traces.js'

const mode = (permissionMode) => ({ type: 'permission-mode', permissionMode })
const replied = (model, effort = 'medium', at = AT) =>
  row('assistant', { effort }, { message: { role: 'assistant', model, content: [] }, at })
const listed = (...additionalWorkingDirectories) => ({
  attachment: { type: 'environment', snapshot: { additionalWorkingDirectories } },
  type: 'attachment',
  rendered: 'long enough to be skimmed '.repeat(400),
})
const ran = (name, args, output) => [
  user(`<command-name>/${name}</command-name>\n<command-args>${args}</command-args>`),
  user(`<local-command-stdout>${output}</local-command-stdout>`),
]

function world(client = 'claude') {
  const sandbox = createSandbox()
  const [cwd, extra] = ['shop', 'extra'].map((name) => join(sandbox.home, name))
  for (const folder of [cwd, extra]) mkdirSync(folder)
  const { id, path } = (client === 'claude' ? addClaude : addCodex)(sandbox, { cwd })
  const records = (...rows) => sandbox.append(path, jsonLines(rows.flat()))
  const stored = (from = sandbox) => sessionNamed(from.open().store, client, id)
  let pids = 100
  /** A poll sees Claude Code's process. Its status file stays, as after a crash. */
  async function seen(args, more) {
    const pid = ++pids
    const running = {
      pid,
      name: 'claude',
      tty: '/dev/pts/1',
      cwd,
      startedAt: AT - 1000,
      args: ['claude', ...args],
      ...more,
    }
    const status = { sessionId: id, cwd, status: 'idle', startedAt: running.startedAt + 500 }
    sandbox.write(`.claude/sessions/${pid}.json`, JSON.stringify(status))
    return (await poll(sandbox.open({ machine: fakeMachine([running]), now: AT + DAY }))).open[0].session
  }
  async function started(options) {
    await updateIndex(sandbox.open())
    saveRun(sandbox.open().store, stored().key, { pid: 1, startedAt: AT - 1000, options })
  }
  async function resumed({ mayLoosen, from = sandbox, ...env } = {}) {
    if (from === sandbox) await updateIndex(sandbox.open())
    const { argv, flags } = resumeLaunch(stored(from), { env: { ...sandbox.open().env, ...env } }, mayLoosen)
    const short = (text) => text.replaceAll(sandbox.home, '~').replaceAll(sep, '/')
    return { flags: short(argv.slice(3).join(' ')), notes: notesOn(flags, client).map(short) }
  }
  return {
    sandbox,
    id,
    cwd,
    extra,
    records,
    stored,
    seen,
    started,
    resumed,
    flags: async (how) => (await resumed(how)).flags,
  }
}

describe('Claude Code', () => {
  test('a session that ran as any other does gets no flag', async () => {
    const { records, seen, resumed } = world()
    records(mode('default'), listed(), replied('claude-opus-5-6'))
    await seen(['--worktree', 'sign-in', '--verbose', 'fix --model x'])
    expect(await resumed()).toEqual({ flags: '', notes: [] })
  })

  test('its command line comes back after its process has gone, and shows from the first poll', async () => {
    const { sandbox, records, seen, flags } = world()
    sandbox.write('shop/mcp.json', '{}')
    records(replied('claude-sonnet-5-6', 'high'))
    const session = await seen([
      '--model=sonnet[1m]',
      '--effort',
      'high',
      '--mcp-config',
      'mcp.json',
      '--add-dir',
      '../extra',
    ])
    expect(session.resume).toContain("--model 'sonnet[1m]' --effort high")
    expect(await flags()).toBe('--model sonnet[1m] --effort high --add-dir ~/extra --mcp-config ~/shop/mcp.json')
  })

  test('the transcript is enough for its effort, its folders and a strict mode', async () => {
    const { sandbox, cwd, extra, records, flags } = world()
    const [later, usual] = ['la ter', 'usual'].map((name) => join(sandbox.home, name))
    for (const folder of [later, usual]) mkdirSync(folder)
    sandbox.write(join(cwd, '.claude/settings.json'), '{"permissions":{"additionalDirectories":["../usual"]}}')
    records(mode('plan'), listed(extra, usual), replied('claude-opus-5-6', 'low'))
    records(ran('add-dir', later, `Added \x1b[1m${later}\x1b[22m as a working directory for this session`))
    records(ran('add-dir', cwd, `Did not add \x1b[1m${cwd}\x1b[22m as a working directory.`))
    expect(await flags()).toBe('--effort low --permission-mode plan --add-dir ~/extra --add-dir ~/la ter')
  })

  test('what was changed later beats how it was started, until it is started anew', async () => {
    const { records, seen, flags } = world()
    await seen(['--model', 'sonnet', '--effort', 'high', '--permission-mode', 'plan', '--add-dir', '../extra'])
    records(mode('acceptEdits'), listed(), replied('claude-haiku-5-5', 'low'))
    expect(await flags()).toBe('--model claude-haiku-5-5 --effort low')
    records(ran('model', 'opus', 'Set model to `Opus 5.6`'), ran('effort', 'max', 'Set effort level to max (this'))
    expect(await flags()).toBe('--model opus --effort max')
    records(replied('claude-opus-5-6', 'max'))
    await seen(['--resume', 'id', '--effort', 'xhigh'], { startedAt: AT + 60_000 })
    expect(await flags()).toBe('--effort xhigh')
  })

  test.each([
    ['default', undefined, ''],
    ['default', 'acceptEdits', '--permission-mode default'],
    ['default', 'bypassPermissions', '--permission-mode default'],
    ['acceptEdits', undefined, ''],
    ['acceptEdits', 'bypassPermissions', '--permission-mode acceptEdits'],
    ['bypassPermissions', undefined, '--permission-mode default'],
    ['bypassPermissions', 'bypassPermissions', ''],
  ])('the mode %s, where settings say %s, gives "%s"', async (had, defaultMode, expected) => {
    const { sandbox, records, flags } = world()
    sandbox.write('.claude/settings.json', JSON.stringify({ permissions: { defaultMode } }))
    records(mode(had))
    expect(await flags()).toBe(expected)
  })

  test('a folder that is gone and a value that may be a secret are left out, with a word', async () => {
    const { sandbox, extra, seen, resumed } = world()
    await seen(['--add-dir', extra, '--settings', '{"env":{"A":"walrus"}}', '--append-system-prompt', 'walrus'])
    rmSync(extra, { recursive: true })
    expect(await resumed()).toEqual({
      flags: '',
      notes: [
        '~/extra is gone, so it is left out of --add-dir',
        'it had --settings and --append-system-prompt, with a value that perch does not pass on',
      ],
    })
    expect(filesWith(sandbox, 'walrus')).toEqual([])
  })

  test.each([
    ['acceptEdits', undefined, false, 'acceptEdits'],
    ['auto', undefined, false, 'auto'],
    ['bypassPermissions', 'bypassPermissions', false, 'bypassPermissions'],
    ['bypassPermissions', undefined, true, 'bypassPermissions'],
    ['bypassPermissions', undefined, false, undefined],
    ['default', 'acceptEdits', false, undefined],
    ['plan', 'auto', false, undefined],
  ])(
    'after %s, where settings say %s (asked: %s), it is said to come back in %s',
    async (had, defaultMode, mayLoosen, said) => {
      const { sandbox, records, resumed } = world()
      sandbox.write('.claude/settings.json', JSON.stringify({ permissions: { defaultMode } }))
      records(mode(had))
      expect(/comes back in (\w+)/.exec((await resumed({ mayLoosen })).notes.join())?.[1]).toBe(said)
    },
  )

  test('inline rules come back, over any number of resumes, and nothing else of those settings', async () => {
    const { sandbox, seen, resumed, flags } = world()
    const rules = '{"permissions":{"deny":["Bash"]}}'
    await seen(['--settings', '{"env":{"A":"walrus"},"permissions":{"allow":["Edit"],"deny":["Bash"]}}'])
    expect(await resumed()).toEqual({
      flags: `--settings ${rules}`,
      notes: [expect.stringContaining('more in --settings')],
    })
    await seen(['--resume', 'id', '--settings', rules], { startedAt: AT + 60_000 })
    expect(await flags()).toBe(`--settings ${rules}`)
    expect(filesWith(sandbox, 'walrus')).toEqual([])
  })

  test('an agent whose file has gone is a restriction that is lost', async () => {
    const { sandbox, seen, resumed } = world()
    const file = sandbox.write('shop/.claude/agents/reader.md', 'tools: Read')
    await seen(['--agent', 'reader'])
    expect(await resumed()).toEqual({ flags: '--agent reader', notes: [] })
    rmSync(file)
    expect((await resumed()).notes).toEqual([
      expect.stringMatching(/less restricted.*--agent reader/),
      expect.stringContaining('reader.md is gone'),
    ])
  })

  test('a relative path is of the folder where it was started, though it has moved to a worktree', async () => {
    const { cwd, seen, flags } = world()
    await seen(['-w', '--add-dir', '../extra'], { cwd: join(cwd, '.claude/worktrees/a'), variables: { PWD: cwd } })
    expect(await flags()).toBe('--add-dir ~/extra')
  })

  test("on Windows, a value that a client's .cmd file would run is not passed on", async () => {
    const { seen, resumed } = world()
    await seen(['--disallowedTools', 'Bash(a & b)', '--tools', ''])
    expect((await resumed()).flags).toBe('--tools= --disallowed-tools Bash(a & b)')
    expect(await resumed({ platform: 'win32' })).toMatchObject({ flags: '--tools=', notes: [expect.any(String)] })
  })
})

test("a Windows folder loses the last backslash that Tab gave it, which would escape PowerShell's quote", () => {
  const known = { flags: { folders: { names: ['--add-dir'], takes: 'path' } } }
  const spelled = allSpelled(known, { folders: ['C:\\my shop\\', 'C:\\', '/my shop\\'] })
  expect(spelled.map(([, value]) => value)).toEqual(['C:\\my shop', 'C:\\', '/my shop\\'])
})

describe('Codex', () => {
  const turn = (type, approval_policy, more) =>
    record('turn_context', { cwd: '/code', model: 'gpt-5.4', approval_policy, sandbox_policy: { type }, ...more })
  const applied = (permission_profile, more) =>
    event('thread_settings_applied', {
      thread_settings: { model: 'gpt-5.4', approval_policy: 'on-request', permission_profile, ...more },
    })
  const managed = (...accesses) => ({
    type: 'managed',
    file_system: { type: 'restricted', entries: accesses.map((access) => ({ access })) },
  })

  test('a profile comes back with the model and effort that it would otherwise reset', async () => {
    const { records, started, flags } = world('codex')
    records(turn('workspace-write', 'on-request', { effort: 'high' }))
    expect(await flags()).toBe('')
    await started({ profile: ['deep'], model: ['gpt-5'] })
    expect(await flags()).toBe('--profile deep --model gpt-5.4 -c model_reasoning_effort=high')
  })

  test('its checks are put back on, since it would leave them off, unless the user asks or has configured that', async () => {
    const { sandbox, records, resumed, flags } = world('codex')
    records(turn('danger-full-access', 'never'))
    expect(await resumed()).toEqual({
      flags: '--sandbox workspace-write --ask-for-approval on-request',
      notes: [expect.stringContaining('it had --sandbox danger-full-access --ask-for-approval never')],
    })
    expect(await flags({ mayLoosen: true })).toBe('--sandbox danger-full-access --ask-for-approval never')
    sandbox.write(
      '.codex/config.toml',
      'approval_policy = "never"\n[profiles.a]\nsandbox_mode = "danger-full-access"\n',
    )
    expect(await flags()).toBe('--sandbox workspace-write')
  })

  test('it is said to come back with what the config leaves off, or with approvals by a model', async () => {
    const { sandbox, records, resumed } = world('codex')
    sandbox.write('.codex/config.toml', 'approval_policy = "never"\n')
    records(turn('workspace-write', 'never'))
    expect((await resumed()).notes).toEqual([expect.stringContaining('comes back in approval policy never')])
    records(turn('workspace-write', 'on-request', { approvals_reviewer: 'auto_review' }))
    expect((await resumed()).notes).toEqual([expect.stringContaining('comes back in "approve for me"')])
  })

  test.each([
    ['full access', applied({ type: 'disabled' }), '--sandbox workspace-write --add-dir ~/extra'],
    ['the workspace', applied(managed('read', 'write')), '--sandbox workspace-write --add-dir ~/extra'],
    ['read-only', applied(managed('read')), '--sandbox read-only'],
    ['permissions of its own', applied(managed('write'), { active_permission_profile: { id: 'mine' } }), ''],
  ])('a change to %s after the last turn counts', async (_, change, expected) => {
    const { extra, records, started, flags } = world('codex')
    records(turn('workspace-write', 'on-request'), change)
    await started({ folders: [extra] })
    expect(await flags()).toBe(expected)
  })
})

test("Copilot's transcript tells its added folders, and that it has Allow All", async () => {
  const sandbox = createSandbox()
  const content = `* Current working directory: /code\n* Additional directories available for file access:\n  - \`${sandbox.home}\`\n* Git`
  const events = Object.entries({
    'session.start': { context: { cwd: '/code' } },
    'session.permissions_changed': { allowAllPermissions: true },
    'system.message': { content: content + ' and so on'.repeat(1000) },
    'user.message': { content: 'hello' },
  })
  const timestamp = new Date(AT).toISOString()
  sandbox.write(
    '.copilot/session-state/abc/events.jsonl',
    jsonLines(events.map(([type, data]) => ({ type, data, timestamp }))),
  )
  const perch = sandbox.open()
  await updateIndex(perch)
  const { argv, flags } = resumeLaunch(sessionNamed(perch.store, 'copilot', 'abc'), perch)
  expect(argv).toEqual(['copilot', '--resume=abc', '--add-dir', sandbox.home])
  expect(notesOn(flags, 'copilot')).toEqual([expect.stringContaining('brings back by itself')])
})

test('the commands say what is withheld, and give it only when asked, until the session has gone on', async () => {
  const { sandbox, id, cwd, records, seen } = world()
  chmodSync(sandbox.write('bin/claude', '#!/bin/sh\nshift 2\necho "$@"\n'), 0o755)
  sandbox.env.PATH = join(sandbox.home, 'bin') + delimiter + sandbox.env.PATH
  const before = Date.now() - 60_000
  records(user('go', { permissionMode: 'bypassPermissions' }, { at: before }), replied('claude-opus-5-6', 'high'))
  await seen(['--dangerously-skip-permissions', '--allowedTools', 'Edit'], { startedAt: before - 1000 })
  const [safe, loose] = ['--effort high --permission-mode default', 'bypassPermissions']
  const note = 'it had --permission-mode bypassPermissions --allowedTools Edit, which loosens'

  expect(sandbox.run('restore').stdout).toMatch(new RegExp(`${cwd} \\(main\\).*with ${safe}\n +${note}`, 's'))
  expect(sandbox.json('restore', '--same-permissions')).toMatchObject([
    { resume: expect.not.stringContaining(loose), notes: [expect.stringContaining(note)] },
  ])
  expect(sandbox.run('restore', '--print', '--same-permissions').stdout).toContain(loose)
  expect(sandbox.run('resume', id)).toMatchObject({ stdout: `${safe}\n`, stderr: expect.stringContaining(note) })
  records(mode('default'))
  await seen(['--resume', id, ...safe.split(' ')], { startedAt: Date.now() })
  expect(sandbox.run('resume', id, '--print', '--same-permissions').stdout).toContain(loose)
  records(user('go on', { permissionMode: 'default' }, { at: Date.now() + 1000 }))
  expect(sandbox.run('resume', id, '--same-permissions').stdout).toBe(`${safe}\n`)
})

test('a session that would be less restricted starts only when asked, and the warning lasts', async () => {
  const { sandbox, id, records, seen, resumed } = world()
  chmodSync(sandbox.write('bin/claude', '#!/bin/sh\necho started\n'), 0o755)
  sandbox.env.PATH = join(sandbox.home, 'bin') + delimiter + sandbox.env.PATH
  const now = Date.now()
  records(user('go', {}, { at: now - 60_000 }))
  const session = await seen(['--settings', 'strict.json'], { startedAt: now - 61_000 })
  expect(session.resume).toMatch(/^perch resume /)

  expect(sandbox.json('restore')).toMatchObject([{ was: 'working', lessRestricted: true }])
  expect(sandbox.run('restore').stdout).toMatch(/it was working.*only with --less-restricted/s)
  const stderr = expect.stringMatching(/not started.*strict.json is gone.*--less-restricted.*claude --resume/)
  expect(sandbox.run('restore', '--all', '--same-permissions')).toMatchObject({ status: 1, stdout: '', stderr })
  expect(sandbox.run('resume', id)).toMatchObject({ status: 1, stdout: '', stderr })
  expect(sandbox.run('resume', id, '--less-restricted')).toMatchObject({ status: 0, stdout: 'started\n' })
  for (const later of [1, 2]) {
    expect((await seen(['--resume', id], { startedAt: now + later * 60_000 })).resume).toContain('claude --resume')
    expect((await resumed()).notes).toEqual([expect.stringMatching(/less restricted than it began.*strict.json/)])
  }
  sandbox.write('shop/strict.json', '{}')
  await seen(['--resume', id, '--settings', 'strict.json'], { startedAt: now + 180_000 })
  expect((await resumed()).notes).toEqual([])
})

test('a backup and a repair keep what perch saw, better masking reaches it, and forget removes it', async () => {
  const { sandbox, id, seen, started, stored, flags } = world()
  await seen(['--agent', 'walrus'])
  const { store } = sandbox.open()
  const [restored, repaired] = [createSandbox(), createSandbox()]
  const { path } = await sandbox.engine().act('backup', { path: join(repaired.home, 'backup.db'), isFolder: false })
  await restored.engine().act('restoreBackup', { path })
  salvage(path, repaired.env.PERCH_HOME, TABLES)
  for (const from of [restored, repaired]) expect(JSON.parse(stored(from).run).options).toEqual({ agent: ['walrus'] })

  await started({ agent: ['walrus'], denied: ['Bash(DB_PASSWORD=hV7kq2Lm9x psql)'] })
  store.run('UPDATE upkeep SET masking = 0')
  await runMaintenance(sandbox.open())
  expect(filesWith(sandbox, 'hV7kq2Lm9x')).toEqual([])
  expect(await flags()).toBe('--agent walrus')

  await sandbox.engine().act('forget', { sessions: [{ client: 'claude', id }] })
  await poll(
    sandbox.open({ machine: fakeMachine([{ pid: 101, tty: '/dev/pts/1', args: ['claude', '--agent', 'walrus'] }]) }),
  )
  expect(filesWith(sandbox, 'walrus')).toEqual([])
})
