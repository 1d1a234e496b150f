// What the cat's bubble says, and of which session.

import { labelOf } from '../../clients/index.ts'
import { groupOf, needsUser, nextInLine, type OpenSession } from '../../model/session.ts'
import { MARKS, resetText, stateNotes, statePhrase } from '../../model/state-words.ts'
import { clip, inertLine } from '../../model/text.ts'
import type { ConcernKind } from '../../model/work/work.ts'
import { shortPlace } from '../../ui/short-place.ts'

export interface BubbleText {
  title: string
  body: string
}

type Call = 'waiting' | 'failed' | 'in trouble'
const CALLS: Call[] = ['waiting', 'failed', 'in trouble']

const NAME_CHARS = 20
const BODY_CHARS = 180
/** About what one line has room for. */
const LINE_CHARS = 56

/** A bubble stays on the screen, so lesser concerns get none. */
function callOf(session: OpenSession): Call | undefined {
  const group = groupOf(session)
  if (group === 'waiting' || group === 'failed') return group
  const has = (...kinds: ConcernKind[]): boolean => session.concerns.some(({ kind }) => kinds.includes(kind))
  const isInTrouble =
    group === 'working' ? has('looping', 'stalled') : needsUser(session) && has('checkFailed', 'looping')
  return isInTrouble ? 'in trouble' : undefined
}

/** Of those that call, the one that `jump` comes to first. */
export function namedInBubble(
  sessions: OpenSession[],
  jumpedAt?: (session: OpenSession) => number,
): OpenSession | undefined {
  const calling = sessions.filter(callOf)
  return nextInLine(calling, jumpedAt) ?? calling[0]
}

/** Speaks of `session`, and counts the others that call. */
export function bubbleText(
  sessions: OpenSession[],
  now: number,
  session = namedInBubble(sessions),
): BubbleText | undefined {
  if (!session) return undefined
  const call = callOf(session)
  // The place comes first, because a long line is cut at its end.
  const place = shortPlace(session, NAME_CHARS, sessions)
  const who = `${call === 'failed' ? `${MARKS.failed} ` : ''}${place ? `${place}: ` : ''}${labelOf(session.client)}`
  const detail = call === 'waiting' ? session.asks : (stateNotes(session, now)[0] ?? session.doing)
  const about = inertLine(detail ?? session.title ?? '') || 'Click to go there'
  const others = CALLS.flatMap((each) => {
    const count = sessions.filter((other) => other !== session && callOf(other) === each).length
    return count > 0 ? `${count} ${each === call ? 'more ' : ''}${each}` : []
  }).join(', ')
  const room = Math.max(LINE_CHARS - others.length, resetText(session.failure, now).length + 1)
  return {
    title: inertLine(`${who} ${statePhrase(session)}`),
    body: others ? `${clip(about, room)} · ${others}` : clip(about, BODY_CHARS),
  }
}

/** The bubble has room for only the start of a long message. */
export function messageText(message: string): BubbleText {
  return { title: inertLine(message), body: 'perch logs has the whole message' }
}
