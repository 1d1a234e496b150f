// A session's work stays whole, and counts once, whatever becomes of its transcript or of the store.
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { runMaintenance } from '../../../src/engine/store/maintenance.ts'
import { salvage } from '../../../src/engine/store/salvage.ts'
import { blockRecords, rewriteBlock } from '../../../src/engine/store/work.ts'
import { AT, CWD, call, ID, reply, result, typed } from '../../support/claude.js'
import { createSandbox, TABLES } from '../../support/perch.js'
import { filesWith } from '../../support/traces.js'

const FORK = '99999999-2222-4333-8444-555555555555'
const fileOf = (id, folder = 'shop') => `.claude/projects/${folder}/${id}.jsonl`
const linesOf = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
const timed = (rows, from = 0) =>
  rows.map((row, index) => ({ ...row, timestamp: new Date(AT + (from + index) * 1000).toISOString() }))

const write = (id, name, content) => {
  const filePath = `${CWD}/${name}`
  return [
    call(id, 'Write', { file_path: filePath, content }),
    result(id, 'Created', {}, { type: 'create', filePath, content, structuredPatch: [] }),
  ]
}
const run = (id, command, output, failed = false) => [
  call(id, 'Bash', { command }),
  result(id, failed ? `Exit code 1\n${output}` : output, { is_error: failed }, { stdout: output, stderr: '' }),
]

const ROWS = timed([
  typed('Add tax'),
  ...write('a', 'tax.js', 'const VAT = 19\nexport default VAT\n'),
  ...run('b', 'npm test', 'AssertionError: 1097 !== 731', true),
  ...run('c', 'git commit -am "Add tax"', '[main 1ebaef3] Add tax'),
  reply('Done.'),
])
const WORK = {
  files: [`${CWD}/tax.js +2`],
  checks: ['npm test false'],
  commits: ['1ebaef3 Add tax'],
  diffs: ['@@ -0,0 +1,2 @@\n+const VAT = 19\n+export default VAT'],
}
const NONE = { files: [], checks: [], commits: [], diffs: [] }

async function workOf(sandbox, id = ID) {
  const { work, edits } = await sandbox.engine().show({ session: { client: 'claude', id }, include: ['work', 'edits'] })
  return {
    files: work.files.map(({ path, added }) => `${path} +${added}`),
    checks: work.checks.map(({ command, passed }) => `${command} ${passed}`),
    commits: work.commits.map(({ sha, subject }) => `${sha} ${subject}`),
    diffs: edits.map(({ diff }) => diff),
  }
}

async function indexed(rows = ROWS) {
  const sandbox = createSandbox()
  const file = sandbox.write(fileOf(ID), linesOf(rows))
  await sandbox.engine().index()
  return { sandbox, file, store: sandbox.open().store }
}

const blocksIn = (store) => store.list('SELECT json_group_array(key) FROM work')
const recordsIn = (store) => blocksIn(store).flatMap((key) => blockRecords(store, key))

test.each([
  ['deleted', (_, file) => rmSync(file)],
  ['cut', (sandbox) => sandbox.write(fileOf(ID), linesOf(ROWS.slice(0, 4)))],
  ['without its beginning', (sandbox) => sandbox.write(fileOf(ID), linesOf(ROWS.slice(3)))],
  ['moved', (sandbox, file) => renameSync(file, sandbox.write(fileOf(ID, 'other'), ''))],
  ['read again', (sandbox) => sandbox.engine().index({ rebuild: true })],
])('when the transcript is %s, the work is there, and stored once', async (_, change) => {
  const { sandbox, file, store } = await indexed()
  const stored = recordsIn(store).length
  await change(sandbox, file)
  expect(await workOf(sandbox)).toEqual(WORK)
  expect(recordsIn(store)).toHaveLength(stored)
})

test('a copy of the transcript adds nothing', async () => {
  const { sandbox } = await indexed()
  sandbox.write(fileOf(ID, 'other'), linesOf(ROWS))
  expect(await workOf(sandbox)).toEqual(WORK)
})

test('a transcript that grows gives the same work wherever the reads end, in one block', async () => {
  const property = fc.asyncProperty(fc.subarray([...ROWS.keys()]), async (ends) => {
    const { sandbox, store } = await indexed([])
    for (const [index, row] of ROWS.entries()) {
      sandbox.append(fileOf(ID), linesOf([row]))
      if (ends.includes(index)) await sandbox.engine().index()
    }
    expect(await workOf(sandbox)).toEqual(WORK)
    await sandbox.engine().index({ rebuild: true })
    expect(await workOf(sandbox)).toEqual(WORK)
    expect(blocksIn(store)).toHaveLength(1)
  })
  await fc.assert(property, { seed: 14, numRuns: 8 })
})

