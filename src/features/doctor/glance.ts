// A look into a file that owes nothing to the readers, and so can tell where they have missed a conversation.
import { closeSync, openSync } from 'node:fs'
import { REPLY, RESULT } from '../../clients/diagnostics.ts'
import { decompress } from '../../engine/ingest/compressed.ts'
import { isObject, type Json, parseObject } from '../../model/json.ts'
import { shapeOf } from '../../model/parse-report.ts'
import { quoted, readDatabase } from '../../system/client-database.ts'
import { readEnd } from '../../system/files.ts'

export interface Glance {
  /** A database is told only by the names of its tables. */
  hasReplies: boolean | 'perhaps'
  /** Of tool calls. */
  hasResults: boolean
  hasRecords: boolean
  /** Of its first records, or its tables. */
  shapes: string[]
}

const GLANCE_BYTES = 512 * 1024
const RECORDS_PARSED = 50
const SHAPES_KEPT = 10
const MESSAGE_TABLE = /^(?:\w+_)?(?:messages?|turns|conversations?)(?:_v\d+)?$/i
const NOTHING: Glance = { hasReplies: false, hasResults: false, hasRecords: false, shapes: [] }

export function glanceAt(path: string): Glance {
  try {
    const head = path.endsWith('.zst') ? unpackedHead(path) : readEnd(path, 'head', GLANCE_BYTES)
    if (head.startsWith('SQLite format 3\0')) return glanceAtDatabase(path)
    const whole = parseObject(head)
    const records = whole ? [whole] : head.split('\n', RECORDS_PARSED).map(parseObject).filter(isObject)
    const hasReplies = REPLY.test(head) || REPLY.test(readEnd(path, 'tail', GLANCE_BYTES))
    return { hasReplies, hasResults: RESULT.test(head), hasRecords: records.length > 0, shapes: shapesOf(records) }
  } catch {
    return NOTHING
  }
}

const shapesOf = (records: Json[]): string[] => [...new Set(records.map(shapeOf))].slice(0, SHAPES_KEPT)

function unpackedHead(path: string): string {
  const file = openSync(path, 'r')
  let head = ''
  try {
    decompress(file, (bytes) => {
      if (head.length < GLANCE_BYTES) head += bytes.toString()
    })
    return head
  } finally {
    closeSync(file)
  }
}

function glanceAtDatabase(path: string): Glance {
  return readDatabase(path, ({ each, columns }) => {
    const [tables, shapes]: [string[], string[]] = [[], []]
    each(['name'], `sqlite_master where type = ${quoted('table')}`, ({ name }) => tables.push(String(name)))
    for (const table of tables.filter((name) => MESSAGE_TABLE.test(name))) {
      const names = [...columns(table, [])].filter((name) => /^\w+$/.test(name))
      each(['1'], `"${table}" limit 1`, () => shapes.push(`table ${table} (${names.join(', ')})`))
    }
    return { hasReplies: shapes.length > 0 && 'perhaps', hasResults: false, hasRecords: true, shapes }
  })
}
