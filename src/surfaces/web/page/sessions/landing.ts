import type { Found, SearchResult } from '../../../../engine/api.ts'

/** Where the chosen result matched the search, so that the conversation can open there. */
export type Landing = Pick<SearchResult, 'needles'> & Pick<Found, 'matchedAt' | 'matchedIn' | 'snippet'>
