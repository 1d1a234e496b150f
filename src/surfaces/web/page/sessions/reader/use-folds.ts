// Which rows are unfolded. It is kept here, since a row leaves the page when it scrolls out of view.
import { useMemo, useState } from 'preact/hooks'
import type { Message } from '../../../../../model/session.ts'
import { type Row, rowsOf } from './rows.ts'

export interface Folds {
  rows: Row[]
  /** Keys, the latest last. */
  unfolded: ReadonlySet<string>
  isOpen(row: Row): boolean
  toggle(row: Row): void
  unfold(keys: string[]): void
  /** Unfolds a message until the next is revealed, so that going through matches leaves nothing open behind. */
  reveal(name: string): void
}

export function useFolds(messages: Message[], names: string[]): Folds {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set())
  const [revealed, reveal] = useState<string | undefined>(undefined)
  const unfolded = useMemo(() => (revealed ? new Set([...chosen, revealed]) : chosen), [chosen, revealed])
  const rows = useMemo(() => rowsOf(messages, names, unfolded), [messages, names, unfolded])
  const isOpen = ({ key, run }: Row): boolean => run?.isOpen ?? unfolded.has(key)

  function toggle(row: Row): void {
    const next = new Set(unfolded)
    if (row.inRun) next.add(row.inRun)
    if (!isOpen(row)) next.add(row.key)
    else for (const key of [row.key, ...names.slice(row.index, row.run?.end ?? row.index)]) next.delete(key)
    setChosen(next)
    reveal(undefined)
  }
  return {
    rows,
    unfolded,
    isOpen,
    toggle,
    reveal,
    unfold: (keys) => setChosen((before) => new Set([...before, ...keys])),
  }
}
