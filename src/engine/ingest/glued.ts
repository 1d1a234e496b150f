// A crash leaves a line without its end, and the client's next record is appended to it.
import type { Json } from '../../model/json.ts'
import { isEscapedByte, parseRecord } from '../../model/long-json.ts'

const [QUOTE, OPEN, CLOSE, SPACE] = [0x22, 0x7b, 0x7d, 0x20]
const KEY_BYTES = 40

/** The whole records at the end of a line that is not JSON, in order. */
export function gluedRecords(line: Buffer): Json[] {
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
 * An object that stands where a value could may be the last field of the record that was cut. It is not if the cut
 * is inside a string, or if it begins as that record does.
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
