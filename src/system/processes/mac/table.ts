// The processes of a Mac, from one run of ps and at most one of lsof. A second ps runs only for a process whose
// arguments cannot be told from its environment.

import { isAbsolute } from 'node:path'
import { isShell } from '../../../model/shell.ts'
import type { Machine, ProcessTable } from '../../machine.ts'
import { isSameFile } from '../open-files.ts'
import { splitArguments } from './arguments.ts'
import { type Boundary, boundaryOf, endOfArguments, type IsSet, isInDoubt, variablesIn } from './environment.ts'
import { listOpenFiles, type OpenFiles } from './lsof.ts'
import { listArguments, listProcesses, type Row, unescaped } from './ps.ts'

export type MacTable = ProcessTable & Pick<Machine, 'openFiles' | 'lockHolders'>

/** A row, and what has been worked out from it. */
export interface Known extends Row {
  boundary?: Boundary
  words?: string[]
}

/** What a table has asked the system so far. */
export interface Answers {
  rows?: Map<number, Known>
  files?: Map<number, OpenFiles>
  /** Once a program has failed, no other is started. */
  failure?: { error: unknown; at: number }
}

/** Terminal starts each shell through `login`. */
export const isShellOrLogin = (name: string): boolean => isShell(name) || name === 'login' || name.startsWith('-')
/** The system's services, and applications with their helpers, whose names begin with a capital. */
const SYSTEM_OR_APP = /^\/(?:System|Library\/Apple|usr\/libexec|usr\/sbin|sbin)\/|\.(?:app|appex|xpc)\/.*\/[A-Z][^/]*$/

/** What was worked out of the `earlier` rows holds for those that are still the same. */
export function macTable(answers: Answers = {}, earlier?: Map<number, Known>): MacTable {
  let lines: Map<number, string> | undefined

  function probe<Result>(run: () => Result): Result {
    if (answers.failure) throw answers.failure.error
    try {
      return run()
    } catch (error) {
      answers.failure = { error, at: Date.now() }
      throw error
    }
  }

  function rows(): Map<number, Known> {
    answers.rows ??= new Map(probe(listProcesses).map((row) => [row.info.pid, withEarlier(row, earlier)]))
    return answers.rows
  }

  const own = (): Known[] => [...rows().values()].filter(({ uid, isZombie }) => uid === process.getuid?.() && !isZombie)
  const living = (pid: number): Known | undefined => (rows().get(pid)?.isZombie ? undefined : rows().get(pid))

  function exactBoundary(row: Known): number {
    lines ??= probe(listArguments)
    for (const each of rows().values()) {
      const line = lines.get(each.info.pid)
      if (line === undefined || !`${each.program}${each.rest} `.startsWith(`${line} `)) continue
      const at = line.length - each.program.length
      each.boundary = { from: at, to: at }
    }
    // It has ended since, or become another program.
    return (row.boundary ?? boundaryOf(row.rest)).from
  }

  /** Among the processes that `row` may have inherited it from, or handed it to. */
  function isSetNear({ info }: Known): IsSet {
    const near = own().filter((each) => each.info.pid === info.parent || each.info.parent === info.pid)
    const environments = near.map(({ rest, boundary }) => `${rest.slice((boundary ?? boundaryOf(rest)).to)} `)
    return (entry) => {
      const [name = '', value] = unescaped(entry).split(/=(.*)/s)
      return process.env[name] === value || environments.some((each) => each.includes(` ${entry} `))
    }
  }

  function variables(pid: number, names: string[]): Record<string, string> {
    const row = living(pid)
    if (!row) return {}
    const boundary = row.boundary ?? boundaryOf(row.rest)
    let start: number | undefined = boundary.to
    if (isInDoubt(row.rest, boundary, names, () => false)) {
      const isSet = isSetNear(row)
      start = isInDoubt(row.rest, boundary, names, isSet) ? undefined : endOfArguments(row.rest, boundary, isSet)
    }
    return variablesIn(unescaped(row.rest.slice(start ?? exactBoundary(row))), names)
  }

  function wordsOf(row: Known): string[] {
    const end = endOfArguments(row.rest, row.boundary ?? boundaryOf(row.rest), isSetNear(row)) ?? exactBoundary(row)
    const [PWD] = Object.values(variablesIn(unescaped(row.rest.slice(end)), ['PWD'])).filter(isAbsolute)
    // PWD is only inherited where a program, and no shell, started it.
    const folders = (isLikely: boolean): string[] =>
      [PWD, isLikely && mayBeClient(row) && filesOf(row.info.pid)?.cwd].flatMap((folder) => folder || [])
    return [unescaped(row.program), ...splitArguments(unescaped(row.rest.slice(0, end)), folders)]
  }

  /** One run of lsof covers every process that may be asked about later. */
  function files(also?: Known): Map<number, OpenFiles> {
    answers.files ??= new Map()
    const known = answers.files
    if (also ? known.has(also.info.pid) : known.size > 0) return known
    const wanted = own().filter((row) => mayBeClient(row) || row.program === also?.program)
    const pids = wanted.map(({ info }) => info.pid).filter((pid) => !known.has(pid))
    for (const [pid, open] of probe(() => listOpenFiles(pids))) known.set(pid, open)
    return known
  }

  function filesOf(pid: number): OpenFiles | undefined {
    const row = living(pid)
    return row && row.uid === process.getuid?.() ? files(row).get(pid) : undefined
  }

  return {
    splitsArguments: true,
    process: (pid) => living(pid)?.info,
    processes: () => own().map(({ info }) => info),
    commandLine(pid) {
      const row = living(pid)
      if (row?.program) row.words ??= wordsOf(row)
      return row?.words ?? []
    },
    variables,
    workingFolder: (pid) => filesOf(pid)?.cwd ?? null,
    openFiles: (pid) => filesOf(pid)?.paths ?? [],
    // macOS has no table of locks, so whoever has a lock file open counts as its holder.
    lockHolders: (locks) =>
      new Map(
        locks.flatMap((lock) => {
          const holder = [...files()].find(([, { paths }]) => paths.some((path) => isSameFile(path, lock)))
          return holder ? [[lock, holder[0]]] : []
        }),
      ),
  }
}

function mayBeClient({ info, program }: Row): boolean {
  return !isShellOrLogin(info.name) && (info.tty !== null || !SYSTEM_OR_APP.test(program))
}

function withEarlier(row: Row, earlier: Map<number, Known> | undefined): Known {
  const before = earlier?.get(row.info.pid)
  const isSame =
    before?.info.startedAt === row.info.startedAt && before.program + before.rest === row.program + row.rest
  return isSame ? { ...before, ...row } : row
}
