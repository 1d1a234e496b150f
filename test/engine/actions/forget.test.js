import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writesOf } from '../../../src/engine/store/fragments.ts'
import { sessionNamed } from '../../../src/engine/store/sessions.ts'
import { Store } from '../../../src/engine/store/store.ts'
import { storeBoard, storedBoard } from '../../../src/features/board/extension.ts'
import { parseState } from '../../../src/features/board/state/state.ts'
import { serveBoard } from '../../support/board.js'
import { AT, CWD } from '../../support/claude.js'
import { agentIn } from '../../support/claude-agent.js'
import { claudeMemIn } from '../../support/claude-mem.js'
import { payloadOf, spoolHook } from '../../support/hooks.js'
import { createSandbox, TABLES } from '../../support/perch.js'
import { addClaude, claudeText, idsOf, jsonLines, transcriptOf } from '../../support/sessions.js'
import { compressedTexts, filesWith } from '../../support/traces.js'

const WORDS = [
  'qqprompt7',
  'qqanswer7',
  'qqtitle7',
  'qqcommand7',
  'qqfile7',
  'qqtyped7',
  'qqhooked7',
  'qqnoted7',
  'qqbroken7',
]

/** Closed again: reading a file of the store would drop this process's locks on it. */
function inStore(sandbox, read) {
  const store = new Store(sandbox.env.PERCH_HOME, TABLES)
  try {
    return read(store)
  } finally {
    store.close()
  }
}

function withSecretSession(sandbox = createSandbox(), cwd = CWD) {
  const [prompt, answer, title, command, file, typed, hooked, noted, broken] = WORDS
  const other = addClaude(sandbox, { prompt: 'walrus' })
  const { id, path } = addClaude(sandbox, {
    prompt,
    answer,
    title,
    command,
    file: join(cwd, file),
    cwd,
    at: Date.now(),
  })
  sandbox.write('.claude/history.jsonl', jsonLines([{ display: typed, timestamp: AT, project: cwd, sessionId: id }]))
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: id, prompt: hooked, cwd }))
  sandbox.write('perch-data/spool/9-9.json', `{"client":"claude"}\n{"session_id":"${id}","prompt":"${broken}`)
  claudeMemIn(sandbox).session(id).poll({ title: noted })
  sandbox.run('index')
  return { sandbox, id, path, other }
}

test('no byte of a forgotten session is left, also after a rebuild and more turns, and its file is untouched', () => {
  const { sandbox, id, path, other } = withSecretSession()
  const traces = [...WORDS, ...inStore(sandbox, (store) => compressedTexts(store, id))]
  for (const trace of traces) expect(filesWith(sandbox, trace)).not.toEqual([])
  const before = readFileSync(path)

  expect(sandbox.json('forget', id, '--yes')).toEqual({ forgotten: [{ client: 'claude', id }], backups: [] })
  expect(filesWith(sandbox, ...traces)).toEqual([])
  expect(readFileSync(path)).toEqual(before)

  sandbox.append(transcriptOf(id), claudeText({ id, prompt: 'qqprompt7', title: 'qqtitle7 again' }))
  spoolHook(sandbox, payloadOf('UserPromptSubmit', { session_id: id, prompt: 'qqhooked7' }))
  for (const args of [[], ['--rebuild']]) {
    expect(sandbox.run('index', ...args)).toMatchObject({ status: 0, stderr: '' })
    expect(filesWith(sandbox, ...traces)).toEqual([])
  }
  expect(idsOf(sandbox.json('find', '--all'))).toEqual([other.id])
  expect(idsOf(sandbox.json('find', 'walrus'))).toEqual([other.id])
  expect(sandbox.run('show', id)).toMatchObject({ status: 1, stderr: expect.stringContaining('forget --undo') })
})

const filesOn = ({ recentActivity }) => recentActivity.map(({ file }) => file).sort()

test('a running daemon lets go of it too, and so does its board', async () => {
  const { sandbox, root, daemon, shows } = await serveBoard()
  const { id } = withSecretSession(sandbox, root)
  await shows(({ runs }) => idsOf(runs)).toEqual([id])
  await shows(filesOn).toEqual(['qqfile7'])
  expect(sandbox.run('forget', id, '-y').status).toBe(0)
  expect(filesWith(sandbox, ...WORDS)).toEqual([])
  await shows(({ runs }) => runs).toEqual([])
  await shows(filesOn).toEqual([])
  expect(await daemon.get('/sessions?q=qqprompt7')).toEqual([])
  await daemon.stop()
  expect(filesWith(sandbox, ...WORDS)).toEqual([])
})

