// Merges two copies of a conversation: everything that either has, once, in order.
import { type Entry, entryOf } from '../fragment.ts'
import { grewInto, grouped, type Item, isCommand, itemsOf } from './item.ts'
import { CALL_MS, matchEntries } from './match.ts'

export interface United {
  /** The known item itself, unless the incoming copy has a better version of it. */
  item: Item
  isKnown: boolean
  isIncoming: boolean
}

/**
 * Where the incoming items are from:
 * - `file`: just read from the same file, so that their masks are the right ones.
 * - `reader`: the same, by a newer reader, which also knows better what of a prompt was typed.
 * - `store`: an earlier read of that file.
 * - `copy`: another file, which may have gone on with other turns at the same time.
 */
type Incoming = 'file' | 'reader' | 'store' | 'copy'

/** What is known keeps its order, and what is new goes in by its neighbours and its time. */
export function unite(known: Item[], incoming: Item[], from: Incoming): United[] {
  const matches = matchEntries(known, incoming)
  const twins = new Map([...matches].map(([item, twin]) => [twin, item]))
  const added = placesOfNew(known, incoming, matches, from === 'copy')
  const newAt = (place: number): United[] =>
    (added.get(place) ?? []).map((item) => ({ item, isKnown: false, isIncoming: true }))
  const all = known.flatMap((item, place): United[] => {
    const twin = twins.get(item)
    return [
      ...newAt(place),
      { item: twin ? better(item, twin, from) : item, isKnown: true, isIncoming: twin !== undefined },
    ]
  })
  return all.concat(newAt(known.length))
}

/** Leaves out each known prompt whose record, identified by its time, a newer reader has read as something else. */
export function withoutMisreadPrompts(united: United[], turnTimes: Set<number>): United[] {
  const isTimedPrompt = ({ item, isKnown }: United): boolean => isKnown && item.kind === 'prompt' && item.timed
  const byTime = grouped(united.filter(isTimedPrompt), ({ item }) => String(item.at))
  const isMisread = ({ item, isIncoming }: United): boolean =>
    !isIncoming && turnTimes.has(item.at) && byTime.get(String(item.at))?.length === 1
  return united.filter((each) => !(isTimedPrompt(each) && isMisread(each)))
}

/** The same as `unite`, for copies of a conversation that fit in memory. Where they differ, the first counts. */
export function unionOf(copies: Entry[][], now: number): Entry[] {
  if (copies.length <= 1) return copies[0] ?? []
  return copies
    .map((entries) => itemsOf(entries, now))
    .reduce((all, copy) => unite(all, copy, 'copy').map(({ item }) => item))
    .map((item) => item.entry())
}

/** Leaves out entries that a file replays: those that go back to a time and a text that it already had. */
export function withoutReplays(entries: Entry[]): Entry[] {
  const seen = new Map<number, Entry[]>()
  let [latest, isReplaying] = [0, false]
  return entries.filter((entry) => {
    const [kind, at, text, estimated] = entry
    if (estimated) return true
    const mayRepeat = at < latest || (isReplaying && at === latest)
    isReplaying = mayRepeat && seen.get(at)?.some((other) => other[0] === kind && other[2] === text) === true
    if (!isReplaying && !seen.get(at)?.push(entry)) seen.set(at, [entry])
    latest = Math.max(latest, at)
    return !isReplaying
  })
}

/** The new items, by the index of the known one that they go before. */
function placesOfNew(
  known: Item[],
  incoming: Item[],
  matches: Map<Item, Item>,
  keepsTurnsWhole: boolean,
): Map<number, Item[]> {
  const shared = new Set(matches.values())
  const indexes = new Map(known.map((item, index) => [item, index]))
  const places = new Map<number, Item[]>()
  const firstPrompt = known.findIndex(({ kind }) => kind === 'prompt')
  let [place, furthest, isInNewTurn] = [0, 0, false]
  /** Whether `item` goes after the known one at `place`, which it can only when the incoming copy lacks that. */
  const goesFurther = (item: Item): boolean => {
    const next = known[place]
    if (!next || shared.has(next)) return false
    const areTimed = next.timed && item.timed
    if (areTimed && item.at !== next.at && !keepsTurnsWhole) return item.at > next.at
    const hasLostPrompt = firstPrompt < 0 || place < firstPrompt
    const isEarlier = areTimed && item.at < next.at
    if (item.kind === 'prompt') {
      // Entries whose prompt was lost cannot be older than that prompt, but may share its time.
      if (hasLostPrompt) return !(areTimed && item.at <= next.at)
      // A turn is never split by another.
      return !(isEarlier && next.kind === 'prompt')
    }
    const staysWithPrompt = isInNewTurn && !(hasLostPrompt && areTimed)
    const wouldEnterUntimedTurn = next.kind === 'prompt' && !next.timed && place > 0
    return !(isEarlier || staysWithPrompt || wouldEnterUntimedTurn)
  }
  for (const item of incoming) {
    const twin = matches.get(item)
    if (twin) {
      place = (indexes.get(twin) ?? 0) + 1
      isInNewTurn = false
    } else {
      if (item.kind === 'prompt') [place, isInNewTurn] = [furthest, true]
      while (goesFurther(item)) place++
      if (!places.get(place)?.push(item)) places.set(place, [item])
    }
    furthest = Math.max(furthest, place)
  }
  return places
}

function better(known: Item, incoming: Item, from: Incoming): Item {
  const isFresh = from === 'file' || from === 'reader'
  const isLessOfIt = (): boolean =>
    !(from === 'reader' && known.kind === 'prompt') &&
    grewInto(incoming, known) &&
    known.entry()[2].trimEnd() !== incoming.entry()[2].trimEnd()
  const isBetter = (): boolean => {
    // Prefer the slash command that was typed to the text that it expands to.
    if (isCommand(known) !== isCommand(incoming)) return isCommand(incoming)
    return isFresh ? !isLessOfIt() : grewInto(known, incoming)
  }
  const hasBetterText = known.digest !== incoming.digest && isBetter()
  const text = hasBetterText ? incoming : known
  // A file that had lost a command's call gave it the time of its result.
  const isStart = isFresh && known.kind === 'command' && incoming.at < known.at && known.at - incoming.at < CALL_MS
  const time = incoming.timed && (!known.timed || isStart) ? incoming : known
  const subkind = isFresh ? (incoming.subkind ?? known.subkind) : (known.subkind ?? incoming.subkind)
  if (text === time && text.subkind === subkind) return text
  const entry = (): Entry => {
    const [[kind, , words], [, at, , estimated]] = [text.entry(), time.entry()]
    return entryOf(kind, at, words, estimated, subkind)
  }
  return { ...text, subkind, at: time.at, timed: time.timed, entry }
}
