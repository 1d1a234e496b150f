// Gathers one read's events by fragment, on top of what the store has of each.
import type { Format } from '../../clients/client.ts'
import { rebased } from '../../model/conversation/item.ts'
import type { FragmentRef, SessionEvent } from '../../model/events.ts'
import {
  applyEvent,
  type Entry,
  type FragmentSummary,
  joinedSummary,
  newFragment,
  type PendingFragment,
  withoutFutureTimes,
} from '../../model/fragment.ts'
import { LIMITS } from '../../model/limits.ts'
import { isLog } from '../../model/merge.ts'
import { absolute } from '../../model/paths.ts'
import { isPossible, SKEW_MS } from '../../model/time.ts'
import { recordsToStore } from '../../model/work/fold.ts'
import type { FragmentUpdate } from '../store/batch.ts'
import { type StoredFragment, storedFragment } from '../store/fragments.ts'
import { lackedByTranscripts } from '../store/logs.ts'
import { isForgotten } from '../store/sessions.ts'
import type { Correction } from '../store/sources.ts'
import type { Store } from '../store/store.ts'
import { addedOf, appendedText, replacedText, rereadText, type TextUpdate } from '../store/text.ts'
import { addedWork, replacedWork } from '../store/work.ts'
import { hasAllRecords, withUsersTitle } from './correction.ts'
import { type Respell, respeller } from './other-side.ts'

interface Open {
  ref: FragmentRef
  /** Null for a fragment that is not kept. */
  pending: PendingFragment | null
  stored: StoredFragment | undefined
  /** The pending fragment extends the stored one, and does not replace it. */
  appends: boolean
  /** A record of it had a time that cannot be right. */
  hasWrongTime?: boolean
  /** For a correction: the times of the records that are prompts, or stand in a prompt's place. */
  turnTimes?: Set<number> | undefined
}

/** What is being read. */
interface Origin {
  /** Undefined for a source that is new to the store. */
  source: { key: number; generation: number; signature?: string | null } | undefined
  /** True when the events follow those of the last read, false when they are the source from its start. */
  continues: boolean
  modifiedAt: number
  /** Set when an older reader read it before. */
  correction?: Correction | null
  kind?: Format['kind']
  path?: string
}

/** A clock in the wrong time zone is ahead by less than this, and is so for every record. */
const DAY_MS = 86_400_000
/** Before the time of any entry, even one that has none. */
const NOTHING_LOST = -1
const IN_PROMPTS_PLACE = new Set<SessionEvent['type']>(['prompt', 'turnStarted', 'note'])

export class PendingFragments {
  readonly #store: Store
  readonly #client: string
  readonly #origin: Origin
  readonly #respell: Respell
  readonly #open = new Map<string, Open>()
  #now = Date.now()
  #last: Open | undefined

  constructor(store: Store, client: string, origin: Origin) {
    this.#store = store
    this.#client = client
    this.#origin = origin
    this.#respell = respeller(store.folder, origin.path ?? '')
  }

