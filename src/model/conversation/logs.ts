// A log is a second source for a conversation: the client's prompt history, or its hooks. It has its own clock and its
// own spelling of a prompt, and is used only for what the transcripts lack.

import { type Entry, isPrompt } from '../fragment.ts'
import { CLOCK_SLACK_MS } from '../hook-activity.ts'
import { MASK } from '../secrets/values.ts'
import { fitsPieces, grouped } from './item.ts'

/** How long a prompt may wait in a queue, between its line in a log and its record in the transcript. */
export const QUEUE_MS = 12 * 3_600_000
/** A log may count in whole seconds, and a hook may run late. */
export const LOG_SLACK_MS = CLOCK_SLACK_MS + 2000
/** What a prompt history has in place of a paste or a picture, and what stands for a secret. */
const PLACEHOLDER = /\[[^[\]\n]{1,80}\]/

/**
 * The entries of `log` that `recorded` lacks. The same prompt counts as another when more than `reachMs` apart.
 * When a prompt is missing from `recorded`, its replies and commands cannot match those of earlier turns.
 */
export function unrecorded(log: Entry[], recorded: Entry[], reachMs: number): Entry[] {
  const left = new Set(unmatched(log.filter(isPrompt), recorded.filter(isPrompt), reachMs, () => 0))
  const turnBegan = new Map<Entry, number>()
  let beganAt = 0
  for (const entry of log) {
    if (left.has(entry)) beganAt = entry[1]
    else turnBegan.set(entry, beganAt)
  }
  const notBefore = (entry: Entry): number => (turnBegan.get(entry) ?? 0) - 1000
  for (const entry of unmatched(others(log), others(recorded), QUEUE_MS, notBefore)) left.add(entry)
  return log.filter((entry) => left.has(entry))
}

function unmatched(log: Entry[], records: Entry[], reachMs: number, notBefore: (entry: Entry) => number): Entry[] {
  if (log.length === 0) return log
  const isInTurn = (entry: Entry, [, at, , estimated]: Entry): boolean => estimated === true || at >= notBefore(entry)

  // A record matches at most one entry of the log, the nearest first: "yes" may have been typed twice and recorded
  // once.
  const claimed = new Set<Entry>()
  const without = (entries: Entry[], candidates: (entry: Entry) => Entry[], withinMs: number): Entry[] =>
    entries.filter((entry) => {
      const match = candidates(entry).find(
        (record) => !claimed.has(record) && distance(entry, record) <= withinMs && isInTurn(entry, record),
      )
      return !(match && claimed.add(match))
    })
  const equalBy = (nameOf: (entry: Entry) => string): ((entry: Entry) => Entry[]) => {
    const groups = grouped(
      records.filter((record) => !claimed.has(record)),
      nameOf,
    )
    return (entry) => groups.get(nameOf(entry))?.filter(([kind]) => kind === entry[0]) ?? []
  }
  let left = log
  // Exact text first: nearly all match that way, which spares a first index the stripping of spaces.
  for (const spelled of [(text: string): string => text, unspaced]) {
    const equal = equalBy(([, , text]) => spelled(text))
    for (const withinMs of [1000, LOG_SLACK_MS, QUEUE_MS, reachMs].filter((ms) => ms <= reachMs)) {
      left = without(left, equal, withinMs)
    }
    if (left.length === 0) return left
  }
  // An earlier version may have masked what today's rules leave.
  const masked = records.filter(([, , text]) => text.includes(MASK))
  const expanded = (entry: Entry): Entry[] =>
    (PLACEHOLDER.test(entry[2]) ? records : masked).filter(
      (record) => mayFollow(entry, record) && (expands(entry, record, PLACEHOLDER) || expands(record, entry, MASK)),
    )
  for (const withinMs of [LOG_SLACK_MS, Math.min(reachMs, QUEUE_MS)]) left = without(left, expanded, withinMs)
  const unclaimed = records.filter((record) => !claimed.has(record))
  return left.filter(
    (entry) =>
      !unclaimed.some((record) => isInTurn(entry, record) && overlaps(entry, record, Math.min(reachMs, QUEUE_MS))),
  )
}

/** A transcript may put a paste on lines of its own, where a log has it within a word. */
const unspaced = (text: string): string => text.replace(/\s+/g, '')

const others = (entries: Entry[]): Entry[] => entries.filter((entry) => !isPrompt(entry))

/** The distance to an estimated time is unknown, so it counts as the most that still matches. */
function distance([, at]: Entry, [, recordedAt, , estimated]: Entry): number {
  return estimated ? LOG_SLACK_MS : Math.abs(at - recordedAt)
}

function mayFollow([kind, at]: Entry, [recordedKind, recordedAt, , estimated]: Entry): boolean {
  return kind === recordedKind && (estimated === true || recordedAt >= at - LOG_SLACK_MS)
}

function expands([, , short]: Entry, [, , long]: Entry, gap: RegExp | string): boolean {
  const pieces = short.split(gap).map(unspaced)
  return pieces.length > 1 && fitsPieces(unspaced(long), pieces)
}

/** Queued prompts are recorded as one, and a hook has the whole of a reply that was recorded in pieces. */
function overlaps(entry: Entry, record: Entry, withinMs: number): boolean {
  if (entry[0] !== record[0] || distance(entry, record) > withinMs) return false
  const [inLogs, recorded] = [entry[2].trim(), record[2].trim()]
  if (!inLogs || !recorded) return distance(entry, record) <= LOG_SLACK_MS
  if (entry[0] === 'file') return inLogs.endsWith(recorded) || recorded.endsWith(inLogs)
  if (entry[0] === 'reply') return inLogs.includes(recorded) || (mayFollow(entry, record) && recorded.includes(inLogs))
  return mayFollow(entry, record) && `\n${recorded}\n`.includes(`\n${inLogs}\n`)
}

/** Puts each of `others` in by its time. Not a sort: `own` keeps the order of its file, even where a clock went back. */
export function interleaved<Each>(own: Each[], others: Each[], timeOf: (each: Each) => number): Each[] {
  const all: Each[] = []
  let next = 0
  for (const each of own) {
    for (let other = others[next]; other && timeOf(other) < timeOf(each); other = others[++next]) all.push(other)
    all.push(each)
  }
  return all.concat(others.slice(next))
}
