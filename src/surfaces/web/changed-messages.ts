// Tells which of a session's messages the page has already, so that a long one is not sent whole at each update.
import { createHash } from 'node:crypto'
import type { Message } from '../../model/session.ts'

export interface ChangedMessages {
  /** How many of the caller's messages still stand. `messages` come after those. */
  kept: number
  messages: Message[]
  /** For the caller to send the next time. */
  known: string
}

/** Messages are compared in blocks, since an earlier one can change too: its result comes, or a subagent's go before it. */
const BLOCK = 250
const HASH_CHARS = 10
/** What goes beyond is sent each time, since `known` has to fit in an address. */
const MAX_BLOCKS = 800

export function changedMessages(all: Message[], known = ''): ChangedMessages {
  const hashes = Array.from({ length: Math.min(Math.floor(all.length / BLOCK), MAX_BLOCKS) }, (_, index) =>
    createHash('sha256')
      .update(JSON.stringify(all.slice(index * BLOCK, (index + 1) * BLOCK)))
      .digest('base64url')
      .slice(0, HASH_CHARS),
  )
  const theirs = known.split('.')
  const changed = hashes.findIndex((hash, index) => hash !== theirs[index])
  const kept = (changed < 0 ? hashes.length : changed) * BLOCK
  return { kept, messages: all.slice(kept), known: hashes.join('.') }
}
