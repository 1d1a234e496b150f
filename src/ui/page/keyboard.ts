// Which key presses are the page's own.
import { useLayoutEffect, useRef } from 'preact/hooks'

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches('input, select, textarea')
}

/** Not one of the browser's shortcuts, and not text for a field. */
export function isShortcut(event: KeyboardEvent): boolean {
  // Some keyboards need AltGr, which reports Ctrl and Alt together, for a bracket.
  return !event.metaKey && event.ctrlKey === event.altKey && !isTyping(event)
}

/**
 * A view's own keys, for as long as it is on show. They come before the frame's, which leaves alone a key whose default
 * is prevented.
 */
export function useKeys(actions: Record<string, (event: KeyboardEvent) => void>): void {
  const latest = useRef(actions)
  latest.current = actions
  // One listener for good: the page may be drawn between two listeners, and one that is replaced then misses the key.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => void (isShortcut(event) && latest.current[event.key]?.(event))
    document.addEventListener('keydown', onKey)
    return () => document.removeEventListener('keydown', onKey)
  }, [])
}

/** While a question is open, Esc cancels it and closes nothing else. */
export function useEscape(isOpen: boolean, cancel: () => void): void {
  useKeys({
    Escape(event) {
      if (!isOpen) return
      event.preventDefault()
      cancel()
    },
  })
}
