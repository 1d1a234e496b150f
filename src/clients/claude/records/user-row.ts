// Most `user` rows are not the user: they carry commands and notes from the client itself.
// A typed prompt can hold any text, so the text decides only where no field does.
import type { NoteSubkind } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import type { Say } from '../../client.ts'
import { startShellLine } from './commands.ts'
import { sayTyped } from './dialogs.ts'
import { emitNext, takeFromQueue } from './queue.ts'
import type { ParserState } from './state.ts'
import {
  asTyped,
  givesTask,
  hasWordsForModel,
  type Message,
  messageIn,
  tookTask,
  withoutContext,
  withoutPasteTags,
} from './typed.ts'

const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/
const CLIENT_NOTE =
  /^(?:<(?:local-command-\w+|system-reminder)>|Caveat: The messages below|Unknown (?:skill|slash command): \S+$|Operation stopped by hook|This session is being continued from a previous conversation)/
const STOP_HOOK = 'Stop hook feedback:'
const BLOCKED = 'UserPromptSubmit operation blocked by hook'
const BLOCKED_PROMPT = '\n\nOriginal prompt: '
const SHELL_INPUT = /^<bash-input>(.*)<\/bash-input>$/s
const SHELL_OUTPUT = /^<bash-std(?:out|err)>/
const MEMORY_INPUT = /^<user-memory-input>(.*)<\/user-memory-input>$/s
const PLAN_FEEDBACK = '\n\nUser feedback on this plan: '
/** Origins whose text is the client's own, and of no use in a search. */
const WORDLESS_ORIGINS = new Set(['task-notification', 'auto-continuation'])

export function readUser(row: Json, state: ParserState, isSubagent: boolean, say: Say): void {
  if (row.isCompactSummary === true) {
    // A prompt that set off a compaction is summed up before it gets its row.
    if (state.queue?.dequeued) emitNext(state.queue, say)
    sayTyped(string(object(row.summarizeMetadata).userContext), say)
    return
  }
  const { expects } = state
  state.expects = undefined
  const origin = string(object(row.origin).kind)
  const { content } = object(row.message)
  const isVerbatim = row.promptSource === 'typed' || (origin === 'human' && (row.entrypoint ?? 'cli') === 'cli')
  const text = textOf(content, isVerbatim)
  const message = isVerbatim ? undefined : messageIn(text)
  const isScheduled = expects === 'schedule' && !origin && (row.isMeta === true || text.startsWith('<command-message>'))

  if (string(row.planContent)) readApprovedPlan(row, text, state, say)
  else if (isScheduled || isSentByOther(row, origin, message)) {
    const words = message?.words ?? (WORDLESS_ORIGINS.has(origin ?? '') ? '' : asTyped(text))
    takeFromQueue(state.queue, words)
    startUnprompted(words, message?.schedule, state, say)
  } else if (row.isMeta === true) {
    if (state.queue?.dequeued) takeFromQueue(state.queue, text)
    if (text.startsWith(STOP_HOOK)) say({ type: 'turnStarted' })
  } else if (text) {
    const isTyped =
      isVerbatim || origin === 'human' || row.thinkingMetadata !== undefined || row.permissionMode !== undefined
    if (!isTyped && readClientText(text, row, state, expects === 'output', say)) return
    startPrompted(isSubagent ? text : asTyped(text), state, say)
  } else if (row.permissionMode !== undefined) {
    // An app has sent only what it adds, such as a list of attached files.
    startUnprompted('', undefined, state, say)
  }
}

function isSentByOther(row: Json, origin: string | undefined, message: Message | undefined): boolean {
  // The desktop app sends its schedules' prompts as it does the user's.
  if (origin) return origin !== 'human' || message?.schedule !== undefined
  // Versions with this field and no `origin` put it on notifications too.
  if (message) return message.isWhole || row.thinkingMetadata === undefined
  return row.promptSource === 'system' || row.scheduledTaskId !== undefined
}

function startPrompted(text: string, state: ParserState, say: Say): void {
  nameByPrompt(text, state, say)
  // Unlike a queued prompt, this one leaves behind any call that a killed process never finished.
  say({ type: 'turnStarted' })
  if (!takeFromQueue(state.queue, text)) say({ type: 'prompt', text })
}

/** Approving a plan with a cleared context begins a session, with the model's plan for a prompt. */
function readApprovedPlan(row: Json, text: string, state: ParserState, say: Say): void {
  const plan = String(row.planContent)
  startUnprompted(plan, undefined, state, say, 'approvedPlan')
  const at = text.indexOf(PLAN_FEEDBACK, plan.length)
  sayTyped(string(row.planFeedback) ?? (at < 0 ? undefined : text.slice(at + PLAN_FEEDBACK.length)), say)
}

