// The index keeps no positions or counts. Instead each word of a text is filed in one of a few slots, by how much
// it matters there, which makes the index a fraction of the size and a lookup a plain list of numbers.
import type { Entry, EntryKind } from '../fragment.ts'
import { WordTally } from './tally.ts'

export const SLOTS = 4

/** What a match is worth, by slot. */
export const TEXT_WORTH = [0.7, 1, 1.4, 1.8]
export const HEADING_WORTH = [3.2, 2.4, 2.2, 0.6]
export const TITLE_SLOT = 0

const KIND_WEIGHT: Record<EntryKind, number> = { prompt: 3, file: 2, note: 1, reply: 1, command: 1 }
const USUAL_CHARS = 16_000

/** Space-separated words, for each slot. */
export type Postings = string[]

export function textPostings(entries: Entry[]): Postings {
  const tally = new WordTally()
  let chars = 0
  for (const [kind, , text] of entries) {
    chars += text.length
    tally.add(text, KIND_WEIGHT[kind])
  }

  // As in BM25, a mention counts for less in a long text.
  const dilution = 0.5 + (0.5 * chars) / USUAL_CHARS
  const slots: string[][] = [[], [], [], []]
  tally.words.forEach((word, index) => {
    const share = (tally.weights[index] ?? 0) / dilution
    slots[share < 1 ? 0 : share < 2.5 ? 1 : share < 7 ? 2 : 3]?.push(word)
  })
  return slots.map((words) => words.join(' '))
}

export interface Heading {
  title: string | null
  project: string | null
  branch: string | null
  client: string
  id: string
  cwd: string | null
  source: string | null
}

export function headingPostings({ title, project, branch, client, id, cwd, source }: Heading): Postings {
  return [[title], [project, branch, client], [id], [cwd, source]].map((texts) => {
    const tally = new WordTally()
    tally.add(texts.join(' '), 1)
    return tally.words.join(' ')
  })
}
