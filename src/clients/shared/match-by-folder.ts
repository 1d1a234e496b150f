// For clients that leave no mark of what is open: a process is matched with a session by its folder and its start.
import type { Activity } from '../../model/activity.ts'
import { comparable } from '../../model/paths.ts'
import type { Evidence } from '../../model/state.ts'
import type { Environment } from '../../system/environment.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import type { Presence, Source } from '../client.ts'

export interface Terminal {
  pid: number
  cwd: string
  startedAt: number
  /** The session that its command line names. */
  named?: string | undefined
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

/** The surroundings of another process, as far as these variables go. */
export function environmentOf(pid: number, names: string[], machine: Machine, env: Environment): Environment {
  const variables = machine.variables(pid, ['HOME', ...names])
  // With no HOME, the system did not tell.
  if (!variables.HOME) return env
  return { ...env, home: variables.HOME, variables, cwd: machine.workingFolder(pid) ?? variables.HOME }
}

type Fit = (terminal: Terminal, session: Candidate) => boolean

const isHere: Fit = (terminal, session) => comparable(terminal.cwd) === comparable(session.cwd)

/** The best sign first. A named session may have been left for a new one. */
const SIGNS: [fits: Fit, says: string][] = [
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
  for (const [fits, says] of SIGNS) {
    for (const terminal of unmatched) {
      const session = free.find((each) => fits(terminal, each))
      if (session) add(terminal, session, `this session ${says}`)
    }
  }
  for (const terminal of unmatched) {
    add(terminal, { id: `pid-${terminal.pid}`, cwd: terminal.cwd, sources: [] }, 'has written to no session yet')
  }
  return found
}
