// A client's files as some use of it left them: its recordings, and test/samples/<client> for one that needs a login.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { platformDataFolder } from '../../src/system/environment.ts'
import { platformConfigFolder } from '../../src/system/places.ts'
import { loadRecording, recordingNames } from './recordings.js'

const SAMPLED_AT = new Date('2026-03-02T08:10:00Z')

/** Each is `{ name, expected, unpack(home) }`. */
export function samplesOf(client) {
  const names = recordingNames(client).filter((name) => name.replace(/-\d.*/, '') === client)
  const recorded = names.map((name) => ({ name, ...loadRecording(name) }))
  const folder = join(import.meta.dirname, '../samples', client)
  if (!existsSync(folder)) return recorded
  const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))
  const unpack = (home) => unpackSample(join(folder, 'home'), home)
  return [...recorded, { name: `samples/${client}`, expected, unpack }]
}

/** Where this system keeps what an app has at `path` in a home folder on Linux. OpenCode keeps to Linux's. */
function onThisSystem(path) {
  const env = { home: '', platform: process.platform, variables: {} }
  return path
    .replace(/^\.local[/\\]share\b(?!.opencode)/, platformDataFolder(env))
    .replace(/^\.config\b/, platformConfigFolder(env))
}

/** `NAME.sql` becomes the database `NAME`. The samples are laid out as on Linux. */
export function unpackSample(folder, home) {
  for (const name of readdirSync(folder, { recursive: true })) {
    const from = join(folder, name)
    if (!statSync(from).isFile()) continue
    const to = join(home, onThisSystem(name)).replace(/\.sql$/, '')
    mkdirSync(dirname(to), { recursive: true })
    if (name.endsWith('.sql')) runSql(to, readFileSync(from, 'utf8'))
    else copyFileSync(from, to)
    utimesSync(to, SAMPLED_AT, SAMPLED_AT)
  }
}

export function runSql(path, sql) {
  const database = new DatabaseSync(path)
  database.exec(sql)
  database.close()
}
