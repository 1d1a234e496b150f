// Lets a watcher's polls share one listing for as long as nothing shows a change. File events, signal 0 and the times
// of the terminals' devices cost no program.
import { fileSignature } from '../../files.ts'
import type { Watch } from '../../machine.ts'
import { lastInput, lastOutput, pseudoTerminals } from '../../terminal-input.ts'
import { isAlive } from '../liveness.ts'
import { type Answers, isShellOrLogin, type Known, type MacTable, macTable } from './table.ts'

/** What an event or a key sets off has started by this time. */
const SETTLE_MS = 3000
/** Until then, a listing serves for this long. */
const UNSETTLED_MS = 500
/** A command that nothing announces is looked for this often at first, and ever more rarely. */
const AWAITED = { leastMs: 1500, mostMs: 20_000, shareOfWait: 1 / 30 }
/** For what rarely means a new client: output at a shell, or keys in another program. */
const RARELY_MS = 20_000
/** After such a gap between checks, as when this process was suspended, a pid may have been reused. */
const GAP_MS = 60_000
/** A younger process may be a command that has asked this very watcher. */
const LASTING_MS = 2000
const REST_FACTOR = 2

interface Listing {
  answers: Answers
  table: MacTable
  takenAt: number
  terminals: string
  /** The pids that polls have asked about. */
  asked: Set<number>
  /** The signature of each lock file that they have asked about. */
  locks: Map<string, string>
}

export class KeptTable {
  readonly #watch: Watch
  #listing = newListing()
  #lastRows: Map<number, Known> | undefined
  #checkedAt = Date.now()
  /** When a process was last seen to have ended, or a terminal to have opened or closed. */
  #changedAt = 0
  #isFromEarlierPoll = false

  constructor(watch: Watch) {
    this.#watch = watch
  }

