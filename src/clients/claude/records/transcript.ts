// A transcript: rows of conversation among many kinds of bookkeeping.
import { type FragmentRef, NO_FRAGMENT } from '../../../model/events.ts'
import { type Json, object, objects, string, time } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Emit, LineParser, Say } from '../../client.ts'
import { apiFailure } from '../../shared/api-errors.ts'
import { blocksOf, textOf } from '../../shared/records.ts'
import { SESSION_ID } from '../sources.ts'
import { endShellLine, readJobNotices } from './commands.ts'
import { originOf } from './copies.ts'
import { readOptions } from './options.ts'
import { readQueue } from './queue.ts'
import { unknownIn } from './row-types.ts'
import { readRunner } from './runner.ts'
import { skim } from './skim.ts'
import type { ParserState } from './state.ts'
import { holdsResult, readResults, startCall } from './tools.ts'
import { withoutContext } from './typed.ts'
import { nameByReply, readBlockedPrompt, readLocalCommand, readQueuedCommand, readUser } from './user-row.ts'

const AGENT_FILE = /(?:([^/\\]+)[/\\]subagents[/\\](?:[^/\\]+[/\\]){0,2})?agent-([^/\\]+)\.jsonl$/
const HOUSEKEEPING_AGENT = /^a(?:compact|prompt_suggestion)-/
const ASIDE = '<system-reminder>This is a side question'
/** Before 2.1.100. They title a session by a `summary` of its last row, and may give a queued prompt no row. */
const EARLY_VERSION = /^(?:[01]\.|2\.0\.|2\.1\.\d\d?$)/

export const transcript: LineParser<ParserState> = { start, read, skim }

function start(path: string, _?: string, earlier?: ParserState): ParserState {
  const effects = earlier?.effects ?? []
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1, -'.jsonl'.length)
  // The name outranks the rows: it is what `--resume` looks for, and copied rows can name their first session.
  if (SESSION_ID.test(name)) return { part: { session: name, role: 'transcript' }, effects }
  const [, session, agent] = (name.startsWith('agent-') && AGENT_FILE.exec(path)) || []
  if (!agent) return { part: null, effects }
  const fragment = session ? fragmentOf(session, agent) : null
  if (agent.startsWith('aside_question-')) return { part: fragment, agent, precedesAside: true, effects }
  return {
    part: fragment,
    agent,
    ignored: HOUSEKEEPING_AGENT.test(agent) ? "the client's own agent" : undefined,
    effects,
  }
}

function fragmentOf(session: string, agent: string | undefined): FragmentRef {
  return agent ? { session, role: 'subagent', agent } : { session, role: 'transcript' }
}

function read(row: Json, state: ParserState, emit: Emit): void {
  if (state.agent && !state.cwd && object(row.message).content === 'Warmup') state.ignored = 'a warm-up'
  if (state.ignored) {
    if (!state.skipped) emit(NO_FRAGMENT, { type: 'skipped', reason: state.ignored })
    state.skipped = true
    return
  }
  if (row.version && row.version !== state.version && tellsVersion(row)) readVersion(row, state, emit)
  const unknown = unknownIn(row)
  if (unknown) emit(NO_FRAGMENT, { type: 'unknown', name: unknown, record: row })
  if (row.type === 'summary') {
    readSummary(row, emit)
    return
  }
  if (!state.part && string(row.sessionId)) state.part = fragmentOf(String(row.sessionId), state.agent)
  if (!state.part) return

  if (state.precedesAside) {
    readAside(row, state, emit)
    return
  }

  // Before subagents had files of their own, their rows stood among their parent's.
  const isInlineAgent = row.isSidechain === true && !state.agent
  const fragment = isInlineAgent ? fragmentOf(state.part.session, string(row.agentId) ?? 'inline') : state.part
  const at = time(row.timestamp)
  let copiedFrom: string | undefined
  const say: Say = (event) => {
    event.at = at
    if (copiedFrom) event.copiedFrom = copiedFrom
    emit(fragment, event)
  }

  if (row.type !== 'user' && row.type !== 'assistant' && row.type !== 'system') {
    if (fragment.role === 'transcript') readOptions(row, state, say)
    readBookkeeping(row, state, say)
    return
  }
  // A result says nothing else, which lets `skim` leave the rest of its row unread.
  if (holdsResult(row)) {
    copiedFrom = state.copiedFrom
    readResults(row, state, say)
    return
  }
  copiedFrom = originOf(row, state)
  if (row.type === 'assistant') state.copiedFrom = copiedFrom
  if (state.shellLine && row.type !== 'system' && row.isMeta !== true)
    endShellLine(row.type === 'user' ? textOf(object(row.message).content) : '', state, say)
  if (row.type === 'user' && state.jobs) readJobNotices(textOf(object(row.message).content), state, say)
  if (!isInlineAgent) readContext(row, state, say)
  if (fragment.role === 'transcript') {
    readRunner(row, state, say)
    readOptions(row, state, say)
  }
  if (row.type === 'user') readUser(row, state, fragment.role === 'subagent', say)
  else if (row.type === 'assistant') readAssistant(row, state, say)
  else readSystem(row, state, say)
  if (state.summarises && fragment.role === 'transcript' && canBeLeaf(row)) {
    say({ type: 'alias', alias: `leaf:${string(row.uuid)}` })
  }
}

/** The file of a `/btw` has a copy of the conversation, and then the question. */
function readAside(row: Json, state: ParserState, emit: Emit): void {
  const text = row.type === 'user' ? textOf(object(row.message).content) : ''
  if (!state.part || !text.startsWith(ASIDE)) return
  state.precedesAside = false
  const prompt = { type: 'prompt', text: `/btw ${withoutContext(text)}`, inDialog: true } as const
  emit({ session: state.part.session, role: 'history' }, { ...prompt, at: time(row.timestamp) })
}

