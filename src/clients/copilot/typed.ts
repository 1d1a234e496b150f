// What the person typed, out of a `user.message`. Copilot, its commands and VS Code all write in that turn.
import { type Json, string } from '../../model/json.ts'

/** `command-ID` is a prompt that was sent from GitHub's site or app. */
const PERSON = /^(?:user$|command-)/
const OBJECTIVE = 'Autopilot objective: '
/** Whole messages that older versions wrote with no `source`. */
const INJECTED_TAGS = ['skill-context', 'system_notification']

/** These commands leave a caption in place of what was typed. The words follow it. */
const CAPTIONS: [caption: RegExp, command: string][] = [
  [/^Review: (?:my code changes$)?/, '/review'],
  [/^Security Review: (?:my code changes$)?/, '/security-review'],
  [/^Fleet deployed(?:: |$)/, '/fleet'],
  [/^(?:.{0,200}\n\n)?Researching: /, '/research'],
  [/^Diagnose: /, '/diagnose'],
  [/^Summarizing \d+ changelogs?…$/, '/changelog summarize'],
]

/** Undefined for a message that nobody typed. */
export function typedIn(data: Json): string | undefined {
  const [text, source] = [string(data.content), string(data.source)]
  if (!text || data.isAutopilotContinuation === true) return undefined
  if (source === 'autopilot-objective' && text.startsWith(OBJECTIVE)) return `/goal ${text.slice(OBJECTIVE.length)}`
  if (source && !PERSON.test(source)) return undefined
  // A version that writes `delivery` marks its own messages, and keeps its additions out of `content`.
  const isOlder = data.delivery === undefined
  if (isOlder && !source && INJECTED_TAGS.some((tag) => isBlock(text, tag))) return undefined
  return commandOf(text, string(data.transformedContent)) ?? string(requestIn(isOlder ? withoutAdditions(text) : text))
}

/** What was typed is part of what the model gets, and a caption is not. */
function commandOf(text: string, forModel: string | undefined): string | undefined {
  const found = CAPTIONS.find(([caption]) => caption.test(text))
  if (!found || !forModel || forModel.includes(text)) return undefined
  return `${found[1]} ${text.replace(found[0], '')}`.trimEnd()
}

function isBlock(text: string, tag: string): boolean {
  return text.startsWith(`<${tag}`) && text.trimEnd().endsWith(`</${tag}>`)
}

function withoutAdditions(text: string): string {
  for (let rest = text; ; ) {
    const block = lastBlock(rest, 'reminder') ?? lastBlock(rest, 'current_datetime')
    if (!block) return rest
    rest = block.before
  }
}

/** With files attached, VS Code sends the words, a reminder, the attachments, and the words again in a tag. */
function requestIn(text: string): string {
  const request = lastBlock(text, 'userRequest') ?? lastBlock(text, 'user_query')
  return request && /^<(?:reminder|attachments)>/m.test(request.before) ? request.inside : text
}

/** The block that ends the text, if it begins a line. */
function lastBlock(text: string, tag: string): { before: string; inside: string } | undefined {
  const [whole, open, close] = [text.trimEnd(), `\n<${tag}>`, `</${tag}>`]
  const start = whole.endsWith(close) ? whole.lastIndexOf(open) : -1
  if (start < 0) return undefined
  return { before: whole.slice(0, start).trimEnd(), inside: whole.slice(start + open.length, -close.length).trim() }
}
