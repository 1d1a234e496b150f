// Guesses what a file holds without the clients' parsers, and so can tell where they have missed a conversation.
import { closeSync, openSync } from 'node:fs'
import { REPLY, RESULT } from '../../clients/diagnostics.ts'
import { decompress } from '../../engine/ingest/compressed.ts'
import { isObject, type Json, parseObject } from '../../model/json.ts'
import { shapeOf } from '../../model/parse-report.ts'
import { quoted, readDatabase } from '../../system/client-database.ts'
import { readEnd } from '../../system/files.ts'

export interface Sniffed {
  /** `perhaps` for a database, which is judged only by the names of its tables. */
  hasReplies: boolean | 'perhaps'
  /** It has results of tool calls. */
  hasResults: boolean
  hasRecords: boolean
  /** The shapes of its first records, or of its tables. */
  shapes: string[]
}

const SNIFF_BYTES = 512 * 1024
const RECORDS_PARSED = 50
const SHAPES_KEPT = 10
const MESSAGE_TABLE = /^(?:\w+_)?(?:messages?|turns|conversations?)(?:_v\d+)?$/i
const NOTHING: Sniffed = { hasReplies: false, hasResults: false, hasRecords: false, shapes: [] }

export function sniff(path: string): Sniffed {
  try {
    const head = path.endsWith('.zst') ? unpackedHead(path) : readEnd(path, 'head', SNIFF_BYTES)
    if (head.startsWith('SQLite format 3\0')) return sniffDatabase(path)
    const whole = parseObject(head)
    const records = whole ? [whole] : head.split('\n', RECORDS_PARSED).map(parseObject).filter(isObject)
    const hasReplies = REPLY.test(head) || REPLY.test(readEnd(path, 'tail', SNIFF_BYTES))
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
      if (head.length < SNIFF_BYTES) head += bytes.toString()
    })
    return head
  } finally {
    closeSync(file)
  }
}

function sniffDatabase(path: string): Sniffed {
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
