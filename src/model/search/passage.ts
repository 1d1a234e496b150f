// Reads a session's text for the place where a query's words stand together: to show it, and to rank by it.
import type { Entry, EntryKind } from '../fragment.ts'
import type { Term } from './query.ts'
import type { RankedTerm } from './rank.ts'
import { type Range, wordEdges } from './snippet.ts'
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
  passage: Passage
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
/** Room for a filler word or two. */
const PAIR_GAP_CHARS = 12
/** How far a snippet shows past its first match. */
const SHOWN_CHARS = 100

/** Gives a function that finds the best passage in some entries, or undefined when none has any of the words. */
export function passageFinder(query: Term[], terms: RankedTerm[]): (entries: Entry[]) => Closeness | undefined {
  const hitsIn = hitFinder(terms)
  const weights = terms.map(({ weight }) => weight)
  const fillers = terms.map(({ term }) => fillersAround(query, term))
  const nearest = new Float64Array(terms.length)

  function scoreAround(hits: Hit[], centre: number): number {
    const own = hits[centre] as Hit
    nearest.fill(0)
    for (const step of [-1, 1]) {
      for (let at = step < 0 ? centre : centre + 1, hit = hits[at]; hit; at += step, hit = hits[at]) {
        const apart = Math.abs(hit.place - own.place) / NEAR_CHARS
        if (apart > REACH) break
        const worth = (hit.likelihood * (hit.entry === own.entry ? 1 : IN_NEXT_MESSAGE)) / (1 + apart * apart)
        if (worth > (nearest[hit.term] ?? 0)) nearest[hit.term] = worth
      }
    }
    let score = 0
    for (let term = 0; term < weights.length; term++) score += (weights[term] ?? 0) * (nearest[term] ?? 0)
    return score * KIND_WORTH[own.entry[0]]
  }

  return (entries) => {
    const hits = hitsIn(entries)
    const inOrder = new Float64Array(terms.length)
    const withFiller = new Float64Array(terms.length)
    let [best, centre] = [0, -1]
    for (let at = 0; at < hits.length; at++) {
      const [before, hit] = [hits[at - 1], hits[at] as Hit]
      const { term, likelihood, entry, start, end } = hit
      let score = scoreAround(hits, at)
      const lower = foldedEntry(entry)
      if (before?.entry === entry && before.term === term - 1 && start - before.end <= PAIR_GAP_CHARS) {
        const pair = ((weights[term] ?? 0) * likelihood + (weights[term - 1] ?? 0) * before.likelihood) / 2
        inOrder[term] = Math.max(inOrder[term] ?? 0, pair)
        score += (pair * WORTH.inOrder) / WORTH.near
      }
      const [left, right] = fillers[term] ?? []
      const beside = Number(!!left && lower.endsWith(left, start)) + Number(!!right && lower.startsWith(right, end))
      withFiller[term] = Math.max(withFiller[term] ?? 0, beside * (weights[term] ?? 0))
      if (score > best) [best, centre] = [score, at]
    }
    const own = hits[centre]
    if (!own) return undefined
    const total = (list: Float64Array): number => list.reduce((sum, each) => sum + each, 0)
    const score = WORTH.near * best + WORTH.inOrder * total(inOrder) + WORTH.withFiller * total(withFiller)
    return { passage: passageAt(hits, own, weights), score }
  }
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
function fillersAround(query: Term[], term: Term): [before: string, after: string] {
  const at = query.indexOf(term)
  const [before, after] = at < 0 ? [] : [query[at - 1], query[at + 1]]
  return [before?.isFiller ? `${before.text} ` : '', after?.isFiller ? ` ${after.text}` : '']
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
