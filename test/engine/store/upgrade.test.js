// A store that 0.1.0 wrote, with its transcripts gone. Beside four sessions it has a board.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { MIGRATIONS } from '../../../src/engine/store/schema.ts'
import { markSeen } from '../../../src/engine/store/sessions.ts'
import { createRepository, filesOf, nodeOf, PLAN, serveBoard } from '../../support/board.js'
import { AT } from '../../support/claude.js'
import { createSandbox } from '../../support/perch.js'
import { addClaude, find, idOf, idsOf } from '../../support/sessions.js'
import { filesWith } from '../../support/traces.js'

const STORE = brotliDecompressSync(readFileSync(join(import.meta.dirname, '../../formats/1/used.db.br')))
const [WITH_SECRETS, WRONGLY_MASKED, FROM_THE_FUTURE, LONG] = [1, 2, 3, 4].map(idOf)
const SECRETS = ['qqhunter2x9', 'qqS3cretPw', 'qqs3cretpw', 'qqpass4word']

/** The store is moved into the sandbox, and its paths with it. */
function withOldStore(sandbox = createSandbox(), path = 'perch-data/perch.db') {
  const database = new DatabaseSync(sandbox.write(path, STORE))
  const moved = (column) => `${column} = replace(${column}, '/home/dev', '${sandbox.home}')`
  database.exec(`UPDATE boards SET ${moved('path')}, ${moved('observed')}; UPDATE sources SET ${moved('path')}`)
  database.close()
  return sandbox
}

test("it opens whole: sessions, text and the board's observations", async () => {
  const repository = createRepository({ 'PLAN.md': PLAN.replace('[ ] Keep', '[x] Keep') }, withOldStore())
  const { sandbox, model } = await serveBoard(repository)
  expect(idsOf(sandbox.json('find'))).toEqual([WRONGLY_MASKED, WITH_SECRETS, FROM_THE_FUTURE, LONG])
  expect(sandbox.json('show', LONG, '--full').messages).toHaveLength(80)
  expect(idsOf(sandbox.json('find', 'puffins nine'))).toEqual([FROM_THE_FUTURE])
  const board = await model()
  expect(filesOf(board.recentActivity)).toEqual(['src/orders/basket.ts', 'src/pay/card.ts'])
  expect(nodeOf(board, 'basket').evidence).toBe('seen')
  expect(board.cycles).toMatchObject([{ sessions: [{ agent: 'claude', componentId: 'pay', tools: 1 }] }])
})

test('its secrets are masked, and leave no byte in it or in the copy that the migration makes', () => {
  const sandbox = withOldStore()
  sandbox.write('perch-data/spool-rejected/1-0-1.json', '{"prompt":"DB_PASS=qqhunter2x9 and')
  expect(filesWith(sandbox, ...SECRETS)).toHaveLength(2)
  const shown = sandbox.json('show', WITH_SECRETS, '--full')
  expect(shown.title).toBe('Connect with DB_PASS=[masked] and fix the walrus')
  expect(shown.messages.slice(1).map(({ text }) => text)).toEqual([
    'mysql -u root -p[masked] shop',
    'Used curl -u dev:[masked] there.',
  ])
  expect(sandbox.json('find', 'qqhunter2x9')).toEqual([])
  expect(idsOf(sandbox.json('find', 'walrus'))).toEqual([WITH_SECRETS])
  expect(filesWith(sandbox, ...SECRETS)).toEqual([])
  expect(sandbox.json('forget', LONG, '--yes').backups).toEqual([join(sandbox.env.PERCH_HOME, 'perch.db.format-1')])
})

test('what it masked wrongly comes back, once, where the transcript exists', () => {
  const sandbox = withOldStore()
  const prompt = 'Set token: process.env.S3_API_TOKEN in the otter'
  addClaude(sandbox, { id: WRONGLY_MASKED, prompt, at: AT + 3_600_000 })
  const shown = sandbox.json('show', WRONGLY_MASKED, '--full')
  expect(shown).toMatchObject({ title: prompt, messages: [{ text: prompt }, { text: 'Done.' }] })
})

test('as a backup, it is restored and masked', () => {
  const sandbox = withOldStore(createSandbox(), 'old.db')
  expect(sandbox.json('backup', '--restore', 'old.db')).toMatchObject({ sessions: 4, added: 4 })
  expect(filesWith(sandbox, ...SECRETS)).toEqual([])
})

test.each([
  ['before', () => {}],
  ['after', (sandbox) => sandbox.run('index')],
])('it is repaired when its first page is lost %s the upgrade', (_, prepare) => {
  const sandbox = withOldStore()
  prepare(sandbox)
  const file = join(sandbox.env.PERCH_HOME, 'perch.db')
  sandbox.write(file, readFileSync(file).fill(0, 0, 4096))
  expect(sandbox.json('find')).toHaveLength(4)
  expect(sandbox.json('show', LONG).prompts).toHaveLength(40)
  expect(JSON.stringify(sandbox.json('show', WITH_SECRETS))).not.toContain(SECRETS[0])
})

test('no write goes to a store that a newer perch has migrated since it was opened', async () => {
  const sandbox = createSandbox()
  addClaude(sandbox)
  await find(sandbox)
  const { store } = sandbox.open()
  const newer = new DatabaseSync(store.file)
  newer.exec(`PRAGMA user_version = ${MIGRATIONS.length + 1}`)
  addClaude(sandbox)
  await expect(find(sandbox)).rejects.toThrow('newer perch')
  expect(() => markSeen(store, 1, AT)).toThrow('newer perch')
  expect(newer.prepare('SELECT seen_at FROM sessions').all()).toEqual([{ seen_at: 0 }])
  newer.close()
})
