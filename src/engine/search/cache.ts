import type { Entry } from '../../model/fragment.ts'
import { memoize } from '../../model/memoize.ts'
import type { WordIndex } from '../../model/search/term-match.ts'
import { chunkEntries } from '../store/chunks.ts'
import { listedClients, type SessionRow, sessionAt } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { wordIndex } from '../store/words.ts'

const REMEMBERED = 300

/** What a search reads. It remembers the answers, and can be kept until the store changes. */
export interface SearchCache extends WordIndex {
  entriesOf(chunk: number): Entry[]
  rowOf(session: number): SessionRow | undefined
  clients(): string[]
}

export const searchCacheOf = (store: Store): SearchCache => ({
  ...wordIndex(store),
  entriesOf: memoize((chunk: number) => chunkEntries(store, chunk), REMEMBERED),
  rowOf: memoize((session: number) => sessionAt(store, session), REMEMBERED),
  clients: memoize(() => listedClients(store), 1),
})
