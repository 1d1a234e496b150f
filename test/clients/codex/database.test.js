import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { threads } from '../../../src/clients/codex/records/catalogs.ts'
import { allSources } from '../../../src/clients/codex/sources.ts'
import { lister } from '../../../src/system/files.ts'
import { removeFolder } from '../../support/perch.js'
import { loadRecording, recordingNames } from '../../support/recordings.js'

function folder() {
  const path = fs.mkdtempSync(join(tmpdir(), process.platform === 'win32' ? 'perch 100% #語-' : 'perch 100% #?語-'))
  onTestFinished(() => removeFolder(path))
  return path
}

function create(columns = 'id text primary key, cwd, created_at, updated_at') {
  const home = folder()
  const path = join(home, 'state_5.sqlite')
  const writer = new DatabaseSync(path)
  writer.exec(`pragma journal_mode = wal; create table threads (${columns})`)
  const add = (id, at) => writer.exec(`insert into threads values ('${id}', '/code', ${at}, ${at})`)
  return { home, path, writer, add }
}

function sessionsIn(path, seen = threads.start(path)) {
  const sessions = new Set()
  threads.read(path, seen, ({ session }) => sessions.add(session))
  return [...sessions].sort()
}

const contents = (path) => fs.readdirSync(path).map((name) => [name, fs.readFileSync(join(path, name), 'base64')])

test.each(recordingNames('codex'))(
  '%s: rows only in the log are read, without subagents or a change on disk',
  (name) => {
    const { expected, unpack } = loadRecording(name)
    const root = join(folder(), '.codex')
    unpack(join(root, '..'))
    for (const each of fs.readdirSync(root))
      if (!each.startsWith('state_')) fs.rmSync(join(root, each), { recursive: true })
    const before = contents(root)
    expect(sessionsIn(join(root, 'state_5.sqlite'))).toEqual((expected.sessions ?? expected).map(({ id }) => id).sort())
    expect(contents(root)).toEqual(before)
  },
)

test('a closed database gains no files by being read', () => {
  const { home, path, writer, add } = create()
  add('a', 1)
  writer.close()
  const before = contents(home)
  expect(sessionsIn(path)).toEqual(['a'])
  expect(contents(home)).toEqual(before)
})

test('the file is let go after a read: its writer can still fold the log in when it closes', () => {
  const { home, path, writer, add } = create()
  add('a', 1)
  sessionsIn(path)
  writer.close()
  expect(fs.readdirSync(home)).toEqual(['state_5.sqlite'])
})

test('a writer in mid-transaction neither blocks the read nor is blocked by it', () => {
  const { path, writer, add } = create()
  add('a', 1)
  writer.exec('begin immediate')
  add('b', 2)
  expect(sessionsIn(path)).toEqual(['a'])
  writer.exec('commit')
  expect(sessionsIn(path)).toEqual(['a', 'b'])
  writer.close()
})

test('a later read takes changed and added rows, old ones that were filled in too', () => {
  const { path, writer, add } = create()
  const seen = threads.start(path)
  for (const [at, id] of ['untouched', 'changed', 'newest'].entries()) add(id, 10 + at)
  sessionsIn(path, seen)
  writer.exec("update threads set updated_at = 20 where id = 'changed'")
  add('filled in', 1)
  expect(sessionsIn(path, seen)).toEqual(['changed', 'filled in', 'newest'])
  writer.close()
})

test('databases are found where the settings or the environment have moved them', () => {
  const { home, path, writer } = create()
  writer.close()
  const root = folder()
  const found = (variables) =>
    allSources(root, lister(), { home, variables }).filter(({ format }) => format === 'threads')
  expect(found({})).toEqual([])
  expect(found({ CODEX_SQLITE_HOME: home })).toMatchObject([{ path }])
  fs.writeFileSync(join(root, 'config.toml'), '\uFEFFsqlite_home = "~/"\r\n')
  expect(found({})).toMatchObject([{ path }])
})

test('an unknown layout is named, not taken for an empty history', () => {
  const { path, writer } = create('id, created_at, updated_at')
  expect(() => sessionsIn(path)).toThrow('table threads has no cwd')
  writer.exec('drop table threads')
  expect(() => sessionsIn(path)).toThrow('there is no table threads')
  writer.close()
})