test('a backup brings it back, once', async () => {
  const { sandbox } = await indexed()
  const { path } = await sandbox.engine().act('backup', { path: join(sandbox.home, 'backup.db'), isFolder: false })
  const other = createSandbox()
  for (let times = 0; times < 2; times++) await other.engine().act('restoreBackup', { path })
  expect(await workOf(other)).toEqual(WORK)
  expect(recordsIn(other.open().store)).toHaveLength(recordsIn(sandbox.open().store).length)
})

test('`forget` removes it, down to the bytes', async () => {
  const { sandbox, store } = await indexed()
  const { head, lines } = store.get('SELECT head, lines FROM work')
  await sandbox.engine().act('forget', { sessions: [{ client: 'claude', id: ID }] })
  expect(filesWith(sandbox, Buffer.from(head), Buffer.from(lines), 'tax.js', '1ebaef3', 'npm test')).toEqual([])
})

test('a repair keeps it', async () => {
  const { file, store } = await indexed()
  rmSync(file)
  store.value('PRAGMA wal_checkpoint(TRUNCATE)')
  const repaired = createSandbox()
  salvage(store.file, repaired.env.PERCH_HOME, TABLES)
  expect(await workOf(repaired)).toEqual(WORK)
})

test('better masking rules reach it', async () => {
  const { sandbox, file, store } = await indexed()
  rmSync(file)
  const secret = 'DB_PASSWORD=hV7kq2Lm9x'
  const leaks = {
    edit: { text: secret },
    command: { command: secret, output: secret, checks: [['tests', secret, false]] },
    commit: { subject: secret },
  }
  const leaking = (record) => ({ ...record, ...leaks[record.type] })
  for (const key of blocksIn(store)) rewriteBlock(store, key, blockRecords(store, key).map(leaking))
  store.run('UPDATE sessions SET concerns = ?', JSON.stringify([{ kind: 'checkFailed', says: secret }]))
  store.run('UPDATE upkeep SET masking = 0')
  await runMaintenance(sandbox.open())
  const shown = await sandbox.engine().show({ session: { client: 'claude', id: ID }, include: ['work', 'edits'] })
  expect(shown.edits[0].diff).toContain('+DB_PASSWORD=[masked]')
  expect(JSON.stringify([shown, recordsIn(store)])).not.toContain('hV7kq2Lm9x')
})

describe('after an upgrade from a perch that kept no work', () => {
  async function upgraded() {
    const made = await indexed()
    for (const sql of ['DELETE FROM work', 'UPDATE sources SET reader = 0']) made.store.run(sql)
    return made
  }

  test('a session that is asked for is read again at once', async () => {
    const { sandbox } = await upgraded()
    const request = { session: { client: 'claude', id: ID }, include: ['work'], cached: true }
    expect((await sandbox.engine().show(request)).work.checks).toHaveLength(1)
  })

  test('one whose transcript is gone still has its files, and the checks and commits that it tried', async () => {
    const { sandbox, file } = await upgraded()
    rmSync(file)
    expect(await workOf(sandbox)).toEqual({
      ...NONE,
      checks: ['npm test null'],
      commits: ['null Add tax'],
      files: [`${CWD}/tax.js +null`],
    })
  })
})

describe.each([
  ['marks', { session_id: ID }],
  ['does not mark', {}],
])('a fork that %s what it copied', (_, mark) => {
  const own = timed([typed('Add gift wrap'), ...write('d', 'wrap.js', 'wrap()\n'), reply('Done.')], 100)
  const rows = [...ROWS.map((row) => ({ ...row, ...mark })), ...own].map((row) => ({ ...row, sessionId: FORK }))

  test('has only its own work, whichever is read first', async () => {
    const sandbox = createSandbox()
    sandbox.write(fileOf(FORK), linesOf(rows))
    expect((await workOf(sandbox, FORK)).files).toEqual([...WORK.files, `${CWD}/wrap.js +1`])
    sandbox.write(fileOf(ID), linesOf(ROWS))
    expect(await workOf(sandbox)).toEqual(WORK)
    expect(await workOf(sandbox, FORK)).toEqual({
      ...NONE,
      files: [`${CWD}/wrap.js +1`],
      diffs: ['@@ -0,0 +1,1 @@\n+wrap()'],
    })
  })
})
