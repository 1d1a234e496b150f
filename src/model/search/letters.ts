// Letters in order, as in fzf: `thcrop` is in "Fix thumbnail cropping". A long title has nearly any few letters in
// order, so each gap has a cost, and a match may only cost so much. That bound is also what keeps it quick.
import type { Range } from './snippet.ts'
import { folded, isUnspaced, placesIn } from './words.ts'

export interface Heading {
  project: string | null
  branch: string | null
  title: string | null
}

/** Where the letters are in each part. */
export type Letters = Record<keyof Heading, Range[]>

/** A heading's parts as one folded text, so that a piece can run from one into the next. */
export interface Spelled {
  heading: Heading
  text: string
  titleAt: number
  /** For each place in `text`, how many words have begun. Worked out when first needed. */
  words?: Uint16Array
}

/** `close` is what someone abbreviating would type. `loose` also takes letters from anywhere in nearby words of one part. */
export type Fit = 'close' | 'loose'

const PARTS = ['project', 'branch', 'title'] as const
const COST = { gapInWord: 1, nextWord: 0.7, skippedWord: 0.5, insideWord: 3, perTitleChar: 0.01 }
const BUDGET: Record<Fit, (letters: number) => number> = {
  close: (letters) => (letters + 1) / 2,
  loose: (letters) => 2 * letters + 1,
}
/** More than this is a sentence or a paste. */
const MOST_LETTERS = 64

/** None for a query with a quote, which asks for exact words. */
export function piecesIn(query: string): string[] {
  const pieces = [...new Set(folded(query.normalize()).match(/\S+/g))]
  const letters = pieces.join('')
  const isAbbreviation = letters.length > 1 && letters.length <= MOST_LETTERS && /[a-z\d\u00aa-\uffff]/.test(letters)
  return isAbbreviation && !/["“”]/.test(query) ? pieces : []
}

const joined = (heading: Heading): string => PARTS.map((part) => heading[part] ?? '').join('\n')

export function spelled(heading: Heading): Spelled {
  const text = folded(joined(heading))
  return { heading, text, titleAt: folded(joined({ ...heading, title: '' })).length }
}

/** Lower is better. Undefined unless every piece is there. */
export function costOf(target: Spelled, pieces: string[], fit: Fit): number | undefined {
  if (!pieces.every((piece) => hasInOrder(target.text, piece))) return undefined
  let cost = 0
  for (const piece of pieces) {
    const last = cheapest(target, piece, fit)
    if (!last) return undefined
    cost += last.cost
  }
  return cost
}

export function lettersIn(target: Spelled, pieces: string[], fit: Fit): Letters {
  const original = joined(target.heading)
  const place = placesIn(original)
  const taken = new Set<number>()
  for (const piece of pieces) {
    for (let step = cheapest(target, piece, fit); step; step = step.before) {
      for (let unit = 0; unit < step.units; unit++) taken.add(place(step.at + unit))
    }
  }
  const letters: Letters = { project: [], branch: [], title: [] }
  let start = 0
  for (const part of PARTS) {
    const { length } = target.heading[part] ?? ''
    for (let at = 0; at < length; at++) {
      // An accent that is stored apart belongs to its letter.
      if (/[\u0300-\u036f]/.test(original.charAt(start + at)) && taken.has(start + at - 1)) taken.add(start + at)
      if (!taken.has(start + at)) continue
      const last = letters[part].at(-1)
      if (last?.[1] === at) last[1]++
      else letters[part].push([at, at + 1])
    }
    start += length + 1
  }
  return letters
}

function hasInOrder(text: string, piece: string): boolean {
  let at = -1
  for (let index = 0; index < piece.length; index++) {
    at = text.indexOf(piece.charAt(index), at + 1)
    if (at < 0) return false
  }
  return true
}

/** A letter of a piece, where it stands, and the cheapest way to have come there. */
interface Step {
  at: number
  units: number
  cost: number
  before: Step | undefined
}

function cheapest(target: Spelled, piece: string, fit: Fit): Step | undefined {
  const { text, titleAt } = target
  target.words ??= wordsOf(target)
  const { words } = target
  const budget = BUDGET[fit](piece.length)
  let steps: Step[] | undefined
  for (const letter of piece) {
    const reached: Step[] = []
    const from = steps ? (steps[0]?.at ?? 0) + 1 : 0
    for (let at = text.indexOf(letter, from); at >= 0; at = text.indexOf(letter, at + 1)) {
      const word = words[at] ?? 0
      const entry = word === (at > 0 ? words[at - 1] : 0) ? COST.insideWord : 0
      let cost = steps ? Number.POSITIVE_INFINITY : entry + Math.max(0, at - titleAt) * COST.perTitleChar
      let before: Step | undefined
      const earliest = fit === 'loose' ? text.lastIndexOf('\n', at) : 0
      for (const step of steps ?? []) {
        if (step.at >= at) break
        if (step.at < earliest) continue
        const apart = word - (words[step.at] ?? 0)
        const gap = apart === 0 ? COST.gapInWord : COST.nextWord + (apart - 1) * COST.skippedWord + entry
        const total = step.cost + (step.at + step.units === at ? 0 : gap)
        if (total >= cost) continue
        cost = total
        before = step
      }
      if (cost <= budget) reached.push({ at, units: letter.length, cost, before })
    }
    if (reached.length === 0) return undefined
    steps = reached
  }
  return steps?.reduce((best, step) => (step.cost < best.cost ? step : best))
}

type Kind = 'lower' | 'upper' | 'digit' | 'unspaced' | 'other'

function kindOf(text: string, at: number): Kind {
  const code = text.charCodeAt(at)
  if (code >= 97 && code <= 122) return 'lower'
  if (code >= 65 && code <= 90) return 'upper'
  if (code >= 48 && code <= 57) return 'digit'
  if ((code >= 0x4e00 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3)) return 'unspaced'
  // ASCII's marks, and the block of dashes, quotes and arrows.
  if (code < 0xaa || (code >= 0x2000 && code <= 0x3004)) return 'other'
  return isUnspaced(text.slice(at, at + 2)) ? 'unspaced' : 'lower'
}

/** The parts of an identifier count as words, and so does each character of a script that has no spaces. */
function wordsOf({ heading, text }: Spelled): Uint16Array {
  const original = joined(heading)
  const place = placesIn(original)
  const words = new Uint16Array(text.length)
  let count = 0
  let before: Kind = 'other'
  for (let at = 0; at < text.length; at++) {
    const kind = kindOf(original, place(at))
    const goesOn = kind === before || (kind === 'lower' && before === 'upper')
    if (kind === 'unspaced' || (kind !== 'other' && !goesOn)) count++
    words[at] = count
    before = kind
  }
  return words
}
