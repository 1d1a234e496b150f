// Shapes that recur in the records of many clients.

import type { SessionEvent } from '../../model/events.ts'
import { type Json, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'
import { withoutFileValues } from '../../model/work/secret-files.ts'
import type { Say } from '../client.ts'

/** Safe as the name of a file: an id from a payload must not lead out of the client's folder. */
export function isPlainId(id: string): boolean {
  return /^[\w-]+$/.test(id)
}

/** A message's content is a list of blocks, or a text alone. */
export function blocksOf(content: unknown): Json[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objects(content)
}

export function textOf(content: unknown): string {
  return blocksOf(content)
    .flatMap(({ type, text }) => (type === 'text' && string(text)) || [])
    .join('\n')
}

/** The inputs that say most about a call, best first, as Claude Code and the clients that follow it name them. */
const DETAIL_KEYS = 'command file_path notebook_path pattern url query subject description skill plan path'.split(' ')

/** What a call is about: the first line of the first of `keys` that its input has, or else of its first question. */
export function detailLine(input: Json, keys = DETAIL_KEYS): string {
  const key = keys.find((each) => string(input[each]))
  const text = string(key ? input[key] : objects(input.questions)[0]?.question) ?? ''
  const line = text.trimStart().split('\n', 1)[0] ?? ''
  // The file that the first line's values go to may be named in a later one.
  return line === text ? line : (withoutFileValues(text).trimStart().split('\n', 1)[0] ?? '')
}

/** A session that nobody's words began is listed all the same. */
export function unpromptedStart(title: string): SessionEvent[] {
  return [
    { type: 'context', unprompted: true },
    { type: 'renamed', title },
  ]
}

/** The words that a client has put between tags of its own. */
export function unescaped(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&')
}

const SLASH_COMMAND = /^\/([\w:-]+)(?:\s*$|\s+(\S))/
/** Clients quit on these words, and a lone slash only opens their menu. */
const NO_WORDS = /^(?:\/|exit|quit|:w?q!?)\s*$/

/**
 * Whether a line of a prompt history is for the model. A shell line is not, nor a command with no words, nor one of
 * the client's `own`. The words after any other name are: it is a custom command, or a path such as `/tmp`.
 */
export function isForModel(line: string, own: Set<string>): boolean {
  const [, name, words] = SLASH_COMMAND.exec(line) ?? []
  return name ? words !== undefined && !own.has(name) : !line.startsWith('!') && !NO_WORDS.test(line)
}

const OBJECT_START = Buffer.from('{"')
const START_BYTES = 48

/**
 * Whether another record may begin inside a line, as when the first was cut short. A quote inside a string is
 * escaped, so only an object's start is tried against `start`.
 */
export function holdsRecord(line: Buffer, start: RegExp): boolean {
  for (let at = line.indexOf(OBJECT_START, 1); at >= 0; at = line.indexOf(OBJECT_START, at + 1)) {
    if (start.test(line.toString('latin1', at, at + START_BYTES))) return true
  }
  return false
}

/** For a client that names the model in each reply. Only a change is emitted. */
export function noteModel(model: unknown, state: { model?: string }, say: Say): void {
  if (typeof model !== 'string' || model === state.model) return
  state.model = storable(model, LIMITS.idChars)
  say({ type: 'options', options: { model: [model] } })
}
