// Edits as coloured lines. A long diff is drawn in parts.
import { useState } from 'preact/hooks'
import { clip } from '../../model/text.ts'
import type { EditedFile } from '../../model/work/work.ts'
import type { Row } from './diff-rows.ts'

const ROWS_AT_ONCE = 1000
/** A longer line is generated, and would fill many screens. */
const LINE_CHARS = 2000

type LineCounts = Pick<EditedFile, 'added' | 'removed'>

/** Null where none of them is known. */
export function totalCounts(all: LineCounts[]): LineCounts {
  const total = (side: keyof LineCounts): number | null =>
    all.some((each) => each[side] !== null) ? all.reduce((sum, each) => sum + (each[side] ?? 0), 0) : null
  return { added: total('added'), removed: total('removed') }
}

export function Counts({ added, removed }: LineCounts) {
  return (
    <span class="line-counts">
      {added !== null && <span class="tone-done">+{added}</span>}{' '}
      {removed !== null && <span class="tone-blocked">−{removed}</span>}
    </span>
  )
}

export function Diff({ rows }: { rows: Row[] }) {
  const [shown, setShown] = useState(ROWS_AT_ONCE)
  return (
    <div class="diff">
      {rows.slice(0, shown).map((row, index) => (
        <Line key={index} {...row} />
      ))}
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more ({rows.length - shown} left)
        </button>
      )}
    </div>
  )
}

function Line({ kind, text, line }: Row) {
  const [isWhole, setWhole] = useState(false)
  return (
    <p class={kind} data-line={line}>
      {isWhole ? text : clip(text, LINE_CHARS)}
      {!isWhole && text.length > LINE_CHARS && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          Show the whole line
        </button>
      )}
    </p>
  )
}
