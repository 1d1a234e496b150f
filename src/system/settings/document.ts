// A settings file as text and as a tree. Comments, trailing commas and a BOM are allowed. Adding an item and removing it
// are exact inverses, which jsonc-parser's own `modify` is not: it reformats the neighbours and drops comments.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js'

export type { Node }
export type Path = (string | number)[]

export function parseSettings(text: string): Node {
  const errors: ParseError[] = []
  // A space keeps the offsets.
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true })
  const [error] = errors
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&')
    throw new Error(
      `it is not valid JSON (line ${text.slice(0, error.offset).split('\n').length}: ${cause.toLowerCase()})`,
    )
  }
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object')
  return root
}

export const itemsOf = (node: Node | undefined): Node[] => node?.children ?? []

export const keyOf = (property: Node): string => property.children?.[0]?.value

/** The value at `path`. Which of two equal keys counts depends on the reader, so those are refused. */
export function nodeAt(node: Node | undefined, [step, ...rest]: Path): Node | undefined {
  if (step === undefined || !node) return node
  if (typeof step === 'number') return nodeAt(itemsOf(node)[step], rest)
  const [property, again] = node.type === 'object' ? itemsOf(node).filter((each) => keyOf(each) === step) : []
  if (again) throw new Error(`it has the key "${step}" twice`)
  return nodeAt(property?.children?.[1], rest)
}

interface Token {
  start: number
  end: number
  text: string
}

const endOf = (node: Node): number => node.offset + node.length

/** The commas and comments between two items, or between an item and a bracket. */
function tokensIn(text: string, from: number, to: number): Token[] {
  const scanner = createScanner(text.slice(from, to))
  const tokens: Token[] = []
  while (from + scanner.getPosition() < to) {
    scanner.scan()
    const [start, end] = [from + scanner.getTokenOffset(), from + scanner.getPosition()]
    if (text.slice(start, end).trim()) tokens.push({ start, end, text: text.slice(start, end) })
  }
  return tokens
}

function indentAt(text: string, offset: number): string {
  const before = text.slice(0, offset)
  return /^[ \t]*/.exec(before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1))?.[0] ?? ''
}

export function insideOf(text: string, container: Node): string {
  return text.slice(container.offset + 1, endOf(container) - 1)
}

export function withInside(text: string, container: Node, inside: string): string {
  return text.slice(0, container.offset + 1) + inside + text.slice(endOf(container) - 1)
}

/** Adds a last item in the file's own style. Only an empty container's white space is lost. */
export function appended(text: string, container: Node, value: unknown, key?: string): string {
  const newline = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n'
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const inside = insideOf(text, container)
  const last = itemsOf(container).at(-1)
  const outer = indentAt(text, container.offset)
  const indent =
    (last && indentAt(text, last.offset).length > outer.length && indentAt(text, last.offset)) || outer + unit
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `
  const spread = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', newline + indent)
  const compact = label + JSON.stringify(value)
  if (!inside.trim()) {
    const isOneLine = container.parent && !/[\r\n]/.test(text.trim())
    return withInside(text, container, isOneLine ? compact : spread + newline + outer)
  }
  const from = last ? endOf(last) : container.offset + 1
  const tokens = tokensIn(text, from, endOf(container) - 1)
  const at = tokens.at(-1)?.end ?? from
  const hasTrailingComma = tokens.some((token) => token.text === ',')
  const item = (/[\r\n]/.test(inside) ? spread : compact) + (hasTrailingComma ? ',' : '')
  return text.slice(0, from) + (last && !hasTrailingComma ? ',' : '') + text.slice(from, at) + item + text.slice(at)
}

/** Removes an array's item or an object's property, with one comma and the white space before it. Comments around it stay. */
export function without(text: string, container: Node, item: Node): string {
  const items = itemsOf(container)
  const [previous, next] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]]
  const from = previous ? endOf(previous) : container.offset + 1
  const before = tokensIn(text, from, item.offset)
  const after = tokensIn(text, endOf(item), next?.offset ?? endOf(container) - 1)
  const comma = [...after, ...before].find((token) => token.text === ',')
  // What follows on the item's line must not slide into a line comment.
  const keepsLine = before.at(-1)?.text.startsWith('//') && !/^,?[\r\n]/.test(text.slice(endOf(item)))
  const start = keepsLine ? item.offset : (before.at(-1)?.end ?? from)
  const cuts = [{ start, end: endOf(item) }, ...(comma ? [comma] : [])].sort((a, b) => b.start - a.start)
  return cuts.reduce((rest, cut) => rest.slice(0, cut.start) + rest.slice(cut.end), text)
}
