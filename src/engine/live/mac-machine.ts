// On macOS each question costs a program, so a snapshot asks for all at once, and a watcher keeps the answers.
import type { Machine, ProcessView, Watch } from '../../system/machine.ts'
import { KeptTable } from '../../system/processes/mac/kept-table.ts'
import { type MacTable, macTable } from '../../system/processes/mac/table.ts'
import { processView } from '../../system/processes/view.ts'
import { paneBatches } from '../../terminals/tmux-batch.ts'

export function macMachine(watch: Watch | undefined): Machine {
  if (watch?.kept) return watch.kept.next()
  const terminalsOf = paneBatches()
  const machineOf = (table: MacTable): Machine => {
    let view: ProcessView | undefined
    return { ...table, ...terminalsOf(table), view: () => (view ??= processView('darwin')) }
  }
  if (!watch) return machineOf(macTable())
  const tables = new KeptTable(watch)
  watch.kept = { next: () => machineOf(tables.next()), isPollDue: () => tables.isPollDue() }
  return watch.kept.next()
}
