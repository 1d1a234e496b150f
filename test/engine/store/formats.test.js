// What users stored with a release opens, whole, in every later one.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { verify } from '../../../src/engine/store/repair.ts'
import { MIGRATIONS } from '../../../src/engine/store/schema.ts'
import { createSandbox } from '../../support/perch.js'
import { addClaude, idsOf } from '../../support/sessions.js'

const FOLDER = join(import.meta.dirname, '../../formats')
const VERSIONS = MIGRATIONS.map((_, index) => String(index + 1))

test('every format has a store here', () => {
  expect(readdirSync(FOLDER).sort((a, b) => a - b)).toEqual(VERSIONS)
})

test.each(VERSIONS)('a store of format %s opens whole, and takes new sessions', async (version) => {
  const read = (name) => brotliDecompressSync(readFileSync(join(FOLDER, version, name)))
  const { sessions, matches } = JSON.parse(read('answers.json.br'))
  const sandbox = createSandbox()
  sandbox.write('perch-data/perch.db', read('perch.db.br'))
  const find = (...query) => idsOf(sandbox.json('find', ...query, '--limit', '1000'))

  expect(sandbox.run('index', '--rebuild')).toMatchObject({ status: 0, stderr: '' })
  expect(find()).toEqual(idsOf(sessions))
  for (const [query, ids] of Object.entries(matches)) expect(find(query)).toEqual(expect.arrayContaining(ids))
  verify(sandbox.open().store)
  const engine = sandbox.engine()
  for (const stored of sessions) {
    const request = { session: stored, include: ['conversation', 'work'], cached: true }
    const { session, conversation, work } = await engine.show(request)
    expect({ ...session, ...conversation, ...work, edits: work.files }).toMatchObject(stored)
  }

  const { id } = addClaude(sandbox, { prompt: 'walrus' })
  expect(find('walrus')).toEqual([id])
})
