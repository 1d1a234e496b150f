// The files that cover every thread: the database, the index of names and the prompt history.

import type { FragmentRef } from '../../../model/events.ts'
import { type Json, number, parseObject, string, time } from '../../../model/json.ts'
import { readDatabase, readUpTo } from '../../../system/client-database.ts'
import type { Emit, LineParser, SnapshotParser } from '../../client.ts'
import { isForModel, unpromptedStart } from '../../shared/records.ts'
import { appNamed, isHeadless } from '../apps.ts'
import { isHelper, isUnprompted } from '../thread.ts'
import { readMessage, typedText } from './typed.ts'

const REQUIRED = ['id', 'cwd', 'created_at', 'updated_at']
const OPTIONAL = ['git_branch', 'first_user_message', 'title', 'name', 'source', 'thread_source', 'originator']

/** Codex adds old threads to a new database with their old times, so a row counts as new by its time or by its rowid. */
interface ParserState {
  updatedAt: number
  row: number
}

export const threads: SnapshotParser<ParserState> = {
  start: () => ({ updatedAt: 0, row: 0 }),
  read(path, state, emit) {
    readDatabase(path, (database) => {
      const columns = database.columns('threads', REQUIRED)
      const wanted = ['rowid', ...REQUIRED, ...OPTIONAL.filter((name) => columns.has(name))]
      database.each(wanted, `threads where updated_at >= ${state.updatedAt} or rowid > ${state.row}`, (row) => {
        state.updatedAt = readUpTo(state.updatedAt, row.updated_at, 1000)
        state.row = Math.max(state.row, number(row.rowid) ?? 0)
        readThread(row, emit)
      })
    })
  },
}

function readThread(row: Json, emit: Emit): void {
  const session = string(row.id)
  if (!session || isHelper(parseObject(string(row.source)), row.thread_source)) return
  const fragment: FragmentRef = { session, role: 'catalog' }
  const cwd = string(row.cwd)
  const branch = string(row.git_branch)
  const text = string(row.first_user_message ?? row.title)
  const first = text ? readMessage(text, isUnprompted(row.thread_source) ? 'other' : undefined) : { typed: '' }
  const firstPrompt = 'typed' in first && first.typed
  if ('sent' in first) for (const event of unpromptedStart(first.title)) emit(fragment, event)
  const facts = { ...(cwd && { cwd }), ...(branch && { branch }), ...(firstPrompt && { firstPrompt }) }
  emit(fragment, { type: 'context', ...facts, at: fromSeconds(row.created_at) })
  const headless = isHeadless(row.source, row.originator)
  const app = headless ? undefined : appNamed(row.originator)
  emit(fragment, { type: 'context', headless, ...(app && { app }), at: fromSeconds(row.updated_at) })
  const title = string(row.name)
  if (title) emit(fragment, { type: 'renamed', title })
}

export const names: LineParser<null> = {
  start: () => null,
  read({ id, thread_name }, _, emit) {
    const [session, title] = [string(id), string(thread_name)]
    // Every name passes through this file, and a rename may not touch the database row's time: this one wins.
    if (session && title) emit({ session, role: 'catalog' }, { type: 'renamed', title, byUser: true })
  },
}

/** The built-in commands whose arguments are not for the model. */
const OWN_COMMANDS = new Set('fast ide keymap mcp model pets raw rename resume sandbox-add-read-dir usage'.split(' '))
const GOAL_CONTROL = /^\/goal\s+(clear|edit|pause|resume)\s*$/i
/** An answer is written under its question, whether it was typed or picked. Only the rollout tells which. */
const ANSWER = /^> .*\n\n/

export const history: LineParser<null> = {
  start: () => null,
  read(record, _, emit) {
    const [session, line] = [string(record.session_id), string(record.text)]
    if (!session || !line || !isForModel(line, OWN_COMMANDS) || GOAL_CONTROL.test(line) || ANSWER.test(line)) return
    // A rollout has only the words of `/plan WORDS`.
    const text = typedText(line.replace(/^\/plan\s+/, ''))
    if (!text) return
    emit({ session, role: 'history' }, { type: 'prompt', text, at: fromSeconds(record.ts) })
  },
}

function fromSeconds(value: unknown): number | undefined {
  return time((number(value) ?? 0) * 1000)
}
