// The session API as lines of JSON, over any pair of streams. docs/api.md describes the messages.

import type { Readable, Writable } from 'node:stream'
import { Failure, Outdated, UsageError } from '../../model/errors.ts'
import type { SearchProgress, SessionApi, Update } from '../api.ts'

/** Raised by a change that the other side would misread. Added keys and actions do not raise it. */
export const PROTOCOL_VERSION = 1

export interface Call {
  version: number
  /** Chosen by the caller, and repeated in each reply. */
  id: number
  /** `unsubscribe` has the id of the subscription, or of the search, that it ends. */
  method: keyof SessionApi | 'unsubscribe'
  /** The method's arguments, less any that is not data. */
  params: unknown[]
}

/** A call gets any number of updates, and then one result or error. */
export interface Reply {
  id: number | null
  update?: Update | SearchProgress
  result?: unknown
  error?: { kind: ErrorKind; message: string }
}

/** Most specific first. */
export const ERRORS = { usage: UsageError, outdated: Outdated, failure: Failure, internal: Error }
export type ErrorKind = keyof typeof ERRORS

export function writeLine(output: Writable, message: object): void {
  if (output.writable) output.write(`${JSON.stringify(message)}\n`)
}

/**
 * Resolves when the input ends, or at once when a line grows past `maxChars`. Not node:readline, which also ends a
 * line at characters that JSON leaves unescaped.
 */
export function eachLine(
  input: Readable,
  onLine: (line: string) => void,
  maxChars = Infinity,
): Promise<'ended' | 'tooLong'> {
  return new Promise((resolve) => {
    let rest = ''
    const onData = (text: string): void => {
      const pieces = text.split('\n')
      for (const [index, piece] of pieces.entries()) {
        rest += piece
        if (rest.length > maxChars) {
          input.off('data', onData)
          resolve('tooLong')
          return
        }
        if (index === pieces.length - 1) return
        const line = rest
        rest = ''
        onLine(line)
      }
    }
    input.setEncoding('utf8').on('data', onData)
    for (const event of ['end', 'close', 'error']) input.on(event, () => resolve('ended'))
  })
}
