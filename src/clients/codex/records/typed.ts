// Whose words a user's message holds. Rollouts, the prompt history, the database and hooks all spell it the same.

import type { NoteSubkind } from '../../../model/events.ts'
import { objects, parseObject, string } from '../../../model/json.ts'
import { unescaped } from '../../shared/records.ts'

/** What a button, a schedule or another agent sent. `title` is for a session that begins with it. */
export interface Sent {
  sent: string
  title: string
  /** Where the user's button sent it. */
  subkind?: NoteSubkind
}

/** `typed` is empty where there were only attachments. `answers` are to questions that did not stop the turn. */
export type Message = { typed: string } | Sent | { answers: string[] }

/** The sender, where a field of the record names one. */
export type Sender = 'person' | 'other'

export const PLAN_APPROVED = 'Implement the plan.'
const INIT = 'Generate a file named AGENTS.md that serves as a contributor guide for this repository.\n'
const PLAN_SENT = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below to accomplish.*)\n/
const FILE_SENT =
  /^Read the (approved plan|Codex goal objective file) at .{1,4096} (?:and implement it|before continuing)\.$/
const AUTOMATION = /^Automation: (.*)\nAutomation ID: .*\n(?:(?:Automation memory|Last run): .*\n)*/
const ENVELOPE = /^<(heartbeat|codex_delegation|realtime_delegation|send_user_message_question_reply)>/

export function readMessage(message: string, sender?: Sender): Message {
  const text = unwrapped(message)
  const known = enveloped(text, sender) ?? (sender === 'person' ? undefined : scheduled(text)) ?? ofButton(text)
  if (known) return known
  if (sender === 'other') return sent(text)
  return { typed: text.startsWith(INIT) ? '/init' : text }
}

/** For a source that only repeats what rollouts have. Empty for what was not typed. */
export function typedText(message: string): string {
  const read = readMessage(message)
  return 'typed' in read ? read.typed : ''
}

const sent = (text: string): Sent => ({ sent: text, title: text })

function enveloped(text: string, sender: Sender | undefined): Message | undefined {
  const tag = ENVELOPE.exec(text)?.[1]
  if (!tag || !text.trimEnd().endsWith(`</${tag}>`)) return undefined
  const body = tagged(tag, text) ?? ''
  if (tag === 'heartbeat') return sender === 'person' ? undefined : sent(tagged('instructions', body) ?? body)
  if (tag !== 'send_user_message_question_reply') return sent(unescaped(tagged('input', body) ?? body))
  const replies = objects([parseObject(`{"replies":${body}}`)?.replies].flat())
  return { answers: replies.length > 0 ? replies.flatMap(({ answer }) => string(answer) ?? []) : [body] }
}

function scheduled(text: string): Sent | undefined {
  const [head, title = ''] = AUTOMATION.exec(text) ?? []
  return head ? { sent: text.slice(head.length).trim(), title } : undefined
}

/** These go out as the user's turn, so no field tells them apart. */
function ofButton(text: string): Sent | undefined {
  if (text === PLAN_APPROVED) return { ...sent(text), subkind: 'choice' }
  const file = FILE_SENT.exec(text)?.[1]
  if (file) return { sent: text, title: file === 'approved plan' ? 'Implement the approved plan' : 'Work on a goal' }
  const lead = PLAN_SENT.exec(text)?.[0]
  const plan = lead && text.slice(lead.length).trim()
  return plan ? { sent: plan, title: headingOf(plan), subkind: 'approvedPlan' } : undefined
}

export function headingOf(plan: string): string {
  return /[^#\s].*/.exec(plan)?.[0] ?? ''
}

// The editor, the desktop app and `/ide` send one text: sections of context, a heading, and then what was typed.

const REQUEST = /^## My request(?: for Codex)?:/gm
/** Any other first section is known by the empty line before it, which a typed text never has, or by "for Codex". */
const FIRST_SECTION =
  /^(?:\n+[#<]|# (?:Context from my IDE|(?:Files|Applications) \w+ by the user|Selected text|(?:Diff|Browser) comments|Response annotations|In app browser|Chrome tabs|MCP app context|Worktree instructions|Failing PR checks|Pull request)|## (?:My request|Prior conversation|Referenced |Code review guidelines|Pull request|Auto resolve)|<in-app-browser-context|The attached pasted text)/
const COMMENT_HEADING = /^(?:## (?:User Comment|Comment|Requested annotation) \d+|# [^\n:]{1,60}:)$/m
const CAPTION = /\n?The next image (?:shows|is|was) /

/** What was typed: the request, then the comments that were left on a diff, a page or a reply. */
function unwrapped(message: string): string {
  const heading = message.includes('## My request') ? [...message.matchAll(REQUEST)].at(-1) : undefined
  if (!heading) return message
  if (!FIRST_SECTION.test(message) && !(heading[0].endsWith('Codex:') && /^\s*[#<]/.test(message))) return message
  const context = message.slice(0, heading.index)
  const comments = [...commentsIn(context), ...annotationsIn(context)]
  const request = message.slice(heading.index + heading[0].length)
  // Each comment's screenshot follows the request, under a caption.
  const own = comments.length > 0 ? (request.split(CAPTION, 1)[0] ?? '') : request
  return [own, ...comments].flatMap((text) => text.trim() || []).join('\n\n')
}

/** Those that were taken over from a pull request are someone else's. */
function commentsIn(context: string): string[] {
  const start = context.search(/^# (?:Diff|Browser) comments:$/m)
  const blocks = start < 0 ? [] : context.slice(start).split(COMMENT_HEADING)
  return blocks.flatMap((block) => {
    const at = block.indexOf('\nComment:\n')
    if (at < 0 || /^Pull request(?: discussion)?: /m.test(block.slice(0, at))) return []
    return block.slice(at + '\nComment:\n'.length).split('\n<in-app-browser-context', 1)
  })
}

function annotationsIn(context: string): string[] {
  const list = parseObject(`{"list":${tagged('response-annotations', context)}}`)?.list
  return objects(list).flatMap(({ annotation, comment }) => string(annotation ?? comment) ?? [])
}

/** What stands between the first `<tag>` and the last `</tag>`. */
export function tagged(tag: string, text: string): string | undefined {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)]
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : undefined
}
