// Damages and doctors clients' files: their JSON lines, their JSON documents and the rows of their databases.

import fs from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import fc from 'fast-check'
import { CLIENTS } from '../../src/clients/index.ts'
import { parseObject } from '../../src/model/json.ts'
import { lister } from '../../src/system/files.ts'
import { FORMATS } from './parsers.js'
import { createSandbox, IS_LONG } from './perch.js'
import { samplesOf } from './samples.js'

export const SEED = Number(process.env.PERCH_SEEDS ?? 1)
export const runs = (quick) => (IS_LONG ? quick * 20 : quick)

export const EVERY_SAMPLE = CLIENTS.flatMap((client) =>
  samplesOf(client.name).map((sample) => [sample.name, client, sample]),
)

export function unpacked(client, sample) {
  const sandbox = createSandbox()
  sample.unpack(sandbox.home)
  const files = filesUnder(sandbox.home)
  const perch = sandbox.open()
  const root = client.defaultRoot(perch.env)
  const sources = client
    .sources(root, lister(), perch.env)
    .filter(({ path }) => files.includes(path))
    .map(({ path, format }) => ({ path, format: FORMATS[client.name][format] }))
  return { sandbox, perch, root, files, sources }
}

export function filesUnder(folder) {
  const paths = fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
  return paths.filter((path) => fs.lstatSync(path).isFile()).sort()
}

/** Gives a function that picks from a list, the same way in every run. */
export function picker() {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 10_007 })
  let drawn = 0
  return (list) => list[(numbers[drawn % numbers.length] + Math.floor(drawn++ / numbers.length)) % list.length]
}

/** As JSON text, since some cannot be made or written any other way. The empty one removes its field. */
export const ODD_VALUES = [
  ...['', 'null', 'true', '0', '-1', '0.5', '1e999', '-1e18', '8640000000000000', '99999999999999999999'],
  ...['""', '" "', '"\\u0000"', '"\\ud800"', '"__proto__"', '"constructor"', '"../../x"', '"{"', '"9999-12-31"'],
  ...['"-000001-01-01T00:00:00Z"', '"+275760-09-13T00:00:00Z"', `"${'x'.repeat(5000)}"`],
  ...['[]', '[null]', '[[]]', '["x",1]', '{}', '{"length":1e9}', '{"__proto__":{"polluted":true}}'],
  ...['{"toString":1,"valueOf":1}', '[{"toString":1,"valueOf":1}]'],
  `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
  `${'{"content":['.repeat(10_000)}${']}'.repeat(10_000)}`,
]

/** The path to every value inside `value`. */
export function placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return []
  return Object.keys(value).flatMap((key) => [[...path, key], ...placesIn(value[key], [...path, key])])
}

export const valueAt = (record, place) => place.reduce((value, key) => value[key], record)

/** The record as text, with the JSON text `odd` at `place`. */
export function withValue(record, place, odd) {
  const copy = structuredClone(record)
  valueAt(copy, place.slice(0, -1))[place.at(-1)] = odd ? '<odd>' : undefined
  return JSON.stringify(copy).replace('"<odd>"', () => odd)
}

/** Each field of each kind of record, once: `[index, place]`. */
export function distinctPlaces(records) {
  const places = records.flatMap((record, index) => {
    const kind = [record.type, record.kind, record.subtype, record.payload?.type, record.hook_event_name]
    const tools = JSON.stringify(record).match(/"(?:name|tool|tool_name|toolName)":"\w+"/)
    return placesIn(record).map((place) => [`${kind} ${tools} ${place}`.replace(/\d+/g, ''), [index, place]])
  })
  return [...new Map(places).values()]
}

/** Passes each record in the file through `edit`, which gives text, and each other cell of a database through `editCell`. */
export function rewrite(path, edit, editCell) {
  const edited = (text) => {
    const record = parseObject(text)
    return record ? edit(record) : text
  }
  if (!fs.existsSync(path) || /-(wal|shm)$/.test(path)) return
  const text = fs.readFileSync(path, 'utf8')
  if (text.startsWith('SQLite format')) {
    editCells(path, (value) => (typeof value === 'string' && parseObject(value) ? edited(value) : editCell(value)))
  } else
    fs.writeFileSync(path, parseObject(text) && !path.endsWith('l') ? edited(text) : text.replace(/[^\n]+/g, edited))
}

function editCells(path, edit) {
  const database = new DatabaseSync(path, { enableForeignKeyConstraints: false })
  database.exec('PRAGMA synchronous = OFF; BEGIN')
  const tables = "SELECT name FROM pragma_table_list WHERE type = 'table' AND NOT wr AND name NOT LIKE 'sqlite%'"
  for (const { name } of database.prepare(tables).all()) {
    const select = database.prepare(`SELECT rowid AS _row, * FROM "${name}"`)
    select.setReadBigInts(true)
    for (const { _row, ...row } of select.all()) {
      for (const [column, value] of Object.entries(row)) {
        const next = edit(value)
        try {
          if (next !== value) database.prepare(`UPDATE "${name}" SET "${column}" = ? WHERE rowid = ?`).run(next, _row)
        } catch {
          // The table's own constraints forbid it.
        }
      }
    }
  }
  database.exec('COMMIT')
  database.close()
}
