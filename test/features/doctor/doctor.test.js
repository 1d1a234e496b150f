import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { CLIENTS } from '../../../src/clients/index.ts'
import { updateIndex } from '../../../src/engine/ingest/indexing.ts'
import { poll } from '../../../src/engine/live/poll.ts'
import { diagnose } from '../../../src/features/doctor/doctor.ts'
import { createSandbox } from '../../support/perch.js'
import { addClaude, addCodex, idOf, transcriptOf } from '../../support/sessions.js'

const reportOn = (sandbox, name) => sandbox.json('doctor').clients.find(({ client }) => client === name)

test('doctor says where it looked and what it found, and how to point it elsewhere', () => {
  const sandbox = createSandbox({ variables: { CODEX_HOME: '~/elsewhere' } })
  const [{ path }] = [addClaude(sandbox), addClaude(sandbox)]
  expect(sandbox.run('index').stdout).toMatch(/^2 sessions. Read 2 files/)
  expect(sandbox.run('index').stdout).toBe('2 sessions. Nothing new.\n')
  rmSync(path)
  const { status, stdout } = sandbox.run('doctor')
  expect(status).toBe(0)
  expect(stdout).toContain(`looked in ${join(sandbox.home, '.claude')}\n  2 sessions from 1 file, 1 kept after`)
  expect(stdout).toContain(`looked in ${join(sandbox.home, 'elsewhere')}\n  not found.`)
  expect(stdout).toContain('set CODEX_HOME')
})

test('a damaged database costs that file, and doctor goes on naming it', () => {
  const sandbox = createSandbox()
  addCodex(sandbox)
  const path = sandbox.write('.codex/state_5.sqlite', 'not a database '.repeat(100))
  expect(sandbox.json('index')).toMatchObject({ sessions: 1, problems: [{ path }] })
  expect(sandbox.json('index')).toMatchObject({ files: 0 })
  expect(reportOn(sandbox, 'codex').findings).toMatchObject([{ level: 'problem', paths: [path] }])
})

test('files that give no session are a problem if their format is new, and not if they are empty', () => {
  const sandbox = createSandbox()
  const path = sandbox.write(transcriptOf(idOf(1)), '')
  expect(reportOn(sandbox, 'claude').findings).toMatchObject([{ level: 'note', paths: [path] }])
  sandbox.write(path, '{"type":"a-format-from-the-future"}\n')
  expect(reportOn(sandbox, 'claude').findings[0]).toMatchObject({ level: 'problem', paths: [path] })
})

test('clients that are not installed take one line in all', () => {
  const sandbox = createSandbox()
  addClaude(sandbox)
  const others = CLIENTS.map(({ name }) => name).filter((name) => name !== 'claude')
  const lines = sandbox.run('doctor').stdout.trim().split('\n')
  expect(lines.slice(2)).toEqual([
    'Claude Code (claude)',
    expect.stringContaining('looked in'),
    '  1 session from 1 file, 0 open',
    '  files: 1 read into a session',
    '',
    `Not found: ${others.join(', ')}`,
  ])
})

test.each(CLIENTS.map((client) => [client.name, client]))(
  'hooks are suggested for %s only if they would tell more, and until they are installed',
  (name, client) => {
    const sandbox = createSandbox()
    const { withHooks, withoutHooks } = client.support
    const isSuggested = () => reportOn(sandbox, name).findings.some(({ advice }) => advice.includes(`install ${name}`))
    mkdirSync(client.defaultRoot(sandbox.open().env), { recursive: true })
    const tellMore = withHooks?.length > withoutHooks.length
    expect(isSuggested()).toBe(tellMore)
    if (!tellMore) return
    expect(sandbox.runWith({ env: { PATH: '' } }, 'hooks', 'install', name).status).toBe(0)
    expect(isSuggested()).toBe(false)
  },
)

test('an adapter that fails on its folder is reported, and stops no other client', async () => {
  const sandbox = createSandbox()
  addCodex(sandbox)
  const perch = sandbox.open()
  const failing = vi.spyOn(CLIENTS[0], 'sources').mockImplementation(() => {
    throw new Error('unknown layout')
  })
  onTestFinished(() => failing.mockRestore())
  const { problems } = await updateIndex(perch)
  const { clients } = await diagnose(perch, await poll(perch), problems)
  expect(clients[0]).toMatchObject({
    found: true,
    findings: [{ level: 'problem', says: expect.stringContaining('unknown layout') }],
  })
  expect(clients.find(({ client }) => client === 'codex')).toMatchObject({ sessions: 1, findings: [] })
})
