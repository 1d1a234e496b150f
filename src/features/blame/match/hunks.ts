// The lines of a diff, in the form in which they are compared.

export interface Line {
  /** Its text without white space, so that indentation and line ends make no difference. */
  key: string
  text: string
  /** In the file, or in the hunk where that has no numbers. */
  number: number
  /** Added on the new side, and removed on the old. */
  isChanged: boolean
}

/** Blank lines are apart, since formatters add and remove them freely. */
export interface Hunk {
  before: Line[]
  after: Line[]
  addedBlanks: Set<number>
  /** Without numbers, its first and last lines may be parts of lines. */
  isNumbered: boolean
}

/** A line among its neighbours. */
export interface Place {
  lines: Line[]
  index: number
}

export const keyOf = (text: string): string => text.replace(/\s+/g, '')

/** Also of a merge's combined diff, where a line is added only if no parent has it. */
export function hunksOf(diff: string): Hunk[] {
  const hunks: Hunk[] = []
  let [hunk, columns, number] = [undefined as Hunk | undefined, 1, 1]
  for (const line of diff.split('\n')) {
    if (line.startsWith('@@')) {
      const start = /^@@+ -\d[^+]*\+(\d+)/.exec(line)?.[1]
      hunk = { before: [], after: [], addedBlanks: new Set(), isNumbered: start !== undefined }
      hunks.push(hunk)
      ;[columns, number] = [line.search(/[^@]|$/) - 1, Number(start ?? 1)]
    } else if (hunk && /^[-+ ]/.test(line)) {
      const [signs, text] = [line.slice(0, columns), line.slice(columns)]
      const [key, isRemoved, isAdded] = [keyOf(text), signs.includes('-'), !/[^+]/.test(signs)]
      const each = { key, text, number, isChanged: isRemoved || isAdded }
      if (key && !isAdded) hunk.before.push(each)
      if (isRemoved) continue
      if (key) hunk.after.push(each)
      else if (isAdded) hunk.addedBlanks.add(number)
      number++
    }
  }
  return hunks
}

export const addedLines = (hunks: Hunk[]): Line[] => hunks.flatMap(({ after }) => after.filter(isChanged))
export const removedLines = (hunks: Hunk[]): Line[] => hunks.flatMap(({ before }) => before.filter(isChanged))
const isChanged = (line: Line): boolean => line.isChanged

export function countsOf(lines: Line[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { key } of lines) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

const COMMON_WORDS = new Set(
  `begin body break case catch continue default defer div do done elif else end endif err error esac except export false
  fi finally for head html if import let li nil none null ok pass raise return self span strict td then this throw tr
  true try ul undefined use while yield bash json text`.split(/\s+/),
)
const WORD = /[\p{L}\p{N}_]+/gu
const MIN_LETTERS = 4

/** Whether it says enough to tell who wrote it. `}`, `return null` and `if err != nil {` do not. */
export function isDistinctive({ text }: Pick<Line, 'text'>): boolean {
  let letters = 0
  WORD.lastIndex = 0
  for (let word = WORD.exec(text); word && letters < MIN_LETTERS; word = WORD.exec(text)) {
    if (!COMMON_WORDS.has(word[0].toLowerCase())) letters += word[0].length
  }
  return letters >= MIN_LETTERS
}

/** How many of their two neighbours two lines share. */
export function sharedNeighbours(lines: Line[], index: number, others: Line[], otherIndex: number): number {
  const shares = (step: number): number => {
    const key = lines[index + step]?.key
    return Number(key !== undefined && key === others[otherIndex + step]?.key)
  }
  return shares(-1) + shares(1)
}

/** The share of distinctive text that two versions of a file have in common, from 0 to 1. */
export function similarity(lines: Line[], others: Line[]): number {
  const keysOf = (all: Line[]): Set<string> => new Set(all.filter(isDistinctive).map(({ key }) => key))
  const size = (keys: string[]): number => keys.reduce((sum, key) => sum + key.length, 0)
  const [ours, theirs] = [[...keysOf(lines)], keysOf(others)]
  return size(ours.filter((key) => theirs.has(key))) / Math.max(size(ours), size([...theirs]), 1)
}
