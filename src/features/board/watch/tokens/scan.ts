// Splits code into tokens, each in one spelling. It is no parser: where it errs, a formatter's run looks like an edit.
import type { Language } from './languages.ts'

/** These stand for a change of indentation. */
const [INDENT, DEDENT] = ['\x02', '\x03']

const SPACE = /(?:[ \t\n\r\f]|\\\n)+/y
const NUMBER = /0[xob][\da-f_]+\w*|(?:\d[\d_]*(?:\.(?![.a-df-z_])\d*)?|(?<![\w.)\]])\.\d+)(?:e[+-]?\d+)?/iy
const WORD = /[\w$\x80-\xff]+/y
// No token has two `>`, since they may close two lists of types.
const SIGN = /\.\.\.|[=!]==?|=>|->|[<>]=|<<|&&|\|\||\?\?|\?\.|\*\*|\+\+|--|:=|::|[\s\S]/y
const PATTERN = /\/(?![*>])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/y
const TEMPLATE_TEXT = /[`}](?:[^`\\$]|\\[\s\S]|\$(?!\{))*(?:`|\$\{|$)/y
const BEFORE_PATTERN = /^(?:[(,=:[!?{;]|&&|\|\||\?\?|=>|return|case)$/
const BEFORE_STRING = /^(?:case|from|import|return|in|of|typeof|else|throw|is|if|and|or|not)$/
const OPENS_BLOCK = /^(?:if|elif|else|for|while|try|except|finally|with|def|class|async)$/
const COLOUR = /#[\da-f]{3,8}\b/iy

export function scan(text: string, language: Language): { tokens: string[]; comments: string[] } {
  const [tokens, comments]: [string[], string[]] = [[], []]
  /** The brackets that are open, with `$` for a template's. */
  const open: string[] = []
  const indents = [0]
  let [at, isLineStart, opensBlock] = [0, true, false]
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at
    if (!pattern.test(text)) return undefined
    const found = text.slice(at, pattern.lastIndex)
    at = pattern.lastIndex
    return found
  }
  function next(): string {
    const last = tokens.at(-1) ?? ';'
    if (language.isScript && (text[at] === '`' || (text[at] === '}' && open.at(-1) === '$'))) {
      if (text[at] === '}') open.pop()
      const part = take(TEMPLATE_TEXT) ?? take(SIGN) ?? ''
      if (part.endsWith('${')) open.push('$')
      return `\`${part}`
    }
    const isApostrophe = text[at] === "'" && /\w/.test(text[at - 1] ?? '') && !BEFORE_STRING.test(last)
    const string = isApostrophe ? undefined : take(language.string)
    if (string) return plainString(string, language)
    const pattern = language.isScript && text[at] === '/' && BEFORE_PATTERN.test(last) && take(PATTERN)
    if (pattern) return pattern.replace(/[a-z]+$/, (flags) => [...flags].sort().join(''))
    const colour = language.isStyle && take(COLOUR)
    if (colour) return colour.toLowerCase()
    const number = take(NUMBER)
    if (number) return plainNumber(number, language)
    const token = take(WORD) ?? take(SIGN) ?? ''
    if ('([{'.includes(token)) open.push(token)
    else if (')]}'.includes(token) && open.at(-1) !== '$') open.pop()
    return token
  }
  while (at < text.length) {
    const space = take(SPACE)
    const comment = space ? undefined : take(language.comment)
    if (space && language.isIndented) isLineStart ||= /(?<!\\)\n/.test(space)
    // `a .b` is another selector than `a.b`.
    if (space && language.isStyle && /^[\w)\]&][.[][a-z_]/i.test(text[at - space.length - 1] + text.slice(at, at + 2)))
      tokens.push(' ')
    const words = comment?.replace(/[ \t\n*/#]+/g, '')
    if (words) comments.push(words)
    if (space || comment) continue
    // A block may also follow its colon, on the same line.
    const startsStatement: boolean =
      !!language.isIndented && open.length === 0 && (isLineStart || (opensBlock && tokens.at(-1) === ':'))
    if (startsStatement) tokens.push(';', ...indentation(indents, at - text.lastIndexOf('\n', at) - 1))
    isLineStart = false
    tokens.push(next())
    if (startsStatement) opensBlock = OPENS_BLOCK.test(tokens.at(-1) ?? '')
  }
  return { tokens, comments }
}

/** The marks for a line that starts at `column`. `indents` has the columns of the open blocks. */
export function indentation(indents: number[], column: number): string[] {
  const marks: string[] = []
  for (; column < (indents.at(-1) ?? 0); indents.pop()) marks.push(DEDENT)
  if (column === (indents.at(-1) ?? 0)) return marks
  indents.push(column)
  return [...marks, INDENT]
}

function plainString(string: string, { isStyle, hasCharacters }: Language): string {
  const [, prefix = '', quote = '', body = ''] = /^(\w*)("""|'''|.)(.*)\2$/s.exec(string) ?? []
  if (isStyle && /^\w+$/.test(body)) return body
  // A docstring is indented with its code.
  const text = quote.length === 3 ? body.replace(/\s+/g, ' ').trim() : body
  const plainEscape = (code: string): string => (code.length > 2 ? code.toLowerCase() : code.replace(/\\(?=["'])/, ''))
  const plain = text.replace(/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|.)/gs, plainEscape)
  return `${hasCharacters ? quote : '"'}${prefix.toLowerCase().replace('u', '')}"${plain}`
}

function plainNumber(number: string, { isScript, isStyle }: Language): string {
  const lower = number.toLowerCase()
  if (/^0[xob]/.test(lower)) return lower
  const plain = lower
    .replace(/^\./, '0.')
    .replace('e+', 'e')
    .replace(/(\.\d*?)0+(?=e|$)/, '$1')
  // Elsewhere the point makes it a number of another type.
  return isScript || isStyle ? plain.replace(/\.(?=e|$)/, '') : plain
}
