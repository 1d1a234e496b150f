// Messages as lines. `page.ts` asks for one message at a time, when it comes into view.

import { shortened } from '../../model/paths.ts'
import type { Message, Session } from '../../model/session.ts'
import { inert } from '../../model/text.ts'

export interface Line {
  /** In the margin, on the first line of a message. */
  speaker: string
  kind: Message['kind']
  /** The index of the message that it is from. */
  message: number
  text: string
}

/** A longer line is taken as several, broken at a space where there is one. */
const PIECES = /[^\n]{1,2000}(?= |$)|[^\n]{1,2000}/gmu

export function linesOf(messages: Message[], { client, cwd }: Pick<Session, 'client' | 'cwd'>): Line[] {
  return messages.flatMap(({ kind, text, subagent, result }, index) => {
    const speakers = {
      prompt: subagent ? 'task' : 'you',
      reply: subagent ? 'agent' : client,
      command: result === 'failed' ? '$ ✗' : '$',
      file: 'wrote',
      note: 'note',
    }
    const plain = inert(kind === 'file' ? shortened(cwd, text) : text).replaceAll('\t', '  ')
    const lines = (plain.normalize().match(PIECES) ?? []).map(
      (piece, at): Line => ({ speaker: at === 0 ? speakers[kind] : '', kind, message: index, text: piece }),
    )
    return kind === 'prompt' && !subagent && index > 0
      ? [{ speaker: '', kind, message: index, text: '' }, ...lines]
      : lines
  })
}
