import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { Store } from '../../src/engine/store/store.ts'
import { startDaemon } from '../support/daemon.js'
import { answersOf, generatedHome, PATIENCE, start, withFolder, withStore } from '../support/faults.js'
import { createSandbox, IS_LONG } from '../support/perch.js'
import { addClaude, idsOf } from '../support/sessions.js'

const PAGE = 4096
const fileOf = ({ env }) => join(env.PERCH_HOME, 'perch.db')
const asideOf = ({ env }) => readdirSync(env.PERCH_HOME).filter((name) => name.startsWith('damaged-'))

describe('a store that holds the only copy of its sessions', () => {
  const home = generatedHome({ cleanUp: afterAll })
  let [whole, expected, pagesOf] = []
  beforeAll(() => {
    const sound = withStore(home, 'sound')
    sound.run('index')
    for (const name of ['.claude', '.codex']) rmSync(join(home.home, name), { recursive: true })
    sound.run('index')
    expected = answersOf(sound)
    whole = readFileSync(fileOf(sound))
    const store = new Store(sound.env.PERCH_HOME)
    const pages = store.all("SELECT name, pageno FROM dbstat WHERE pagetype = 'leaf'")
    pagesOf = (table) => pages.filter(({ name }) => name === table).map(({ pageno }) => pageno)
    store.close()
  })
  const wiped = (page, fill = 0) => Buffer.from(whole).fill(fill, (page - 1) * PAGE, page * PAGE)

  let made = 0
  function afterDamage(bytes, command = 'doctor') {
    const sandbox = withFolder(home, `damaged-${made++}`)
    home.write(fileOf(sandbox), bytes)
    const { status, stderr } = sandbox.run(command)
    expect([status, stderr]).toEqual([0, expect.stringContaining('the old one is kept in')])
    const kept = asideOf(sandbox).map((name) => readFileSync(join(sandbox.env.PERCH_HOME, name, 'perch.db')))
    expect(kept.map((each) => each.equals(bytes))).toEqual([true])
    expect(statSync(fileOf(sandbox)).mode & 0o777).toBe(0o600)
    return answersOf(sandbox)
  }
  const digests = ({ sessions }) => Object.values(sessions).map(({ digest }) => digest)

  test.each([
    ['its header', () => Buffer.from(whole).fill('x', 0, 100), 'find'],
    ['its first page', () => wiped(1), 'status'],
    ['a page of its words', () => wiped(pagesOf('text_words_data')[3], 0xff)],
    ['a page of its sessions', () => wiped(pagesOf('sessions')[1])],
    ['a page of its chunks by fragment', () => wiped(pagesOf('chunks_by_part')[0])],
  ])('is whole again after damage to %s', (_, damaged, command) => {
    expect(afterDamage(damaged(), command)).toEqual(expected)
  })

  test.each(['parts', 'bodies', 'sources'])(
    'keeps every session, and all other text, after damage to its %s',
    (table) => {
      const answers = afterDamage(wiped(pagesOf(table)[1]))
      expect(Object.keys(answers.sessions).sort()).toEqual(Object.keys(expected.sessions).sort())
      const intact = digests(answers).filter((digest) => digests(expected).includes(digest))
      expect(intact.length).toBeGreaterThan(digests(expected).length - 8)
    },
  )

  test('keeps what is left of it when its end is cut off', () => {
    const { sessions } = afterDamage(whole.subarray(0, whole.length * 0.9), 'find')
    expect(Object.keys(sessions).length).toBeGreaterThan(40)
  })

  test('is sound again whichever page is damaged', PATIENCE, () => {
    const store = new Store(join(home.home, 'sound'))
    const used = store.list("SELECT json_group_array(pageno) FROM dbstat WHERE pagetype != 'overflow'")
    store.close()
    const pages = IS_LONG ? used : fc.sample(fc.constantFrom(...used), { seed: 1, numRuns: 4 })
    for (const page of pages) expect(afterDamage(wiped(page, 0x5a)).sessions, `page ${page}`).toBeDefined()
  })
})

test('a file that is no database is kept, and processes that meet it at once repair it once', async () => {
  const sandbox = createSandbox()
  const { id } = addClaude(sandbox)
  sandbox.write(fileOf(sandbox), 'my shopping list, which is not a database at all')
  const results = await Promise.all([1, 2, 3].map(() => start(sandbox, ['find', '--json']).ended))
  expect(results).toMatchObject([{ status: 0 }, { status: 0 }, { status: 0 }])
  expect(results.map(({ stdout }) => idsOf(JSON.parse(stdout)))).toEqual([[id], [id], [id]])
  expect(asideOf(sandbox)).toHaveLength(1)
})

test('a repair that was cut short is made again, and a running daemon goes on in the new database', async () => {
  const sandbox = createSandbox()
  const first = addClaude(sandbox)
  const daemon = await startDaemon(sandbox)
  mkdirSync(join(sandbox.env.PERCH_HOME, 'repair'))
  expect(sandbox.run('index', '--rebuild')).toMatchObject({ status: 0 })
  const second = addClaude(sandbox)
  await expect.poll(async () => idsOf(await daemon.get('/sessions')).sort()).toEqual([first.id, second.id])
  await daemon.stop()
  rmSync(join(sandbox.home, '.claude'), { recursive: true })
  expect(idsOf(sandbox.json('find')).sort()).toEqual([first.id, second.id])
})

test('a backup is private and whole, overwrites nothing, and is restored by copying it back', async () => {
  const sandbox = createSandbox()
  const { id, path: transcript } = addClaude(sandbox, { prompt: 'walrus' })
  const daemon = await startDaemon(sandbox)
  const { path } = sandbox.json('backup', "it's mine/copy.db")
  await daemon.stop()
  expect([path, statSync(path).mode & 0o777]).toEqual([join(sandbox.home, "it's mine/copy.db"), 0o600])
  expect(sandbox.run('backup', path)).toMatchObject({ status: 1, stderr: expect.stringContaining('exists') })
  expect(sandbox.json('backup').path).not.toBe(sandbox.json('backup').path)

  rmSync(transcript)
  for (const suffix of ['', '-wal', '-shm']) rmSync(fileOf(sandbox) + suffix, { force: true })
  copyFileSync(path, fileOf(sandbox))
  expect(sandbox.json('find', 'walrus')).toMatchObject([{ id, sourceGone: true }])
  expect(sandbox.open().store.value('PRAGMA journal_mode')).toBe('wal')
})

test('a store from a newer perch is refused by every command, byte for byte untouched', () => {
  const sandbox = createSandbox()
  addClaude(sandbox)
  const store = new Store(sandbox.env.PERCH_HOME)
  store.run('PRAGMA user_version = 999')
  store.close()
  const before = readFileSync(fileOf(sandbox))
  for (const command of ['find', 'status', 'doctor', 'backup', 'index', 'board']) {
    expect(sandbox.run(command)).toMatchObject({ status: 1, stderr: expect.stringContaining('Upgrade perch') })
  }
  expect([readFileSync(fileOf(sandbox)).equals(before), asideOf(sandbox)]).toEqual([true, []])
})
