// Which key presses are the page's own.

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches('input, select, textarea')
}

/** Not one of the browser's shortcuts, and not text for a field. */
export function isShortcut(event: KeyboardEvent): boolean {
  // Some keyboards need AltGr, which reports Ctrl and Alt together, for a bracket.
  return !event.metaKey && event.ctrlKey === event.altKey && !isTyping(event)
}
