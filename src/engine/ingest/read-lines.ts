// Reads a file of JSON lines from where the last reading stopped.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { Emit, LineParser } from '../../clients/client.ts'
import { type Json, parseObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { parseRecord } from '../../model/long-json.ts'
import { NeedsRoom } from '../../system/large-input.ts'
import { StoreFailure } from '../store/failures.ts'
import { unpack } from './compressed.ts'
import { FITS_NOTHING, type Fingerprint, sample, stillFits } from './fingerprint.ts'
import { gluedRecords } from './glued.ts'
import { LineSplitter } from './lines.ts'
import { lastRecordTimer } from './untimed.ts'

export interface LineCursor {
  offset: number
  fingerprint: Fingerprint
  skipping: boolean
  state: unknown
}

export interface LineReadResult {
  cursor: LineCursor
  damaged: number
  /** False when it stopped early to bound its memory. */
  finished: boolean
}

/** Small enough to stay in the processor's cache while it is searched. */
const BLOCK_BYTES = 256 * 1024
const READ_BYTES = 64 * 1024 * 1024
const SKIM_FROM_BYTES = 1024

let block: Buffer | undefined

/** `begin` is told whether this reading goes on from `earlier`, and gives the place for its events. */
export function readLines(
  path: string,
  parser: LineParser,
  earlier: LineCursor | undefined,
  begin: (continues: boolean) => Emit,
  isFull: () => boolean = () => false,
): LineReadResult {
  const file = openSync(path, 'r')
  try {
    const isCompressed = path.endsWith('.zst')
    const from = earlier && !isCompressed && stillFits(earlier.fingerprint, file) ? earlier : undefined
    const emit = begin(from !== undefined)
    const state = from ? from.state : parser.start(path)
    const timer = parser.untimed ? lastRecordTimer(emit) : undefined
    let damaged = 0

    const take = (record: Json | null | undefined): boolean => {
      try {
        if (record) parser.read(record, state, timer?.nextRecord() ?? emit)
      } catch (error) {
        if (error instanceof StoreFailure || error instanceof NeedsRoom) throw error
        damaged++
      }
      return record !== undefined
    }
    const lines = new LineSplitter((line) => {
      const isSkimmed = line.length > SKIM_FROM_BYTES && line.length <= LIMITS.smallRecordBytes
      const skimmed = isSkimmed ? parser.skim?.(line, state) : undefined
      if (take(skimmed === undefined ? parseLine(line) : skimmed)) return
      damaged++
      for (const record of gluedRecords(line)) take(record)
    }, from?.skipping ?? false)

    const start = from?.offset ?? 0
    const fingerprint = from?.fingerprint ?? []
    if (isCompressed && !unpack(file, (bytes) => lines.push(bytes))) damaged++
    const finished = isCompressed || feed(file, start, lines, fingerprint, isFull)
    if (finished) lines.end((line) => take(parseLine(line) ?? undefined))
    timer?.end(finished ? Math.trunc(fstatSync(file).mtimeMs) : undefined)
    const offset = isCompressed ? 0 : start + lines.settled
    const cursor = { offset, fingerprint, skipping: lines.skipping, state }
    return { cursor, damaged: damaged + lines.dropped, finished }
  } finally {
    closeSync(file)
  }
}

/** Null for a blank line, undefined for a damaged one. */
function parseLine(line: Buffer): Json | null | undefined {
  if (line.length > LIMITS.smallRecordBytes) return parseRecord(line)
  // Trimming also takes off a byte order mark.
  const text = line.toString().trim()
  return text ? parseObject(text) : null
}

function feed(
  file: number,
  start: number,
  lines: LineSplitter,
  fingerprint: Fingerprint,
  isFull: () => boolean,
): boolean {
  block ??= Buffer.allocUnsafe(BLOCK_BYTES)
  for (let position = start; lines.settled < READ_BYTES && !isFull(); ) {
    const length = readSync(file, block, 0, BLOCK_BYTES, position)
    if (length === 0) return true
    const bytes = block.subarray(0, length)
    sample(fingerprint, bytes, position)
    // A file that was replaced since the last block must not be joined to it. The next reading starts again.
    if (position > 0 && !stillFits(fingerprint, file)) {
      fingerprint.splice(0, fingerprint.length, FITS_NOTHING)
      return true
    }
    lines.push(bytes)
    position += length
  }
  return false
}
