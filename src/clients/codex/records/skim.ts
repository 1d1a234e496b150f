// Reads long rollout lines from their two ends. A quote inside a JSON string is always escaped, so no text in a
// message or an output can pass for the markers here, which all have bare quotes.
import { type Json, object, parseObject } from '../../../model/json.ts'
import { needsOutput } from '../../../model/work/fold.ts'
import { needsPatchText } from './calls.ts'
import { commandOfCall, commandOfEvent } from './commands.ts'
import { handlerFor } from './handlers.ts'
import type { ParserState } from './state.ts'
import { commandText } from './tools.ts'

const HEAD_BYTES = 480
const TAIL_BYTES = 96
const CLOSE = 0x7d

const ENVELOPE =
  /^\{"timestamp":"([^"\\]+)",(?:"ordinal":\d+,)?"type":"(\w+)","payload":\{(?:"type":"(\w+)",(?:(?:"\w+":"[\w-]*",)*"item":\{(?:"id":"[\w-]*",)?"type":"(\w+)")?)?/
const CALL_ID = /,"call_id":"([\w-]+)"/
const PATCH_START =
  /,"name":"apply_patch",.*?"input":"(\*\*\* Begin Patch)\\n(\*\*\* (?:Add|Update|Delete) File: [^"\\]+)\\n/
const RECORD_START = Buffer.from('{"timestamp":"')
const COMMAND_OUTPUT = /,"(?:stdout|aggregated_output)":"/
const EXIT_CODE = Buffer.from(',"exit_code":')
const SUCCESS =
  /,"output":"(?:Chunk ID: \w+\\nWall time: [\d.]+ seconds\\nProcess exited with code 0|Exit code: 0\\nWall time: [\d.]+ seconds)\\n(?:(?:Original token count|Total output lines): \d+\\n)?Output:\\n/

export function skim(line: Buffer, state: ParserState): Json | null | undefined {
  // A line that is cut short, or has another record glued on, is for the driver to deal with.
  if (line.at(-1) !== CLOSE || line.includes(RECORD_START, 1)) return undefined
  const head = line.toString('utf8', 0, HEAD_BYTES)
  const [, timestamp, type, payloadType, itemType] = ENVELOPE.exec(head) ?? []
  if (!type || type === 'session_meta') return undefined
  if (!state.part) return null
  const kind = payloadType === 'item_completed' ? itemType : payloadType
  const handler = handlerFor(type, kind)
  if (!handler) return handler

  switch (kind) {
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const call_id = CALL_ID.exec(head)?.[1]
      const output = call_id && standInForOutput(call_id, head, state)
      return call_id && output !== undefined ? { timestamp, type, payload: { type: kind, call_id, output } } : undefined
    }
    case 'custom_tool_call': {
      const input = !needsPatchText(state) && PATCH_START.exec(head)?.slice(1).join('\n')
      const call_id = input && (CALL_ID.exec(head) ?? CALL_ID.exec(tailOf(line)))?.[1]
      return call_id ? { timestamp, type, payload: { type: kind, name: 'apply_patch', call_id, input } } : undefined
    }
    case 'CommandExecution':
    case 'exec_command_end':
      return commandWithoutOutput(line, head, state)
    default:
      return undefined
  }
}

function tailOf(line: Buffer): string {
  return line.toString('latin1', line.length - TAIL_BYTES)
}

/** Undefined when the output is needed. */
function standInForOutput(id: string, head: string, state: ParserState): string | undefined {
  if ([state.intents, state.asked].some((calls) => calls?.some((each) => each.id === id))) return undefined
  const command = commandOfCall(id, state)
  if (!command || command.endedBy) return ''
  return !command.needsOutput && !command.inScript && SUCCESS.test(head) ? 'Exit code: 0\nOutput:\n' : undefined
}

/** The fields of the output stand together, before the exit code. */
function commandWithoutOutput(line: Buffer, head: string, state: ParserState): Json | undefined {
  const upToOutput = (text: string): string => text.slice(0, Math.max(0, text.search(COMMAND_OUTPUT)))
  const before = upToOutput(head) || upToOutput(line.toString('utf8', 0, 4 * HEAD_BYTES))
  const at = before ? line.lastIndexOf(EXIT_CODE) : -1
  const record = at < 0 ? undefined : parseObject(before + line.toString('utf8', at))
  const payload = object(record?.payload)
  const event = object(payload.item ?? payload)
  const command = event.exit_code === 0 && event.status === 'completed' && commandText(event.command)
  if (!command) return undefined
  const open = commandOfEvent(event, command, state)
  return (open ? open.needsOutput : needsOutput(command)) ? undefined : record
}
