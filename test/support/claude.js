// Rows in the shape and key order that Claude Code writes, and a reader for them that needs no store.
import { transcript } from '../../src/clients/claude/records/transcript.ts'
import { readRecords } from './parsers.js'

export const ID = '11111111-2222-4333-8444-555555555555'
export const CWD = '/home/dev/code/shop'
export const AT = Date.parse('2026-04-13T10:00:00Z')
const TRANSCRIPT = `/home/dev/.claude/projects/-home-dev-code-shop/${ID}.jsonl`

export function row(type, fields = {}, { message, at = AT, ...more } = {}) {
  const when = { uuid: 'u-1', timestamp: new Date(at).toISOString() }
  const where = { cwd: CWD, sessionId: ID, version: '2.1.358', gitBranch: 'main' }
  return { parentUuid: 'p-1', isSidechain: false, type, message, ...when, ...fields, ...where, ...more }
}

export const user = (content, fields, more) => row('user', fields, { message: { role: 'user', content }, ...more })
export const typed = (text, more) => user(text, { origin: { kind: 'human' } }, more)
export const assistant = (block, stop, more) =>
  row('assistant', {}, { message: { role: 'assistant', content: [block], stop_reason: stop }, ...more })
export const reply = (text, stop = 'end_turn', more = {}) => assistant({ type: 'text', text }, stop, more)
export const call = (id, name, input, more) => assistant({ type: 'tool_use', id, name, input }, 'tool_use', more)
export const result = (id, content, block = {}, toolUseResult = {}) =>
  user([{ tool_use_id: id, type: 'tool_result', content, ...block }], { toolUseResult })

export function eventsOf(rows, path = TRANSCRIPT, format = transcript) {
  return readRecords(format, path, rows).map(({ fragment, event }) => ({ ...event, fragment }))
}
