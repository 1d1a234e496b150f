// Where a session opens: at the address's place or message, on the result's passage, or else at one of its ends.
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Message } from '../../../../../model/session.ts'
import { currentParams, type Params } from '../../../../../ui/page/address.tsx'
import type { Landing } from '../landing.ts'
import { messageNamed } from './names.ts'
import { parsePlace, parseUnfolded } from './place.ts'
import { nameInKey, rowOf } from './rows.ts'
import type { Place } from './scroll-anchor.ts'
import { useAddress } from './use-address.ts'
import type { Finding } from './use-finding.ts'
import type { Folds } from './use-folds.ts'

interface Options {
  messages: Message[]
  names: string[]
  landing: Landing | undefined
  /** The session is open, so more may come. */
  isOpen: boolean
  folds: Folds
  finding: Finding
  place: { current: Place }
  jumpTo(place: Place): void
  show(index: number): void
  onNamed(name: string | undefined): void
}

/** A search whose match is still to come: after a reload, the list may answer later than the session. */
interface Awaited {
  query: Params['q']
  /** Where the session opened for want of anything better. Once the user has left there, the match moves nothing. */
  edge: Place | undefined
  /** The row that the address had. */
  key: string | undefined
}

/** Gives the function that changes the reader's part of the address. */
export function useOpening(options: Options): (changes: Params) => void {
  const { messages, names, landing, isOpen, folds, finding, place, jumpTo, show, onNamed } = options
  const awaited = useRef<Awaited | undefined>(undefined)

  function land(): void {
    if (!landing || !awaited.current) return
    const { query, edge, key } = awaited.current
    awaited.current = undefined
    const match = query === currentParams().q ? finding.passage() : undefined
    if (!match) return
    const mayMove = edge === place.current
    if (mayMove || key === names[match.index]) finding.choose(match)
    if (mayMove) show(match.index)
  }
  const changeAddress = useAddress(({ q: query, place: placeText, message, find, unfolded }) => {
    finding.restore(find ?? '')
    if (unfolded) folds.unfold(parseUnfolded(unfolded))
    onNamed(message ?? undefined)
    const restored = placeText ? restore(placeText, options) : undefined
    const named = message && !restored ? messageNamed(message, messages, names) : undefined
    const usual = isOpen && !query?.trim() ? 'end' : 'start'
    const edge = restored || named ? undefined : usual
    if (named) show(named.index)
    else {
      place.current = restored ?? usual
      jumpTo(place.current)
    }
    // Text that was typed comes before the search's words.
    awaited.current = find ? undefined : { query, edge, key: typeof restored === 'object' ? restored.key : undefined }
    land()
  })
  useLayoutEffect(land, [landing])
  return changeAddress
}

/** Unfolds what the place needs. Undefined if `text` is no place in this session. */
function restore(text: string, { messages, names, folds }: Options): Place | undefined {
  const { place, isOpen } = parsePlace(text) ?? {}
  if (typeof place !== 'object') return place
  const index = messageNamed(nameInKey(place.key), messages, names)?.index ?? -1
  const row = folds.rows.find(({ key }) => key === place.key) ?? rowOf(folds.rows, index)
  if (!row) return undefined
  const key = row.key === place.key ? row.key : (names[index] ?? row.key)
  const isInFoldedRun = key !== row.key
  folds.unfold([...(isOpen ? [key] : []), ...(isInFoldedRun ? [row.key] : [])])
  return { key, top: Math.min(place.top, innerHeight) }
}
