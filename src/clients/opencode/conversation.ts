// Makes a session's events out of its messages, whichever version wrote them and wherever they are kept.
import type { FragmentRef, SessionEvent } from '../../model/events.ts'
import { objects } from '../../model/json.ts'
import type { Emit } from '../client.ts'

export interface Session {
  id: string
  /** The session that the user sees: this one, or the one whose subagent it is. */
  top: string
  /** OpenCode's data folder, or the folder of the database. */
  root: string
  directory: string | undefined
  title: string | undefined
  version: string | undefined
  /** Its own permission rules. */
  rules: unknown
  createdAt: number | undefined
  updatedAt: number | undefined
  /** The output of every call is wanted. */
  withOutput?: boolean | undefined
}

/** What one message means. */
export interface Step {
  /** 0 when the message has no time. */
  at: number
  events: SessionEvent[]
  /** Its row may still change. */
  isOpen: boolean
}

const UNTITLED = /^(New|Child) session - \d{4}-\d\d-\d\dT/
const UNNAMED = 'Begun by a plugin or a schedule'

/** `opencode run` of version 1 has nobody to ask, and says so in the rules of a session that it begins. */
export function isHeadless({ rules }: Session): boolean {
  return objects(rules).some(({ permission, action }) => permission === 'question' && action === 'deny')
}

/** A fork begins with its parent's messages, which keep their times. */
const isCopied = ({ createdAt = 0 }: Session, at: number): boolean => at > 0 && at < createdAt

export function readConversation(session: Session, steps: Iterable<Step>, emit: Emit): void {
  const { id, top, directory, version } = session
  const isSubagent = top !== id
  const fragment: FragmentRef = isSubagent
    ? { session: top, role: 'subagent', agent: id }
    : { session: id, role: 'transcript' }
  const title = isSubagent || UNTITLED.test(session.title ?? '') ? undefined : session.title
  if (version) emit(fragment, { type: 'writtenBy', version })
  emit(fragment, { type: 'context', ...(directory && { cwd: directory }), at: session.createdAt })
  if (isHeadless(session)) emit(fragment, { type: 'context', headless: true })
  if (title) emit(fragment, { type: 'renamed', title })

  let [isRunning, wasAsked, wasAnswered] = [false, false, false]
  let firstNote: string | undefined
  for (const { at, events } of steps) {
    if (isCopied(session, at)) continue
    for (const event of events) {
      const isRequest = event.type === 'prompt' && !event.inDialog
      if (event.type === 'reply' && !isRunning) emit(fragment, { type: 'turnStarted', at: event.at })
      if (isRequest || event.type === 'reply' || event.type === 'turnStarted') isRunning = true
      else if (event.type === 'turnEnded') isRunning = false
      wasAsked ||= event.type === 'prompt'
      wasAnswered ||= event.type === 'fileWritten' || (event.type === 'reply' && event.text !== '')
      if (event.type === 'note') firstNote ??= event.text
      if (isRequest && isSubagent) {
        emit(fragment, { type: 'turnStarted', at: event.at })
        if (event.text) emit(fragment, { type: 'note', subkind: 'sent', text: event.text, at: event.at })
      } else emit(fragment, event)
    }
  }
  if (wasAnswered && !wasAsked && !isSubagent) {
    emit(fragment, { type: 'context', unprompted: true })
    if (!title) emit(fragment, { type: 'renamed', title: firstNote ?? UNNAMED })
  }
  // Of a session in both the files and the database, the copy that was touched last then counts.
  emit(fragment, { type: 'context', at: session.updatedAt })
}

/** Two runs of steps as one, by their times. Each keeps its own order. */
export function* byTime(first: Iterable<Step>, second: Iterable<Step>): Generator<Step> {
  const others = second[Symbol.iterator]()
  let other = others.next()
  for (const step of first) {
    for (; !other.done && other.value.at < step.at; other = others.next()) yield other.value
    yield step
  }
  for (; !other.done; other = others.next()) yield other.value
}
