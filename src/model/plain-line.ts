// The start of a reply as one line. `find` and `status` show these, and cannot wait for the Markdown parser to load.
import { pathMarksIn } from './path-marks.ts'
import { inert, oneLine } from './text.ts'

/** Each is hidden as a control character, of which inert text has none, while the Markdown around it is removed. */
const MARKS = '*_\\[]<>~#`|-'
const FIRST_CONTROL = 0x0e
const hidden = (text: string): string =>
  text.replace(/[*_\\[\]<>~#`|-]/g, (mark) => String.fromCharCode(FIRST_CONTROL + MARKS.indexOf(mark)))
const restored = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => MARKS[control.charCodeAt(0) - FIRST_CONTROL] ?? control)

// The text may have been cut anywhere, and then ends in an ellipsis.
const FENCED =
  /^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`\n]*$)|~{3,}).*([\s\S]*?)(?:^[ \t>]*\1[`~]*[ \t]*$|`*(?=…?(?![\s\S])))/gm
const ESCAPE_OR_CODE = /\\([*_\\[\]<>~#`|.!()+-])|(?<!`)(`+)(?!`)(.+?)(?:(?<!`)\2(?!`)|(?=…(?![\s\S])))/g
const RULE = /^[ \t]*(?:[-=*_|:][ \t]*){3,}$/gm
const QUOTE = /^[ \t]*(?:>[ \t]?)+/gm
const HEADING = /^[ \t]*#{1,6}[ \t]+(.*)$/gm
const LINK = /(?:!|(?<![\w\]]))\[((?:[^[\]\n]|\[[^[\]\n]*\])*)\]\(((?:[^()\n]|\([^()\n]*\))*)(?:\)|(?=…$))/g
const ADDRESS = /<(https?:\/\/[^\s<>]+)>/g
const EMPHASIS = /(\*\*|~~|\*)(?=[^\s*]|\*+[^\s*])(.+?)(?<=\S)\1(?!\*)/gs
const UNDERSCORED = /(?<![\p{L}\p{N}_])(?!__\w+__(?!\w))(__?)(?=[^\s_])(.+?)(?<=[^\s_])\1(?![\p{L}\p{N}_])/gsu
/** Bold, or a link, whose end was cut off. */
const LEFT_OPEN = /(?<!\S)\*\*\[?(?=(?!\s)[^*]*\*?…$)/

export const plainLine = (markdown: string): string => oneLine(plainText(markdown))

/** Without its marks. Code, globs and paths stay as written. For a few pages at most. */
export function plainText(markdown: string): string {
  const text = inert(markdown).replace(FENCED, (_, _fence, code: string) => hidden(code))
  const kept = pathMarksIn(text)
  const lines = text
    .replace(/[*_\\]/g, (mark, at: number) => (kept.has(at) ? hidden(mark) : mark))
    .replace(ESCAPE_OR_CODE, (_, escaped?: string, _ticks?: string, code = '') => hidden(escaped ?? code))
    .replace(QUOTE, '')
    .replace(RULE, '')
    .replace(LINK, (_, words: string, address: string) => words || hidden(address))
    .replace(ADDRESS, (_, address: string) => hidden(address))
    .replace(HEADING, (_, title: string) => `${title.trimEnd()}${/[:.!?…][*_\s]*$/.test(title) ? '' : ':'}`)
  return restored(unstyled(lines).replace(LEFT_OPEN, ''))
}

function unstyled(text: string): string {
  const plain = text.replace(EMPHASIS, '$2').replace(UNDERSCORED, '$2')
  return plain === text ? text : unstyled(plain)
}
