// The v2 engine's transcript. Only a prompt has a time, and no record ends a turn.
import { basename } from 'node:path'
import type { FragmentRef } from '../../model/events.ts'
import { type Json, number, object, objects, string, time } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { LineParser, Say } from '../client.ts'
import { carriedOver, endCall, type OpenCalls, readPrompt, readReply, startCall } from './calls.ts'
import { folderOf, parentOf } from './facts.ts'
import { isClientMessage, isSteering, readSteering, readUnprompted, unwrapped, withoutContext } from './typed.ts'

interface ParserState {
  stem: string
  part: FragmentRef
  cwd?: string | undefined
  open: OpenCalls
  begun?: boolean
}

const KINDS = new Set<unknown>(['Prompt', 'AssistantMessage', 'ToolResults'])
/** They change what the model is sent, and take nothing from what was said. */
const IGNORED = new Set<unknown>(['Compaction', 'Clear', 'ResetTo'])
const BLOCKS = new Set<unknown>(['text', 'toolUse', 'toolResult', 'thinking', 'image'])
const DENIED = 'Tool use was denied by the user. Reason: '

export const v2: LineParser<ParserState> = {
  untimed: true,
  start(path, _, earlier) {
    const stem = path.slice(0, -'.jsonl'.length)
    return { stem, part: { session: basename(stem), role: 'transcript' }, open: carriedOver(earlier?.open) }
  },
  read(row, state, emit) {
    const { kind, data } = row
    const { content, meta } = object(data)
    const unknown = unknownIn(kind, objects(content))
    if (unknown) emit(state.part, { type: 'unknown', name: unknown, record: row })
    if (kind === 'CancelledPrompt') emit(state.part, { type: 'turnEnded', outcome: 'interrupted' })
    if (!KINDS.has(kind)) return
    const at = time((number(object(meta).timestamp) ?? 0) * 1000)
    // The time is only to the second, so the turn's start is left to the file's.
    const say: Say = (event) => emit(state.part, event.type === 'turnStarted' ? event : { ...event, at })
    if (!state.cwd && kind === 'Prompt') readFacts(state, say)

    const dataOf = (wanted: string): unknown[] =>
      objects(content).flatMap((each) => (each.kind === wanted ? each.data : []))
    const texts = dataOf('text').flatMap((each) => string(each) ?? [])
    const calls: Json[] = objects(dataOf('toolUse'))
    for (const result of objects(dataOf('toolResult'))) readResult(result, state, say)
    if (kind === 'AssistantMessage') readReply(texts.join('\n'), calls.length === 0, say)
    else readUser(texts, kind === 'Prompt', state, say)
    for (const { toolUseId, name, input } of calls) startCall(toolUseId, name, object(input), state.open, say)
  },
}

function unknownIn(kind: unknown, blocks: Json[]): string | undefined {
  if (IGNORED.has(kind) || kind === 'CancelledPrompt') return undefined
  if (!KINDS.has(kind)) return string(kind) ?? 'untyped'
  const odd = blocks.find((block) => !BLOCKS.has(block.kind))
  return odd && `${kind}/${string(odd.kind) ?? 'untyped'}`
}

function readResult({ toolUseId, status, content }: Json, state: ParserState, say: Say): void {
  const given = objects(content).flatMap(({ kind, data }) => (kind === 'image' ? [] : [data]))
  endCall(toolUseId, { failed: status !== 'success', content: given }, state.open, say)
  // A note and not a prompt, since an editor may have given the reason.
  const text = status === 'success' ? undefined : string(objects(content)[0]?.data)
  if (text?.startsWith(DENIED)) say({ type: 'note', subkind: 'refusal', text: text.slice(DENIED.length) })
}

/** Words typed during a turn come with the next results. */
function readUser(texts: string[], isPrompt: boolean, state: ParserState, say: Say): void {
  const text = isPrompt ? unwrapped(withoutContext(texts.filter((each) => !isSteering(each)))) : ''
  if (isClientMessage(text)) readUnprompted(text, !state.begun, say)
  else readPrompt(text, state.open, say)
  for (const envelope of texts.filter(isSteering)) readSteering(envelope, say)
  state.begun ||= isPrompt
}

/** Paths in calls may be relative to the session's folder. */
function readFacts(state: ParserState, say: Say): void {
  const facts = readObject(`${state.stem}.json`)
  const parent = parentOf(facts)
  if (parent) state.part = { session: parent, role: 'subagent', agent: basename(state.stem) }
  state.cwd = folderOf(facts)
  say({ type: 'context', cwd: state.cwd })
}
