// Reads a file of JSON lines from where the last read stopped.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { Emit, LineParser } from '../../clients/client.ts'
import { isFileEvent } from '../../model/events.ts'
import type { Json } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { NeedsRoom } from '../../system/large-input.ts'
import { StoreFailure } from '../store/failures.ts'
import { decompress } from './compressed.ts'
import { LineSplitter, parseLine, trailingRecords } from './lines.ts'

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

/** `begin` is told whether this read continues from `earlier`, and gives the function that takes its events. */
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
      for (const record of trailingRecords(line)) take(record)
    }, from?.skipping ?? false)

    const start = from?.offset ?? 0
    const fingerprint = from?.fingerprint ?? []
    if (isCompressed && !decompress(file, (bytes) => lines.push(bytes))) damaged++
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
    // A file that was replaced since the last block must not be joined to it. The next read starts again.
    if (position > 0 && !stillFits(fingerprint, file)) {
      fingerprint.splice(0, fingerprint.length, FITS_NOTHING)
      return true
    }
    lines.push(bytes)
    position += length
  }
  return false
}

type Sample = [position: number, length: number, hash: number]
/**
 * Tells a file that has grown from one that was replaced, by samples of the bytes that were read: the file's start, and
 * the ends of the last two blocks, since the last may be a single byte.
 */
export type Fingerprint = Sample[]

const SAMPLE_BYTES = 256
/** A sample that no file fits, since the hash of no bytes is not 0. */
const FITS_NOTHING: Sample = [0, 0, 0]

/** `bytes` were just read at `position`. */
function sample(fingerprint: Fingerprint, bytes: Buffer, position: number): void {
  const take = (start: number): Sample => {
    const piece = bytes.subarray(start, start + SAMPLE_BYTES)
    return [position + start, piece.length, hashOf(piece)]
  }
  if (position === 0) fingerprint.splice(0, fingerprint.length, take(0))
  if (fingerprint.push(take(Math.max(0, bytes.length - SAMPLE_BYTES))) > 3) fingerprint.splice(1, 1)
}

export function stillFits(fingerprint: Fingerprint, file: number): boolean {
  const bytes = Buffer.allocUnsafe(SAMPLE_BYTES)
  return fingerprint.every(
    ([position, length, hash]) => hashOf(bytes.subarray(0, readSync(file, bytes, 0, length, position))) === hash,
  )
}

/** FNV-1a. */
function hashOf(bytes: Buffer): number {
  let hash = 0x811c9dc5
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] ?? 0), 0x01000193)
  return hash
}

interface LastRecordTimer {
  /** Gives the function that takes the next record's events. */
  nextRecord(): Emit
  end(modifiedAt: number | undefined): void
}

/** For records that carry no time. One time is still known: the last was written when the file last changed. */
function lastRecordTimer(emit: Emit): LastRecordTimer {
  let held: Parameters<Emit>[] = []
  const release = (at: number | undefined): void => {
    for (const [fragment, event] of held)
      emit(fragment, fragment.role === 'catalog' || event.at ? event : { ...event, at, estimated: true })
    held = []
  }
  return {
    nextRecord() {
      // A record with no events leaves the one before it the last.
      let isFirst = true
      return (fragment, event) => {
        if (isFileEvent(event)) return emit(fragment, event)
        if (isFirst) release(undefined)
        isFirst = false
        held.push([fragment, event])
      }
    },
    end: release,
  }
}
