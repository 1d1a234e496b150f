// Entering a view puts the focus where its keys work.

import { useLayoutEffect, useRef } from 'preact/hooks'
import type { View } from '../../../ui/page/view.ts'

/** What has just been hidden keeps the focus until the next frame. */
export const isInView = (element: Element | null): boolean => !!element?.closest('main') && element.checkVisibility()

/** False while the view has drawn nothing to focus. */
export function focusView({ focus = [] }: View): boolean {
  const target = focus
    .flatMap((selector) => document.querySelector<HTMLElement>(`main ${selector}`) ?? [])
    .find((element) => element.checkVisibility())
  target?.focus()
  return !!target
}

/** `opened` names what the view has open. A page that has just loaded keeps the focus at its start, for Tab. */
export function useViewFocus(view: View, opened: unknown): void {
  const isFirst = useRef(true)
  useLayoutEffect(() => {
    if (isFirst.current) {
      isFirst.current = false
      return
    }
    const atEntry = document.activeElement
    // Some views must first ask for what they show.
    const observer = new MutationObserver(enter)
    function enter(): void {
      const active = document.activeElement
      const isPlaced = isInView(active) || (active !== atEntry && active !== document.body)
      if (isPlaced || focusView(view)) observer.disconnect()
    }
    observer.observe(document.body, { childList: true, subtree: true })
    enter()
    return () => observer.disconnect()
  }, [view, opened])
}
