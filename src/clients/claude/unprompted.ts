// A session whose first turn nobody typed: a teammate's, a schedule's, or one that an approved plan began.
import type { Say } from '../client.ts'
import type { ParserState } from './reader.ts'

/** `words` are what the turn is about. With none, the session is listed once the model replies. */
export function startUnprompted(words: string, name: string | undefined, reader: ParserState, say: Say): void {
  say({ type: 'turnStarted' })
  if (words) say({ type: 'note', text: words })
  if (reader.opening !== undefined && reader.opening !== 'wordless') return
  reader.opening = words ? 'named' : 'wordless'
  if (words) list(name ?? words, reader, say)
}

export function nameByReply(text: string, reader: ParserState, say: Say): void {
  reader.opening = 'replied'
  list(text, reader, say)
}

/** The first prompt is a better title than a reply to something else. */
export function nameByPrompt(text: string, reader: ParserState, say: Say): void {
  if (reader.opening === 'replied' && !reader.title) say({ type: 'renamed', title: text })
  reader.opening = 'named'
}

function list(about: string, reader: ParserState, say: Say): void {
  say({ type: 'context', unprompted: true })
  const heading = (about.trimStart().split('\n', 1)[0] ?? '').replace(/^#+ /, '')
  if (!reader.title) say({ type: 'renamed', title: heading })
}
