// A list that follows the record must not move its rows while the pointer is on it.
import type { ComponentChildren, RefObject } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { keyOf } from './address.tsx'

interface HeldOrder<Item> {
  /** `row` gives an element whose `key` and `data-key` are the session's `keyOf`. */
  draw(row: (item: Item) => ComponentChildren): ComponentChildren
  /** The rows are not as they will be once the pointer leaves. */
  isHeld: boolean
}

/**
 * While the pointer is in `list`, a row keeps its place, one that goes leaves a gap, and new ones come last. A new
 * `listing`, such as another search, is drawn in its own order.
 */
export function useHeldOrder<Item extends { client: string; id: string }>(
  list: RefObject<HTMLElement | null>,
  items: Item[],
  listing?: unknown,
): HeldOrder<Item> {
  const isPointedAt = usePointer(list)
  const drawn = useRef({ listing, keys: [] as string[] })
  const byKey = new Map(items.map((item) => [keyOf(item), item]))
  const held = isPointedAt && drawn.current.listing === listing ? drawn.current.keys : []
  const keys = [...new Set([...held, ...byKey.keys()])]
  drawn.current = { listing, keys }

  // Read before the rows are drawn: an element that is moved or removed has no height, and loses the focus.
  const rowOf = (key: string) => list.current?.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)
  const gap = (key: string) => (
    <div key={key} data-key={key} style={{ height: `${rowOf(key)?.getBoundingClientRect().height ?? 0}px` }} />
  )
  const active = document.activeElement
  const hadFocus = active instanceof HTMLElement && list.current?.contains(active)
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) active.focus({ preventScroll: true })
  })

  return {
    draw: (row) =>
      keys.map((key) => {
        const item = byKey.get(key)
        return item ? row(item) : gap(key)
      }),
    isHeld: keys.length !== byKey.size || [...byKey.keys()].some((key, place) => key !== keys[place]),
  }
}

function usePointer(area: RefObject<HTMLElement | null>): boolean {
  const [isInside, setInside] = useState(false)
  useLayoutEffect(() => {
    const unmounted = new AbortController()
    const { signal } = unmounted
    area.current?.addEventListener('pointerenter', () => setInside(true), { signal })
    area.current?.addEventListener('pointerleave', () => setInside(false), { signal })
    return () => unmounted.abort()
  }, [])
  return isInside
}
