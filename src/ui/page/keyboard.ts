// Which key presses are the page's own.
import { useLayoutEffect } from 'preact/hooks'

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches('input, select, textarea')
}

/** Not one of the browser's shortcuts, and not text for a field. */
export function isShortcut(event: KeyboardEvent): boolean {
  // Some keyboards need AltGr, which reports Ctrl and Alt together, for a bracket.
  return !event.metaKey && event.ctrlKey === event.altKey && !isTyping(event)
}

/** A view's own keys, for as long as it is on show. */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => void (isShortcut(event) && actions[event.key]?.(event))
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  })
}
