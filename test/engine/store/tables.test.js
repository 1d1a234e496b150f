// A feature's own tables: their migrations, and their part in repair, masking and restoring.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { DatabaseSync } from '@photostructure/sqlite'
import { build } from 'rolldown'
import { describe, expect, onTestFinished, test } from 'vitest'
import { root } from '../../../scripts/lib/checkout.mjs'
import { Engine } from '../../../src/engine/engine.ts'
import { openPerch } from '../../../src/engine/perch.ts'
import { runMaintenance } from '../../../src/engine/store/maintenance.ts'
import { repair, verify } from '../../../src/engine/store/repair.ts'
import { Store, storeFile } from '../../../src/engine/store/store.ts'
import { createSandbox } from '../../support/perch.js'
import { addClaude } from '../../support/sessions.js'
import { filesWith } from '../../support/traces.js'

const FORMAT_1 = brotliDecompressSync(readFileSync(join(root, 'test/formats/1/used.db.br')))
/** Each leaves a row, and the first fails if it runs twice. */
const MIGRATIONS = [
  "CREATE TABLE steps (name TEXT); CREATE INDEX steps_by_name ON steps (name); INSERT INTO steps VALUES ('first')",
  "INSERT INTO steps VALUES ('second')",
  "INSERT INTO steps VALUES ('third')",
]
const toy = (version = MIGRATIONS.length) => ({ name: 'toy', migrations: MIGRATIONS.slice(0, version) })
const OTHER = { name: 'other', migrations: ['CREATE TABLE other (value TEXT)'] }

function open(sandbox, ...tables) {
  const store = new Store(sandbox.env.PERCH_HOME, tables)
  onTestFinished(() => store.close())
  return store
}

const stepsIn = (store) => store.all('SELECT name FROM steps ORDER BY rowid').map(({ name }) => name)
const versionIn = (store) => store.value("SELECT version FROM features WHERE name = 'toy'")

describe('migrations', () => {
  test.each([
    ['a new store', () => {}],
    ['a store of format 1', (sandbox) => sandbox.write('perch-data/perch.db', FORMAT_1)],
    ['a store that lacks the feature', (sandbox) => open(sandbox, OTHER).close()],
    ['a store that has had the first', (sandbox) => open(sandbox, toy(1)).close()],
  ])('run once and in order on %s', (_, prepare) => {
    const sandbox = createSandbox()
    prepare(sandbox)
    open(sandbox, OTHER, toy()).close()
    const store = open(sandbox, OTHER, toy())
    expect(stepsIn(store)).toEqual(['first', 'second', 'third'])
    expect(versionIn(store)).toBe(3)
  })

  test('run once when several processes find them due at the same time', async () => {
    const sandbox = createSandbox()
    const bundle = join(sandbox.home, 'store.cjs')
    await build({
      input: join(root, 'src/engine/store/store.ts'),
      platform: 'node',
      external: ['@photostructure/sqlite'],
      output: { file: bundle, format: 'cjs' },
    })
    const script = `const { Store } = require(${JSON.stringify(bundle)})
      require('node:fs').writeSync(1, 'opening')
      new Store(process.env.PERCH_HOME, [${JSON.stringify(toy())}]).close()`
    const env = { ...sandbox.env, NODE_PATH: join(root, 'node_modules') }
    // While this holds the write lock, each process can see what is due and none can begin.
    const holder = new DatabaseSync(open(sandbox).file)
    holder.exec('BEGIN IMMEDIATE')
    const children = [1, 2, 3].map(() =>
      spawn(process.execPath, ['-e', script], { env, stdio: ['ignore', 'pipe', 'inherit'] }),
    )
    const ends = children.map((child) => once(child, 'close'))
    await Promise.all(children.map((child) => once(child.stdout, 'data')))
    holder.close()

    expect((await Promise.all(ends)).map(([status]) => status)).toEqual([0, 0, 0])
    expect(stepsIn(open(sandbox))).toEqual(['first', 'second', 'third'])
  })

  test('leave nothing behind when one of them fails', () => {
    const sandbox = createSandbox()
    open(sandbox, toy(1)).close()
    expect(() => open(sandbox, { name: 'toy', migrations: [...MIGRATIONS, 'no SQL'] })).toThrow('syntax error')
    const store = open(sandbox)
    expect([stepsIn(store), versionIn(store)]).toEqual([['first'], 1])
  })
})

describe('a store in which the feature is newer', () => {
  test('is refused, and left as it is', () => {
    const sandbox = createSandbox()
    open(sandbox, toy()).close()
    const bytes = () => readFileSync(storeFile(sandbox.env.PERCH_HOME))
    const before = bytes()
    expect(() => open(sandbox, OTHER, toy(2))).toThrow('newer perch')
    expect(bytes().equals(before)).toBe(true)
    expect(open(sandbox).all('SELECT * FROM features')).toEqual([{ name: 'toy', version: 3 }])
  })

  test('takes no write from a process that had opened it earlier', () => {
    const sandbox = createSandbox()
    const older = open(sandbox, toy(1))
    const newer = open(sandbox, toy())
    expect(() => older.run("INSERT INTO steps VALUES ('late')")).toThrow('newer perch')
    expect(stepsIn(newer)).toEqual(['first', 'second', 'third'])
  })
})

