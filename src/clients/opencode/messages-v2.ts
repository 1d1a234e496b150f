// What the messages of version 2 mean. Each has a type, and an answer holds its own texts and calls.

import type { Outcome, SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string, time } from '../../model/json.ts'
import { absolute } from '../../model/paths.ts'
import { textOf, unescaped } from '../shared/records.ts'
import type { Session, Step } from './conversation.ts'
import { failureIn, outcomeOf } from './messages.ts'
import { commandOf } from './templates.ts'
import { shellEnd, stateWithoutBulk, toolEvents, workIdOf } from './tools.ts'
import { requestEvents, unquoted } from './typed.ts'

export interface Row {
  type: string
  data: Json
  /** An answer's texts and calls. */
  content: Iterable<Json>
}

export interface Surroundings {
  /** Where the session was before it first moved. */
  firstFolder: string | undefined
  /** The first message to a subagent. */
  taskOf(session: string): string | undefined
}

/** `system` and `skill` are instructions to the model. */
const IGNORED = new Set(['system', 'skill', 'agent-switched', 'model-switched'])
const SUBAGENT_PREAMBLE = 'You are a subagent spawned by another session.\n'
const LOST_ATTACHMENT = '[Attachment unavailable after migration: '
const ATTACHED_FILE = '\n\n<file name="'
const GOAL = /^A goal is now active[^<]*<untrusted_objective>\n([^<]*)\n<\/untrusted_objective>/

export function* stepsOfV2(session: Session, rows: Iterable<Row>, around: Surroundings): Generator<Step> {
  let folder = around.firstFolder
  /** The subagents that the model began, and those already emitted. */
  const known = new Set<unknown>()
  /** The commands in the background, by their shells' ids. */
  const jobs = new Map<unknown, string>()
  for (const row of rows) {
    const { type, data } = row
    const at = time(object(data.time).created)
    let events: SessionEvent[] = []
    if (type === 'assistant') events = answer(session, row, folder, known, jobs)
    else if (type === 'user') events = asked(session, data, at)
    else if (type === 'synthetic')
      events = goalIn(data, at) ?? jobEnded(data, jobs, at) ?? delegated(session, data, around, known)
    else if (type === 'idle')
      events = [{ type: 'turnEnded', outcome: outcomeCalled(data.outcome), failure: failureIn(data), at }]
    else if (type === 'shell') events = typedCommand(data, folder, at)
    else if (type === 'compaction') events = data.status === 'running' ? [{ type: 'turnStarted', at }] : []
    else if (type === 'location-switched') folder = string(object(data.location).directory)
    else if (!IGNORED.has(type)) events = [{ type: 'unknown', name: `session_message/${type}`, record: data }]
    yield { at: at ?? 0, events, isOpen: type !== 'idle' && events.at(-1)?.type !== 'turnEnded' }
  }
}

const outcomeCalled = (name: unknown): Outcome => (name === 'failed' || name === 'interrupted' ? name : 'completed')

function typedCommand(data: Json, cwd: string | undefined, at: number | undefined): SessionEvent[] {
  const id = workIdOf(data.shellID ?? data.callID, at)
  const end = shellEnd(data, string(object(data.output).output ?? data.output))
  return [
    { type: 'commandRun', id, command: string(data.command) ?? '', cwd, byUser: true, at },
    { type: 'commandEnded', id, ...end, at },
  ]
}

function jobEnded(
  { metadata, text }: Json,
  jobs: Map<unknown, string>,
  at: number | undefined,
): SessionEvent[] | undefined {
  const { source, shellID, state } = object(metadata)
  const id = source === 'shell' && state === 'completed' && jobs.get(shellID)
  return id ? [{ type: 'commandEnded', id, ...shellEnd(object(metadata), string(text)), at }] : undefined
}

/** A prompt that waits for its turn. It has no time, since it gets a later one when it is delivered. */
export function queued(session: Session, payload: Json): Step {
  return { at: 0, events: asideOf(asked(session, payload, undefined)), isOpen: true }
}

function asked(session: Session, data: Json, at: number | undefined): SessionEvent[] {
  const { displayText, comments, schedule } = object(data.metadata)
  // The desktop and web apps add to the text, and keep what was typed beside it.
  const stored = typeof displayText === 'string' ? displayText : (string(data.text) ?? '')
  if (schedule) {
    return [
      { type: 'turnStarted', at },
      { type: 'note', subkind: 'sent', text: stored, at },
    ]
  }
  const goal = goalIn(data, at)
  if (goal) return goal
  // The terminal and the apps always list the agents that a prompt mentions. `opencode run` and the model do not.
  const isInteractive = Array.isArray(data.agents)
  const isSubagent = session.top !== session.id
  const text = withoutLostFiles(isSubagent ? withoutPreamble(stored) : stored)
  const words = Array.isArray(data.files) && !isInteractive ? unquoted(withoutFiles(text)) : text
  const events = requestEvents(session, {
    at,
    texts: words ? [words] : [],
    comments: objects(comments).flatMap(({ comment }) => string(comment) ?? []),
    hasFiles: objects(data.files).length > 0 || text !== stored,
  })
  if (isSubagent && isInteractive && !stored.startsWith(SUBAGENT_PREAMBLE)) return asideOf(events)
  return words === text ? events : [{ type: 'context', headless: true }, ...events]
}

