// One session in each kind of file, written whole from a list of turns: `{ at, prompt, reply }`.
import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { createDatabase } from '../../bench/history/opencode.mjs'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { conversationOf } from '../../src/engine/sessions/conversation.ts'
import { filteredKeys } from '../../src/engine/store/filter.ts'
import { sessionAt, sessionNamed } from '../../src/engine/store/sessions.ts'
import { AT, CWD, reply, typed } from './claude.js'
import { event, header, idAt } from './codex.js'
import { jsonLines } from './sessions.js'

export const ID = idAt(AT)
const iso = (at) => new Date(at).toISOString()

const inFile = (client, pathIn, textOf) => ({
  client,
  write: (sandbox, place, turns) => sandbox.write(pathIn(place), textOf(turns)),
  remove: (sandbox, place) => rmSync(join(sandbox.home, pathIn(place)), { force: true }),
  move(sandbox, from, to) {
    renameSync(join(sandbox.home, pathIn(from)), sandbox.write(pathIn(to), ''))
  },
})

const geminiHeader = { sessionId: ID, projectHash: 'abc', startTime: iso(AT) }
const geminiMessages = (turns) =>
  turns.flatMap(({ at, prompt, reply }) => [
    { id: `u${at}`, timestamp: iso(at), type: 'user', content: prompt },
    { id: `g${at}`, timestamp: iso(at + 500), type: 'gemini', content: reply },
  ])
const cursorSaid = (role, text) => ({ role, message: { content: [{ type: 'text', text }] } })
const databaseIn = (sandbox, place) =>
  join(sandbox.home, `.local/share/opencode/opencode${place ? `-${place}` : ''}.db`)

export const REWRITABLE = {
  'Claude Code lines': inFile(
    'claude',
    (place) => `.claude/projects/-shop-${place}/${ID}.jsonl`,
    (turns) =>
      jsonLines(
        turns
          .flatMap((turn) => [
            typed(turn.prompt, { at: turn.at }),
            reply(turn.reply, 'end_turn', { at: turn.at + 500 }),
          ])
          .map((row) => ({ ...row, sessionId: ID })),
      ),
  ),
  'Codex lines': inFile(
    'codex',
    (place) => `.codex/sessions/2026/04/1${place}/rollout-2026-04-13T10-00-00-${ID}.jsonl`,
    (turns) =>
      jsonLines([
        header({ id: ID, cwd: CWD }, AT),
        ...turns.flatMap(({ at, prompt, reply }) => [
          event('task_started', {}, at),
          event('user_message', { message: prompt }, at),
          event('agent_message', { message: reply }, at + 500),
          event('task_complete', {}, at + 500),
        ]),
      ]),
  ),
  'a Gemini document': inFile(
    'gemini',
    (place) => `.gemini/tmp/shop-${place}/chats/session-1.json`,
    (turns) => JSON.stringify({ ...geminiHeader, messages: geminiMessages(turns) }),
  ),
  'Cursor lines, with no times': inFile(
    'cursor',
    (place) => `.cursor/projects/shop-${place}/agent-transcripts/${ID}/${ID}.jsonl`,
    (turns) =>
      jsonLines(
        turns.flatMap(({ prompt, reply }) => [
          cursorSaid('user', `<user_query>\n${prompt}\n</user_query>`),
          cursorSaid('assistant', reply),
        ]),
      ),
  ),
  'an OpenCode database': {
    client: 'opencode',
    write(sandbox, place, turns) {
      this.remove(sandbox, place)
      const { database, session, prompt, answer } = createDatabase(databaseIn(sandbox, place))
      session(ID, AT, { time_updated: (turns.at(-1)?.at ?? AT) + 500 })
      for (const turn of turns) {
        prompt(ID, turn.at, turn.prompt)
        answer(ID, turn.at + 500, 'stop', { type: 'text', text: turn.reply })
      }
      database.exec('pragma journal_mode = delete')
      database.close()
    },
    remove(sandbox, place) {
      for (const suffix of ['', '-wal', '-shm']) rmSync(databaseIn(sandbox, place) + suffix, { force: true })
    },
    move: (sandbox, from, to) => renameSync(databaseIn(sandbox, from), databaseIn(sandbox, to)),
  },
}

export const turnAt = (minute, prompt = `ask${minute}`, reply = `answer${minute}`) => ({
  at: AT + minute * 60_000,
  prompt,
  reply,
})

export const textsOf = (turns) => turns.flatMap(({ prompt, reply }) => [prompt, reply])

/** The session's messages once the index is up to date. */
export async function indexed(sandbox, client, options) {
  const perch = sandbox.open()
  await updateIndex(perch, options)
  const row = sessionNamed(perch.store, client, ID)
  return row ? conversationOf(perch, row.key).messages.map(({ text }) => text) : []
}

/** The same of every session that has a transcript, by id. */
export async function conversations(sandbox) {
  const perch = sandbox.open()
  await updateIndex(perch)
  const rows = filteredKeys(perch.store, {}).map((key) => sessionAt(perch.store, key))
  const texts = (key) => conversationOf(perch, key).messages.map(({ kind, text }) => `${kind} ${text}`)
  return Object.fromEntries(rows.filter(({ source }) => source).map(({ id, key }) => [id, texts(key)]))
}
