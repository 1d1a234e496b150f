// Where Qoder's `user` rows differ from Claude Code's.
import { type Json, object, objects, string } from '../../model/json.ts'
import { userText } from '../cursor/user-text.ts'

const CONTEXT = /^\s*<(system[-_]reminder|hook_context|loaded_context|local-command-caveat)(?: [^>\n]{0,400})?>/

/** The row as Claude Code would have written it. */
export function asCommonUser(row: Json): Json {
  const message = object(row.message)
  if (objects(message.content).some(({ type }) => type === 'tool_result')) return row
  if (row.isVisibleInTranscriptOnly === true || row.isVirtual === true) return { ...row, isMeta: true }
  const origin = fromPerson(row.origin)
  const typed = object(origin).kind === 'human' ? string(object(row.humanInput).text) : undefined
  // `humanInput` has a command as it was typed, but a paste only as its placeholder.
  const isAsTyped = typed !== undefined && (typed.startsWith('/') || typed.startsWith('<'))
  const content = isAsTyped ? typed : withoutContext(message.content)
  return { ...row, origin, message: { ...message, content }, ...(isAsTyped && { promptSource: 'typed' }) }
}

/** What comes over the bridge was typed on another device. */
export function fromPerson(origin: unknown): unknown {
  return object(origin).kind === 'bridge' ? { kind: 'human' } : origin
}

/** The line that was typed after `!`. */
export function shellLineOf({ isMeta, message }: Json): string | undefined {
  const text = isMeta === true ? string(object(message).content) : undefined
  return text && /^<bash-input>(.*)<\/bash-input>$/s.exec(text)?.[1]
}

function withoutContext(content: unknown): unknown {
  if (typeof content === 'string') return unwrapped(content)
  return objects(content).map((block) =>
    string(block.text) ? { ...block, text: unwrapped(String(block.text)) } : block,
  )
}

function unwrapped(text: string): string {
  let rest = text
  for (let tag = CONTEXT.exec(rest)?.[1]; tag; tag = CONTEXT.exec(rest)?.[1]) {
    const end = rest.indexOf(`</${tag}>`)
    if (end < 0) break
    rest = rest.slice(end + `</${tag}>`.length).trimStart()
  }
  // The IDE wraps a prompt as Cursor does.
  return rest.startsWith('<') && rest.includes('</user_query>') ? userText(rest).text : rest
}
