// The CLI's store of one chat, and a small file of facts beside it.

import { basename, dirname, join } from 'node:path'
import { type FragmentRef, NO_FRAGMENT } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { type ClientDatabase, quoted, readDatabase } from '../../system/client-database.ts'
import { readObject, statOf } from '../../system/files.ts'
import type { Emit, Say, SnapshotParser } from '../client.ts'
import { textOf } from '../shared/records.ts'
import { headerOf, messageIds, messagesAt } from './blobs.ts'
import { endCalls, readMessage } from './messages.ts'
import { type CallResult, resultsIn } from './results.ts'
import { isOfOtherEditor, META } from './sources.ts'
import { userText } from './typed.ts'

const ANSWERS = 'User questions responses:'
const PICKED = /^Selected option\(s\) ([^\n]*?)(?:, freeform: |$)/
const UNNAMED = 'New Agent'
/** The first versions name the folder in the system prompt. */
const WORKSPACE = /^(?:Workspace Path|Working directory): ([^\r\n]+)/m
/** The size comes first, so that no long result is loaded to be searched. */
const HAS_ANSWERS_OR_TIME = `octet_length(data) < 65536
  and (instr(cast(data as text), ${quoted(ANSWERS)}) or instr(cast(data as text), '<timestamp>'))`
const SUBAGENT = { type: 'skipped', reason: "a subagent's chat" } as const

const fragmentOf = (path: string, role: FragmentRef['role']): FragmentRef => ({
  session: basename(dirname(path)),
  role,
})

export const meta: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const facts = readObject(path)
    if (facts?.isSubagent === true) return emit(NO_FRAGMENT, SUBAGENT)
    if (!facts || facts.hasConversation === false) return
    const [fragment, title] = [fragmentOf(path, 'catalog'), string(facts.title)]
    emit(fragment, { type: 'context', cwd: string(facts.cwd), at: time(facts.updatedAtMs) ?? statOf(path)?.mtimeMs })
    if (title && title !== UNNAMED) emit(fragment, { type: 'renamed', title })
  },
}

export const chat = storeParser(true)
export const chatName = storeParser(false)

/** Only the store has any output, so it is read for that even where a transcript has the conversation. */
function storeParser(withConversation: boolean): SnapshotParser<{ withOutput: boolean | undefined }> {
  return {
    start: (_, withOutput) => ({ withOutput }),
    read: (path, { withOutput = false }, emit) =>
      readDatabase(path, (database) => readStore(path, database, withConversation || withOutput, emit)),
  }
}

function readStore(path: string, database: ClientDatabase, withConversation: boolean, emit: Emit): void {
  const header = headerOf(database)
  const { archived, current } = messageIds(database, header)
  const ids = [...archived, ...current]
  if (ids.length === 0) return
  const at = time(header.createdAt)
  const read = (fragment: FragmentRef): void =>
    readConversation(messagesAt(database, ids), fragment, at, changedAt(path), emit)

  if (header.subagentInfo || readObject(join(dirname(path), META))?.isSubagent === true) {
    const { rootParentAgentId: root, parentAgentId: parent } = object(header.subagentInfo)
    const session = string(root) ?? string(parent)
    if (session && withConversation) read({ session, role: 'subagent', agent: basename(dirname(path)) })
    else emit(NO_FRAGMENT, SUBAGENT)
    return
  }
  const [catalog, title] = [fragmentOf(path, 'catalog'), string(header.name)]
  const app = isOfOtherEditor(path) ? ({ kind: 'editor', name: null } as const) : undefined
  emit(catalog, { type: 'context', cwd: folderIn(messagesAt(database, current.slice(0, 2))), app, at })
  if (title && title !== UNNAMED) emit(catalog, { type: 'renamed', title })
  if (withConversation) read(fragmentOf(path, 'transcript'))
  else readOnlyAnswers(database, ids, path, emit)
}

/** A transcript has no results, and so no answers. One can be put in its place only after a prompt that has a time. */
function readOnlyAnswers(database: ClientDatabase, ids: string[], path: string, emit: Emit): void {
  let at: number | undefined
  for (const message of messagesAt(database, ids, HAS_ANSWERS_OR_TIME)) {
    if (message.role === 'user') at = userText(textOf(message.content)).at ?? at
    readAnswers(message, (event) => emit(fragmentOf(path, at ? 'history' : 'catalog'), { ...event, at: at && at + 1 }))
  }
}

function changedAt(path: string): number {
  return Math.trunc(Math.max(...[path, `${path}-wal`].map((file) => statOf(file)?.mtimeMs ?? 0)))
}

/** The context that the client adds comes first, in the system prompt or after it. */
function folderIn(messages: Iterable<Json>): string | undefined {
  const texts = [...messages].map(({ role, content }) => {
    const text = textOf(content)
    return role === 'system' ? (text.split('<env>')[1] ?? '') : text.startsWith('<user_info>') ? text : ''
  })
  return WORKSPACE.exec(texts.reverse().join('\n'))?.[1]
}

function readConversation(
  messages: Iterable<Json>,
  fragment: FragmentRef,
  at: number | undefined,
  until: number,
  emit: Emit,
): void {
  const calls = { open: 0 }
  const say: Say = (event) => emit(fragment, event)
  // A message is read once its results are in, since they tell which edits were made.
  let held: { message: Json; results: Map<unknown, CallResult>; answers: Parameters<Say>[0][] } | undefined
  const release = (to: Say): void => {
    if (held) readMessage(held.message, calls, to, held.results)
    for (const answer of held?.answers ?? []) to(answer)
  }
  say({ type: 'context', at })
  for (const message of messages) {
    if (message.role === 'tool') {
      for (const [id, result] of resultsIn(message)) held?.results.set(id, result)
      readAnswers(message, (event) => held?.answers.push(event))
    } else if (Object.keys(message).length > 0 && object(object(message.providerOptions).cursor).isSummary !== true) {
      release(say)
      held = { message, results: new Map(), answers: [] }
    }
  }
  const sayLast: Say = (event) => say({ ...event, at: until, estimated: true })
  release(sayLast)
  if (held && held.results.size > 0 && held.results.size === calls.open) endCalls(calls, sayLast)
  say({ type: 'context', at: until })
}

/** Only the store has the results of calls. */
const resultsOf = ({ role, content }: Json): Json[] => (role === 'tool' ? objects(content) : [])

/** The answers that were typed. An option that was picked is named only by its id. */
function readAnswers(message: Json, say: Say): void {
  for (const { toolName, result } of resultsOf(message)) {
    const [lead, ...answers] = toolName === 'AskQuestion' ? textOf(result).split(/\nQuestion [^\n:]{1,200}: /) : []
    for (const answer of lead === ANSWERS ? answers : []) {
      const text = answer.trim().replace(PICKED, '')
      if (text && text !== 'No answer provided') say({ type: 'prompt', text, inDialog: true })
    }
  }
}
