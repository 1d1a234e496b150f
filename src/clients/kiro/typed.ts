// What stands in the user's turn, in any engine: typed words, the wrappers around them, and the client's own messages.

import type { Say } from '../client.ts'
import { unpromptedStart } from '../shared/records.ts'

/** What the client says in the user's name, where no field marks it. */
const CLIENT_MESSAGE =
  /^(?:The user interrupted the tool execution|I deny this tool request\. Ask a follow up question|You took too long to respond - try to split|The generated tool was too large, try again|Tool use with \S+ was rejected because the arguments|The conversation history has overflowed|In a few words, summarize our conversation so far\.$|\[SYSTEM NOTE: This is an automated|\[SYSTEM\] Sub-agent synthesis|\[notification\/\w+\]|\[Kiro Crew host notice\]|A workflow you launched \()/
const STEERING = '[LIVE STEERING'
const STEERED_BY_USER = '[LIVE STEERING - New message from user]'
/** A workflow's step begins with the prompts that led to it, and then its task. */
const [BRIEF_START, BRIEF_END] = ['<original_user_request>', '</original_user_request>']
/** Kiro Crew puts its rules before this line. */
const CREW_REQUEST = '[CURRENT USER REQUEST -- respond to this]\n'
const EDITOR_CONTEXT = '\n<EnvironmentContext>'

export const isClientMessage = (text: string): boolean => CLIENT_MESSAGE.test(text) || text.startsWith(BRIEF_START)
export const isSteering = (text: string): boolean => text.startsWith(STEERING)

export function unwrapped(text: string): string {
  const request = text.startsWith('[') ? text.indexOf(CREW_REQUEST) : -1
  const rest = (request < 0 ? text : text.slice(request + CREW_REQUEST.length)).trimEnd()
  const context = rest.endsWith('</EnvironmentContext>') ? rest.lastIndexOf(EDITOR_CONTEXT) : -1
  return context < 0 ? rest : rest.slice(0, context).trimEnd()
}

/** An editor that drives the CLI sends its context as blocks of their own, each inside one tag. */
export function withoutContext(blocks: string[]): string {
  const isContext = (block: string): boolean => {
    const tag = /^<([a-z]+[_-][\w-]+)[ >]/.exec(block)?.[1]
    return tag !== undefined && block.trimEnd().endsWith(`</${tag}>`)
  }
  const typed = blocks.filter((block) => !isContext(block))
  return (typed.length > 0 ? typed : blocks.slice(-1)).join('\n')
}

/** Words typed during a turn reach the model in an envelope. They join that turn. */
export function readSteering(envelope: string, say: Say): void {
  for (const piece of envelope.split(/^<user_message(?: id="[^"\n]*")?>$/m).slice(1)) {
    const end = piece.indexOf('\n</user_message>')
    const text = end < 0 ? '' : piece.slice(0, end).trim()
    const isTyped = envelope.startsWith(STEERED_BY_USER) && !isClientMessage(text)
    if (text) say(isTyped ? { type: 'prompt', text } : { type: 'note', subkind: 'sent', text })
  }
}

/** A turn that a hook, a workflow or the client began. It may be its session's first. */
export function readUnprompted(text: string, isFirst: boolean, say: Say): void {
  const end = text.startsWith(BRIEF_START) ? text.indexOf(BRIEF_END) : -1
  const task = end < 0 ? text : text.slice(end + BRIEF_END.length).trim()
  say({ type: 'turnStarted' })
  if (task && !CLIENT_MESSAGE.test(task)) say({ type: 'note', subkind: 'sent', text: task })
  if (isFirst) unpromptedStart(task.trimStart().split('\n', 1)[0] ?? '').forEach(say)
}
