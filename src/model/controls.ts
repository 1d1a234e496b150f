// Controls in code are spelled out and not dropped: a reader must see that it has them.

/** What a terminal would act on, or would use to show the text in another order. Not tabs. */
const CONTROL = /[^\P{Cc}\t]|[\p{Bidi_Control}\u2028\u2029]/gu

export function withControlsSpelled(line: string): string {
  const spelled = (unit: string): string => `<U+${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`
  return line.replace(/\r$/, '').replace(CONTROL, spelled)
}
