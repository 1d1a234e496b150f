// Turns text into the words of the index. FTS5's own tokenizers miss two-character CJK words and identifiers' parts.

/** Scripts written without spaces, and Hangul, whose words carry particles. They are indexed as pairs of characters. */
const UNSPACED =
  '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3\\u{20000}-\\u{323af}'
export const MAX_WORD_CHARS = 48
const MAX_PIECES = 8

/** A first, cheap cut. Anything beyond ASCII is looked at again in `runsOf`. */
export const ROUGH_WORD = /[\dA-Za-z\u00aa-\uffff]+/g
const PLAIN = /^[a-z\d]+$/
const ASCII = /^[ -~]*$/
const ASCII_PIECE = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g
const UNACCENTED: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' }

// Built on first use: a pattern with Unicode classes takes milliseconds to compile.
let runPattern: RegExp | undefined
const UNSPACED_START = new RegExp(`^[${UNSPACED}]`, 'u')
const ALL_UNSPACED = new RegExp(`^[${UNSPACED}]+$`, 'u')

export function isUnspaced(run: string): boolean {
  return UNSPACED_START.test(run)
}

function withoutAccents(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, '')
    .normalize('NFC')
}

/** The stretches of one kind of script in a rough word, without accents but still in their case. */
function runsOf(rough: string): string[] {
  if (ASCII.test(rough) || ALL_UNSPACED.test(rough)) return [rough]
  runPattern ??= new RegExp(
    `[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+|\\p{Extended_Pictographic}`,
    'gu',
  )
  return withoutAccents(rough).match(runPattern) ?? []
}

/** The same, for all of a typed text. */
export const runsIn = (text: string): string[] => (text.toWellFormed().match(ROUGH_WORD) ?? []).flatMap(runsOf)

export function lowered(run: string): string {
  const lower = run.slice(0, MAX_WORD_CHARS).toLowerCase()
  return ASCII.test(lower)
    ? lower
    : lower.replace(/[ßæœøłđıς]/g, (letter) => UNACCENTED[letter] ?? letter).toWellFormed()
}

/** `loadHTTPConfig` gives load, http, config. Anything that is not such an identifier gives nothing. */
export function piecesOf(run: string): string[] {
  const pieces = ASCII.test(run) && /.[A-Z]/.test(run) ? (run.match(ASCII_PIECE) ?? []) : []
  return pieces.length > 1 && pieces.length <= MAX_PIECES ? pieces.map(lowered) : []
}

export function pairsOf(run: string): string[] {
  const characters = [...run]
  return characters.slice(1).map((character, index) => characters[index] + character)
}

/** Calls `add` for each word that the index keeps of one rough word. */
export function eachWord(rough: string, add: (word: string) => void): void {
  if (rough.length <= MAX_WORD_CHARS && PLAIN.test(rough)) {
    add(rough)
    return
  }
  for (const run of runsOf(rough)) {
    if (isUnspaced(run)) {
      for (const pair of pairsOf(run)) add(pair)
      // Every other character begins a pair, and so is found as a prefix. A Hangul word's last is a particle.
      const last = [...run.slice(-2)].at(-1) ?? ''
      if (run === last || last < '\uac00' || last > '\ud7a3') add(last)
      continue
    }
    add(lowered(run))
    const pieces = piecesOf(run)
    for (const [index, piece] of pieces.entries()) {
      add(piece)
      if (index > 0 && index < pieces.length - 1) add(lowered(pieces.slice(index).join('')))
    }
  }
}

/** Han, kana and Hangul are left out: they stay as they are. */
const FOLDABLE = /[\u00aa-\u2fff\uf900-\uffef]/g
const foldedLetters = new Map<string, string>()

function foldedLetter(letter: string): string {
  const plain = foldedLetters.get(letter) ?? lowered(withoutAccents(letter))
  foldedLetters.set(letter, plain)
  return plain
}

/** A text spelled as the index spells its words. */
export function folded(text: string): string {
  return text.replace(FOLDABLE, foldedLetter).toLowerCase()
}

/** For a place in `folded(text)`, gives the place in `text`. They drift apart at letters such as ß, which is ss. */
export function placesIn(text: string): (at: number) => number {
  const uneven = [...text.matchAll(FOLDABLE)].filter(([letter]) => foldedLetter(letter).length !== 1)
  if (uneven.length === 0) return (at) => at
  const places: number[] = []
  let next = 0
  for (const { 0: letter, index } of uneven) {
    while (next < index) places.push(next++)
    places.push(...Array<number>(foldedLetter(letter).length).fill(next++))
  }
  return (at) => places[at] ?? next + at - places.length
}
