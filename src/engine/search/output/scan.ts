// Looks for a text in the tool output of one file or folder. It uses no store, so it runs the same on any thread.
import { closeSync, openSync, readSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import type { Emit, LineParser, SnapshotParser } from '../../../clients/client.ts'
import { messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { CONTEXT_CHARS, literalPattern, literalSnippet, plainOutput } from '../../../model/search/literal.ts'
import { type RawFilter, rawFilter } from '../../../model/search/raw-filter.ts'
import type { Snippet } from '../../../model/search/snippet.ts'
import { filesBelow, isMissing, lister, readDocument, statOrThrow } from '../../../system/files.ts'
import { expectLargeInput, NeedsRoom } from '../../../system/large-input.ts'
import { LineSplitter } from '../../ingest/lines.ts'
import { formatOf } from '../../ingest/roots.ts'
import { piecesOfLines, piecesOfSnapshot } from './events.ts'

export interface Job {
  path: string
  /** Absent for a folder of side files. `session` is for a file that has lost its header. */
  source?: { client: string; format: string; session: string }
  /** Looks at this one result. */
  only?: { call: string; at: number | undefined }
}

/** A session's last result that has the text, among its own or among those that it copied from one other. */
export interface Hit {
  /** Empty for a side file, which names neither. */
  session: string
  call: string
  at: number
  copiedFrom?: string | undefined
  snippet: Snippet
}

export interface Scanned {
  hits: Hit[]
  isGone?: true
  error?: string
  /** It has a record that is too large for this thread. */
  needsRoom?: true
}

const BLOCK_BYTES = 256 * 1024
/** What hooks printed lies among the tools' output, as do fetched documents and pictures. */
const NOT_OUTPUT = /^hook-|\.(?:pdf|png|jpe?g|gif|webp|zip|bin|docx|xlsx|pptx)$/i

export class Scanner {
  readonly #pattern: RegExp
  readonly #mayHave: RawFilter | undefined
  readonly #isStopped: () => boolean
  readonly #block = Buffer.allocUnsafe(BLOCK_BYTES)

  constructor(text: string, isStopped: () => boolean) {
    this.#pattern = literalPattern(text)
    this.#mayHave = rawFilter(text)
    this.#isStopped = isStopped
  }

  async scan({ path, source, only }: Job): Promise<Scanned> {
    const format = source && formatOf(source)
    // Outside the `try`, since a parser that cannot be imported is no fault of the file.
    const parser = await format?.parser()
    const hits = new LastHits(this.#pattern, only)
    try {
      if (!source) return this.#scanFolder(path)
      if (!format || !statOrThrow(path)?.isFile()) return { hits: [], isGone: true }
      if (format.kind === 'snapshot')
        this.#readAll(piecesOfSnapshot(path, parser as SnapshotParser, hits.emit, this.#isStopped))
      else if (this.#fileMayHave(path))
        this.#readAll(piecesOfLines(path, parser as LineParser, source.session, hits.emit, this.#isStopped))
      return { hits: hits.all() }
    } catch (error) {
      if (error instanceof NeedsRoom) return { hits: [], needsRoom: true }
      return isMissing(error) ? { hits: [], isGone: true } : { hits: hits.all(), error: messageOf(error) }
    }
  }

  /** Until `take` gives true. The last block is empty. */
  #eachBlock(path: string, take: (bytes: Buffer) => boolean): void {
    const file = openSync(path, 'r')
    try {
      for (let length = -1; length !== 0 && !this.#isStopped(); ) {
        length = readSync(file, this.#block)
        if (take(this.#block.subarray(0, length))) return
      }
    } finally {
      closeSync(file)
    }
  }

  #fileMayHave(path: string): boolean {
    const mayHave = this.#mayHave
    // Unpacking takes longer than parsing.
    if (!mayHave || path.endsWith('.zst')) return true
    let isFound = false
    const take = (line: Buffer): boolean => (isFound ||= mayHave(line.toString('latin1')))
    const lines = new LineSplitter(take, false)
    this.#eachBlock(path, (bytes) => {
      if (bytes.length > 0) lines.push(bytes)
      else lines.end(take)
      return isFound
    })
    return isFound
  }

  #readAll(pieces: Generator<void>): void {
    while (!this.#isStopped() && !pieces.next().done);
  }

  #scanFolder(folder: string): Scanned {
    const errors: string[] = []
    const list = lister(({ message }) => errors.push(message))
    for (const { name, path } of filesBelow(list, folder, 1)) {
      try {
        const plain = NOT_OUTPUT.test(name) ? undefined : this.#matchInFile(path)
        if (!plain) continue
        return {
          hits: [structuredClone({ session: '', call: '', at: 0, snippet: literalSnippet(plain, this.#pattern) })],
        }
      } catch (error) {
        if (error instanceof NeedsRoom) throw error
        if (!isMissing(error)) errors.push(messageOf(error))
      }
    }
    return { hits: [], ...(errors[0] && { error: errors[0] }) }
  }

  /** The plain text around the match, if there is one. */
  #matchInFile(path: string): string | undefined {
    const stats = statOrThrow(path)
    if (!stats?.isFile()) return undefined
    const isJson = path.endsWith('.json') && stats.size <= LIMITS.lineBytes
    if (isJson && stats.size > LIMITS.smallRecordBytes) expectLargeInput()
    const found = (isJson ? stringsIn(readDocument(path)) : [])
      .map(plainOutput)
      .find((text) => this.#pattern.test(text))
    if (found) return found
    const decoder = new StringDecoder()
    let [text, isFound] = ['', false]
    this.#eachBlock(path, (bytes) => {
      // One more block is read after a match, since a secret may go on there.
      const wasFound = isFound
      text = (wasFound ? text : text.slice(-2 * CONTEXT_CHARS)) + decoder.write(bytes)
      isFound ||= this.#pattern.test(plainOutput(text))
      return wasFound
    })
    return isFound ? plainOutput(text) : undefined
  }
}

/** None for a text that is not JSON. */
function stringsIn(json: string): string[] {
  const strings: string[] = []
  try {
    JSON.parse(json, (_, value) => void (typeof value === 'string' && strings.push(value)))
  } catch {
    return []
  }
  return strings
}

/** Masking is slow, so only a hit that stays the last of its kind is given a snippet. */
class LastHits {
  readonly #pattern: RegExp
  readonly #only: Job['only']
  readonly #hits = new Map<string, Hit>()
  #latest: { name: string; plain: string; hit: Omit<Hit, 'snippet'> } | undefined

  constructor(pattern: RegExp, only: Job['only']) {
    this.#pattern = pattern
    this.#only = only
  }

  readonly emit: Emit = ({ session }, event) => {
    if (event.type !== 'toolEnded' && event.type !== 'commandEnded') return
    const { id: call, at = 0, output, copiedFrom } = event
    if (!output || (this.#only && (this.#only.call !== call || (this.#only.at ?? at) !== at))) return
    const plain = plainOutput(output)
    if (!this.#pattern.test(plain)) return
    const name = `${session}\n${copiedFrom ?? ''}`
    if (this.#latest?.name !== name) this.#settle()
    this.#latest = { name, plain, hit: { session, call, at, copiedFrom } }
  }

  all(): Hit[] {
    this.#settle()
    return [...this.#hits.values()]
  }

  #settle(): void {
    if (!this.#latest) return
    const { name, plain, hit } = this.#latest
    // A copy, since a slice keeps the whole output in memory.
    this.#hits.set(name, structuredClone({ ...hit, snippet: literalSnippet(plain, this.#pattern) }))
    this.#latest = undefined
  }
}
