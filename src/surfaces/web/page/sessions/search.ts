// From the address to the server's search, and from the server's refusals to the page's words.
import type { Found, SearchResult } from '../../../../engine/api.ts'
import type { Recap } from '../../../../model/recap.ts'
import type { Params } from '../../../../ui/page/address.tsx'

export type Listed = Found & { recap: Recap }
export type Results = Omit<SearchResult, 'found'> & Required<Pick<SearchResult, 'totals'>> & { found: Listed[] }

/** Each by its name in the address. `projectPath` is what the menu sets, and `project` is as `perch find` takes it. */
export const FILTERS = {
  projectPath: 'Project',
  project: 'Project',
  since: 'Since',
  client: 'Client',
  until: 'Until',
  branch: 'Branch',
  file: 'File written',
  without: 'Without',
}

/** How much of the list is loaded, and the place in it. They belong to one search. */
export const FROM_THE_TOP: Params = { rows: null, top: null, offset: null }

export const PAGE = 50

export function rowsIn({ rows }: Params): number {
  return /^\d{1,6}$/.test(rows ?? '') ? Math.max(PAGE, Number(rows)) : PAGE
}

/** The parameters of `/search`, with no limit. */
export function searchIn(params: Params): string {
  const pairs = ['q', 'sort', ...Object.keys(FILTERS)].flatMap((name) => {
    const text = params[name] ?? ''
    // A folder's name may end in a space.
    const values = name === 'without' ? wordsAndPhrases(text) : [name === 'projectPath' ? text : text.trim()]
    return values.filter(Boolean).map((value) => [name, value])
  })
  return new URLSearchParams(pairs).toString()
}

/** A phrase whose closing quote is yet to be typed runs to the end. */
function wordsAndPhrases(text: string): string[] {
  return [...text.matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)].map(([word, phrase]) => (phrase ?? word).trim())
}

/** Phrases are passed over. `-rf` and `--force` are flags, which people do search for. */
const MINUS_WORD = /["“”][^"“”]*["“”]?|(?<!\S)-(\p{L}[^\s"“”]{2,})/gu

/** The words that have a minus before them, as other searches take for "without", and the query less those. */
export function minusWordsIn(query: string): { words: string[]; rest: string } {
  const words = [...query.matchAll(MINUS_WORD)].flatMap(([, word]) => word ?? [])
  return { words, rest: query.replace(MINUS_WORD, (whole, word) => (word ? '' : whole)).trim() }
}

/** The server names a field by its flag. What it quotes was typed, and stays. */
export function inPageTerms(refusal: string): string {
  const labels: Params = { ...FILTERS, sort: 'Sort' }
  const text = refusal.replace(/".*"|--(\w+)/gs, (whole, name = '') => labels[name] ?? whole)
  return `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.?$/, '.')}`
}
