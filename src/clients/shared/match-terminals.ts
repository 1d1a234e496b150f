// For clients that do not record what is open: a process is matched with a session by its folder and its start.

import type { Activity } from '../../model/activity.ts'
import { comparable } from '../../model/paths.ts'
import type { Evidence } from '../../model/state.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import type { Presence, Source } from '../client.ts'

export interface Terminal {
  pid: number
  cwd: string
  startedAt: number
  /** The session that its command line names. */
  named?: string | undefined
  /** Its environment is withheld, so it may use this folder of the client's or another. Only a session can tell. */
  mayBeElsewhere?: boolean
}

export interface Candidate {
  id: string
  cwd: string
  createdAt: number
  updatedAt: number
  sources: Source[]
}

export function terminalOf({ pid, startedAt }: ProcessInfo, machine: Machine): Terminal | undefined {
  const cwd = machine.workingFolder(pid)
  return cwd ? { pid, cwd, startedAt: startedAt ?? 0 } : undefined
}

/** The environment of another process, with only these variables. It is `env` itself where the system withholds it. */
export function environmentOf(pid: number, names: string[], machine: Machine, env: Environment): Environment {
  const variables = machine.variables(pid, ['HOME', ...names])
  // With no HOME, the system did not let us read them.
  if (!variables.HOME) return env
  return { ...env, home: variables.HOME, variables, cwd: machine.workingFolder(pid) ?? variables.HOME }
}

type Fit = (terminal: Terminal, session: Candidate) => boolean

const isHere: Fit = (terminal, session) => comparable(terminal.cwd) === comparable(session.cwd)

/** The surest rule first. A named session may have been left for a new one. */
const RULES: [fits: Fit, says: string][] = [
  [(terminal, session) => isHere(terminal, session) && session.createdAt >= terminal.startedAt, 'began in its folder'],
  [(terminal, session) => terminal.named === session.id, 'is named on its command line'],
  [
    (terminal, session) => isHere(terminal, session) && session.updatedAt >= terminal.startedAt,
    'went on in its folder',
  ],
]

/** One for each terminal. A terminal that no session fits is known by its pid until the first prompt. */
export function matchSessions(
  terminals: Terminal[],
  candidates: Candidate[],
  status: (activity: Activity, now: number) => ReturnType<Presence['status']>,
): Presence[] {
  // The youngest chooses first, since it has the fewest to choose from.
  const unmatched = new Set(terminals.toSorted((a, b) => b.startedAt - a.startedAt))
  let free = candidates.toSorted((a, b) => b.updatedAt - a.updatedAt)
  const found: Presence[] = []
  const add = (terminal: Terminal, { id, cwd, sources }: Omit<Candidate, 'createdAt' | 'updatedAt'>, says: string) => {
    const { pid, startedAt } = terminal
    const evidence: Evidence[] = [{ source: 'process', says: `pid ${pid} is alive, and ${says}`, unsure: true }]
    const ofThisRun: Presence['status'] = (activity, now) =>
      activity.lastEventAt >= startedAt ? status(activity, now) : null
    found.push({ id, cwd, pid, attached: true, openedAt: startedAt || null, sources, evidence, status: ofThisRun })
    unmatched.delete(terminal)
    free = free.filter((session) => session.id !== id)
  }
  for (const [fits, says] of RULES) {
    for (const terminal of unmatched) {
      const session = free.find((each) => fits(terminal, each))
      if (session) add(terminal, session, `this session ${says}`)
    }
  }
  for (const terminal of unmatched) {
    if (terminal.mayBeElsewhere) continue
    add(terminal, { id: `pid-${terminal.pid}`, cwd: terminal.cwd, sources: [] }, 'has written to no session yet')
  }
  return found
}

// Matches terminals with sessions for a client whose records need not be read for that: the files' times are enough.

export interface SessionFiles {
  id: string
  /** Those that change with the conversation. */
  files: string[]
  sources(): Source[]
}

const RESUMED = / (?:-r|--resume|--resume-id)[ =]([\w-]+)/

/** The processes in a terminal that have such a name and command line. Of a launcher and its child, the child. */
export function terminalsOf(machine: Machine, names: RegExp, isClient: (words: string[]) => boolean): Terminal[] {
  const running = machine.processes().flatMap((process) => {
    const words = names.test(process.name) && process.tty ? machine.commandLine(process.pid) : undefined
    return words && isClient(words) ? { process, named: RESUMED.exec(words.join(' '))?.[1] } : []
  })
  return running.flatMap(({ process, named }) => {
    const terminal = !running.some((other) => other.process.parent === process.pid) && terminalOf(process, machine)
    return terminal ? { ...terminal, named } : []
  })
}

export function matchFiles(terminals: Terminal[], sessionsIn: (cwd: string) => SessionFiles[]): Presence[] {
  const candidates = [...new Set(terminals.map(({ cwd }) => cwd))].flatMap((cwd) =>
    sessionsIn(cwd).flatMap(({ id, files, sources }) => {
      const stats = files.flatMap((path) => statOf(path) ?? [])
      const updatedAt = Math.max(0, ...stats.map(({ mtimeMs }) => mtimeMs))
      const createdAt = Math.min(updatedAt, ...stats.map(({ birthtimeMs }) => birthtimeMs))
      const mayFit = terminals.some(({ named, startedAt }) => named === id || updatedAt >= startedAt)
      return mayFit ? { id, cwd, createdAt, updatedAt, sources: sources() } : []
    }),
  )
  // A process that no session fits may be running some other command of the client.
  return matchSessions(terminals, candidates, () => null).filter(({ sources }) => sources.length > 0)
}
