// Qoder writes Claude Code's transcript. Its IDE has other names for the tools, and another mark for a turn's end.
import { basename } from 'node:path'
import { NO_FRAGMENT, type SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { readJsonFile } from '../../system/files.ts'
import type { ParserState } from '../claude/reader.ts'
import { transcript as claudeTranscript } from '../claude/transcript.ts'
import type { LineParser, SnapshotParser } from '../client.ts'
import { SIDECAR } from './sources.ts'
import { asCommonUser, fromPerson, shellLineOf } from './user-row.ts'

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

export const transcript: LineParser<QoderParserState> = {
  // Not Claude Code's `skim`, which passes over `progress` rows and relies on its order of keys.
  start(path, session, earlier) {
    const [reader, name] = [claudeTranscript.start(path, session, earlier), basename(path, '.jsonl')]
    // A Quest task goes by its file's name, as its sidecar does.
    return name.endsWith(QUEST) ? { ...reader, part: { session: name, role: 'transcript' } } : reader
  },
  read(row, reader, emit) {
    if (OWN_ROWS.has(row.type) || (row.type === 'system' && OWN_NOTICES.has(row.subtype))) return
    const version = string(row.version)?.slice(0, LIMITS.idChars)
    if (version && version !== 'unknown' && version !== reader.writtenBy) {
      reader.writtenBy = version
      emit(NO_FRAGMENT, { type: 'writtenBy', version })
    }
    const event = ownEvent(row, reader)
    if (event && reader.part) emit(reader.part, { ...event, at: time(row.timestamp) })
    // Its version numbers would pass for those of an early Claude Code.
    if (row.type !== 'summary') claudeTranscript.read({ ...asCommon(row), version: undefined }, reader, emit)
  },
}

function ownEvent(row: Json, reader: ParserState): SessionEvent | undefined {
  if (row.type === 'progress' && object(row.data).hookEvent === 'Stop')
    return { type: 'turnEnded', outcome: 'completed' }
  // Unlike Claude Code's, a summary is in its own session's file.
  const title = row.type === 'summary' && !reader.title && string(row.summary)
  if (title) return { type: 'renamed', title }
  const command = row.type === 'user' && shellLineOf(row)
  return command ? { type: 'commandRun', command } : undefined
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
    const part = { session: basename(path, SIDECAR), role: 'catalog' } as const
    if (string(cwd)) emit(part, { type: 'context', cwd: String(cwd) })
    if (string(title)) emit(part, { type: 'renamed', title: String(title) })
  },
}
