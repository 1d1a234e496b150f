// A list that moves by itself must not take the focus away, nor put another row under a key or a click.

import type { RefObject } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'

/** About as long as it takes to notice a change and hold back. */
const SETTLE_MS = 800

/** A row's place on the screen, were the list not scrolled. */
interface Box {
  key: string
  top: number
  bottom: number
}

/** How the list was until `at`. */
interface Earlier {
  at: number
  boxes: Box[]
  focused: string | undefined
  isReordered: boolean
}

export interface SteadyList {
  /** The row that has the focus, or holds what has. */
  focused(): string | undefined
  focus(key: string | undefined, options?: FocusOptions): void
  /** False when the order has just changed, and the focus was not on this row before. */
  isMeantByKey(key: string): boolean
  /** False when the row has only just come under the pointer. */
  isMeantByClick(key: string, event: MouseEvent): boolean
}

export function keyAround(target: EventTarget | null): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>('[data-key]')?.dataset.key : undefined
}

/** The rows are the elements with `data-key` in `scroller`, which gets the focus when the last of them leaves. */
export function useSteadyList(scroller: RefObject<HTMLElement | null>): SteadyList {
  const past = useRef<{ boxes?: Box[]; earlier: Earlier[] }>({ earlier: [] }).current
  const rows = (): HTMLElement[] => [...(scroller.current?.querySelectorAll<HTMLElement>('[data-key]') ?? [])]
  const rowOf = (key: string | undefined): HTMLElement | undefined => rows().find((row) => row.dataset.key === key)
  const scrolled = (): number => scroller.current?.scrollTop ?? 0
  const recent = (): Earlier[] => past.earlier.filter(({ at }) => performance.now() - at < SETTLE_MS)
  const measure = (): Box[] =>
    rows().map((row) => {
      const { top, bottom } = row.getBoundingClientRect()
      return { key: row.dataset.key ?? '', top: top + scrolled(), bottom: bottom + scrolled() }
    })

  // Read before the rows are drawn: an element that is moved or removed loses the focus.
  const active = document.activeElement
  const [focused, scrolledBefore] = [keyAround(active), scrolled()]

  useLayoutEffect(() => {
    const before = past.boxes
    past.boxes = measure()
    if (!before) return
    const keys = before.map(({ key }) => key)
    const isReordered = keys.join('\n') !== past.boxes.map(({ key }) => key).join('\n')
    if (focused && active instanceof HTMLElement) {
      const place = keys.indexOf(focused)
      const nearest = [...keys.slice(place), ...keys.slice(0, place).reverse()].map(rowOf).find(Boolean)
      const heir = active.isConnected ? active : (nearest ?? rows()[0] ?? scroller.current)
      if (document.activeElement === document.body) heir?.focus({ preventScroll: true })
      // Only for the keyboard: whoever uses the mouse has their eyes where it is.
      if (isReordered && heir?.matches(':focus-visible')) nearest?.scrollIntoView({ block: 'nearest' })
    }
    const shift = scrolled() - scrolledBefore
    const boxes = before.map(({ key, top, bottom }) => ({ key, top: top + shift, bottom: bottom + shift }))
    past.earlier = [...recent(), { at: performance.now(), boxes, focused, isReordered }]
  })
  useLayoutEffect(() => {
    const again = (): void => {
      past.boxes = measure()
    }
    addEventListener('resize', again)
    return () => removeEventListener('resize', again)
  }, [])

  return {
    focused: () => keyAround(document.activeElement),
    focus: (key, options) => rowOf(key)?.focus(options),
    isMeantByKey: (key) => recent().every(({ isReordered, focused }) => !isReordered || focused === key),
    isMeantByClick(key, { clientY }) {
      const y = clientY + scrolled()
      return recent().every(({ boxes }) => boxes.some((box) => box.key === key && box.top <= y && y <= box.bottom))
    },
  }
}
