// Reads long rollout lines from their two ends. A quote inside a JSON string is always escaped, so no text in a
// message or an output can pass for the markers here, which all have bare quotes.
import { type Json, parseObject } from '../../../model/json.ts'
import { needsFolder } from './calls.ts'
import { handlerFor } from './handlers.ts'
import type { ParserState } from './state.ts'

const HEAD_BYTES = 480
const TAIL_BYTES = 96
const [QUOTE, BACKSLASH, CLOSE] = [0x22, 0x5c, 0x7d]

const ENVELOPE =
  /^\{"timestamp":"([^"\\]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",(?:(?:"\w+":"[\w-]*",)*"item":\{(?:"id":"[\w-]*",)?"type":"(\w+)")?)?/
const CALL_ID = /,"call_id":"([\w-]+)"/
const PATCH_START =
  /,"name":"apply_patch",.*?"input":"(\*\*\* Begin Patch)\\n(\*\*\* (?:Add|Update|Delete) File: [^"\\]+)\\n/
const RECORD_START = Buffer.from('{"timestamp":"')
const COMMAND_OUTPUT = /,"(?:stdout|aggregated_output)":"/
const FILE_CONTENT = Buffer.from(',"content":"')

export function skim(line: Buffer, state: ParserState): Json | null | undefined {
  // A line that is cut short, or has another record glued on, is for the driver to deal with.
  if (line.at(-1) !== CLOSE || line.includes(RECORD_START, 1)) return undefined
  const head = line.toString('utf8', 0, HEAD_BYTES)
  const [, timestamp, type, payloadType, itemType] = ENVELOPE.exec(head) ?? []
  if (!type || type === 'session_meta') return undefined
  if (!state.part || (type === 'turn_context' && !needsFolder(state))) return null
  const kind = payloadType === 'item_completed' ? itemType : payloadType
  const handler = handlerFor(type, kind)
  if (!handler) return handler

  switch (kind) {
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const call_id = state.intents?.length || state.asked?.length ? undefined : CALL_ID.exec(head)?.[1]
      return call_id ? { timestamp, type, payload: { type: kind, call_id } } : undefined
    }
    case 'custom_tool_call': {
      const input = state.records && PATCH_START.exec(head)?.slice(1).join('\n')
      const call_id = input && (CALL_ID.exec(head) ?? CALL_ID.exec(tailOf(line)))?.[1]
      return call_id ? { timestamp, type, payload: { type: kind, name: 'apply_patch', call_id, input } } : undefined
    }
    case 'CommandExecution':
      return commandWithoutOutput(line, head)
    case 'FileChange':
    case 'patch_apply_end':
      return patchWithoutContents(line)
    default:
      return undefined
  }
}

function tailOf(line: Buffer): string {
  return line.toString('latin1', line.length - TAIL_BYTES)
}

function commandWithoutOutput(line: Buffer, head: string): Json | undefined {
  const upToOutput = (text: string): string => text.slice(0, Math.max(0, text.search(COMMAND_OUTPUT)))
  const before = upToOutput(head) || upToOutput(line.toString('utf8', 0, 4 * HEAD_BYTES))
  return before.includes(',"command":') && before.includes(',"status":') ? parseObject(`${before}}}}`) : undefined
}

/** A file's whole content is the last field of its change. */
function patchWithoutContents(line: Buffer): Json | undefined {
  let text = ''
  let from = 0
  for (let at = line.indexOf(FILE_CONTENT); at >= 0; at = line.indexOf(FILE_CONTENT, from)) {
    text += line.toString('utf8', from, at)
    from = endOfObject(line, at + FILE_CONTENT.length)
    if (from < 0) return undefined
  }
  return parseObject(text + line.toString('utf8', from))
}

/** From inside a string, the next brace that follows a closing quote. */
function endOfObject(line: Buffer, from: number): number {
  for (let at = line.indexOf(CLOSE, from + 1); at >= 0; at = line.indexOf(CLOSE, at + 1)) {
    if (line[at - 1] !== QUOTE) continue
    let escapes = 0
    while (line[at - 2 - escapes] === BACKSLASH) escapes++
    if (escapes % 2 === 0) return at
  }
  return -1
}
