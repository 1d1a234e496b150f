// No reply is longer than the limit: it goes into a model's context.

import type { Found } from '../../engine/api.ts'
import type { Warning } from '../../model/errors.ts'
import { warningLines } from '../../model/errors.ts'
import type { Subkind } from '../../model/events.ts'
import { LIMITS } from '../../model/limits.ts'
import { groupOf, isSameSession, type Message, type OpenSession, type Session } from '../../model/session.ts'
import { checkoutName, GONE_MARK, goneAdvice, stateText } from '../../model/state-words.ts'
import { clip, inert, inertJson, inertLine } from '../../model/text.ts'

const FIELD_CHARS = 400
const NAME_CHARS = 80
const CONCERNS = 5
/** Room for the keys around a list, or beside a page. */
const FRAME_CHARS = 100

/** Times are spelled out, since a model cannot read epoch milliseconds. */
export const moment = (at: number): string => new Date(at).toISOString().replace(/\.\d+/, '')

export function brief(session: Session): object {
  const { client, id, title, cwd, branch, worktree, updatedAt, state, detail, failure, concerns } = session
  return {
    ...{ client, id, title, cwd, branch, worktree, updatedAt: moment(updatedAt), state, detail },
    app: session.app,
    sourceGone: session.sourceGone,
    failure: failure && { ...failure, resetsAt: failure.resetsAt && moment(failure.resetsAt) },
    concerns: concerns.slice(0, CONCERNS).map(({ kind, says }) => ({ kind, says })),
  }
}

export function foundBrief(found: Found): object {
  const { snippet, matchedIn, matchedAt, missing } = found
  return { ...brief(found), snippet, matchedIn, matchedAt: matchedAt && moment(matchedAt), missing }
}

export function openBrief(session: OpenSession): object {
  const { number, currentBranch, since, unseen, asks, doing, snoozedUntil } = session
  return {
    ...brief(session),
    ...{ number, group: groupOf(session), currentBranch, since: moment(since), unseen, asks, doing },
    snoozedUntil: snoozedUntil && moment(snoozedUntil),
  }
}

/** One of the sessions that a ref may mean, with what tells it from the others. */
export function candidateLine(session: Session, open: OpenSession[]): string {
  const live = open.find((each) => isSameSession(each, session))
  const { id, client, project, title } = live ?? session
  const short = (text: string | null): string => clip(inertLine(text ?? '-'), NAME_CHARS)
  const checkout = checkoutName(live ?? session)
  const place = `${short(project)}${checkout ? ` (${short(checkout)})` : ''}`
  const state = live ? `[${live.number}] ${stateText(live)}` : stateText({ ...session, unseen: false })
  return `${id} (${client}) ${place} · ${state}${session.sourceGone ? ` · ${GONE_MARK}` : ''} · ${short(title)}`
}

function compact(value: unknown): string {
  return inertJson(JSON.stringify(value, (_, field) => (typeof field === 'string' ? clip(field, FIELD_CHARS) : field)))
}

function notesOf(warnings: Warning[]): object {
  return warnings.length > 0 ? { warnings: warningLines(warnings) } : {}
}

/** The first sessions that fit. `more` says that there are others. */
export function listReply(sessions: object[], limit: number, warnings: Warning[] = [], more: object = {}): string {
  const notes = { ...more, ...notesOf(warnings) }
  let room = LIMITS.mcpReplyChars - FRAME_CHARS - compact(notes).length
  const fitting = sessions.slice(0, limit).filter((session) => {
    room -= compact(session).length + 1
    return room >= 0
  })
  return compact({ sessions: fitting, more: fitting.length < sessions.length, ...notes })
}

const SUBKINDS: Record<Subkind, string> = {
  question: 'a question for the user',
  plan: 'a proposed plan',
  choice: 'the user chose',
  approvedPlan: 'a plan that the user approved',
  memory: 'the user added to memory',
  refusal: 'the reason for refusing a call',
  sent: 'sent to the agent, and not typed by the user',
  typed: 'run by the user',
}

export function conversationText(messages: Message[]): string {
  const block = ({ kind, subkind, at, text, subagent, result, exitCode, output, edits = [] }: Message): string => {
    const outcome = `${result ? `, ${result}` : ''}${exitCode ? `, exit ${exitCode}` : ''}`
    const excerpt = output ? `[output, an excerpt]\n${inert(output)}\n` : ''
    const changed = edits
      .filter(({ isDeleted }) => isDeleted || kind === 'command')
      .map(({ isDeleted, path }) => `[${isDeleted ? 'deleted' : 'wrote'} ${inertLine(path)}]\n`)
    return `[${subagent ? 'subagent ' : ''}${kind} ${moment(at)}${subkind ? `, ${SUBKINDS[subkind]}` : ''}${outcome}]\n${inert(text)}\n${excerpt}${changed.join('')}`
  }
  return messages.map(block).join('\n')
}

/** One line of JSON about the session and the page, and then the page. */
export function pageReply(session: Session, text: string, wanted: number, warnings: Warning[] = []): string {
  const about = { ...brief(session), ...(session.sourceGone && { advice: goneAdvice(session) }), ...notesOf(warnings) }
  const offset = wholeCharacter(text, Math.min(Math.max(wanted, 0), text.length))
  const end = wholeCharacter(text, offset + LIMITS.mcpReplyChars - FRAME_CHARS - compact(about).length)
  const page = { offset, nextOffset: end < text.length ? end : null, totalChars: text.length }
  return `${compact({ ...about, ...page })}\n${text.slice(offset, end)}`
}

function wholeCharacter(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text[index] ?? '') ? index - 1 : index
}
