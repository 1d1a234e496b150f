// Parses JSON that is too long for `JSON.parse`, which needs the whole text beside its result, each at up to two bytes
// a character. This takes the bytes as they come, and has `JSON.parse` read the long strings and the rest apart.
// The streaming parsers on npm either hold each string whole or are many times slower.
import { isObject, type Json, parseObject } from './json.ts'
import { LIMITS } from './limits.ts'

const [QUOTE, BACKSLASH, COLON, COMMA, SPACE] = [0x22, 0x5c, 0x3a, 0x2c, 0x20]
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d]
const SHORT_STRING_BYTES = 256
/** The longest spelling of a character, `\uXXXX`. */
const ESCAPE_BYTES = 6
/** The prefix of the placeholder for a long string. It is random, so that no input can have it. */
const MARK = `${Math.random()}${Math.random()}:`

export function parseRecord(bytes: Buffer): Json | undefined {
  // Trimming also takes off a byte order mark.
  if (bytes.length <= LIMITS.smallRecordBytes) return parseObject(bytes.toString().trim())
  const parser = new LongJson()
  parser.push(bytes)
  return parser.end()
}

/** A list at the top of a document, whose items are handed over one by one and are left out of the result. */
export interface Streamed {
  key: string
  /** Without it, the items are not parsed. */
  onItem?: ((item: Json) => void) | undefined
}

/**
 * How much of each limit one record, or one streamed item, has used. A field is the hash of the keys that lead to a
 * value.
 */
class Budget {
  containers = 0
  stringBytes = 0
  readonly strings: string[] = []
  readonly bytesByField = new Map<number, number>()
  readonly valuesByField = new Map<number, number>()
}

export class LongJson {
  readonly #streamed: Streamed | undefined
  /** The JSON so far, with stand-ins for its long strings. */
  #text = Buffer.allocUnsafe(64 * 1024)
  #length = 0
  #isDamaged = false
  readonly #whole = new Budget()
  #spent = this.#whole
  /** The field of each open container. */
  readonly #open: number[] = []
  #field = 0
  #isStreamedField = false
  /** Where the current item of the streamed list begins. 0 outside that list. */
  #itemStart = 0
  #memberStart = 0
  #stringStart = 0
  /** Inside a string: how many more of its bytes are kept. */
  #room: number | undefined
  #isEscaping = false
  #isCut = false

  constructor(streamed?: Streamed) {
    this.#streamed = streamed
  }

  /** The caller may reuse `bytes` afterwards. */
  push(bytes: Buffer): void {
    for (let at = 0; at < bytes.length && !this.#isDamaged; ) {
      if (this.#room !== undefined) at = this.#takeString(bytes, at, this.#room)
      else this.#take(bytes[at++] ?? 0)
    }
  }

  /** Undefined unless it was a whole JSON object. */
  end(): Json | undefined {
    const value = this.#isDamaged || this.#open.length > 0 ? undefined : this.#parsed(0)
    return isObject(value) ? value : undefined
  }

  #take(byte: number): void {
    const last = this.#text[this.#length - 1]
    if (byte === SPACE || byte === 0x0a || byte === 0x0d || byte === 0x09) {
      // One space stays after a word or a number, so that two of them do not become one.
      if (last !== undefined && !isPunctuation(last)) this.#append(SPACE)
      return
    }
    if (byte === QUOTE) {
      this.#stringStart = this.#length
      this.#room = this.#roomForString()
    } else if (byte === COLON) this.#endKey()
    else if (byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      if (last === QUOTE) this.#liftString()
      if (!this.#endMember(byte, last)) return
    }
    this.#append(byte)
    if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.#beginContainer(byte)
    if (byte === COMMA) this.#memberStart = this.#length
  }

  #beginContainer(byte: number): void {
    this.#isDamaged ||= ++this.#spent.containers > LIMITS.containers
    this.#memberStart = this.#length
    if (this.#open.push(this.#field) === 2 && byte === OPEN_LIST && this.#isStreamedField) this.#beginItem()
  }

  #beginItem(): void {
    this.#itemStart = this.#length
    this.#spent = new Budget()
  }

