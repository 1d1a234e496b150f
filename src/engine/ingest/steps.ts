// Bounds the memory of a reading, which holds its text until that is stored.
import type { Emit } from '../../clients/client.ts'
import type { SessionEvent } from '../../model/events.ts'
import { LIMITS } from '../../model/limits.ts'

/** A reading that can stop, and go on from there later, does so at this much. */
const FULL_CHARS = 2_500_000
/** Any other must have what it holds stored at this much. */
const STEP_CHARS = 4_000_000
/** What an event takes beside its text. */
const EVENT_CHARS = 40

export interface Meter {
  emit: Emit
  isFull(): boolean
}

/** Passes events on to `emit`, and calls `step` whenever those since the last call are too many to hold. */
export function metered(emit: Emit, step: () => void): Meter {
  let [held, total] = [0, 0]
  return {
    emit(fragment, event) {
      if (held > STEP_CHARS) {
        step()
        held = 0
      }
      const chars = EVENT_CHARS + charsOf(event)
      held += chars
      total += chars
      emit(fragment, event)
    },
    isFull: () => total > FULL_CHARS,
  }
}

/**
 * Text without spaces, such as Chinese, gives a word for each character, and SQLite holds over 100 bytes for each new
 * word until the commit. Both its UTF-8 and its list of words are `expanded` to three times its length.
 */
export function weighted(chars: number, expanded: number): number {
  return chars + 4 * Math.max(0, expanded - chars)
}

function charsOf(event: SessionEvent): number {
  if ('text' in event) {
    const text = event.text.slice(0, LIMITS.messageChars)
    return weighted(text.length, Buffer.byteLength(text))
  }
  if (event.type === 'context') return Math.min(event.firstPrompt?.length ?? 0, LIMITS.firstPromptChars)
  if (event.type === 'commandRun') return Math.min(event.command.length, LIMITS.commandChars)
  return event.type === 'fileWritten' ? Math.min(event.path.length, LIMITS.pathChars) : 0
}