/** The prompts, as words that do not move the session's turn. */
function asideOf(events: SessionEvent[]): SessionEvent[] {
  return events.flatMap((event) => (event.type === 'prompt' ? { ...event, inDialog: true } : []))
}

/** The copy of an older prompt has a paragraph for each file that it mentioned. */
function withoutLostFiles(text: string): string {
  if (!text.includes(LOST_ATTACHMENT)) return text
  const kept = text.split('\n\n').filter((paragraph) => !paragraph.startsWith(LOST_ATTACHMENT))
  return kept.join('\n\n')
}

const withoutPreamble = (text: string): string =>
  text.startsWith(SUBAGENT_PREAMBLE) ? text.slice(SUBAGENT_PREAMBLE.length) : text

function withoutFiles(text: string): string {
  const start = text.endsWith('\n</file>') ? text.indexOf(ATTACHED_FILE) : -1
  return start < 0 ? text : text.slice(0, start)
}

/** Later messages of a goal only urge the model on. */
function goalIn({ metadata, text }: Json, at: number | undefined): SessionEvent[] | undefined {
  const escaped = object(metadata).source === 'goal' ? GOAL.exec(string(text) ?? '')?.[1] : undefined
  if (!escaped) return undefined
  return [{ type: 'prompt', text: `/goal ${unescaped(escaped)}`, at }]
}

/** A command that runs in a subagent leaves nothing in the session until that subagent reports. */
function delegated(session: Session, data: Json, around: Surroundings, known: Set<unknown>): SessionEvent[] {
  const { source, childID } = object(data.metadata)
  const child = source === 'subagent' && !known.has(childID) ? string(childID) : undefined
  if (!child) return []
  known.add(child)
  const text = commandOf(session, withoutPreamble(around.taskOf(child) ?? ''))
  return text ? [{ type: 'prompt', text, inDialog: true, at: time(object(data.time).created) }] : []
}

function answer(
  { withOutput }: Session,
  { data, content }: Row,
  folder: string | undefined,
  subagents: Set<unknown>,
  jobs: Map<unknown, string>,
): SessionEvent[] {
  const at = time(object(data.time).created)
  // The model was called, so the turn is alive.
  const events: SessionEvent[] = [{ type: 'reply', text: '', at }]
  const refusals = new Set<string>()
  for (const item of content) {
    if (item.type === 'text') events.push({ type: 'reply', text: string(item.text) ?? '', at })
    else if (item.type === 'tool') {
      const { sessionID, shellID, status } = object(object(item.state).metadata)
      if (item.name === 'subagent') subagents.add(sessionID)
      if (item.name === 'shell' && status === 'running') jobs.set(shellID, workIdOf(item.id, at))
      for (const event of toolEvents(asPart(item, withOutput), at)) {
        // One refusal is given to every call that waits.
        if (event.type === 'prompt' && refusals.size === refusals.add(event.text).size) continue
        events.push(placed(event, folder))
      }
    } else if (string(item.type) && item.type !== 'reasoning') {
      events.push({ type: 'unknown', name: `content/${item.type}`, record: item })
    }
  }
  const outcome = data.retry ? undefined : outcomeOf(data)
  if (outcome)
    events.push({ type: 'turnEnded', outcome, failure: failureIn(data), at: time(object(data.time).completed) })
  return events
}

/** Paths are relative to the folder that the session had then. */
function placed(event: SessionEvent, folder: string | undefined): SessionEvent {
  if (event.type === 'commandRun') return { ...event, cwd: event.cwd ? absolute(folder, event.cwd) : folder }
  if (event.type === 'fileDeleted') return { ...event, path: absolute(folder, event.path) }
  if (event.type !== 'fileWritten') return event
  const { path, movedFrom } = event
  return { ...event, path: absolute(folder, path), movedFrom: movedFrom && absolute(folder, movedFrom) }
}

/** A call as version 1 had it. */
function asPart({ id, name, state, time: times }: Json, withOutput: boolean | undefined): Json {
  const { status, input, metadata = {}, error, content } = object(state)
  const { created, ran, completed } = object(times)
  const span = { start: ran ?? created, end: completed }
  // A command's further texts are OpenCode's notes on it.
  const output = textOf(name === 'shell' ? objects(content).slice(0, 1) : content)
  const known = { status: status === 'streaming' ? 'pending' : status, input, metadata, error, output, time: span }
  return { callID: id, tool: name, state: stateWithoutBulk(name, known, withOutput) }
}
