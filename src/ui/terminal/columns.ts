// Text measured in a terminal's columns, where a Han character or an emoji takes two and an accent none.
import { eastAsianWidth } from 'get-east-asian-width'

const NARROW = /^[ -~\u00a1-\u02ff…·↳✓✗●○▌]*$/
/** Han, Hangul and their marks: each is one unit of text, and two columns. */
const WIDE = /[\u3001\u3002\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]+/g

let segmenter: Intl.Segmenter | undefined

/** What a reader takes for single characters. The segmenter is slow to load, so it is kept for text that needs it. */
export function graphemes(text: string): string[] {
  if (
    /^[ -\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u22ff\u2500-\u25ff\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]*$/.test(
      text,
    )
  )
    return [...text]
  segmenter ??= new Intl.Segmenter()
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

function widthOfGrapheme(grapheme: string): number {
  const code = grapheme.codePointAt(0) ?? 0
  if (code < 0x300 && grapheme.length === 1) return 1
  if ((code >= 0x4e00 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3)) return 2
  if (code !== 0xad && /^[\p{Mn}\p{Cf}]/u.test(grapheme)) return 0
  const isFlag = code >= 0x1f1e6 && code <= 0x1f1ff
  return isFlag || grapheme.includes('\ufe0f') ? 2 : eastAsianWidth(code)
}

export function widthOf(text: string): number {
  const rest = text.replace(WIDE, '')
  if (NARROW.test(rest)) return 2 * text.length - rest.length
  return graphemes(text).reduce((sum, each) => sum + widthOfGrapheme(each), 0)
}

/** At most `width` columns, ending in an ellipsis if something was left out. */
export function fitted(text: string, width: number): string {
  if (2 * text.length <= width || widthOf(text) <= width) return text
  if (width > 0 && NARROW.test(text)) return `${text.slice(0, width - 1)}…`
  let [kept, used] = ['', 1]
  for (const grapheme of graphemes(text)) {
    used += widthOfGrapheme(grapheme)
    if (used > width) break
    kept += grapheme
  }
  return width > 0 ? `${kept}…` : ''
}

/** As `fitted`, but the end is what stays. */
export function fittedEnd(text: string, width: number): string {
  if (widthOf(text) <= width) return text
  let [kept, used] = ['', 1]
  for (const grapheme of graphemes(text).reverse()) {
    used += widthOfGrapheme(grapheme)
    if (used > width) break
    kept = grapheme + kept
  }
  return width > 0 ? `…${kept}` : ''
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)))
}