/** A prompt typed during a turn, which may never get a row of its own. */
export function readQueuedCommand(attachment: Json, state: ParserState, say: Say): void {
  if (attachment.type !== 'queued_command') return
  const origin = string(object(attachment.origin).kind)
  const text = textOf(attachment.prompt, false) || textOf(attachment.prompt, origin === 'human')
  const message = origin === 'human' ? undefined : messageIn(text)
  const isTyped = origin ? origin === 'human' : (attachment.commandMode ?? 'prompt') === 'prompt' && !message
  const wasEmitted = takeFromQueue(state.queue, text, true)
  if (message?.words) say({ type: 'note', subkind: 'sent', text: message.words })
  else if (text && isTyped && attachment.isMeta !== true && !wasEmitted) say({ type: 'prompt', text })
}

/** The markup of a built-in command that ran beside the conversation. Its words start no turn. */
export function readLocalCommand(text: string, say: Say): void {
  const line = asTyped(text)
  if (line !== text && hasWordsForModel(line)) sayTyped(line, say)
}

/** A prompt that a hook blocks is recorded only in the notice of that. */
export function readBlockedPrompt(notice: string, say: Say): void {
  const at = notice.startsWith(BLOCKED) ? notice.indexOf(BLOCKED_PROMPT) : -1
  const text = at < 0 ? '' : withoutContext(notice.slice(at + BLOCKED_PROMPT.length))
  if (!messageIn(text)) sayTyped(text, say)
}

/** False when the text is not the client's own. */
function readClientText(text: string, row: Json, state: ParserState, followsTask: boolean, say: Say): boolean {
  const command = SHELL_INPUT.exec(text)?.[1]
  if (command !== undefined) {
    takeFromQueue(state.queue, command)
    startUnprompted('', undefined, state, say)
    startShellLine(command, row, state, say)
  } else if (SHELL_OUTPUT.test(text) || (followsTask && text.startsWith('<local-command-'))) {
    // Only versions that mark the row as a turn's origin have the model answer a shell's output.
    if (!row.turnOrigin && !tookTask(text)) say({ type: 'turnEnded', outcome: 'completed' })
  } else if (INTERRUPTION.test(text)) {
    say({ type: 'turnEnded', outcome: 'interrupted' })
  } else if (text.startsWith('<command-name>')) {
    readBuiltIn(text, state, say)
  } else if (text.startsWith(STOP_HOOK)) {
    say({ type: 'turnStarted' })
  } else {
    const memory = MEMORY_INPUT.exec(text)?.[1]
    if (memory) say({ type: 'note', subkind: 'memory', text: memory })
    return memory !== undefined || CLIENT_NOTE.test(text)
  }
  return true
}

function readBuiltIn(markup: string, state: ParserState, say: Say): void {
  const line = asTyped(markup)
  if (givesTask(line) && hasWordsForModel(line)) {
    startPrompted(line, state, say)
    state.expects = 'output'
  } else {
    takeFromQueue(state.queue, line)
    readLocalCommand(markup, say)
  }
}

/** Without what was added to it. In a `verbatim` prompt only a block of its own can have been. */
function textOf(content: unknown, verbatim: boolean): string {
  if (typeof content === 'string') return withoutPasteTags(verbatim ? content : withoutContext(content))
  const blocks = objects(content)
  const texts = blocks.flatMap((block) => {
    const text = string(block.text) ?? ''
    const rest = withoutContext(text)
    return rest ? withoutPasteTags(verbatim ? text : rest) : []
  })
  return texts.join('\n') || (blocks.some((block) => block.type === 'image') ? '[Image]' : '')
}

/**
 * A turn that nobody typed: a teammate's, a schedule's, or one that an approved plan began. `words` are what it is
 * about. With none, the session is listed once the model replies.
 */
function startUnprompted(
  words: string,
  name: string | undefined,
  state: ParserState,
  say: Say,
  subkind: NoteSubkind = 'sent',
): void {
  say({ type: 'turnStarted' })
  if (words) say({ type: 'note', subkind, text: words })
  if (state.opening !== undefined && state.opening !== 'wordless') return
  state.opening = words ? 'named' : 'wordless'
  if (words) list(name ?? words, state, say)
}

export function nameByReply(text: string, state: ParserState, say: Say): void {
  state.opening = 'replied'
  list(text, state, say)
}

/** The first prompt is a better title than a reply to something else. */
function nameByPrompt(text: string, state: ParserState, say: Say): void {
  if (state.opening === 'replied' && !state.title) say({ type: 'renamed', title: text })
  state.opening = 'named'
}

function list(about: string, state: ParserState, say: Say): void {
  say({ type: 'context', unprompted: true })
  const heading = (about.trimStart().split('\n', 1)[0] ?? '').replace(/^#+ /, '')
  if (!state.title) say({ type: 'renamed', title: heading })
}
