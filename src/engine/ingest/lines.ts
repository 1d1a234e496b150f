// Turns bytes into lines, and lines into records.

import { type Json, parseObject } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { isEscapedByte, parseRecord } from '../../model/long-json.ts'
import { expectLargeInput } from '../../system/large-input.ts'

const LINE_FEED = 10

/** Cuts a stream of bytes into lines. A line past the limit is dropped as it arrives, never held. */
export class LineSplitter {
  /** How many bytes so far are in complete or dropped lines, and need not be read again. */
  settled = 0
  /** Inside a line that is too long. */
  skipping: boolean
  dropped = 0
  readonly #onLine: (line: Buffer) => void
  /** Its first `#held` bytes are the line so far. */
  #line = Buffer.alloc(0)
  #held = 0

  constructor(onLine: (line: Buffer) => void, skipping: boolean) {
    this.#onLine = onLine
    this.skipping = skipping
  }

  /** The caller may reuse `bytes` afterwards. */
  push(bytes: Buffer): void {
    let start = 0
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      const piece = bytes.subarray(start, end)
      if (!this.skipping) this.#onLine(this.#held > 0 ? this.#joinedWith(piece) : piece)
      this.#settle(piece.length + 1)
      this.skipping = false
      start = end + 1
    }
    const rest = bytes.length - start
    if (!this.skipping && this.#held + rest > LIMITS.lineBytes) {
      this.skipping = true
      this.dropped++
    }
    if (this.skipping) this.#settle(rest)
    else if (rest > 0) this.#held = this.#joinedWith(bytes.subarray(start)).length
  }

  /** Offers the last line, which has no line feed. If `take` declines it, it is read again when it has grown. */
  end(take: (line: Buffer) => boolean): void {
    if (this.#held > 0 && take(this.#line.subarray(0, this.#held))) this.#settle(0)
  }

  #joinedWith(piece: Buffer): Buffer {
    const length = this.#held + piece.length
    if (length > LIMITS.smallRecordBytes) expectLargeInput()
    if (length > this.#line.length) {
      // A long line gets all its room at once, and leaves no copies behind. Pages that stay unused cost nothing.
      const size = length > LIMITS.smallRecordBytes ? LIMITS.lineBytes + LIMITS.smallRecordBytes : 2 * length
      const larger = Buffer.allocUnsafe(Math.max(size, length))
      this.#line.copy(larger, 0, 0, this.#held)
      this.#line = larger
    }
    piece.copy(this.#line, this.#held)
    return this.#line.subarray(0, length)
  }

  #settle(bytes: number): void {
    this.settled += this.#held + bytes
    this.#held = 0
  }
}

/** Null for a blank line, undefined for a damaged one. */
export function parseLine(line: Buffer): Json | null | undefined {
  if (line.length > LIMITS.smallRecordBytes) return parseRecord(line)
  // Trimming also takes off a byte order mark.
  const text = line.toString().trim()
  return text ? parseObject(text) : null
}

const [QUOTE, OPEN, CLOSE, SPACE] = [0x22, 0x7b, 0x7d, 0x20]
const KEY_BYTES = 40

/**
 * The whole records at the end of a line that is not JSON, in order. A crash leaves a line without its end, and the
 * client's next record is appended to it.
 */
export function trailingRecords(line: Buffer): Json[] {
  const records: Json[] = []
  let end = line.length
  while (end > 0 && (line[end - 1] ?? 0) <= SPACE) end--
  while (line[end - 1] === CLOSE) {
    const start = openingOf(line, end)
    const record = start < 0 || isField(line, start) ? undefined : parseRecord(line.subarray(start, end))
    if (!record) break
    records.push(record)
    end = start
  }
  return records.reverse()
}

/** Where the object that closes before `end` opens, or -1. */
function openingOf(line: Buffer, end: number): number {
  let [depth, isInString] = [0, false]
  for (let at = end - 1; at >= 0; at--) {
    const byte = line[at]
    if (byte === QUOTE && !isEscapedByte(line, at)) isInString = !isInString
    else if (!isInString && byte === CLOSE) depth++
    else if (!isInString && byte === OPEN && --depth === 0) return at
  }
  return -1
}

/**
 * Whether the object at `start` may be a field of the record that was cut, and not a record of its own. It is no field
 * if the cut is inside a string, or if it begins with the same key as that record.
 */
function isField(line: Buffer, start: number): boolean {
  if (!/[:,[]\s*$/.test(line.toString('latin1', Math.max(0, start - 8), start))) return false
  const firstKey = (at: number): string | undefined => /\{"\w+":/.exec(line.toString('latin1', at, at + KEY_BYTES))?.[0]
  if (firstKey(0) !== undefined && firstKey(0) === firstKey(start)) return false
  let isInString = false
  for (let at = line.indexOf(QUOTE); at >= 0 && at < start; at = line.indexOf(QUOTE, at + 1)) {
    if (!isEscapedByte(line, at)) isInString = !isInString
  }
  return !isInString
}
