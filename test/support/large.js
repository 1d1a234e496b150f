// Histories of any size, in the formats that keep a session as one document, one line or many rows.
import { closeSync, openSync, writeSync } from 'node:fs'
import { DatabaseSync } from '@photostructure/sqlite'
import { AT } from './claude.js'

export const idOf = (number) => `${String(number).padStart(8, '0')}-2222-4333-8444-555555555555`
export const times = (count, make) => ({
  *[Symbol.iterator]() {
    for (let index = 0; index < count; index++) yield make(index)
  },
})

function writePieces(sandbox, path, ...lists) {
  const file = openSync(sandbox.write(path, ''), 'w')
  for (const list of lists) for (const piece of list) writeSync(file, piece)
  closeSync(file)
}

/** A turn is `{ prompt, reply, output }`. Each writer ends its session with the prompt `last`. */
const withLast = function* (turns) {
  yield* turns
  yield { prompt: 'last', reply: 'Done.' }
}

function* mapped(turns, make) {
  let index = 0
  for (const turn of withLast(turns)) yield make(turn, index, AT + 1000 * index++)
}

function database(sandbox, path, schema, fill) {
  const opened = new DatabaseSync(sandbox.write(path, ''))
  opened.exec(`PRAGMA journal_mode = OFF; BEGIN; ${schema}`)
  const statements = {}
  fill((table, ...values) => {
    statements[table] ??= opened.prepare(`INSERT INTO ${table} VALUES (${values.map(() => '?')})`)
    statements[table].run(...values)
  })
  opened.exec('COMMIT')
  opened.close()
}

function geminiMessages({ prompt, reply, output }, index, at) {
  const timestamp = new Date(at).toISOString()
  const toolCalls = [output ?? []].flat().map((each, call) => ({
    ...{ id: `c${index}-${call}`, name: 'run_shell_command', args: { command: 'make' }, status: 'success' },
    result: [{ functionResponse: { response: { output: each } } }],
  }))
  return [
    { id: `u${index}`, timestamp, type: 'user', content: prompt },
    { id: `g${index}`, timestamp, type: 'gemini', toolCalls, content: reply },
  ]
}

function* openCodeMessages(turns) {
  for (const messages of mapped(turns, ({ prompt, reply, output }, _, at) => {
    const state = { status: 'completed', input: { command: 'make' }, output }
    const calls = output ? [{ type: 'tool', tool: 'bash', callID: 'c', state }] : []
    const answer = { role: 'assistant', time: { created: at + 1, completed: at + 2 }, finish: 'stop' }
    return [
      { id: `m${at}`, info: { role: 'user', time: { created: at } }, parts: [{ type: 'text', text: prompt }] },
      { id: `m${at + 1}`, info: answer, parts: [...calls, { type: 'text', text: reply }] },
    ]
  })) {
    yield* messages
  }
}

