// A log (a prompt history, or hooks) is stored only as far as the session's transcripts lack its text. That is safe
// because a transcript's fragment never loses text.
import { grouped } from '../../model/conversation/item.ts'
import { LOG_SLACK_MS, QUEUE_MS, unrecorded } from '../../model/conversation/logs.ts'
import { type Entry, type FragmentSummary, isPrompt } from '../../model/fragment.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Fragment } from '../../model/merge.ts'
import { storable } from '../../model/secrets.ts'
import { oneLine } from '../../model/text.ts'
import { entriesBackwards, fragmentEntries } from './chunks.ts'
import { knownSessionKey } from './sessions.ts'
import type { Store } from './store.ts'
import { type Added, replacedText, type TextUpdate } from './text.ts'

/**
 * The entries that no transcript has. `from` is the time of the first, if earlier ones of the log were compared
 * already.
 */
export function lackedByTranscripts(
  store: Store,
  client: string,
  id: string,
  entries: Entry[],
  from?: number,
): Entry[] {
  const session = knownSessionKey(store, client, id)
  if (session === undefined) return entries
  const reachMs = from === undefined ? Number.POSITIVE_INFINITY : QUEUE_MS
  // Other entries may follow a prompt from an earlier read, and are compared once they are stored beside it.
  const prompts = entries.filter(isPrompt)
  if (prompts.length === 0) return entries
  const lacked = new Set(unrecorded(prompts, distinct(recordedSince(store, session, prompts, from ?? 0)), reachMs))
  return entries.filter((entry) => !isPrompt(entry) || lacked.has(entry))
}

/**
 * The entries of a backup's log that this store's transcripts lack. Records that both stores have were matched already.
 */
export function lackedHereToo(store: Store, session: number, other: Store, theirs: number, log: Entry[]): Entry[] {
  if (log.length === 0) return log
  const shared = new Set(recordedSince(other, theirs, log, 0).map(nameOf))
  const own = recordedSince(store, session, log, 0).filter((record) => !shared.has(nameOf(record)))
  return unrecorded(log, distinct(own), QUEUE_MS)
}

/** What becomes of a log now that its session's transcripts or logs have new text. Undefined when it stays as it is. */
export function prunedLog(
  store: Store,
  session: number,
  { key, role, summary }: Fragment,
  { recorded, inLogs }: Record<'recorded' | 'inLogs', Added[]>,
): { summary: FragmentSummary; text: TextUpdate | undefined } | undefined {
  const entries = fragmentEntries(store, key)
  if (entries.length === 0) return undefined
  const since = (added: Added[]): Entry[] =>
    added.length > 0 ? recordedSince(store, session, entries, Math.min(...added.map(({ from }) => from))) : []
  // A new record may match any line still in the log. An old record can match only a line that was just added.
  const waiting = unrecorded(entries, distinct(since(inLogs)), LOG_SLACK_MS)
  const lacked = unrecorded(waiting, distinct(newAmong(since(recorded), recorded)), QUEUE_MS)
  const left = role === 'hooks' ? withoutUntyped(store, session, lacked, [...recorded, ...inLogs]) : lacked
  const prompts = left.filter(isPrompt)
  const [first, last] = [prompts[0], prompts.at(-1)]
  const facts = first &&
    last && {
      prompts: prompts.length,
      first: storable(first[2], LIMITS.firstPromptChars),
      from: first[1],
      until: last[1],
    }
  const isShorter = left.length < entries.length
  if (!isShorter && JSON.stringify(facts) === JSON.stringify(summary.unrecorded)) return undefined
  return { summary: { ...summary, unrecorded: facts }, text: isShorter ? replacedText(left) : undefined }
}

/**
 * Hooks report a message from a schedule or another agent as a prompt. It is dropped if the transcript has it as a
 * note.
 */
function withoutUntyped(store: Store, session: number, log: Entry[], added: Added[]): Entry[] {
  if (!log.some(isPrompt)) return log
  const notes = recordedSince(store, session, [['note', 0, '']], Math.min(...added.map(({ from }) => from)))
  const texts = new Set(notes.map(([, , text]) => oneLine(text)))
  return log.filter((entry) => !(isPrompt(entry) && texts.has(oneLine(entry[2]))))
}

const nameOf = ([kind, at, text]: Entry): string => `${kind} ${at} ${text}`

/**
 * A record that two copies of a transcript have counts once. Those with estimated times all stay, since they may be
 * repeats.
 */
function distinct(records: Entry[]): Entry[] {
  const seen = new Set<string>()
  return records.filter((record) => record[3] || seen.size < seen.add(nameOf(record)).size)
}

/** Leaves out the prompts that the session had before, in the same fragment or in a copy. */
function newAmong(records: Entry[], added: Added[]): Entry[] {
  const additions = grouped(
    added.flatMap(({ prompts }) => prompts),
    String,
  )
  const copies = grouped(records.filter(isPrompt), nameOf)
  const isNew = (record: Entry): boolean =>
    (copies.get(nameOf(record))?.length ?? 0) <= (additions.get(String(record[1]))?.length ?? 0)
  return records.filter((record) => record[3] || isNew(record))
}

/** The transcripts' entries that may match `log`. Those before `from` were matched to earlier lines of it. */
function recordedSince(store: Store, session: number, log: Entry[], from: number): Entry[] {
  const kinds = new Set(log.map(([kind]) => kind))
  const roles = kinds.size === 1 && kinds.has('prompt') ? `'transcript'` : `'transcript', 'subagent'`
  const sql = `SELECT json_group_array(key) FROM parts WHERE session = ? AND role IN (${roles})`
  return store.list<number>(sql, session).flatMap((fragment) => {
    const entries: Entry[] = []
    for (const entry of entriesBackwards(store, fragment)) {
      const [kind, at, , estimated] = entry
      const isEarlier = !estimated && at < from - LOG_SLACK_MS
      // A reply or a command is recorded as it begins, and a hook tells of it when it is over.
      if (kinds.has(kind) && !(isEarlier && kind === 'prompt')) entries.push(entry)
      if (isEarlier && (kind === 'prompt' || at < from - QUEUE_MS)) break
    }
    return entries.reverse()
  })
}
