// Reads a session's text for the place where a query's words stand together: to show it, and to rank by it.
import type { Entry, EntryKind } from '../fragment.ts'
import type { Heading } from './postings.ts'
import type { Term } from './query.ts'
import type { RankedTerm } from './rank.ts'
import { type Range, wordEdges } from './snippet.ts'
import { titleWorth } from './term-match.ts'
import { folded, isUnspaced, placesIn } from './words.ts'

export interface Passage {
  kind: EntryKind
  at: number
  /** The whole message. */
  text: string
  /** Where the best of it begins. */
  focus: number
  /** Where it has the whole of a pasted query, which is then all that is marked. */
  range?: Range | undefined
}

export interface Closeness {
  /** Undefined when no entry has any of the words. */
  passage: Passage | undefined
  /** In the units of a session's score. */
  score: number
}

/** The picker reads the same entries again at each key. */
const foldedEntries = new WeakMap<Entry, string>()

export function foldedEntry(entry: Entry): string {
  let lower = foldedEntries.get(entry)
  if (lower === undefined) {
    lower = folded(entry[2].normalize())
    foldedEntries.set(entry, lower)
  }
  return lower
}

interface Hit {
  /** An index of the ranked terms. */
  term: number
  likelihood: number
  entry: Entry
  /** In the entry's folded text. */
  start: number
  end: number
  /** As if the entries were one text. */
  place: number
}

/** What it adds to a session's score that the words are near each other, in the order typed, and beside its filler. */
const WORTH = { near: 3, inOrder: 0.9, withFiller: 0.25 }
const KIND_WORTH: Record<EntryKind, number> = { prompt: 1, reply: 0.9, note: 0.9, file: 0.8, command: 0.7, output: 0.6 }
/** A word this far away counts half, and one past `REACH` times as far not at all. */
const NEAR_CHARS = 160
const REACH = 3
const IN_NEXT_MESSAGE = 0.9
/** A word of the project or the branch counts as this near to every passage, and one of the title as in it. */
const IN_PLACE = 0.8
/** Room for a filler word or two. */
const PAIR_GAP_CHARS = 12
/** How far a snippet shows past its first match. */
const SHOWN_CHARS = 100

export type Named = Pick<Heading, 'title' | 'project' | 'branch'>

/** Gives a function that finds the best passage among some of a session's entries. */
export function passageFinder(query: Term[], terms: RankedTerm[]): (entries: Entry[], named?: Named) => Closeness {
  const hitsIn = hitFinder(terms)
  const weights = terms.map(({ weight }) => weight)
  const fillers = terms.map(({ term }) => fillersAround(query, term))
  const byTerm = (): Float64Array => new Float64Array(terms.length)
  const [nearest, shown] = [byTerm(), byTerm()]

  function weighted(list: Float64Array): number {
    let sum = 0
    for (let term = 0; term < list.length; term++) sum += (weights[term] ?? 0) * (list[term] ?? 0)
    return sum
  }

  /** Sets how near each term is to a hit: anywhere in `nearest`, and in its own message in `shown`. */
  function lookAround(hits: Hit[], centre: number, everywhere: Float64Array): void {
    const own = hits[centre] as Hit
    const kindWorth = KIND_WORTH[own.entry[0]]
    nearest.set(everywhere)
    shown.fill(0)
    for (let step = -1; step <= 1; step += 2) {
      for (let at = step < 0 ? centre : centre + 1; at >= 0 && at < hits.length; at += step) {
        const { place, likelihood, entry, term } = hits[at] as Hit
        const apart = Math.abs(place - own.place) / NEAR_CHARS
        if (apart > REACH) break
        const worth = (kindWorth * likelihood) / (1 + apart * apart)
        raise(nearest, term, entry === own.entry ? worth : worth * IN_NEXT_MESSAGE)
        if (entry === own.entry) raise(shown, term, worth)
      }
    }
  }

  /** Above 0 for a hit that follows the query's word before it. */
  function inOrder(hits: Hit[], at: number): number {
    const before = at > 0 ? hits[at - 1] : undefined
    const { term, likelihood, entry, start } = hits[at] as Hit
    if (before?.entry !== entry || before.term !== term - 1 || start - before.end > PAIR_GAP_CHARS) return 0
    return ((weights[term] ?? 0) * likelihood + (weights[term - 1] ?? 0) * before.likelihood) / 2
  }

  function fillersBeside({ term, entry, start, end }: Hit): number {
    const around = fillers[term]
    if (!around) return 0
    const lower = foldedEntry(entry)
    return (
      Number(!!around.before && lower.endsWith(around.before, start)) +
      Number(!!around.after && lower.startsWith(around.after, end))
    )
  }

  return (entries, named) => {
    const [everywhere, pairs, withFiller] = [byTerm(), byTerm(), byTerm()]
    const headings: [string | null | undefined, number][] = [
      [named?.title, titleWorth(named?.title?.length ?? 0)],
      [named?.project, IN_PLACE],
      [named?.branch, IN_PLACE],
    ]
    for (const [text, worth] of headings) {
      const hits = text ? hitsIn([['note', 0, text]]) : []
      for (const [at, { term, likelihood }] of hits.entries()) {
        raise(everywhere, term, worth * likelihood)
        raise(pairs, term, worth * inOrder(hits, at))
      }
    }
    const hits = hitsIn(entries)
    let [near, best, centre] = [weighted(everywhere), 0, -1]
    for (let at = 0; at < hits.length; at++) {
      const hit = hits[at] as Hit
      const pair = inOrder(hits, at)
      raise(pairs, hit.term, pair)
      raise(withFiller, hit.term, fillersBeside(hit))
      lookAround(hits, at, everywhere)
      near = Math.max(near, weighted(nearest))
      const merit = WORTH.near * weighted(shown) + WORTH.inOrder * pair
      if (merit <= best) continue
      best = merit
      centre = at
    }
    const allPairs = pairs.reduce((sum, each) => sum + each, 0)
    const score = WORTH.near * near + WORTH.inOrder * allPairs + WORTH.withFiller * weighted(withFiller)
    const own = hits[centre]
    return { passage: own && passageAt(hits, own, weights), score }
  }
}

