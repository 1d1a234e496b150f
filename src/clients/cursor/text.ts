// The transcript's older form: plain text, in which a line such as `user:` or `[Tool call] Name` begins each piece.
import { type Json, parseObject } from '../../model/json.ts'
import { readDocument, statOf } from '../../system/files.ts'
import type { SnapshotParser } from '../client.ts'
import { ABSOLUTE, PATH_KEYS } from './messages.ts'
import { transcript } from './transcript.ts'

const MARK =
  /(?<=^|\n\n)(user|assistant):\n|(?<=\n)\[Tool (call|result)\] ([\w-]+)|(?<=\n)Turn ended: (success|error|aborted)/g
const FIELD = /\n {2}([\w-]+): /

export const text: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const state = transcript.start(path)
    const at = Math.trunc(statOf(path)?.mtimeMs ?? 0) || undefined

    for (const row of rowsOf(readDocument(path).replaceAll('\r\n', '\n'))) transcript.read(row, state, emit)
    emit(state.part, { type: 'context', at })
  },
}

/** As the newer form would have them. */
function* rowsOf(whole: string): Generator<Json, undefined> {
  const marks = new RegExp(MARK)
  const said = (role: string, block: Json): Json => ({ role, message: { content: [block] } })
  for (let mark = marks.exec(whole); mark; ) {
    const [, role, step, name, status] = mark
    const start = marks.lastIndex
    mark = marks.exec(whole)
    // A prompt can quote a transcript.
    if (role === 'user' && mark && isInQuery(whole.slice(start, mark.index))) {
      marks.lastIndex = whole.indexOf('\n</user_query>', mark.index - 1) + 1 || whole.length
      mark = marks.exec(whole)
    }
    const body = whole.slice(start, mark?.index)
    const words = role === 'assistant' ? withoutThoughts(body) : body
    if (role && words) yield said(role, { type: 'text', text: words })
    else if (step === 'call') yield said('assistant', { type: 'tool_use', name, input: inputOf(body.trimEnd()) })
    else if (status) yield { type: 'turn_ended', status }
  }
}

function isInQuery(body: string): boolean {
  return body.includes('<user_query>\n') && !body.includes('</user_query>')
}

function withoutThoughts(body: string): string {
  const [first = '', ...rest] = body.split('<think>')
  const said = rest.map((piece) => piece.split('</think>')[1] ?? '')
  return [first, ...said]
    .join('')
    .replace(/^\[Thinking\] ?/gm, '')
    .trim()
}

/** A patch follows the name as it is. Values are not escaped, so a line of a file's content can look like a field. */
function inputOf(body: string): unknown {
  const [patch, ...pieces] = body.split(FIELD)
  if (patch) return body
  const fields = new Map<string, string>()
  for (let at = 0; at < pieces.length; at += 2) {
    const [key = '', value = ''] = pieces.slice(at, at + 2)
    const isPath = PATH_KEYS.includes(key)
    if (fields.has(key) || (isPath && at > 0 && !ABSOLUTE.test(value))) continue
    fields.set(key, isPath ? (value.split('\n', 1)[0] ?? '') : value)
  }
  const path = [...fields].find(([key]) => PATH_KEYS.includes(key))?.[1]
  const todos = parseObject(`{"todos":${fields.get('todos')}}`)
  // Where a file's lines end cannot be told for sure.
  for (const key of ['contents', 'content', 'old_string', 'new_string']) fields.delete(key)
  return { ...Object.fromEntries(fields), path, ...todos, merge: fields.get('merge') === 'true' }
}
