// Which sessions have a phrase. The index has no positions, so the chunks with all of its words are read.

import { chunksWithAll } from '../../model/search/chunks.ts'
import type { Passage } from '../../model/search/passage.ts'
import { type Phrase, passageWith, phraseOf } from '../../model/search/phrase.ts'
import { PATHS_SLOT, SLOTS } from '../../model/search/postings.ts'
import { formVariants } from '../../model/search/query.ts'
import { folded } from '../../model/search/words.ts'
import type { SearchCache } from './cache.ts'

export interface PhraseSearch {
  /** The sessions that have its words. */
  candidates: Set<number>
  /** True where only the heading has it. */
  placeIn(session: number): Passage | true | undefined
}

export function phraseSearch(cache: SearchCache, { terms, find }: Phrase, titlesOnly = false): PhraseSearch {
  const chunks = titlesOnly ? new Map<number, number[]>() : chunksWithAll(terms, cache)
  const [first = [], ...others] = terms.flatMap(
    ({ variants: [typed] }) => typed?.words.map((word) => headingsWith(cache, word, typed.prefix)) ?? [],
  )
  const headed = others.reduce((left, list) => new Set(list.filter((key) => left.has(key))), new Set(first))
  const isInHeading = (session: number): boolean => {
    const { title, project, branch, client } = cache.rowOf(session) ?? {}
    const texts = titlesOnly ? [title] : [title, project, branch, client]
    return texts.some((text) => text && find(text, folded(text.normalize())))
  }
  return {
    candidates: new Set([...headed, ...chunks.keys()]),
    placeIn(session) {
      for (const chunk of chunks.get(session) ?? []) {
        const passage = passageWith(cache.entriesOf(chunk), find, ['prompt', 'reply'])
        if (passage) return passage
      }
      return (headed.has(session) && isInHeading(session)) || undefined
    },
  }
}

/** Not by their paths, where every session of a client has "sessions" or "projects". */
function headingsWith(cache: SearchCache, word: string, prefix: boolean): number[] {
  const postings = cache.inHeadings(word, prefix).filter((posting) => posting % SLOTS !== PATHS_SLOT)
  return postings.map((posting) => Math.floor(posting / SLOTS))
}

/** The sessions that have a word, in any of its plurals and tenses, or a phrase. */
export function sessionsWith(cache: SearchCache, typed: string): number[] {
  const phrase = phraseOf(typed)
  const [term, ...more] = phrase?.terms ?? []
  const [asTyped] = term?.variants ?? []
  if (!phrase || !term || !asTyped) return []
  if (more.length > 0 || asTyped.words.length > 1) {
    const { candidates, placeIn } = phraseSearch(cache, phrase)
    return [...candidates].filter(placeIn)
  }
  return [asTyped, ...formVariants(term, cache.known).filter(({ isGuess }) => !isGuess)].flatMap(
    ({ words: [word = ''], prefix }) => [
      ...cache.sessionsOfChunks(cache.inText(word, prefix)),
      ...headingsWith(cache, word, prefix),
    ],
  )
}