export const WRITERS = {
  gemini(sandbox, id, turns, indent) {
    const messages = mapped(turns, (turn, index, at) => {
      return (index ? ',' : '') + JSON.stringify(geminiMessages(turn, index, at), null, indent).slice(1, -1)
    })
    const end = `],"sessionId":"${id}","projectHash":"ab"}`
    writePieces(sandbox, `.gemini/tmp/ab/chats/session-${id}.json`, ['{"messages":['], messages, [end])
  },
  geminiLines(sandbox, id, turns) {
    const lines = mapped(turns, (...turn) =>
      geminiMessages(...turn)
        .map((each) => `${JSON.stringify(each)}\n`)
        .join(''),
    )
    writePieces(sandbox, `.gemini/tmp/ab/chats/session-${id}.jsonl`, [`{"sessionId":"${id}"}\n`], lines)
  },
  claude(sandbox, id, turns) {
    const lines = mapped(turns, ({ prompt, reply, output }, _, at) => {
      const row = (type, content) =>
        `${JSON.stringify({ parentUuid: 'p', type, message: { role: type, content }, timestamp: new Date(at) })}\n`
      const result = output ? row('user', [{ tool_use_id: 'c', type: 'tool_result', content: output }]) : ''
      return row('user', prompt) + result + row('assistant', [{ type: 'text', text: reply }])
    })
    writePieces(sandbox, `.claude/projects/p/${id}.jsonl`, lines)
  },
  codex(sandbox, id, turns) {
    const line = (type, payload, at) => `${JSON.stringify({ timestamp: new Date(at), type, payload })}\n`
    const lines = mapped(turns, ({ prompt, reply, output = '' }, _, at) =>
      [
        line('event_msg', { type: 'user_message', message: prompt }, at),
        line('response_item', { type: 'function_call_output', call_id: 'c', output }, at),
        line('event_msg', { type: 'agent_message', message: reply }, at),
      ].join(''),
    )
    const path = `.codex/sessions/2026/04/13/rollout-2026-04-13T10-00-00-${id}.jsonl`
    writePieces(sandbox, path, [line('session_meta', { id, cwd: '/home/dev/shop', source: 'cli' }, AT)], lines)
    return path
  },
  kiro(sandbox, id, turns) {
    const history = mapped(turns, ({ prompt, reply, output }, _, at) => ({
      user: { content: { Prompt: { prompt } }, timestamp: new Date(at), additional_context: output },
      assistant: { Response: { content: reply } },
    }))
    const schema = 'CREATE TABLE conversations_v2 (key, conversation_id, value, created_at, updated_at)'
    database(sandbox, '.local/share/kiro-cli/data.sqlite3', schema, (insert) => {
      insert('conversations_v2', '/home/dev/shop', id, JSON.stringify({ history: [...history] }), AT, AT)
    })
  },
  opencode(sandbox, id, turns) {
    const schema = `CREATE TABLE session (id TEXT, parent_id, directory, title, time_created, time_updated);
      CREATE TABLE message (id TEXT, session_id TEXT, time_updated, data);
      CREATE TABLE part (id TEXT, message_id TEXT, session_id TEXT, time_updated, data)`
    database(sandbox, '.local/share/opencode/opencode.db', schema, (insert) => {
      insert('session', id, null, '/home/dev/shop', 'Shop', AT, AT)
      for (const { id: message, info, parts } of openCodeMessages(turns)) {
        insert('message', message, id, AT, JSON.stringify(info))
        for (const [index, part] of parts.entries())
          insert('part', message + index, message, id, AT, JSON.stringify(part))
      }
    })
  },
  opencodeFiles(sandbox, id, turns) {
    const put = (path, value) => sandbox.write(`.local/share/opencode/storage/${path}.json`, JSON.stringify(value))
    put(`session/p/${id}`, { id, directory: '/home/dev/shop', time: { created: AT, updated: AT } })
    for (const { id: message, info, parts } of openCodeMessages(turns)) {
      put(`message/${id}/${message}`, info)
      for (const [index, part] of parts.entries()) put(`part/${message}/${index}`, part)
    }
  },
  cursor(sandbox, id, turns) {
    const schema = 'CREATE TABLE meta (key, value); CREATE TABLE blobs (id TEXT PRIMARY KEY, data)'
    database(sandbox, `.cursor/chats/ab/${id}/store.db`, schema, (insert) => {
      const ids = []
      for (const { prompt, reply, output } of withLast(turns)) {
        const texts = { user: `<user_query>${prompt}</user_query>`, tool: output, assistant: reply }
        for (const [role, text] of Object.entries(texts)) {
          ids.push(ids.length.toString(16).padStart(64, '0'))
          insert('blobs', ids.at(-1), Buffer.from(JSON.stringify({ role, content: [{ type: 'text', text }] })))
        }
      }
      insert('blobs', 'ff', Buffer.from(ids.map((each) => `0a20${each}`).join(''), 'hex'))
      insert('meta', '0', JSON.stringify({ latestRootBlobId: 'ff', createdAt: AT }))
    })
  },
}
