// The other side of WSL, as the rest of perch uses it. windows.ts and distributions.ts each make one.
import type { Launch } from '../../model/shell.ts'
import type { Environment } from '../environment.ts'
import { type KnownSide, spelledHere, spelledThere } from './known.ts'

export interface OtherProcess {
  name: string
  startTicks?: string | undefined
}

/** The processes of the other side. Their pids mean nothing on this one. */
export interface OtherProcesses {
  process(pid: number): OtherProcess | undefined
  all(): OtherProcess[]
}

export interface Side {
  known: KnownSide
  /** As lists show it. */
  label: string
  /** What its clients see, with paths as this side spells them. Its home is empty when that is not known. */
  env: Environment
  here(path: string): string
  /** Undefined for a path that it cannot reach. */
  there(path: string): string | undefined
  /** A distribution that is `stopped` runs no client, and must not be touched, which would start it. */
  state(): 'running' | 'stopped' | 'unknown'
  /** Listed after `since`. Undefined when they cannot be. */
  processes(since: number): Promise<OtherProcesses | undefined>
  /** The program and arguments that run `launch`, which is in that side's terms, from this one. */
  command(launch: Launch): string[]
}

/** What finding the other side needs to know of the clients. */
export interface Wanted {
  variables: string[]
  /** Their usual folders, below the home folder and with forward slashes. */
  folders: string[]
}

export function pathsOf(known: KnownSide, own: Environment): Pick<Side, 'known' | 'env' | 'here' | 'there'> {
  const here = (path: string): string => spelledHere(known, path, own.platform)
  const variables = Object.fromEntries(Object.entries(known.variables).map(([name, value]) => [name, here(value)]))
  const home = known.home === null ? '' : here(known.home)
  return {
    known,
    env: { home, cwd: home, platform: own.platform === 'win32' ? 'linux' : 'win32', variables },
    here,
    there: (path) => spelledThere(known, path, own.platform),
  }
}

export const isOlderThan = (at: number | undefined, ms: number): boolean => Math.abs(Date.now() - (at ?? 0)) > ms

const FOUND_KEPT_MS = 24 * 3_600_000
const RETRY_MS = 10 * 60_000

/** Whether to ask a side about itself. One whose home folder was not found is asked sooner. */
export function isDueAgain(earlier: KnownSide | undefined, isFound: boolean): boolean {
  return isOlderThan(earlier?.askedAt, isFound ? FOUND_KEPT_MS : RETRY_MS)
}
