// The v2 engine's transcript. Only a prompt has a time, and no record ends a turn.
import { basename } from 'node:path'
import type { PartRef } from '../../core/events.ts'
import { type Json, number, object, objects, string, time } from '../../core/json.ts'
import { readObject } from '../../system/files.ts'
import type { LineFormat, Say } from '../client.ts'
import { carriedOver, endCall, type OpenCalls, readPrompt, readReply, startCall } from './calls.ts'
import { folderOf, parentOf } from './facts.ts'

interface Reader {
  stem: string
  part: PartRef
  cwd?: string | undefined
  open: OpenCalls
}

const KINDS = new Set<unknown>(['Prompt', 'AssistantMessage', 'ToolResults'])

export const v2: LineFormat<Reader> = {
  kind: 'lines',
  untimed: true,
  start(path, _, earlier) {
    const stem = path.slice(0, -'.jsonl'.length)
    return { stem, part: { session: basename(stem), role: 'transcript' }, open: carriedOver(earlier?.open) }
  },
  read({ kind, data }, reader, emit) {
    if (!KINDS.has(kind)) return
    const { content, meta } = object(data)
    const at = time((number(object(meta).timestamp) ?? 0) * 1000)
    // The time is only to the second, so the turn's start is left to the file's.
    const say: Say = (event) => emit(reader.part, event.type === 'turnStarted' ? event : { ...event, at })
    if (!reader.cwd && kind === 'Prompt') readFacts(reader, say)

    const dataOf = (wanted: string): unknown[] =>
      objects(content).flatMap((each) => (each.kind === wanted ? each.data : []))
    const text = dataOf('text')
      .flatMap((each) => string(each) ?? [])
      .join('\n')
    const calls: Json[] = objects(dataOf('toolUse'))
    for (const { toolUseId, status } of objects(dataOf('toolResult'))) {
      endCall(toolUseId, status !== 'success', reader.open, say)
    }
    if (kind === 'Prompt') readPrompt(text, reader.open, say)
    if (kind === 'AssistantMessage') readReply(text, calls.length === 0, say)
    for (const { toolUseId, name, input } of calls) startCall(toolUseId, name, object(input), reader.open, say)
  },
}

/** Paths in calls may be relative to the session's folder. */
function readFacts(reader: Reader, say: Say): void {
  const facts = readObject(`${reader.stem}.json`)
  const parent = parentOf(facts)
  if (parent) reader.part = { session: parent, role: 'subagent', agent: basename(reader.stem) }
  reader.cwd = folderOf(facts)
  say({ type: 'context', cwd: reader.cwd })
}
