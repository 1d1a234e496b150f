// Drops the tokens that a formatter adds or removes: trailing commas, semicolons, and brackets that change nothing.
import type { Language } from './languages.ts'

/** From the loosest to the tightest. */
const OPERATORS = [
  ',',
  '= => := : ? if else for lambda yield ...',
  '|| or ??',
  '&& and',
  'not',
  '== != === !== < > <= in is instanceof as satisfies',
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
const UNARY = BINDING.get('!') ?? 0
const MOST_NESTED = 200

/** It ends a value, so a `(` after it begins a call. */
const endsValue = (token = ''): boolean =>
  /^[\w$\x80-\xff"'`)\]]/.test(token) && !KEYWORD.test(token) && !token.endsWith('${')

export function withoutOptional(all: string[], language: Language): string[] {
  const kept: string[] = []
  let at = 0

  /** Takes tokens up to the closing bracket. Gives the binding of the loosest operator among them. */
  function group(opener: string, depth: number): number {
    const start = kept.length
    let [loosest, commas] = [Number.POSITIVE_INFINITY, 0]
    for (let token = all[at++]; token !== undefined && token !== CLOSERS.get(opener); token = all[at++]) {
      const last = kept.length > start ? kept.at(-1) : undefined
      if (CLOSERS.has(token) && depth < MOST_NESTED) {
        loosest = Math.min(loosest, nested(token, last, depth + 1))
        continue
      }
      // Python's `(a,)` is not `(a)`.
      const isTuple = language.isIndented && opener === '(' && commas === 0 && !endsValue(kept[start - 2])
      if (isOptional(token, opener, last) && !(token === ',' && isTuple)) continue
      if (token === ',') commas++
      const isSign = !endsValue(last) && /^[-+*&]$/.test(token) && all[at - 2] !== '}'
      if (token !== '.' && token !== '?.') loosest = Math.min(loosest, isSign ? UNARY : (BINDING.get(token) ?? loosest))
      const isKey =
        language.isScript && opener === '{' && /^[:(?]$/.test(all[at] ?? '') && last !== '?' && last !== 'case'
      kept.push(isKey ? token.replace(/^""(?=[\w$]+$)/, '') : token)
    }
    return loosest
  }

  /** Gives the binding that it adds to the group around it, which is none while it keeps its brackets. */
  function nested(opener: string, last: string | undefined, depth: number): number {
    const [start, before] = [kept.length, all[at - 2]]
    kept.push(opener)
    const binding = group(opener, depth)
    const size = kept.length - start - 1
    if (language.isScript && opener === '{' && size === 1 && kept.at(-1) === '"" ') {
      // JSX's `{" "}`.
      kept.length = start
    } else if (size > 0 && isNeedless(opener, before === ';' ? undefined : last, binding)) {
      kept.splice(start, 1)
      return binding
    } else if (size === 0 && opener === '(' && isEmptyOptional(start)) kept.length = start
    else kept.push(CLOSERS.get(opener) ?? '')
    return Number.POSITIVE_INFINITY
  }

  function isNeedless(opener: string, last: string | undefined, binding: number): boolean {
    if (opener === '{') return language.dropsBraces === true && (last === '=>' || last === '|' || last === '||')
    if (opener !== '(' || endsValue(last)) return false
    // A condition's brackets are needed, and say nothing.
    if (/^(?:if|elif|while|for|return|async)$/.test(last ?? '') && !BINDING.has(all[at] ?? '')) return true
    const [left = 0, right = 0] = [last, all[at]].map((token = '') => BINDING.get(token))
    if (binding === 1)
      return left <= 2 && last !== ',' && (last !== undefined || all[at] === '=') && all[at] !== ',' && right < 7
    // `a && (b && c)` is `a && b && c`, but `a - (b - c)` is not `a - b - c`.
    return (left <= 4 ? binding >= left : binding > left) && binding >= right
  }

  /** As in `new Map()` and `class A():`. */
  const isEmptyOptional = (start: number): boolean => kept[start - 2] === (language.isScript ? 'new' : 'class')

  function isOptional(token: string, opener: string, last: string | undefined): boolean {
    const next = all[at] ?? ''
    if (token === ';') return language.dropsSemicolons ? opener !== '(' || last === undefined : isLastOfJump(next)
    if (token === '|' || token === '&')
      return !!language.hasMembers && (last === undefined || /^(?:[=:<,]|=>|extends|as)$/.test(last))
    if (token !== ',') return false
    // A match arm in braces needs none.
    return /^[)\]}>]$/.test(next) || (opener === '{' && !!(language.hasMembers || language.dropsBraces))
  }

  /** Rust's `{ return x }` is given a semicolon. */
  function isLastOfJump(next: string): boolean {
    const statement = kept.slice(-40).join(' ')
    return !!language.dropsBraces && next === '}' && /\b(?:return|break|continue)\b[^;{}]*$/.test(statement)
  }

  group('', 0)
  return kept
}
