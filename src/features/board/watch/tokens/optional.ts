// Drops the tokens that a formatter adds or removes: trailing commas, semicolons, and brackets that change nothing.
import type { Language } from './languages.ts'

/** From the loosest to the tightest. */
const OPERATORS = [
  ',',
  '= => := : ? if else for lambda yield ...',
  '|| or ??',
  '&& and',
  'not',
  '== != === !== < > <= >= in is instanceof as satisfies',
  '|',
  '^',
  '&',
  '<<',
  '+ -',
  '* / %',
  '! ~ typeof void delete await new **',
  '. ?. ( [',
]
const BINDING = new Map(OPERATORS.flatMap((signs, index) => signs.split(' ').map((sign) => [sign, index + 1] as const)))
const KEYWORD =
  /^(?:return|yield|await|async|in|of|is|if|elif|else|while|for|with|as|assert|del|except|raise|throw|case|not|and|or|typeof|void|delete|default|extends|import|print)$/
const CLOSERS = new Map([...'([{'].map((opener, index) => [opener, ')]}'[index]]))
const [LIST = 0, ASSIGNMENT = 0, LOGICAL = 0, UNARY = 0] = [',', '=', '&&', '!'].map((sign) => BINDING.get(sign))
const TIGHTEST = OPERATORS.length
const MOST_NESTED = 200

/** It ends a value, so a `(` after it begins a call. */
const endsValue = (token = ''): boolean =>
  /^[\w$\x80-\xff"'`)\]]/.test(token) && !KEYWORD.test(token) && !token.endsWith('${')

export function withoutOptional(all: string[], language: Language): string[] {
  const kept: string[] = []
  let at = 0

  /** Zero for a token that is no operator. */
  function bindingAt(index: number): number {
    const isShift = all[index] === '>' && (all[index - 1] === '>' || all[index + 1] === '>')
    return BINDING.get(isShift ? '<<' : (all[index] ?? '')) ?? 0
  }

  /** Takes tokens up to the closing bracket. Gives the binding of the loosest operator among them. */
  function group(opener: string, depth: number): number {
    const start = kept.length
    // Python's `(a,)` is not `(a)`.
    let isTuple = language.isIndented && opener === '(' && !endsValue(all[at - 2]) && all[at - 2] !== 'import'
    let loosest = TIGHTEST
    for (let token = all[at++]; token !== undefined && token !== CLOSERS.get(opener); token = all[at++]) {
      const last = kept.length > start ? kept.at(-1) : undefined
      if (CLOSERS.has(token) && depth < MOST_NESTED) {
        loosest = Math.min(loosest, nested(token, opener, depth + 1))
      } else if (!isOptional(token, opener, last) || (token === ',' && isTuple)) {
        if (token === ',') isTuple = false
        const isSign = !endsValue(last) && /^[-+*&]$/.test(token) && all[at - 2] !== '}'
        loosest = Math.min(loosest, isSign ? UNARY : bindingAt(at - 1) || TIGHTEST)
        kept.push(isKey(opener) ? token.replace(/^""(?=[\w$]+$)/, '') : token)
      }
    }
    return loosest
  }

  /** Gives the binding that it adds to the group `around` it, which is none while it keeps its brackets. */
  function nested(opener: string, around: string, depth: number): number {
    const [start, from] = [kept.length, at - 1]
    kept.push(opener)
    const binding = group(opener, depth)
    const size = kept.length - start - 1
    const isJsxSpace = language.isScript && opener === '{' && size === 1 && kept.at(-1) === '"" '
    // As in `new Map()` and `class A():`.
    const isEmptyList = size === 0 && opener === '(' && kept[start - 2] === (language.isScript ? 'new' : 'class')
    if (isJsxSpace || isEmptyList) kept.length = start
    else if (size === 0 || !isNeedless(from, around, binding)) kept.push(CLOSERS.get(opener) ?? '')
    else {
      kept.splice(start, 1)
      return binding
    }
    return TIGHTEST
  }

  /** For the brackets that open at `from`, and have just closed. */
  function isNeedless(from: number, around: string, binding: number): boolean {
    const [last = '', opener, first] = [all[from - 1], all[from], all[from + 1]]
    if (opener === '{') return !!language.dropsBraces && /^(?:=>|\|\|?)$/.test(last)
    if (opener !== '(' || endsValue(last)) return false
    if (language.isScript && first === '<') return true
    const [left, right] = [CLOSERS.has(last) ? 0 : bindingAt(from - 1), bindingAt(at)]
    // What follows a condition is another statement.
    if (language.isScript && /^(?:if|while|for)$/.test(last)) return false
    if (binding === LIST) {
      const isWhole = left <= ASSIGNMENT && right <= (all[at] === 'in' ? TIGHTEST : ASSIGNMENT) && all[at] !== '=>'
      return (
        isWhole &&
        (language.isScript ? around !== '(' && around !== '[' : around === '' && last !== ',' && all[at] !== ',')
      )
    }
    // `a && (b && c)` is `a && b && c`, but `a - (b - c)` is not `a - b - c`.
    return (left <= LOGICAL ? binding >= left : binding > left) && binding >= right
  }

  function isOptional(token: string, opener: string, last: string | undefined): boolean {
    const next = all[at] ?? ''
    if (token === ';') return language.dropsSemicolons || endsJump(next)
    if (token === '|' || token === '&') {
      return !!language.hasMembers && (last === undefined || /^(?:[=:<,]|=>|extends|as)$/.test(last))
    }
    if (token !== ',') return false
    if (/^[)\]}>]$/.test(next)) return true
    const isMember = language.hasMembers && (next === '[' || next === 'readonly' || /^[:?(<]$/.test(all[at + 1] ?? ''))
    // A match arm in braces needs none.
    return opener === '{' && !!(isMember || language.dropsBraces)
  }

  /** Whether the last token names a property. */
  function isKey(opener: string): boolean {
    const isNamed = all[at] === ':' || all[at] === '(' || (all[at] === '?' && all[at + 1] === ':')
    return !!language.isScript && opener === '{' && isNamed && bindingAt(at - 2) <= LIST && all[at - 2] !== 'case'
  }

  /** Rust's `{ return x }` is given a semicolon. */
  function endsJump(next: string): boolean {
    if (!language.dropsBraces || next !== '}') return false
    return /\b(?:return|break|continue)\b[^;{}]*$/.test(kept.slice(-40).join(' '))
  }

  group('', 0)
  return kept
}
