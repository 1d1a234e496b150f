// A client's database is read while the client commits and checkpoints as fast as it can.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readDatabase } from '../../src/system/client-database.ts'
import { stopAtEnd } from '../support/children.js'
import { createSandbox } from '../support/perch.js'

const WRITER = `
  const database = new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1], { timeout: 5000 })
  database.exec('pragma journal_mode = wal; pragma synchronous = off; create table t (n); insert into t values (0)')
  require('node:fs').writeSync(1, 'ready')
  for (let n = 1; ; n++) database.exec(n % 500 ? 'update t set n = n + 1' : 'pragma wal_checkpoint(truncate)')`

test('no read fails, or goes back in time', async () => {
  const path = join(createSandbox().home, 'a.db')
  const writer = spawn(process.execPath, ['-e', WRITER, path], { cwd: import.meta.dirname })
  stopAtEnd(writer, 'SIGKILL')
  await once(writer.stdout, 'data')
  const counts = []
  while (counts.length < 1500) readDatabase(path, ({ each }) => each(['n'], 't', ({ n }) => counts.push(n)))
  expect(counts).toEqual(counts.toSorted((a, b) => a - b))
  expect(counts.at(-1)).toBeGreaterThan(counts[0])
})