function raise(list: Float64Array, at: number, value: number): void {
  if (value > (list[at] ?? 0)) list[at] = value
}

/** Begins where a snippet's width has the most of the query, and the centre among it. */
function passageAt(hits: Hit[], centre: Hit, weights: number[]): Passage {
  const near = hits.filter(
    ({ entry, start }) => entry === centre.entry && Math.abs(start - centre.start) <= SHOWN_CHARS,
  )
  const shownFrom = (first: Hit): number => {
    const shown = near.filter(({ start }) => start >= first.start && start <= first.start + SHOWN_CHARS)
    return [...new Set(shown.map(({ term }) => term))].reduce((sum, term) => sum + (weights[term] ?? 0), 0)
  }
  const first = near
    .filter(({ start }) => start <= centre.start)
    .reduceRight((best, hit) => (shownFrom(hit) > shownFrom(best) ? hit : best))
  const [kind, at, raw] = centre.entry
  const text = raw.normalize()
  return { kind, at, text, focus: placesIn(text)(first.start) }
}

/** The filler words that were typed just before and after a term, each with the space between. */
function fillersAround(query: Term[], term: Term): { before: string; after: string } | undefined {
  const at = query.indexOf(term)
  const [before, after] = at < 0 ? [] : [query[at - 1], query[at + 1]]
  if (!before?.isFiller && !after?.isFiller) return undefined
  return { before: before?.isFiller ? `${before.text} ` : '', after: after?.isFiller ? ` ${after.text}` : '' }
}

function hitFinder(terms: RankedTerm[]): (entries: Entry[]) => Hit[] {
  const needles = terms.flatMap(({ needles }, term) =>
    Array.from(needles, ([needle, likelihood]) => {
      const word = needle.trimEnd()
      return { word, term, likelihood, isWhole: word !== needle, isAnywhere: isUnspaced(word) }
    }),
  )
  // Needles are letters and digits only, so they are safe in a pattern.
  const any = new RegExp(needles.map(({ word }) => word).join('|') || '(?!)', 'g')
  return (entries) => {
    const hits: Hit[] = []
    let offset = 0
    for (const entry of entries) {
      const lower = foldedEntry(entry)
      let edges: ReturnType<typeof wordEdges> | undefined
      for (let found = any.exec(lower); found; found = any.exec(lower)) {
        const start = found.index
        // Pairs of characters overlap.
        any.lastIndex = start + 1
        edges ??= wordEdges(entry[2], lower)
        let hit: Hit | undefined
        for (const { word, term, likelihood, isWhole, isAnywhere } of needles) {
          if (likelihood <= (hit?.likelihood ?? 0) || !lower.startsWith(word, start)) continue
          const end = start + word.length
          if (!isAnywhere && !(edges(start) && (!isWhole || edges(end)))) continue
          hit = { term, likelihood, entry, start, end, place: offset + start }
        }
        if (hit) hits.push(hit)
      }
      offset += lower.length
    }
    return hits
  }
}
