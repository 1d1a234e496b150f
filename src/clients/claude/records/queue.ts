// Before 2.1.100, a prompt that joins a running turn gets no row. It is only put in the queue and removed from it.
// A removal does not say of what, and notifications share the queue, so a prompt that is emitted may yet get its row.
import { type Json, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Say } from '../../client.ts'
import type { Queue } from './state.ts'
import { hasWordsForModel, messageIn, withoutContext } from './typed.ts'

const PROMPTS_KEPT = 16
const EMITTED_CHARS = 200
/** How some versions announce that a background task has begun. */
const TASK_NOTICE = '{"task_id":'

export function readQueue({ operation, content }: Json, queue: Queue, say: Say): void {
  if (operation === 'enqueue') {
    const text = withoutContext(string(content) ?? '').trim()
    if (!text || text.startsWith(TASK_NOTICE) || messageIn(text) || !hasWordsForModel(text)) return
    keep(queue.waiting, storable(text, LIMITS.messageChars))
  } else if (operation === 'dequeue') {
    queue.dequeued = true
  } else if (operation === 'popAll') {
    // They go back to the input box, and may be sent again.
    queue.waiting = []
  } else if (operation === 'remove') {
    emitNext(queue, say)
  }
}

export function emitNext(queue: Queue, say: Say): void {
  const text = queue.waiting.shift()
  if (!text) return
  say({ type: 'prompt', text })
  keep(queue.told, text.slice(0, EMITTED_CHARS))
}

/** Takes the text of a row out of the queue. True when it has been emitted already. */
export function takeFromQueue(queue: Queue | undefined, text: string, isFromQueue = queue?.dequeued): boolean {
  if (!queue) return false
  queue.dequeued = false
  if (queue.waiting.length + queue.told.length === 0) return false
  const stored = storable(text.trim(), LIMITS.messageChars)
  // Several prompts may be sent as one, each on its own lines.
  const index = queue.waiting.indexOf(stored)
  const left = queue.waiting.filter((each, at) => (index < 0 ? !`\n${stored}\n`.includes(`\n${each}\n`) : at !== index))
  if (left.length < queue.waiting.length) {
    queue.waiting = left
    return false
  }
  const told = isFromQueue ? queue.told.lastIndexOf(stored.slice(0, EMITTED_CHARS)) : -1
  if (told >= 0) queue.told.splice(told, 1)
  return told >= 0
}

function keep(texts: string[], text: string): void {
  if (texts.push(text) > PROMPTS_KEPT) texts.shift()
}
