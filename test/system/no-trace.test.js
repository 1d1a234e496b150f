// Reading changes nothing in a client's folder. `npm run test:live -- traces` shows the same with the clients.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readDatabase } from '../../src/system/client-database.ts'
import { stopAtEnd } from '../support/children.js'
import { createSandbox } from '../support/perch.js'

test('a client that writes while it prints its version does so in a folder that is thrown away', () => {
  const { home, write, runWith } = createSandbox()
  const places = '"$HOME" $GEMINI_CLI_HOME $XDG_CACHE_HOME "$TMPDIR"'
  const script = `#!/bin/sh\nfor at in ${places} .; do : >"$at/trace"; done\nread -r it <"$HOME/.tool-versions"\necho "$it"\n`
  chmodSync(write('bin/gemini', script), 0o755)
  write('.tool-versions', '0.20.0\n')
  const before = readdirSync(home)
  const env = { PATH: join(home, 'bin'), GEMINI_CLI_HOME: home, XDG_CACHE_HOME: home, TMPDIR: home }
  expect(runWith({ env }, 'hooks', 'install', 'gemini').stderr).toContain('0.26.0 or later')
  expect(readdirSync(home).filter((name) => name !== 'perch-data')).toEqual(before)
})

const WRITER = `
  const database = new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1])
  database.exec('pragma journal_mode = wal; create table t (n)')
  process.stdin.on('data', () => console.log(database.exec('insert into t values (1)')))`

test('a database is read in full and left as it is, while its writer runs and after it was killed', async () => {
  const { home } = createSandbox()
  const writer = spawn(process.execPath, ['-e', WRITER, join(home, 'a.db')], { cwd: import.meta.dirname })
  stopAtEnd(writer)
  symlinkSync('a.db', join(home, 'link.db'))
  const files = () => readdirSync(home).map((name) => [name, readFileSync(join(home, name), 'base64')])
  function expectRows(count) {
    const [before, rows] = [files(), []]
    readDatabase(join(home, 'link.db'), ({ each }) => each(['n'], 't', (row) => rows.push(row)))
    expect([rows.length, files()]).toEqual([count, before])
  }
  for (const count of [1, 2]) {
    writer.stdin.write('\n')
    await once(writer.stdout, 'data')
    expectRows(count)
  }
  writer.kill('SIGKILL')
  await once(writer, 'exit')
  expectRows(2)
})
