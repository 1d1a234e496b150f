// Reads a JSON document of any length from an open file, without holding its text.
import { readSync } from 'node:fs'
import { type Json, objects } from '../model/json.ts'
import { LIMITS } from '../model/limits.ts'
import { LongJson, parseRecord, type Streamed } from '../model/long-json.ts'
import { expectLargeInput } from './large-input.ts'

/** An object whose bulk is one list, such as a conversation's messages. */
export interface JsonDocument {
  /** Its other fields. */
  fields: Json
  /** Visits the objects in that list. Throws on reaching one that is damaged. */
  each(visit: (item: Json) => void): void
}

const BLOCK_BYTES = 256 * 1024

export function readJson(file: number, size: number, streamed?: Streamed): Json | undefined {
  if (size <= LIMITS.smallRecordBytes) {
    const bytes = Buffer.allocUnsafe(size)
    return parseRecord(bytes.subarray(0, readSync(file, bytes, 0, size, 0)))
  }
  expectLargeInput()
  const [parser, block] = [new LongJson(streamed), Buffer.allocUnsafe(BLOCK_BYTES)]
  for (let position = 0, length = -1; length !== 0 && position < size; position += length) {
    length = readSync(file, block, 0, BLOCK_BYTES, position)
    parser.push(block.subarray(0, length))
  }
  return parser.end()
}

/** Undefined unless the file is a whole JSON object. The result is good while the file is open. */
export function readJsonDocument(file: number, size: number, key: string): JsonDocument | undefined {
  const fields = readJson(file, size, { key })
  if (!fields || size <= LIMITS.smallRecordBytes) return fields && documentOf(fields, key)
  return {
    fields,
    each(onItem) {
      if (!readJson(file, size, { key, onItem })) throw new Error('it is not a whole JSON document')
    },
  }
}

/** The same view of one that is parsed already. */
export function documentOf(fields: Json, key: string): JsonDocument {
  return { fields, each: (visit) => objects(fields[key]).forEach((item) => void visit(item)) }
}
