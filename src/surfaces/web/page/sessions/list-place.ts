// The place in the list is kept in the address, by a row and not by a distance, since rows come and go above it.
import type { RefObject } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { currentParams, go, type Params } from '../../../../ui/page/address.tsx'

/** Browsers limit how often the address may change. */
const SETTLE_MS = 150

/**
 * `top` is the first row that is wholly in view, and `offset` its distance from the list's edge. `loaded` names the
 * rows on show, and is undefined until they are those that the address asks for.
 */
export function useListPlace(
  list: RefObject<HTMLElement | null>,
  { top, offset, session }: Params,
  loaded: string | undefined,
): void {
  const isLoaded = useRef(false)
  isLoaded.current = loaded !== undefined

  // A narrow window hides the list while a session is chosen, and a hidden element forgets how far it was scrolled.
  useLayoutEffect(() => {
    if (!list.current || loaded === undefined) return
    const row = rowsOf(list.current).find(({ dataset }) => dataset.key === top)
    const by = row ? distanceOf(row, list.current) - (Number(offset) || 0) : -list.current.scrollTop
    if (Math.abs(by) >= 1) list.current.scrollBy(0, by)
  }, [top, offset, loaded, !session])

  useLayoutEffect(() => {
    const element = list.current
    if (!element) return
    let timer: ReturnType<typeof setTimeout> | undefined
    function note(): void {
      clearTimeout(timer)
      if (!element?.checkVisibility() || !isLoaded.current) return
      const [place, { top, offset }] = [placeIn(element), currentParams()]
      if (place.top !== top || place.offset !== offset) go(place, 'replaceState')
    }
    function noteSoon(): void {
      clearTimeout(timer)
      timer = setTimeout(note, SETTLE_MS)
    }
    element.addEventListener('scroll', noteSoon)
    // Before a link is followed, so that Back leads here.
    element.addEventListener('click', note, { capture: true })
    return () => clearTimeout(timer)
  }, [])
}

function placeIn(list: HTMLElement): Params {
  const row = list.scrollTop > 0 ? rowsOf(list).find((each) => distanceOf(each, list) >= 0) : undefined
  return { top: row?.dataset.key, offset: row && String(Math.round(distanceOf(row, list))) }
}

const rowsOf = (list: HTMLElement): HTMLElement[] => [...list.querySelectorAll<HTMLElement>('.result')]

const distanceOf = (row: HTMLElement, list: HTMLElement): number =>
  row.getBoundingClientRect().top - list.getBoundingClientRect().top
