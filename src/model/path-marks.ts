// Which `*`, `_` and `\` of a reply belong to a glob or a Windows path. Markdown would take them for its own, and drop them.
// Where it could be either, the mark is kept: a stray star is harmless, and a glob without one means something else.

const WINDOWS_ROOT = /(?<![A-Za-z\d])[A-Za-z]:\\|^\W?(?:\\\\\w|(?:\.{1,2}|~|%\w+%)\\)/
/** A backslash that escapes nothing, or one before `.env` or `*.ts`. */
const WINDOWS_SEPARATOR = /\\[A-Za-z\d]|\w\\\*{0,2}\.[A-Za-z]/
/** As in `C:\Program Files (x86)\_tools`. */
const SPACES_IN_FOLDER = 2

/** A gap between paragraphs, a code span, a backslash with what it may escape, or a run of marks. */
const PIECES = /\n[ \t]*\n|(?<!`)(`+)(?!`)[^`\n]*\1(?!`)|\\[\\`]?|\*+|_+/g
const SEPARATOR = /[/\\]/
const EXTENSION = /^\.[A-Za-z\d{[*]/
const WORD = /[A-Za-z\d]/
/** No bold path is longer. */
const BOLD_CHARS = 200

/** Their offsets in `text`. */
export function pathMarksIn(text: string): Set<number> {
  const kept = text.includes('\\') ? windowsSeparators(text) : new Set<number>()
  let open = { italic: 0, bold: 0 }
  let escaped = -1
  for (const { 0: piece, index } of text.matchAll(PIECES)) {
    if (piece[0] === '\n') open = { italic: 0, bold: 0 }
    if (piece === '\\' && !kept.has(index)) escaped = index + 1
    if (!/^[*_]/.test(piece) || index === escaped) continue
    const end = index + piece.length
    const [before, after] = [text.charAt(index - 1), text.slice(end, end + BOLD_CHARS)]
    const isKept =
      piece[0] === '_'
        ? SEPARATOR.test(before) ||
          SEPARATOR.test(after.charAt(0)) ||
          kept.has(index - 1) ||
          /^\*(?:\.\w|[ ,])/.test(after)
        : piece === '*'
          ? isWildcard(before, after, open.italic > 0)
          : piece === '**' && isGlobstar(before, after, open.bold > 0)
    if (isKept) for (let at = index; at < end; at++) kept.add(at)
    else if (piece[0] === '*') {
      const step = (count: number): number =>
        count > 0 && /\S/.test(before) ? count - 1 : count + Number(/^\S/.test(after))
      if (piece.length !== 2) open.italic = step(open.italic)
      if (piece.length !== 1) open.bold = step(open.bold)
    }
  }
  return kept
}

function isWildcard(before: string, after: string, isInItalics: boolean): boolean {
  if (SEPARATOR.test(before) || /^(?:\/|\\\w)/.test(after) || EXTENSION.test(after)) return true
  return !isInItalics && (/[\w.-]/.test(before) || /^[_-][A-Za-z\d]/.test(after))
}

/** A folder, a dotfile and a slash command are often in bold, and look much the same. */
function isGlobstar(before: string, after: string, isInBold: boolean): boolean {
  const next = after.charAt(0)
  if (SEPARATOR.test(before) && (SEPARATOR.test(next) || EXTENSION.test(after))) return true
  if (isInBold && /\S/.test(before)) return false
  if (SEPARATOR.test(before)) return !/[\p{L}\p{N}`]/u.test(next)
  if (SEPARATOR.test(next)) return !/^(?:(?!\*\*).)*[^\s/\\*]\*\*(?![/\\\w])/.test(after)
  return WORD.test(before) && WORD.test(next)
}

function windowsSeparators(text: string): Set<number> {
  const kept = new Set<number>()
  let wordsLeft = 0
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    const isRooted = WINDOWS_ROOT.test(word)
    const goesOn = wordsLeft-- > 0 && /^[^\\]+\\/.test(word)
    if (isRooted || goesOn) wordsLeft = SPACES_IN_FOLDER
    else if (!WINDOWS_SEPARATOR.test(word)) continue
    // No path has a `|`, and in a table it must stay escaped.
    for (const separator of word.matchAll(/\\(?!\|)/g)) kept.add(index + separator.index)
  }
  return kept
}
