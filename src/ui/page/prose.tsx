// What people and agents wrote, with the words that were searched for marked.
import type { Range } from '../../model/search/snippet.ts'
import { Marked } from './text.tsx'

interface TextProps {
  text: string
  /** Gives what to mark in a text: in order, and not overlapping. */
  find?: ((text: string) => Range[]) | undefined
}

const FENCE = /^ *```.*\n?/m
const INLINE = /(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+)/m

export function WithMatches({ text, find }: TextProps) {
  return <Marked text={text} ranges={find?.(text) ?? []} />
}

/** The little Markdown that makes a reply readable: code, bold and headings. It builds elements, and never parses HTML. */
export function Prose({ text, find }: TextProps) {
  const plain = (piece: string) => <WithMatches text={piece} find={find} />
  // Splitting leaves what was fenced or matched at the odd places.
  const inline = (piece: string, index: number) => {
    if (index % 2 === 0) return plain(piece)
    if (piece.startsWith('`')) return <code>{plain(piece.slice(1, -1))}</code>
    return <strong>{plain(piece.startsWith('#') ? piece.replace(/^#+ /, '') : piece.slice(2, -2))}</strong>
  }
  const block = (piece: string, index: number) =>
    index % 2 === 1 ? (
      <pre>{plain(piece.trimEnd())}</pre>
    ) : (
      piece.trim() && <p>{piece.trim().split(INLINE).map(inline)}</p>
    )
  return <>{text.split(FENCE).map(block)}</>
}