test('the tables of a feature that is not loaded stay untouched, and are migrated when it is back', () => {
  const sandbox = createSandbox()
  open(sandbox, toy(2)).close()
  const { id } = addClaude(sandbox)
  expect(sandbox.run('index', '--rebuild').status).toBe(0)
  expect(sandbox.run('forget', id, '--yes').status).toBe(0)
  const store = open(sandbox)
  expect([stepsIn(store), versionIn(store)]).toEqual([['first', 'second'], 2])
  expect(stepsIn(open(sandbox, toy()))).toEqual(['first', 'second', 'third'])
})

describe('a repair', () => {
  function damaged() {
    const sandbox = createSandbox()
    const store = open(sandbox, toy(2))
    store.run("DELETE FROM steps WHERE name = 'first'")
    store.run("INSERT INTO steps VALUES ('mine')")
    store.run("INSERT INTO bodies VALUES (1, x'ff')")
    expect(() => verify(store)).toThrow('damaged')
    store.close()
    return sandbox
  }

  test.each([
    ['loaded', [toy(2)]],
    ['not loaded', []],
  ])('keeps the rows, indexes and version of a feature that is %s', async (_, tables) => {
    const sandbox = damaged()
    expect(await repair(sandbox.env.PERCH_HOME, tables)).toContain('damaged-')
    const store = open(sandbox, toy())
    verify(store)
    expect(stepsIn(store)).toEqual(['second', 'mine', 'third'])
    expect(store.value("SELECT tbl_name FROM sqlite_schema WHERE name = 'steps_by_name'")).toBe('steps')
  })

  test('lets the feature put right the rows that were saved', async () => {
    const sandbox = damaged()
    const tables = { ...toy(2), repair: (store) => store.run('UPDATE steps SET name = upper(name)') }
    await repair(sandbox.env.PERCH_HOME, [tables])
    expect(stepsIn(open(sandbox))).toEqual(['SECOND', 'MINE'])
  })
})

test.each(['', 'WITHOUT ROWID'])('a masked column is masked again when the rules improve (%j)', async (option) => {
  const sandbox = createSandbox()
  const store = open(sandbox, {
    name: 'notes',
    migrations: [`CREATE TABLE notes (id TEXT PRIMARY KEY, note TEXT) ${option}`],
    masked: { notes: 'note' },
  })
  const noteWith = (password) => JSON.stringify({ path: '/a', calls: [{ detail: `mysql -u root -p${password} shop` }] })
  store.run("INSERT INTO notes VALUES ('a', ?), ('b', NULL)", noteWith('qqhunter2x9'))
  store.run('UPDATE upkeep SET masking = 1')
  expect(filesWith(sandbox, 'qqhunter2x9')).not.toEqual([])

  await runMaintenance({ store, env: { home: sandbox.home, platform: process.platform, variables: sandbox.env } })
  expect(store.all('SELECT note FROM notes ORDER BY id')).toEqual([{ note: noteWith('[masked]') }, { note: null }])
  expect(filesWith(sandbox, 'qqhunter2x9')).toEqual([])
})

test("a restore brings back a feature's rows, but not those of a forgotten session", async () => {
  const notes = {
    name: 'notes',
    migrations: ['CREATE TABLE notes (id TEXT PRIMARY KEY, note TEXT)'],
    forget: (store, sessions) => sessions.map(({ id }) => store.run('DELETE FROM notes WHERE id = ?', id)),
    restore: (store, backup) =>
      backup.all('SELECT * FROM notes').map(({ id, note }) => store.run('REPLACE INTO notes VALUES (?, ?)', id, note)),
  }
  const sandbox = createSandbox()
  const [kept, gone] = [addClaude(sandbox), addClaude(sandbox)]
  const engine = new Engine(
    openPerch({ home: sandbox.home, platform: process.platform, variables: sandbox.env }, [{ tables: notes }]),
  )
  onTestFinished(() => engine.close())
  const { store } = engine.perch
  store.run("INSERT INTO notes VALUES (?, 'walrus'), (?, 'marmalade')", kept.id, gone.id)
  const { path } = await engine.act('backup', { path: sandbox.home, isFolder: true })
  store.run('DELETE FROM notes')
  await engine.act('forget', { sessions: [{ client: 'claude', id: gone.id }] })
  await engine.act('restoreBackup', { path })
  expect(store.all('SELECT * FROM notes')).toEqual([{ id: kept.id, note: 'walrus' }])
  expect(filesWith(sandbox, 'marmalade')).toEqual([])
})
