import { LIMITS } from '../../model/limits.ts'
import { expectLargeInput } from '../../system/large-input.ts'

const LINE_FEED = 10

/** Cuts a stream of bytes into lines. A line past the limit is dropped as it arrives, never held. */
export class LineSplitter {
  /** The bytes taken so far that need not be read again. */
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