  /** For one poll. A question that the kept listing was never asked gets a new one. */
  next(): MacTable {
    this.#isFromEarlierPoll = true
    if (this.#isStale()) this.#renew(false)
    const about = (pid: number): MacTable => {
      const { asked, answers } = this.#listing
      if (answers.rows?.has(pid) ? !asked.has(pid) : isAlive(pid)) this.#renew()
      this.#listing.asked.add(pid)
      return this.#listing.table
    }
    return {
      splitsArguments: true,
      processes: () => this.#listing.table.processes(),
      process: (pid) => about(pid).process(pid),
      // Asked of every Node process, perch's own commands too, whose end is no news.
      commandLine: (pid) => this.#listing.table.commandLine(pid),
      workingFolder: (pid) => about(pid).workingFolder(pid),
      variables: (pid, names) => about(pid).variables(pid, names),
      openFiles: (pid) => about(pid).openFiles(pid),
      lockHolders: (paths) => this.#lockHolders(paths),
    }
  }

  /** Keys in a session's own terminal are left to the next poll, which comes soon if that session waits. */
  isPollDue(): boolean {
    const { answers, terminals } = this.#listing
    if (!answers.rows || answers.failure) return false
    if (terminals !== terminalsNow() || this.#hasEnded()) {
      this.#changedAt = Date.now()
      return true
    }
    return this.#isUnsettled(Math.max(this.#changedAt, latest(this.#terminals().atShell, lastInput)))
  }

  #lockHolders(paths: string[]): Map<string, number> {
    const signatures = paths.map((path) => [path, fileSignature(path)] as const)
    if (signatures.some(([path, signature]) => this.#listing.locks.get(path) !== signature)) this.#renew()
    const { locks, asked, table } = this.#listing
    for (const [path, signature] of signatures) locks.set(path, signature)
    const holders = table.lockHolders(paths)
    for (const pid of holders.values()) asked.add(pid)
    return holders
  }

  /** At most once in a poll. A program that hangs must not keep this process waiting most of the time. */
  #renew(isMidway = true): void {
    const { answers, takenAt, asked, locks } = this.#listing
    const { at: failedAt = 0 } = answers.failure ?? {}
    const isResting = Date.now() >= failedAt && Date.now() < failedAt + (failedAt - takenAt) * REST_FACTOR
    if (!this.#isFromEarlierPoll || isResting) return
    this.#isFromEarlierPoll = false
    this.#lastRows = answers.rows ?? this.#lastRows
    this.#listing = { ...newListing(this.#lastRows), ...(isMidway && { asked, locks }) }
    this.#checkedAt = Date.now()
  }

  #isStale(): boolean {
    const { answers, takenAt } = this.#listing
    const [age, { eventAt, awaited }] = [Date.now() - takenAt, this.#watch]
    if (!answers.rows || answers.failure || age < 0 || eventAt >= takenAt || this.isPollDue()) return true
    const { atShell, withSession, others } = this.#terminals()
    const inputAt = latest([...atShell, ...withSession], lastInput)
    if (inputAt >= takenAt || this.#isUnsettled(Math.max(eventAt, inputAt))) return true
    if (age >= RARELY_MS && Math.max(latest(atShell, lastOutput), latest(others, lastInput)) >= takenAt) return true

    // An approval in an editor or from a phone is no key in a terminal.
    const mayHaveStarted = (pid: number | null): boolean => {
      const tty = pid && answers.rows?.get(pid)?.info.tty
      return !tty || lastOutput(tty, 'darwin') >= takenAt
    }
    const every = Math.max(AWAITED.leastMs, (Date.now() - Math.max(eventAt, inputAt)) * AWAITED.shareOfWait)
    return age >= Math.min(every, AWAITED.mostMs) && awaited.some(mayHaveStarted)
  }

  #isUnsettled(changedAt: number): boolean {
    const { takenAt } = this.#listing
    return takenAt < changedAt + SETTLE_MS && Date.now() - takenAt >= UNSETTLED_MS
  }

  /** Of the processes that were asked about, their children, and what runs in the front of a terminal. */
  #hasEnded(): boolean {
    const { answers, asked, takenAt } = this.#listing
    const matters = ({ info: { pid, parent, startedAt }, isInFront, isZombie }: Known): boolean => {
      if (isZombie || parent === process.pid) return false
      const hasLasted = (startedAt ?? 0) < takenAt - LASTING_MS
      return asked.has(pid) || this.#watch.sessions.includes(parent) || (isInFront && hasLasted)
    }
    if (Date.now() - this.#checkedAt > GAP_MS) return true
    this.#checkedAt = Date.now()
    return [...(answers.rows?.values() ?? [])].some((row) => matters(row) && !isAlive(row.info.pid))
  }

  /** The terminals in use, by what runs there. */
  #terminals(): Record<'atShell' | 'withSession' | 'others', string[]> {
    const rows = [...(this.#listing.answers.rows?.values() ?? [])].filter(({ info }) => info.tty)
    const ttysOf = (some: Known[]): Set<string> => new Set(some.flatMap(({ info }) => info.tty ?? []))
    const withSession = ttysOf(rows.filter(({ info }) => this.#watch.sessions.includes(info.pid)))
    const isBusy = ({ info: { name, startedAt }, isInFront }: Known): boolean =>
      isInFront && !isShellOrLogin(name) && (startedAt ?? 0) < this.#listing.takenAt - LASTING_MS
    const busy = ttysOf(rows.filter((row) => isBusy(row)))
    const rest = [...ttysOf(rows)].filter((tty) => !withSession.has(tty))
    return {
      withSession: [...withSession],
      atShell: rest.filter((tty) => !busy.has(tty)),
      others: rest.filter((tty) => busy.has(tty)),
    }
  }
}

function newListing(earlier?: Map<number, Known>): Listing {
  const answers: Answers = {}
  const table = macTable(answers, earlier)
  return { answers, table, takenAt: Date.now(), terminals: terminalsNow(), asked: new Set(), locks: new Map() }
}

const terminalsNow = (): string => pseudoTerminals('darwin').join()

function latest(ttys: string[], timeOf: typeof lastInput): number {
  return Math.max(0, ...ttys.map((tty) => timeOf(tty, 'darwin')))
}