/** Not the rows that `skim` skips or cuts short. */
function tellsVersion(row: Json): boolean {
  return row.type === 'user' ? !holdsResult(row) : row.type === 'assistant' || row.type === 'system'
}

function readVersion(row: Json, state: ParserState, emit: Emit): void {
  const version = string(row.version)?.slice(0, LIMITS.idChars)
  if (!version || version === state.version) return
  state.version = version
  state.summarises = EARLY_VERSION.test(version)
  state.queue = state.summarises ? (state.queue ?? { waiting: [], told: [] }) : undefined
  emit(NO_FRAGMENT, { type: 'writtenBy', version })
}

function readContext(row: Json, state: ParserState, say: Say): void {
  // Later rows follow `cd` in the agent's shell.
  const cwd = state.cwd ?? string(row.cwd)
  const branch = (row.gitBranch !== 'HEAD' && string(row.gitBranch)) || state.branch
  if (cwd === state.cwd && branch === state.branch) return
  state.cwd = cwd
  state.branch = branch
  say({ type: 'context', cwd, branch })
}

function readSystem(row: Json, state: ParserState, say: Say): void {
  if (endsTurn(row)) say({ type: 'turnEnded', outcome: 'completed' })
  else if (row.subtype === 'local_command') readLocalCommand(string(row.content) ?? '', say)
  else if (row.subtype === 'informational') readBlockedPrompt(string(row.content) ?? '', say)
  else if (row.subtype === 'scheduled_task_fire') state.expects = 'schedule'
}

function endsTurn({ subtype, hookErrors, compactMetadata }: Json): boolean {
  // `/compact` runs only between turns, so one that is still open was stopped with no record.
  if (subtype === 'compact_boundary') return object(compactMetadata).trigger === 'manual'
  // A Stop hook that objects sends the model back to work.
  if (subtype === 'stop_hook_summary') return !Array.isArray(hookErrors) || hookErrors.length === 0
  return subtype === 'turn_duration'
}

function canBeLeaf(row: Json): boolean {
  if (row.type === 'system') return row.subtype !== 'compact_boundary'
  const { content } = object(row.message)
  if (typeof content === 'string') return content.startsWith('<local-command-stdout>')
  return objects(content).some((block) => block.type === 'text')
}

/** A summary is written into whichever transcript is open, so it names its session only by a row of it. */
function readSummary(row: Json, emit: Emit): void {
  const [title, leaf] = [string(row.summary), string(row.leafUuid)]
  if (title && leaf) emit({ session: `leaf:${leaf}`, role: 'catalog' }, { type: 'renamed', title })
}

function readBookkeeping(row: Json, state: ParserState, say: Say): void {
  // Titles and the worktree are appended again and again.
  const changed = (key: 'title' | 'customTitle' | 'repository', value: unknown): string | undefined => {
    const text = string(value)?.slice(0, LIMITS.pathChars)
    if (!text || text === state[key]) return undefined
    state[key] = text
    return text
  }
  if (row.type === 'ai-title') {
    const title = changed('title', storable(string(row.aiTitle) ?? '', LIMITS.titleChars))
    if (title) say({ type: 'renamed', title })
  } else if (row.type === 'custom-title') {
    const title = changed('customTitle', storable(string(row.customTitle) ?? '', LIMITS.titleChars))
    if (title) say({ type: 'renamed', title, byUser: true })
  } else if (row.type === 'worktree-state') {
    const repository = changed('repository', object(row.worktreeSession).originalCwd)
    if (repository) say({ type: 'context', repository })
  } else if (row.type === 'attachment') {
    const attachment = object(row.attachment)
    if (attachment.type === 'queued_command') readJobNotices(textOf(attachment.prompt), state, say)
    readQueuedCommand(attachment, state, say)
  } else if (row.type === 'continued-in') {
    say({ type: 'context', continuedIn: string(row.continuedInSessionId) })
  } else if (row.type === 'queue-operation') {
    // A poll that waits for the job is about to tell its output too.
    if (!state.effects.some(([, { polls }]) => polls)) readJobNotices(string(row.content) ?? '', state, say)
    if (state.queue) readQueue(row, state.queue, say)
  }
}

/** What the client writes on a resume, to close a turn that had no reply. */
const PLACEHOLDER = 'No response requested.'

/** One reply is a row for each of its blocks, and each repeats the reply's `stop_reason` if that is known by then. */
function readAssistant(row: Json, state: ParserState, say: Say): void {
  const { content, model, stop_reason: stop } = object(row.message)
  if (row.isApiErrorMessage === true) {
    const failure = apiFailure(row.error, textOf(content), row.apiErrorStatus, object(row.quotaLimits).resetsAt)
    say({ type: 'turnEnded', outcome: 'failed', failure })
    return
  }
  const isMadeUp = model === '<synthetic>'
  // The part of a reply that had arrived when the user stopped it. A marker follows.
  const isCutShort = isMadeUp || row.isAbortedMidStream === true

  for (const block of blocksOf(content)) {
    if (block.type === 'tool_use') startCall(block, row, state, say)
    const text = block.type === 'text' && string(block.text)
    if (text && state.opening === 'wordless' && !isMadeUp && text.trim()) nameByReply(text, state, say)
    if (text && !(isMadeUp && text === PLACEHOLDER)) say({ type: 'reply', text, mayEndTurn: !stop && !isCutShort })
  }
  if (isCutShort) return
  if (stop === 'end_turn' || stop === 'stop_sequence') say({ type: 'turnEnded', outcome: 'completed' })
  else if (stop === 'refusal') say({ type: 'turnEnded', outcome: 'failed' })
}
