// All text is searched for a few dozen words. A pattern of that many alternatives is several times slower than this.

const BITS_PER_CHAR = 5
const HASHES = 1 << (3 * BITS_PER_CHAR)

/** A hash of the last three characters, the same in either case. */
const roll = (hash: number, code: number): number => ((hash << BITS_PER_CHAR) | (code & 31)) & (HASHES - 1)

/** Gives a search for the first of `words`, each of three characters or more, from a given place on. */
export function wordSearch(words: string[], flags = ''): (text: string, from: number) => RegExpExecArray | null {
  const pattern = new RegExp(words.map((word) => word.replaceAll('.', '\\.')).join('|'), `y${flags}`)
  const starts = new Uint8Array(HASHES)
  for (const word of words) starts[[0, 1, 2].map((index) => word.charCodeAt(index)).reduce(roll, 0)] = 1
  return (text, from) => {
    for (let at = from, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at))
      if (starts[hash] === 0 || at - 2 < from) continue
      pattern.lastIndex = at - 2
      const found = pattern.exec(text)
      if (found) return found
    }
    return null
  }
}
