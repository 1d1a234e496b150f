// A browser drops the focus when the element that has it is moved or removed, as when cards change places.
import type { RefObject } from 'preact'
import { useLayoutEffect } from 'preact/hooks'

const FOCUSABLE = 'a[href], button, summary'

/**
 * After each drawing, gives a lost focus back: to the same element, or else to the one that stands for the same thing,
 * or else to the first one in the nearest part that is left. `data-stands-for` names that thing. A panel names what it
 * shows by `data-about`, so that the focus goes there when it closes.
 */
export function useKeptFocus(area: RefObject<HTMLElement | null>): void {
  const { activeElement } = document
  const chain: HTMLElement[] = []
  if (activeElement instanceof HTMLElement && area.current?.contains(activeElement)) {
    for (let each: HTMLElement | null = activeElement; each; each = each.parentElement) chain.push(each)
  }
  useLayoutEffect(() => {
    if (document.activeElement !== document.body) return
    const [focused] = chain
    if (focused?.isConnected) return focused.focus({ preventScroll: true })
    for (const element of chain) {
      const name = element.dataset.standsFor ?? element.dataset.about
      const twin = name && area.current?.querySelector<HTMLElement>(`[data-stands-for="${CSS.escape(name)}"]`)
      const part = twin || (element.isConnected ? element : undefined)
      const target = [...(part?.querySelectorAll<HTMLElement>(FOCUSABLE) ?? [])].find((each) => each.checkVisibility())
      if (target) return target.focus()
    }
  })
}
