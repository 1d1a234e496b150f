// The values of `needs`, `links` and `files`, in the ways that people write a list.
import type { Line } from './lines.ts'

/** A comma inside braces belongs to its glob. */
const ITEM = /(?:\{[^{}]*\}|[^,])+/g

/** The items of the list that begins at `lines[at]`, or undefined when its bracket never closes. */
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
export function cleanGlob(glob: string): string {
  const negation = /^!(?!\()/.test(glob) ? '!' : ''
  const segments = glob
    .slice(negation.length)
    .replace(/\\(?![[\](){}])/g, '/')
    .split('/')
  const path = segments.filter((segment) => segment !== '' && segment !== '.').join('/') || '**'
  const isGlobOfFolders = segments.at(-1) === '' && /[*?]/.test(path) && !path.endsWith('**')
  return negation + path + (isGlobOfFolders ? '/**' : '')
}
