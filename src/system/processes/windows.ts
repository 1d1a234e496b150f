// Windows: one call lists every process, and a process is opened only for what else is asked of it.

import { memoizeByKey } from '../../model/memoize.ts'
import type { ProcessInfo, ProcessTable } from '../machine.ts'
import { splitCommandLine } from '../windows/command-line.ts'
import { type ProcessTree, terminalFinder } from '../windows/consoles.ts'
import { commandLineOf, fromParameters, ownerOf } from '../windows/process-details.ts'
import { listProcesses, type Row } from '../windows/process-list.ts'
import { ownUser } from '../windows/security.ts'

const SYSTEM = { listProcesses, ownUser, ownerOf, commandLineOf, fromParameters }
/** From 1601, where a FILETIME begins, to 1970. */
const EPOCH_MS = 11_644_473_600_000

export function windowsTable(system = SYSTEM): ProcessTable {
  let rows: Map<number, Row> | undefined
  let own: ProcessInfo[] | undefined
  const all = (): Map<number, Row> => (rows ??= new Map(system.listProcesses().map((row) => [row.pid, row])))

  const tree: ProcessTree = {
    parentOf({ parent, created }) {
      const row = all().get(parent)
      return row && row.created <= created ? row : undefined
    },
    childrenOf: memoizeByKey((row) => [...all().values()].filter((each) => tree.parentOf(each) === row)),
    commandLine: memoizeByKey((row) => splitCommandLine(system.commandLineOf(row) ?? '')),
    hasConsole: (row) => system.fromParameters(row, ({ hasConsole }) => hasConsole),
  }
  const terminalOf = terminalFinder(tree)
  const infoOf = memoizeByKey(
    (row: Row): ProcessInfo => ({
      pid: row.pid,
      parent: tree.parentOf(row)?.pid ?? 0,
      name: row.name,
      startedAt: row.created > 0n ? Number(row.created / 10_000n) - EPOCH_MS : null,
      startTicks: null,
      get tty() {
        const first = terminalOf(row)
        return first ? `console ${first.pid}` : null
      },
    }),
  )
  function ask<Answer>(pid: number, question: (row: Row) => Answer): Answer | undefined {
    const row = all().get(pid)
    return row && question(row)
  }
  function ownProcesses(): ProcessInfo[] {
    const user = system.ownUser()
    return [...all().values()].filter((row) => system.ownerOf(row) === user).map(infoOf)
  }

  return {
    process: (pid) => ask(pid, infoOf),
    processes: () => (own ??= ownProcesses()),
    commandLine: (pid) => ask(pid, tree.commandLine) ?? [],
    workingFolder: (pid) => ask(pid, (row) => system.fromParameters(row, (each) => each.folder())) ?? null,
    variables: (pid, names) =>
      named(
        ask(pid, (row) => system.fromParameters(row, (each) => each.variables())),
        names,
      ),
  }
}

/** Names have no case. Clients take their home from USERPROFILE, also where Git Bash has set a HOME. */
function named(entries: string[] | undefined, names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => {
      const start = `${name === 'HOME' ? 'USERPROFILE' : name.toUpperCase()}=`
      const entry = entries?.find((each) => each.slice(0, start.length).toUpperCase() === start)
      return entry ? [[name, entry.slice(start.length)]] : []
    }),
  )
}
