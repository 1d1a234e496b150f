// Qoder writes Claude Code's transcript. Its IDE has other names for the tools, and another record for a turn's end.
import { basename } from 'node:path'
import { NO_FRAGMENT, type SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { readJsonFile } from '../../system/files.ts'
import type { ParserState } from '../claude/records/state.ts'
import { transcript as claudeTranscript } from '../claude/records/transcript.ts'
import type { Emit, LineParser, SnapshotParser } from '../client.ts'
import { userText } from '../cursor/typed.ts'
import { inApp } from '../shared/in-app.ts'
import { IDE, isOfIde, SIDECAR } from './sources.ts'

const IDE_TOOLS = new Map([
  ['create_file', 'Write'],
  ['search_replace', 'Edit'],
  ['edit_file', 'Edit'],
  ['run_in_terminal', 'Bash'],
  ['read_file', 'Read'],
  ['todo_write', 'TodoWrite'],
  ['ask_user_question', 'AskUserQuestion'],
])

export const toolName = (name: string): string => IDE_TOOLS.get(name) ?? name

/** The rows, notices and blocks that only Qoder writes, and that say nothing of the conversation. */
const OWN_ROWS = new Set<unknown>([
  'workspace-directories',
  'runtime-config',
  'token-stats',
  'active-leaf',
  'session_meta',
])
const OWN_NOTICES = new Set<unknown>(
  `error task_started task_progress task_updated task_notification background_tasks_changed permission_denied
  permission_mode_transient model_queue_status local_command_output`.split(/\s+/),
)
const OWN_BLOCKS = new Set<unknown>(['responses_output_item', 'responses_reasoning_item'])
const QUEST = '.session.execution'

interface QoderParserState extends ParserState {
  writtenBy?: string
}

export const anyTranscript: LineParser<QoderParserState> = {
  // Not Claude Code's `skim`, which skips `progress` rows and relies on its order of keys.
  start(path, session, earlier) {
    const [state, name] = [
      { ...claudeTranscript.start(path, session, earlier), lacksDetails: true },
      basename(path, '.jsonl'),
    ]
    // A Quest task goes by its file's name, as its sidecar does.
    return name.endsWith(QUEST) ? { ...state, part: { session: name, role: 'transcript' } } : state
  },
  read(row, state, emit) {
    if (OWN_ROWS.has(row.type) || (row.type === 'system' && OWN_NOTICES.has(row.subtype))) return
    const version = string(row.version)?.slice(0, LIMITS.idChars)
    if (version && version !== 'unknown' && version !== state.writtenBy) {
      state.writtenBy = version
      emit(NO_FRAGMENT, { type: 'writtenBy', version })
    }
    const event = ownEvent(row, state)
    if (event && state.part) emit(state.part, { ...event, at: time(row.timestamp) })
    // How the IDE, which writes no version, marks a command that failed is not known.
    const emitCommon: Emit = row.version
      ? emit
      : (fragment, said) => emit(fragment, said.type === 'commandRun' ? { ...said, id: undefined } : said)
    // Its version numbers would pass for those of an early Claude Code.
    if (row.type !== 'summary') claudeTranscript.read({ ...asCommon(row), version: undefined }, state, emitCommon)
  },
}

export const transcript = inApp(anyTranscript, (path) => (isOfIde(path) ? IDE : undefined))

function ownEvent(row: Json, state: ParserState): SessionEvent | undefined {
  if (row.type === 'progress' && object(row.data).hookEvent === 'Stop')
    return { type: 'turnEnded', outcome: 'completed' }
  // Unlike Claude Code's, a summary is in its own session's file.
  const title = row.type === 'summary' && !state.title && string(row.summary)
  if (title) return { type: 'renamed', title }
  const command = row.type === 'user' && shellLineOf(row)
  return command ? { type: 'commandRun', command, cwd: string(row.cwd), byUser: true } : undefined
}

function asCommon(row: Json): Json {
  if (row.type === 'user') return asCommonUser(row)
  const [message, attachment] = [object(row.message), object(row.attachment)]
  if (attachment.origin) return { ...row, attachment: { ...attachment, origin: fromPerson(attachment.origin) } }
  if (row.type !== 'assistant' || !Array.isArray(message.content)) return row
  const content = objects(message.content).flatMap((block): Json | [] => {
    if (block.type === 'output_text') return { ...block, type: 'text' }
    return OWN_BLOCKS.has(block.type) ? [] : { ...block, name: toolName(string(block.name) ?? '') }
  })
  return { ...row, message: { ...message, content } }
}

export const sidecar: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const { title, working_dir: cwd } = readJsonFile(path) ?? {}
    const fragment = { session: basename(path, SIDECAR), role: 'catalog' } as const
    if (string(cwd)) emit(fragment, { type: 'context', cwd: String(cwd) })
    if (string(title)) emit(fragment, { type: 'renamed', title: String(title) })
  },
}

// Where Qoder's `user` rows differ from Claude Code's.

const CONTEXT = /^\s*<(system[-_]reminder|hook_context|loaded_context|local-command-caveat)(?: [^>\n]{0,400})?>/

/** The row as Claude Code would have written it. */
function asCommonUser(row: Json): Json {
  const message = object(row.message)
  if (objects(message.content).some(({ type }) => type === 'tool_result')) return row
  if (row.isVisibleInTranscriptOnly === true || row.isVirtual === true) return { ...row, isMeta: true }
  const origin = fromPerson(row.origin)
  const typed = object(origin).kind === 'human' ? string(object(row.humanInput).text) : undefined
  // `humanInput` has a command as it was typed, but a paste only as its placeholder.
  const isAsTyped = typed !== undefined && (typed.startsWith('/') || typed.startsWith('<'))
  const content = isAsTyped ? typed : withoutContext(message.content)
  return { ...row, origin, message: { ...message, content }, ...(isAsTyped && { promptSource: 'typed' }) }
}

/** What comes over the bridge was typed on another device. */
function fromPerson(origin: unknown): unknown {
  return object(origin).kind === 'bridge' ? { kind: 'human' } : origin
}

/** The line that was typed after `!`. */
function shellLineOf({ isMeta, message }: Json): string | undefined {
  const text = isMeta === true ? string(object(message).content) : undefined
  return text && /^<bash-input>(.*)<\/bash-input>$/s.exec(text)?.[1]
}

function withoutContext(content: unknown): unknown {
  if (typeof content === 'string') return unwrapped(content)
  return objects(content).map((block) =>
    string(block.text) ? { ...block, text: unwrapped(String(block.text)) } : block,
  )
}

function unwrapped(text: string): string {
  let rest = text
  for (let tag = CONTEXT.exec(rest)?.[1]; tag; tag = CONTEXT.exec(rest)?.[1]) {
    const end = rest.indexOf(`</${tag}>`)
    if (end < 0) break
    rest = rest.slice(end + `</${tag}>`.length).trimStart()
  }
  // The IDE wraps a prompt as Cursor does.
  return rest.startsWith('<') && rest.includes('</user_query>') ? userText(rest).text : rest
}
