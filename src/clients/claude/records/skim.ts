// Nearly all of a transcript's bytes are tool output and bookkeeping, which need not be parsed.

import { type Json, object, objects, parseObject } from '../../../model/json.ts'
import { holdsRecord } from '../../shared/records.ts'
import { awaitsPatch } from './edits.ts'
import { unknownIn } from './row-types.ts'
import type { Effect, ParserState } from './state.ts'
import { writesFiles } from './tools.ts'

const HEAD_BYTES = 320
const WINDOW_BYTES = 160

const BOOKKEEPING =
  /^\{(?:"\w+":(?:"[\w-]*"|\w+),)*(?:"type":"(?:api-request|file-history-|progress"|call-started")|"attachment":\{"type":"(?!queued_command"|environment")\w+")/
const REPLY = /"role":"assistant",[^[]*"content":\[\{"type":"text"/
/** Its input is all needed. */
const WHOLE_CALL = /"role":"assistant",[^[]*"content":\[\{"type":"tool_use","id":"[\w-]+","name":"(?:Write|Bash)"/
const ROW_START = Buffer.from('{"parentUuid"')
const DETAILS = Buffer.from('"toolUseResult":')
const READ_ROW_START =
  /^\{"(?:parentUuid|type":"(?:user|assistant|system|attachment|summary|[\w-]+-title|worktree-state|queue-operation|continued-in|permission-mode))"/

// The commonest long row, exactly as the client writes it: before its output, after it, and at its end.
const BEFORE_OUTPUT =
  /^\{"parentUuid":"[\w-]+","isSidechain":(true|false),(?:"(?:promptId|agentId)":"[\w-]+",)*"type":"user","message":\{"role":"user","content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/
const AFTER_OUTPUT = /^"(?:,"is_error":false)?\}\]\},"uuid":"[\w-]+","timestamp":"([\w:.-]+)"/
const BEFORE_STDOUT = ',"toolUseResult":{"stdout":"'
const NEW_FILE = ',"toolUseResult":{"type":"create",'
const ROW_END = /,"gitBranch":"[^"\\]*"(?:,"slug":"[\w-]+")?\}$/

export function skim(line: Buffer, state: ParserState): Json | null | undefined {
  const head = line.toString('latin1', 0, HEAD_BYTES)
  // Another row's start inside a line means that it was cut short, and the other row may matter.
  if (BOOKKEEPING.test(head)) return holdsRecord(line, READ_ROW_START) ? undefined : null
  // A reply has no bulk to leave out.
  if (REPLY.test(head) || WHOLE_CALL.test(head)) return undefined
  const start = BEFORE_OUTPUT.exec(head)
  const effect = start ? effectOf(start[2], state) : undefined
  if (needsResult(effect)) return undefined
  const plain = start && plainResult(line, start, effect, state)
  if (plain) return plain
  const row = parseObject(withoutBulk(line))
  return row && (needsBulk(row, state) || unknownIn(row)) ? undefined : row
}

function effectOf(id: unknown, { effects }: ParserState): Effect | undefined {
  return effects.find(([call]) => call === id)?.[1]
}

/** The result may have the user's answers, a job's end, or output that says something. */
function needsResult(effect: Effect | undefined): boolean {
  return effect !== undefined && (effect.offers !== undefined || effect.polls === true || effect.runs === 'forOutput')
}

function needsBulk(row: Json, state: ParserState): boolean {
  const blocks = objects(object(row.message).content)
  return blocks.some((block) => {
    if (block.type === 'tool_use') return writesFiles(block.name) && !awaitsPatch(block.name, row, state)
    if (block.type !== 'tool_result') return false
    const effect = effectOf(block.tool_use_id, state)
    // A refusal may have the user's words, and only its text may say that a command went to the background.
    if (block.is_error === true || needsResult(effect)) return true
    return effect?.runs !== undefined && (blocks.length > 1 || !hasSucceeded(row))
  })
}

function hasSucceeded({ toolUseResult }: Json): boolean {
  const { exitCode, returnCodeInterpretation } = object(toolUseResult)
  return Boolean(toolUseResult) && !exitCode && !returnCodeInterpretation
}

function plainResult(line: Buffer, start: string[], effect: Effect | undefined, state: ParserState): Json | undefined {
  const [before = '', isSidechain, id] = start
  // In these cases the rest of the row is needed.
  if (!state.part || (isSidechain === 'true' && !state.agent) || effect?.addsTask) return undefined

  const end = jumpToEnd(line, before.length)
  const window = end ? line.toString('latin1', end, end + WINDOW_BYTES) : ''
  const [after, timestamp] = AFTER_OUTPUT.exec(window) ?? []
  if (!after) return undefined
  const result = { type: 'tool_result', tool_use_id: id, content: '' }
  const row = { type: 'user', message: { content: [result] }, timestamp }
  if (effect?.runs && window.startsWith(BEFORE_STDOUT, after.length)) {
    const stdoutEnd = jumpToEnd(line, end + after.length + BEFORE_STDOUT.length)
    const rest = stdoutEnd ? parseObject(`{${BEFORE_STDOUT.slice(1)}${line.toString('utf8', stdoutEnd)}`) : undefined
    return rest && hasSucceeded(rest) ? { ...row, toolUseResult: rest.toolUseResult } : undefined
  }

  if (!ROW_END.test(line.toString('latin1', Math.max(end, line.length - WINDOW_BYTES)))) return undefined
  if (line.includes(ROW_START, end)) return undefined
  if (line.includes(DETAILS, end)) {
    const isNeeded = effect?.runs || (effect?.writes && !window.startsWith(NEW_FILE, after.length))
    return isNeeded ? undefined : { ...row, toolUseResult: effect?.writes ? { type: 'create' } : {} }
  }
  return effect?.runs && line.includes('background', before.length) ? undefined : row
}

// Any other long row is parsed without the long strings that perch never reads, which are not even decoded.

const QUOTE = 0x22
const BACKSLASH = 0x5c
const COLON = 0x3a
const OPEN_BRACKET = 0x5b
const CLOSE_BRACKET = 0x5d
const OPEN_BRACE = 0x7b
const CLOSE_BRACE = 0x7d
const FIRST_KEY = Buffer.from('{"')
const NEXT_KEY = Buffer.from(',"')
/** Only a longer string is worth leaving out. */
const SHORT_STRING = 96

// Depths: a row's own keys are at 1, a block's at 4, and those of a call's input at 5.
const BULK_OF_BLOCK = new Set(['content', 'thinking', 'signature', 'data'])
const KEPT_DETAILS = new Set([
  'structuredPatch',
  'bashEditDiff',
  'gitOperation',
  'backgroundTaskId',
  'old_source',
  'new_source',
])
const BULK_OF_INPUT = new Set(['content', 'old_string', 'new_string', 'new_source', 'data'])

/** The row's JSON with those strings emptied. Undefined when it is plainly damaged. */
function withoutBulk(line: Buffer): string | undefined {
  /** Where the latest key at each depth begins; 0 inside a list. */
  const keys: number[] = []
  let depth = 0
  let start = 0
  let kept = ''
  let keptTo = 0
  for (let at = 0; at < line.length; at++) {
    const byte = line[at]
    if (byte === QUOTE) {
      start = at + 1
      at = walkToEnd(line, start, start + SHORT_STRING)
      if (at >= 0) continue
      const isLeftOut = isBulk(line, keys, depth)
      at = (isLeftOut && jumpToEnd(line, start)) || walkToEnd(line, start, line.length)
      if (at < 0) return undefined
      if (!isLeftOut) continue
      kept += line.toString('utf8', keptTo, start)
      keptTo = at
    } else if (byte === COLON) keys[depth] = start
    else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) keys[++depth] = 0
    else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth < 0) return undefined
  }
  return kept + line.toString('utf8', keptTo)
}

/** The place of a string's closing quote, or -1 when it is not before `stop`. */
function walkToEnd(line: Buffer, start: number, stop: number): number {
  for (let at = start, end = Math.min(stop, line.length); at < end; at++) {
    const byte = line[at]
    if (byte === QUOTE) return at
    if (byte === BACKSLASH) at++
  }
  return -1
}

/**
 * The same by native search, or 0 when unsure. Quotes within a string are escaped, so in JSON without spaces
 * a value ends just before the next `,"`, unless an object opens in between.
 */
function jumpToEnd(line: Buffer, start: number): number {
  if (line[start - 2] !== COLON) return 0
  const nextKey = line.indexOf(NEXT_KEY, start)
  let end = (nextKey < 0 ? line.length : nextKey) - 1
  while (line[end] === CLOSE_BRACE || line[end] === CLOSE_BRACKET) end--
  if (line[end] !== QUOTE || end <= start) return 0
  let escapes = 0
  while (line[end - escapes - 1] === BACKSLASH) escapes++
  return escapes % 2 === 0 && !line.subarray(start, end).includes(FIRST_KEY) ? end : 0
}

function isBulk(line: Buffer, keys: number[], depth: number): boolean {
  const key = (level: number): string => {
    const start = keys[level]
    return start ? line.toString('latin1', start, walkToEnd(line, start, line.length)) : ''
  }
  const section = key(1)
  if (section === 'toolUseResult') {
    if (depth > 1 && KEPT_DETAILS.has(key(2))) return false
    return depth !== 3 || key(3) !== 'id'
  }
  if (section !== 'message' || depth < 4) return false
  const field = key(4)
  return field === 'input' ? depth === 5 && BULK_OF_INPUT.has(key(5)) : field === 'source' || BULK_OF_BLOCK.has(field)
}
