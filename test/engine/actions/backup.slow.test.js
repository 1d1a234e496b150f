import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { filesOf, serveBoard } from '../../support/board.js'
import { startDaemon } from '../../support/daemon.js'
import { createSandbox } from '../../support/perch.js'
import { loadRecording } from '../../support/recordings.js'
import { ID, REWRITABLE, textsOf, turnAt } from '../../support/rewritable.js'
import { addClaude, idsOf } from '../../support/sessions.js'

const claude = REWRITABLE['Claude Code lines']
const [A, B, C, D] = [1, 2, 3, 4].map((minute) => turnAt(minute))

/** Leaves a backup, and neither the store nor the clients' files. */
function loseAll(sandbox) {
  const { path } = sandbox.json('backup', join(sandbox.home, 'safe/'))
  for (const folder of ['perch-data', '.claude', '.codex'])
    rmSync(join(sandbox.home, folder), { recursive: true, force: true })
  return path
}

test('a restore loses nothing that either store has, and can be done twice', () => {
  const sandbox = createSandbox()
  const old = addClaude(sandbox, { prompt: 'walrus', file: '/tmp/tusk.ts' })
  claude.write(sandbox, 0, [A, B])
  const path = loseAll(sandbox)
  chmodSync(path, 0o400)
  const bytes = readFileSync(path)
  const recent = addClaude(sandbox, { prompt: 'otter' })
  claude.write(sandbox, 0, [B, C])
  sandbox.run('index')
  rmSync(recent.path)

  expect(sandbox.json('backup', '--restore', path)).toEqual({ path, sessions: 2, added: 1, extended: 1, forgotten: [] })
  expect(sandbox.json('backup', '--restore', path)).toMatchObject({ added: 0, extended: 0 })
  claude.write(sandbox, 0, [B, C, D])
  expect(sandbox.json('show', ID, '--full').messages.map(({ text }) => text)).toEqual(textsOf([A, B, C, D]))
  expect(sandbox.json('find', 'walrus', '--file', 'tusk.ts')).toMatchObject([{ id: old.id, sourceGone: true }])
  expect(idsOf(sandbox.json('find', 'otter'))).toEqual([recent.id])
  expect(readFileSync(path)).toEqual(bytes)
  expect(readdirSync(dirname(path))).toHaveLength(1)
})

test('into an empty store, it gives back the sessions as they were', () => {
  const sandbox = createSandbox()
  for (const name of ['claude', 'codex']) loadRecording(name).unpack(sandbox.home)
  sandbox.run('index')
  for (const client of ['.claude', '.codex']) rmSync(join(sandbox.home, client), { recursive: true })
  const found = () => sandbox.json('find', 'the', '--limit', '100')
  const before = found()
  sandbox.run('backup', '--restore', loseAll(sandbox))
  expect(found()).toEqual(before)
})

test("while the daemon runs, it brings back sessions and the board's observations", async () => {
  const { sandbox, root, daemon, used, shows } = await serveBoard()
  const { id } = addClaude(sandbox, { prompt: 'walrus' })
  await used('Write', 'src/pay/card.ts')
  await shows(({ runs }) => runs.length).toBe(1)
  await daemon.stop()
  const path = loseAll(sandbox)

  const next = await startDaemon(sandbox, root)
  expect(sandbox.run('backup', '--restore', path).status).toBe(0)
  expect(idsOf(await next.get('/sessions?q=walrus'))).toEqual([id])
  expect(filesOf((await next.get('/model')).recentActivity)).toEqual(['src/pay/card.ts'])
})

test('a session that was forgotten stays out, until that is undone', () => {
  const sandbox = createSandbox()
  const { id, path: transcript } = addClaude(sandbox)
  const { path } = sandbox.json('backup')
  rmSync(transcript)
  sandbox.run('forget', id, '--yes')
  expect(sandbox.json('backup', '--restore', path)).toMatchObject({ added: 0, forgotten: [id] })
  expect(sandbox.json('find')).toEqual([])
  sandbox.run('forget', '--undo', id)
  expect(sandbox.json('backup', '--restore', path)).toMatchObject({ added: 1 })
})

test('a copy that cannot be trusted is refused with the reason, and changes nothing', () => {
  const sandbox = createSandbox()
  loadRecording('claude').unpack(sandbox.home)
  const good = readFileSync(loseAll(sandbox))
  const withSql = (path, sql) => {
    const database = new DatabaseSync(path)
    database.exec(sql)
    database.close()
    return path
  }
  const cases = [
    [join(sandbox.home, 'missing.db'), 'there is no file'],
    [join(sandbox.home, 'safe'), 'is a folder'],
    [sandbox.write('empty.db', ''), 'not a backup of perch'],
    [sandbox.write('text.db', 'Dear diary,'.repeat(100)), 'not a backup of perch'],
    [withSql(sandbox.write('other.db', ''), 'CREATE TABLE sessions (id)'), 'not a backup of perch'],
    [sandbox.write('cut.db', good.subarray(0, good.length / 2)), 'damaged'],
    [withSql(sandbox.write('rotten.db', good), "UPDATE bodies SET body = x'00ff' WHERE chunk = 3"), 'damaged'],
    [withSql(sandbox.write('newer.db', good), 'PRAGMA user_version = 999'), 'newer perch'],
    [join(sandbox.env.PERCH_HOME, 'perch.db'), 'own store'],
  ]
  for (const [path, reason] of cases) {
    expect(sandbox.run('backup', '--restore', path)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(reason),
    })
  }
  expect(sandbox.run('backup', '--restore').status).toBe(2)
  expect(sandbox.json('find')).toEqual([])
  expect(readdirSync(sandbox.env.PERCH_HOME).filter((name) => /damaged|restoring/.test(name))).toEqual([])
})
