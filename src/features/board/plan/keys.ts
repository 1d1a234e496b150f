// The `key: value` lines of a plan. Each setter gives a warning's text when it cannot take the value.
import { LIMITS } from '../../../model/limits.ts'
import type { Line } from './lines.ts'
import type { Component, PlanNode } from './plan.ts'

const ORIGINS = new Map<string, PlanNode['from']>([
  ['agent', 'agent'],
  ['now', 'agent'],
  ['roadmap', 'roadmap'],
  ['backlog', 'roadmap'],
])

export const isNodeKey = (key: string): boolean => ['tech', 'by', 'from', 'horizon'].includes(key)

export function setOnNode(node: PlanNode, key: string, value: string): string | undefined {
  if (key === 'tech' || key === 'by') {
    node[key] = value || null
    return undefined
  }
  const origin = ORIGINS.get(value.toLowerCase())
  if (origin) node.from = origin
  return origin ? undefined : `${key}: takes agent or roadmap`
}

export function setOnComponent(component: Component, key: string, value: string): string | undefined {
  if (key === 'kind') {
    if (!/^[a-z][a-z-]*$/i.test(value)) return 'kind: takes one word, such as knowledge or human'
    component.kind = value.toLowerCase()
    return undefined
  }
  const url = value.replace(/^<(.*)>$/, '$1')
  if (!/^https?:\/\/[^\s"'<>]+$/i.test(url)) return 'url: takes one http or https address'
  component.url = url
  return undefined
}

export function setFiles(component: Component, items: string[]): string | undefined {
  if (items.some(({ length }) => length > LIMITS.globChars))
    return `files: takes globs of at most ${LIMITS.globChars} characters`
  // Each one multiplies the time that a match can take.
  if (items.some((item) => wildcardsIn(item) > LIMITS.globWildcards))
    return `files: takes globs with at most ${LIMITS.globWildcards} wildcards`
  const globs = [...new Set(items.map(cleanGlob))]
  const isOutside = (glob: string): boolean => /^!?(\.\.|~|[a-z]:)(\/|$)/i.test(glob)
  component.files = globs.filter((glob) => !isOutside(glob))
  const outside = globs.find(isOutside)
  if (outside) return `files: takes paths inside the repository, and "${outside}" is not one`
  const joined = globs.find((glob) => /(\*\*|\/)[\s;]+\S/.test(glob))
  return joined && `files: reads "${joined}" as one path: put commas between paths`
}

/** Of the alternatives in braces, only the one with most counts. */
function wildcardsIn(glob: string): number {
  const count = (text: string): number => text.match(/\*+|\+\(/g)?.length ?? 0
  const most = (_: string, inner: string): string => '*.'.repeat(Math.max(...inner.split(',').map(count)))
  return count(glob.replace(/\{([^{}]*)\}/g, most))
}

/** A comma inside braces belongs to its glob. */
const ITEM = /(?:\{[^{}]*\}|[^,])+/g

/** The items of the list that begins at `lines[at]`, however it is written. Undefined when its bracket never closes. */
export function listAt(lines: Line[], at: number): string[] | undefined {
  const first = lines[at]?.text ?? ''
  const parts = [first]
  if (first === '') {
    for (let next = lines[++at]; next?.kind === 'bullet'; next = lines[++at]) parts.push(next.text)
  } else if (first.startsWith('[') && !first.includes(']')) {
    while (!parts.at(-1)?.endsWith(']')) {
      const next = lines[++at]
      if (next?.kind !== 'prose') return undefined
      parts.push(next.text)
    }
  }
  const inner = parts.join(',').replace(/^`?\[(.*)\](?:[`.,;]|\s+[#(][^\]]*)?$/s, '$1')
  const items = (inner.match(ITEM) ?? []).map((item) => item.trim().replace(/^["'`“‘](.*)["'`”’]$/s, '$1'))
  return items.filter(Boolean)
}

/** One spelling for `src`, `src/`, `./src` and `/src`. The repository itself is `**`. */
function cleanGlob(glob: string): string {
  const negation = /^!(?!\()/.test(glob) ? '!' : ''
  const segments = glob
    .slice(negation.length)
    .replace(/\\(?![[\](){}])/g, '/')
    .split('/')
  const path = segments.filter((segment) => segment !== '' && segment !== '.').join('/') || '**'
  const isGlobOfFolders = segments.at(-1) === '' && /[*?]/.test(path) && !path.endsWith('**')
  return negation + path + (isGlobOfFolders ? '/**' : '')
}
