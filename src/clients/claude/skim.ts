// Nearly all of a transcript's bytes are tool output and bookkeeping, which need not be parsed.

import { type Json, object, objects, parseObject } from '../../model/json.ts'
import { holdsRecord } from '../shared/records.ts'
import { jumpToEnd, withoutBulk } from './bulk.ts'
import type { ParserState } from './reader.ts'
import { unknownIn } from './row-types.ts'

const HEAD_BYTES = 320
const WINDOW_BYTES = 160

const BOOKKEEPING =
  /^\{(?:"\w+":(?:"[\w-]*"|\w+),)*(?:"type":"(?:api-request|file-history-|progress"|call-started")|"attachment":\{"type":"(?!queued_command")\w+")/
const REPLY = /"role":"assistant",[^[]*"content":\[\{"type":"text"/
const ROW_START = Buffer.from('{"parentUuid"')
const SHELL_EDITS = Buffer.from('EditDiff"')
const READ_ROW_START =
  /^\{"(?:parentUuid|type":"(?:user|assistant|system|attachment|summary|[\w-]+-title|worktree-state|queue-operation|continued-in))"/

// The commonest long row, exactly as the client writes it: before its output, after it, and at its end.
const BEFORE_OUTPUT =
  /^\{"parentUuid":"[\w-]+","isSidechain":(true|false),(?:"(?:promptId|agentId)":"[\w-]+",)*"type":"user","message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/
const AFTER_OUTPUT = /^"(?:,"is_error":false)?\}\]\},"uuid":"[\w-]+","timestamp":"([\w:.-]+)"/
const ROW_END = /,"gitBranch":"[^"\\]*"(?:,"slug":"[\w-]+")?\}$/

export function skim(line: Buffer, reader: ParserState): Json | null | undefined {
  const head = line.toString('latin1', 0, HEAD_BYTES)
  // Another row's start inside a line means that it was cut short, and the other row may matter.
  if (BOOKKEEPING.test(head)) return holdsRecord(line, READ_ROW_START) ? undefined : null
  // A reply has no bulk to leave out.
  if (REPLY.test(head)) return undefined
  // The next result may have the user's answers.
  if (reader.effects.some(([, effect]) => effect.offers)) return undefined
  const plain = plainResult(line, head, reader)
  if (plain) return plain
  const row = parseObject(withoutBulk(line))
  return row && ((row.type === 'user' && hasFailure(row)) || unknownIn(row)) ? undefined : row
}

/** A call that was refused may have the user's words for its output. */
function hasFailure({ message }: Json): boolean {
  return objects(object(message).content).some((block) => block.is_error === true)
}

function plainResult(line: Buffer, head: string, reader: ParserState): Json | undefined {
  const [before, isSidechain, id] = BEFORE_OUTPUT.exec(head) ?? []
  // In these cases the rest of the row is needed.
  if (!before || !reader.part || (isSidechain === 'true' && !reader.agent)) return undefined
  if (reader.effects.some(([, effect]) => effect.addsTask)) return undefined

  const end = jumpToEnd(line, before.length)
  const [after, timestamp] = (end && AFTER_OUTPUT.exec(line.toString('latin1', end, end + WINDOW_BYTES))) || []
  if (!after || !ROW_END.test(line.toString('latin1', Math.max(end, line.length - WINDOW_BYTES)))) return undefined
  if (line.includes(ROW_START, end) || line.includes(SHELL_EDITS, end)) return undefined
  const result = { type: 'tool_result', tool_use_id: id }
  return { type: 'user', message: { content: [result] }, timestamp }
}