  readonly emit = (ref: FragmentRef, event: SessionEvent): void => {
    const open = this.#openOf(ref)
    if (!open.pending) return
    const isRight = event.at === undefined || isPossible(event.at, this.#now)
    if (open.turnTimes && event.at && !event.estimated && IN_PROMPTS_PLACE.has(event.type)) open.turnTimes.add(event.at)
    applyEvent(open.pending, this.#respell(isRight ? event : this.#retimed(open, event), open.pending.summary))
  }

  /** Null for a fragment that is not kept. */
  pendingFor(ref: FragmentRef): PendingFragment | null {
    return this.#openOf(ref).pending
  }

  /** True when every conversation that was read is one that the user had removed. */
  areForgotten(): boolean {
    const told = [...this.#open.values()].filter(({ ref }) => ref.role === 'transcript' || ref.role === 'subagent')
    return told.length > 0 && told.every(({ ref }) => isForgotten(this.#store, this.#client, ref.session))
  }

  updates(): FragmentUpdate[] {
    return [...this.#open.values()].flatMap((open) => {
      const { ref, pending, stored, appends } = open
      if (!pending) return []
      const { spans } = pending
      // The folder may be named only after the first write.
      const writes = [...pending.writes].map(([path, at]): [string, number] => [
        absolute(pending.summary.cwd, path),
        at,
      ])
      const read = addedOf(pending.entries)
      const lacked = isLog(ref) ? this.#lacked(ref, pending.entries, read?.from) : pending.entries
      if (ref.role === 'history' && !stored && lacked.length === 0) return []
      const isCovered =
        stored !== undefined && !appends && hasAllRecords(this.#store, this.#origin, ref, pending, stored)
      const isReplaced = isCovered && !stored.summary.absent
      const join = isReplaced ? withUsersTitle : joinedSummary
      const summary = stored && !appends ? join(pending.summary, stored.summary) : pending.summary
      if (isCovered) summary.lostUntil = stored.summary.absent?.until ?? NOTHING_LOST
      const entries = lacked.map((entry) => rebased(entry, pending.summary.cwd, summary.cwd))
      if (open.hasWrongTime && summary.updatedAt === 0) summary.startedAt = summary.updatedAt = this.#writtenAt()
      const records = recordsToStore(pending.work)
      const update = {
        work: isReplaced
          ? replacedWork(this.#store, stored.key, records)
          : addedWork(this.#store, stored?.key, records),
        ref,
        added: read,
        spans,
        writes,
        replacesWrites: isReplaced,
        ...this.#withText(open, summary, entries),
      }
      return isLog(ref) ? { ...update, added: { from: read?.from ?? this.#now, prompts: [] } } : update
    })
  }

  #withText(
    { ref, stored, appends, turnTimes }: Open,
    summary: FragmentSummary,
    entries: Entry[],
  ): TextUpdate & Pick<FragmentUpdate, 'summary'> & Partial<Pick<FragmentUpdate, 'added'>> {
    if (!stored) return { summary, ...replacedText(entries) }
    // A file that was cut may be getting its lost entries back. A history does not track those, and is small enough to
    // match whole.
    const until = summary.absent?.until
    const mayRepeat = ([, at, , estimated]: Entry): boolean => until !== undefined && (estimated || at <= until)
    const isHistory = ref.role === 'history'
    if (appends && !isHistory && !entries.some(mayRepeat)) {
      return { summary, ...appendedText(this.#store, stored.key, entries) }
    }
    const after = appends && !isHistory ? summary : undefined
    // When every misread entry will be dropped at the end, no prompt needs to be identified by its time.
    const isExact = summary.lostUntil === NOTHING_LOST
    const read = { entries, folder: summary.cwd, isCorrection: !!turnTimes, turnTimes: isExact ? undefined : turnTimes }
    const { facts, ...text } = rereadText(this.#store, stored, read, this.#now, after)
    return { summary: { ...summary, ...facts, ...(isHistory && { absent: undefined }) }, ...text }
  }

  #lacked({ session, role }: FragmentRef, entries: Entry[], from: number | undefined): Entry[] {
    if (from === undefined) return entries
    const { source, continues } = this.#origin
    // A long history takes several reads, and one with no signature is not yet read to its end.
    const isNews = continues && (role === 'hooks' || source?.signature !== null)
    return lackedByTranscripts(this.#store, this.#client, session, entries, isNews ? from : undefined)
  }

  /**
   * Replaces an impossible time. A record that was just appended gets its file's time, and any other that of the one
   * before.
   */
  #retimed(open: Open, event: SessionEvent): SessionEvent {
    const { at = 0 } = event
    this.#now = Date.now()
    if (isPossible(at, this.#now)) return event
    open.hasWrongTime = true
    // If the file's own time agrees with the record's, it may be this machine's clock that is behind.
    const summary = at > this.#now && at < this.#origin.modifiedAt + SKEW_MS ? open.pending?.summary : undefined
    if (summary) summary.doubtedAt = Math.max(summary.doubtedAt ?? 0, at)
    const isRecent = open.appends || (at > this.#now && at < this.#now + DAY_MS)
    return { ...event, at: isRecent ? this.#writtenAt() : undefined, estimated: true }
  }

  #writtenAt(): number {
    return isPossible(this.#origin.modifiedAt, this.#now) ? this.#origin.modifiedAt : this.#now
  }

  #openOf(ref: FragmentRef): Open {
    const last = this.#last
    const { session, role, agent, client } = ref
    if (
      last?.ref.session === session &&
      last.ref.role === role &&
      last.ref.agent === agent &&
      last.ref.client === client
    ) {
      return last
    }
    const name = `${client ?? ''}\n${role}\n${agent ?? ''}\n${session}`
    this.#last = this.#open.get(name) ?? this.#begin({ ...ref })
    this.#open.set(name, this.#last)
    return this.#last
  }

  #begin(ref: FragmentRef): Open {
    const isNamed = ref.session !== '' && ref.session.length <= LIMITS.idChars && ref.session.isWellFormed()
    if (!isNamed) return { ref, pending: null, stored: undefined, appends: false }
    const { source, continues } = this.#origin
    const found = source && storedFragment(this.#store, ref.client ?? this.#client, source.key, ref)
    const appends = continues && found !== undefined && found.generation === source?.generation
    const stored = found && { ...found, summary: withoutFutureTimes(found.summary, this.#now, 0) }
    const turnTimes = stored && this.#origin.correction ? new Set<number>() : undefined
    return { ref, pending: newFragment(appends ? stored?.summary : undefined), stored, appends, turnTimes }
  }
}
