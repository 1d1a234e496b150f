// Reads a session's text for the place where a query's words stand together: to show it, and to rank by it.
import type { Entry, EntryKind } from '../fragment.ts'
import type { Heading } from './postings.ts'
import type { Term } from './query.ts'
import type { RankedTerm } from './rank.ts'
import { type Range, wordEdges } from './snippet.ts'
import { isPrefixInText, titleWorth } from './term-match.ts'
import { folded, placesIn } from './words.ts'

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
  /** Each word was seen after the one before it, so the text may have the query whole. */
  isInOrder: boolean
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
/** A word this far back counts half. */
const NEAR_CHARS = 220
const IN_NEXT_MESSAGE = 0.9
/** A word of the project or the branch counts as this near to every passage, and one of the title as in it. */
const IN_PLACE = 0.8
/** Room for a filler word or two. */
const PAIR_GAP_CHARS = 12
/** How far a snippet shows past its first match. */
const SHOWN_CHARS = 100

/** Common words have thousands of hits. After so many, a passage with this share of the session's words will do. */
const ENOUGH = { hits: 20, toRank: 0.85, toShow: 0.75 }

export interface Wanted {
  session: number
  /** Given when the score is wanted, and not only a passage to show. */
  heading?: Pick<Heading, 'title' | 'project' | 'branch'> | undefined
}

/** Gives a function that finds the best passage among some of a session's entries. */
export function passageFinder(query: Term[], terms: RankedTerm[]): (entries: Entry[], wanted: Wanted) => Closeness {
  const eachHit = hitFinder(terms)
  const weights = terms.map(({ weight }) => weight)
  const fillers = terms.map(({ term }) => fillersAround(query, term))
  const weighted = (list: number[]): number => list.reduce((sum, each, term) => sum + each * (weights[term] ?? 0), 0)

  /** Above 0 for a hit that follows the query's word before it. */
  function inOrder({ term, likelihood, entry, start }: Hit, before: Hit | undefined): number {
    if (before?.entry !== entry || start - before.end > PAIR_GAP_CHARS) return 0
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

  return (entries, { session, heading }) => {
    const [everywhere, pairs, withFiller] = [weights.map(() => 0), weights.map(() => 0), weights.map(() => 0)]
    /** By term. A passage ends at a hit, and has the latest hit of each other term. */
    const latest: (Hit | undefined)[] = weights.map(() => undefined)
    const pairedWith = (hit: Hit): number => (hit.term > 0 ? inOrder(hit, latest[hit.term - 1]) : 0)

    function readHeading(text: string | null | undefined, worth: number): void {
      eachHit(text ? [['note', 0, text]] : [], (hit) => {
        raise(everywhere, hit.term, worth * hit.likelihood)
        raise(pairs, hit.term, worth * pairedWith(hit))
        latest[hit.term] = hit
        return true
      })
      latest.fill(undefined)
    }
    if (heading) {
      readHeading(heading.title, titleWorth(heading.title?.length ?? 0))
      readHeading(heading.project, IN_PLACE)
      readHeading(heading.branch, IN_PLACE)
    }
    const isInOrder = (): boolean => pairs.every((pair, term) => pair > 0 || term === 0)
    const share = heading ? ENOUGH.toRank : ENOUGH.toShow
    const enough = share * weighted(terms.map(({ worth }) => Number(!!worth[session])))

    let near = weighted(everywhere)
    let [hits, most] = [0, 0]
    let best: { merit: number; entry: Entry; start: number } | undefined
    eachHit(entries, (hit) => {
      const pair = pairedWith(hit)
      raise(pairs, hit.term, pair)
      raise(withFiller, hit.term, fillersBeside(hit))
      latest[hit.term] = hit
      const kindWorth = KIND_WORTH[hit.entry[0]]
      let around = 0
      // The passage to show is chosen by what its own message has.
      let own = 0
      let { start } = hit
      for (let term = 0; term < latest.length; term++) {
        const other = latest[term]
        const weight = weights[term] ?? 0
        const isOwn = other?.entry === hit.entry
        const apart = other ? (hit.place - other.place) / NEAR_CHARS : 0
        const worth = (kindWorth * (other?.likelihood ?? 0)) / (1 + apart * apart)
        around += weight * Math.max(isOwn ? worth : worth * IN_NEXT_MESSAGE, everywhere[term] ?? 0)
        if (!isOwn) continue
        own += weight * worth
        if (hit.start - other.start <= SHOWN_CHARS) start = Math.min(start, other.start)
      }
      near = Math.max(near, around)
      most = Math.max(most, own)
      const merit = WORTH.near * own + WORTH.inOrder * pair
      if (merit > (best?.merit ?? 0)) best = { merit, entry: hit.entry, start }
      return ++hits < ENOUGH.hits || most < enough || (!!heading && !isInOrder())
    })
    const allPairs = pairs.reduce((sum, each) => sum + each, 0)
    const score = WORTH.near * near + WORTH.inOrder * allPairs + WORTH.withFiller * weighted(withFiller)
    return { passage: best && passageAt(best.entry, best.start), score, isInOrder: isInOrder() }
  }
}

function raise(list: number[], at: number, value: number): void {
  if (value > (list[at] ?? 0)) list[at] = value
}

/** `start` is in the folded text. */
function passageAt([kind, at, raw]: Entry, start: number): Passage {
  const text = raw.normalize()
  return { kind, at, text, focus: placesIn(text)(start) }
}

/** The filler words that were typed just before and after a term, each with the space between. */
function fillersAround(query: Term[], term: Term): { before: string; after: string } | undefined {
  const at = query.indexOf(term)
  const [before, after] = at < 0 ? [] : [query[at - 1], query[at + 1]]
  if (!before?.isFiller && !after?.isFiller) return undefined
  return { before: before?.isFiller ? `${before.text} ` : '', after: after?.isFiller ? ` ${after.text}` : '' }
}

/** The function that it gives visits the hits in order, for as long as `visit` returns true. */
function hitFinder(terms: RankedTerm[]): (entries: Entry[], visit: (hit: Hit) => boolean) => void {
  const needles = terms
    .flatMap(({ needles }, term) =>
      Array.from(needles, ([needle, likelihood]) => {
        const word = needle.trimEnd()
        return { word, term, likelihood, isWhole: word !== needle || !isPrefixInText(word) }
      }),
    )
    .sort((a, b) => b.likelihood - a.likelihood)
  // Needles are letters and digits only, so they are safe in a pattern.
  const any = new RegExp(needles.map(({ word }) => word).join('|') || '(?!)', 'g')
  return (entries, visit) => {
    let offset = 0
    for (const entry of entries) {
      const lower = foldedEntry(entry)
      let isEdge: ((at: number) => boolean) | undefined
      any.lastIndex = 0
      for (let found = any.exec(lower); found; found = any.exec(lower)) {
        const start = found.index
        // Pairs of characters overlap.
        any.lastIndex = start + 1
        isEdge ??= wordEdges(entry[2], lower)
        if (!isEdge(start)) continue
        for (let at = 0; at < needles.length; at++) {
          const { word, term, likelihood, isWhole } = needles[at] as (typeof needles)[number]
          const end = start + word.length
          if (!lower.startsWith(word, start) || (isWhole && !isEdge(end))) continue
          if (!visit({ term, likelihood, entry, start, end, place: offset + start })) return
          break
        }
      }
      offset += lower.length
    }
  }
}
