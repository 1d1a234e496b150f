// Edits as coloured lines. A long diff is drawn in parts.
import { useMemo, useState } from 'preact/hooks'
import type { Range } from '../../model/search/snippet.ts'
import { clip } from '../../model/text.ts'
import type { EditedFile } from '../../model/work/work.ts'
import type { Find } from '../markdown/blocks.ts'
import { isOfFile, type Row } from './diff-rows.ts'
import { Marked } from './text.tsx'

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

/** Whatever `find` matches is drawn, however far down or along. It stays when `find` goes. */
export function Diff({ rows, find }: { rows: Row[]; find?: Find | undefined }) {
  const matches = useMemo(() => rows.map((row) => (find && isOfFile(row) ? find(row.text) : [])), [rows, find])
  const [asked, setShown] = useState(ROWS_AT_ONCE)
  const shown = Math.max(asked, matches.findLastIndex(({ length }) => length > 0) + 1)
  if (shown > asked) setShown(shown)
  return (
    <div class="diff">
      {rows.slice(0, shown).map((row, index) => (
        <Line key={index} {...row} matches={matches[index] ?? []} />
      ))}
      {rows.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more ({rows.length - shown} left)
        </button>
      )}
    </div>
  )
}

function Line({ kind, text, line, matches }: Row & { matches: Range[] }) {
  const [isAsked, setWhole] = useState(false)
  const isWhole = isAsked || matches.length > 0
  if (isWhole && !isAsked && text.length > LINE_CHARS) setWhole(true)
  return (
    <p class={kind} data-line={line}>
      {isWhole ? <Marked text={text} ranges={matches} /> : clip(text, LINE_CHARS)}
      {!isWhole && text.length > LINE_CHARS && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          Show the whole line
        </button>
      )}
    </p>
  )
}
