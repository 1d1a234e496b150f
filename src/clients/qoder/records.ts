// Qoder writes Claude Code's transcript. Its IDE has other names for the tools, and another mark for a turn's end.
import { basename } from 'node:path'
import { type Json, object, objects, string, time } from '../../core/json.ts'
import { readJsonFile } from '../../system/files.ts'
import type { Reader } from '../claude/reader.ts'
import { transcript as claudeTranscript } from '../claude/transcript.ts'
import type { LineFormat, SnapshotFormat } from '../client.ts'
import { SIDECAR } from './sources.ts'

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

export const transcript: LineFormat<Reader> = {
  kind: 'lines',
  // Not Claude Code's `skim`, which passes over `progress` rows and relies on its order of keys.
  start: claudeTranscript.start,
  read(row, reader, emit) {
    if (row.type === 'progress' && object(row.data).hookEvent === 'Stop' && reader.part) {
      emit(reader.part, { type: 'turnEnded', outcome: 'completed', at: time(row.timestamp) })
    }
    // Its version numbers would pass for those of an early Claude Code.
    claudeTranscript.read({ ...withCommonNames(row), version: undefined }, reader, emit)
  },
}

function withCommonNames(row: Json): Json {
  const message = object(row.message)
  if (row.type !== 'assistant' || !Array.isArray(message.content)) return row
  const content = objects(message.content).map((block) => ({ ...block, name: toolName(string(block.name) ?? '') }))
  return { ...row, message: { ...message, content } }
}

export const sidecar: SnapshotFormat<null> = {
  kind: 'snapshot',
  start: () => null,
  read(path, _, emit) {
    const { title, working_dir: cwd } = readJsonFile(path) ?? {}
    const part = { session: basename(path, SIDECAR), role: 'catalog' } as const
    if (string(cwd)) emit(part, { type: 'context', cwd: String(cwd) })
    if (string(title)) emit(part, { type: 'renamed', title: String(title) })
  },
}