  #endKey(): void {
    const [start, end] = [this.#stringStart + 1, this.#length - 1]
    let hash = Math.imul((this.#open.at(-1) ?? 0) ^ COLON, 0x01000193)
    for (let at = start; at < Math.min(end, start + SHORT_STRING_BYTES); at++) {
      hash = Math.imul(hash ^ (this.#text[at] ?? 0), 0x01000193)
    }
    this.#field = hash
    if (this.#open.length === 1) this.#isStreamedField = this.#text.toString('utf8', start, end) === this.#streamed?.key
  }

  /** False when the member was taken out, and its comma is not needed. */
  #endMember(byte: number, last: number | undefined): boolean {
    if (this.#itemStart > 0 && this.#open.length === 2) {
      this.#endItem()
      if (byte === COMMA) {
        this.#beginItem()
        return false
      }
    }
    if (byte !== COMMA) this.#open.pop()
    this.#field = this.#open.at(-1) ?? 0
    if (byte !== COMMA || last === CLOSE_LIST || last === CLOSE_OBJECT) return true
    // Too many values in one field, such as an image that is written as a list of its bytes.
    if (add(this.#spent.valuesByField, this.#field, 1) <= LIMITS.fieldValues) return true
    this.#length = this.#stringStart = this.#memberStart
    return false
  }

  #endItem(): void {
    const onItem = this.#length > this.#itemStart ? this.#streamed?.onItem : undefined
    const item = onItem && this.#parsed(this.#itemStart)
    this.#isDamaged ||= onItem !== undefined && item === undefined
    this.#length = this.#stringStart = this.#itemStart
    this.#itemStart = 0
    this.#spent = this.#whole
    if (isObject(item)) onItem?.(item)
  }

  /**
   * A record within the limit for a line keeps all its strings. A longer one loses those of its bulkiest fields first.
   */
  #roomForString(): number {
    const { stringBytes, bytesByField } = this.#spent
    if (this.#itemStart > 0 && !this.#streamed?.onItem) return 0
    if (stringBytes <= LIMITS.lineBytes) return LIMITS.stringBytes
    const isBulk = (bytesByField.get(this.#field) ?? 0) > LIMITS.stringBytes || stringBytes > 1.5 * LIMITS.lineBytes
    return isBulk ? SHORT_STRING_BYTES : LIMITS.stringBytes
  }

  /** Gives the index after the last byte that it consumed. */
  #takeString(bytes: Buffer, start: number, room: number): number {
    const from = this.#isEscaping ? start + 1 : start
    let quote = bytes.indexOf(QUOTE, from)
    while (quote >= 0 && isEscapedByte(bytes, quote, from)) quote = bytes.indexOf(QUOTE, quote + 1)
    const end = quote < 0 ? bytes.length : quote
    const kept = Math.min(end - start, room)
    this.#reserve(kept)
    this.#length += bytes.copy(this.#text, this.#length, start, start + kept)
    this.#isCut ||= kept < end - start
    this.#isEscaping = quote < 0 && isEscapedByte(bytes, end, from)
    this.#room = quote < 0 ? room - kept : undefined
    if (quote < 0) return end
    if (this.#isCut) this.#dropLastEscape()
    this.#isCut = false
    this.#append(QUOTE)
    return end + 1
  }

  /** Cutting a string may have left half of an escape sequence. */
  #dropLastEscape(): void {
    const first = this.#stringStart + 1
    for (let at = this.#length - 1; at >= Math.max(first, this.#length - ESCAPE_BYTES); at--) {
      if (this.#text[at] !== BACKSLASH || isEscapedByte(this.#text, at, first)) continue
      this.#length = at
      return
    }
  }

  #liftString(): void {
    const bytes = this.#length - this.#stringStart
    if (bytes <= SHORT_STRING_BYTES + 2) return
    const value = parsedValue(this.#text.toString('utf8', this.#stringStart, this.#length))
    if (typeof value !== 'string') {
      this.#isDamaged = true
      return
    }
    this.#spent.stringBytes += bytes
    add(this.#spent.bytesByField, this.#field, bytes)
    const standIn = `"${MARK}${this.#spent.strings.push(value) - 1}"`
    this.#length = this.#stringStart + this.#text.write(standIn, this.#stringStart)
  }

  #parsed(start: number): unknown {
    const value = parsedValue(this.#text.toString('utf8', start, this.#length).trim())
    const { strings } = this.#spent
    // Not a reviver, which is slow and runs out of stack.
    const left = strings.length > 0 && typeof value === 'object' && value ? [value as Record<string, unknown>] : []
    for (let holder = left.pop(); holder; holder = left.pop()) {
      for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
        const each = holder[key]
        if (typeof each === 'object' && each) left.push(each as Record<string, unknown>)
        else if (typeof each === 'string' && each.startsWith(MARK))
          holder[key] = strings[Number(each.slice(MARK.length))]
      }
    }
    return value
  }

  #append(byte: number): void {
    this.#reserve(1)
    this.#text[this.#length++] = byte
  }

  #reserve(bytes: number): void {
    const needed = this.#length + bytes
    if (needed <= this.#text.length) return
    this.#isDamaged ||= this.#length > LIMITS.lineBytes
    const larger = Buffer.allocUnsafe(needed * 2)
    this.#text.copy(larger, 0, 0, this.#length)
    this.#text = larger
  }
}

/** Whether an odd number of backslashes stands between `from` and `at`, right before `at`. */
export function isEscapedByte(bytes: Buffer, at: number, from = 0): boolean {
  let start = at
  while (start > from && bytes[start - 1] === BACKSLASH) start--
  return (at - start) % 2 === 1
}

function isPunctuation(byte: number): boolean {
  const isBracket = byte === OPEN_LIST || byte === CLOSE_LIST || byte === OPEN_OBJECT || byte === CLOSE_OBJECT
  return isBracket || byte === SPACE || byte === COMMA || byte === COLON || byte === QUOTE
}

function add(totals: Map<number, number>, key: number, amount: number): number {
  const total = (totals.get(key) ?? 0) + amount
  totals.set(key, total)
  return total
}

function parsedValue(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