test.each([
  ['by its path', (root) => root],
  ['by a symlink', (_, link) => link],
])(
  'a board lets go of the files that a long-gone session wrote %s, also in a backup, and of no others',
  (_, folderOf) => {
    const sandbox = createSandbox()
    const [root, link, elsewhere] = ['shop', 'link', 'other'].map((name) => join(sandbox.home, name))
    const cwd = folderOf(root, link)
    const { id } = addClaude(sandbox, { file: join(cwd, 'src/a.ts'), cwd })
    sandbox.run('index')
    const filesAfterForget = inStore(sandbox, (store) => {
      const { key } = sessionNamed(store, 'claude', id)
      const [{ at }] = writesOf(store, key)
      const observed = (...writes) => JSON.stringify({ writes: writes.map(([file, at]) => [file, { file, at }]) })
      storeBoard(store, root, observed(['src/a.ts', at], ['src/b.ts', at]))
      storeBoard(store, elsewhere, observed(['src/a.ts', at - 60_000]))
      const { path } = sandbox.json('backup')
      sandbox.run('forget', id, '--yes')
      expect(storedBoard(store, root)).not.toContain('src/a.ts')
      expect(sandbox.json('backup', '--restore', path).forgotten).toEqual([id])
      return [root, elsewhere].map((path) => [...parseState(storedBoard(store, path)).writes.keys()])
    })
    expect(filesAfterForget).toEqual([['src/b.ts'], ['src/a.ts']])
  },
)

test('a card stays out of a restore that has no other trace of its session', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  const earlier = createSandbox()
  inStore(earlier, (store) =>
    storeBoard(store, CWD, JSON.stringify({ trails: [[id, { id, agent: 'claude', writes: [] }]] })),
  )
  sandbox.run('forget', id, '--yes')
  sandbox.json('backup', '--restore', earlier.json('backup').path)
  expect(inStore(sandbox, (store) => [...parseState(storedBoard(store, CWD)).runs.keys()])).toEqual([])
})

test('a session that is still open leaves the status', () => {
  const sandbox = createSandbox()
  const { id } = agentIn(sandbox, 'shop')
  expect(idsOf(sandbox.json('status').sessions)).toEqual([id])
  sandbox.run('forget', id, '--yes')
  expect(sandbox.json('status').sessions).toEqual([])
})

test('--undo reads it again, or says that its files are gone', () => {
  const sandbox = createSandbox()
  const [kept, gone] = [addClaude(sandbox, { title: 'Tides' }), addClaude(sandbox)]
  const before = sandbox.json('show', kept.id, '--full')
  sandbox.run('forget', kept.id, gone.id, '--yes')
  rmSync(gone.path)
  expect(sandbox.run('forget', '--undo', 'c0').stderr).toContain('more than one forgotten session')
  expect(sandbox.run('forget', '--undo', kept.id.slice(0, 8)).stdout).toContain('is back')
  expect(sandbox.json('show', kept.id, '--full')).toEqual(before)
  expect(sandbox.run('forget', '--undo', gone.id).stdout).toContain('its files are gone')
  expect(sandbox.run('forget', '--undo', gone.id)).toMatchObject({ status: 1, stdout: '' })
})

test('it names the backups that have the session, wherever they were written, and no others', () => {
  const sandbox = createSandbox()
  addClaude(sandbox)
  sandbox.run('backup')
  const { id } = addClaude(sandbox)
  const holders = [sandbox.json('backup').path, sandbox.json('backup', join(sandbox.home, 'far #1 away?/')).path]
  rmSync(sandbox.json('backup', join(sandbox.home, 'deleted.db')).path)
  const { stdout } = sandbox.run('forget', id, '--yes')
  expect(stdout.match(/(?<=^ {2})\/.*/gm)).toEqual(holders.sort())
})

test('nothing is forgotten unasked, or when one of the refs names no session', () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  expect(sandbox.run('forget', id)).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') })
  expect(sandbox.run('forget', id, 'no-such', '--yes').status).toBe(1)
  expect(sandbox.run('forget', id, '', '--yes').status).toBe(2)
  expect(idsOf(sandbox.json('find'))).toEqual([id])
})
