// How a session runs: its model, added folders, mode and the like. Each client names its own.
import { LIMITS } from './limits.ts'
import { MASK, maskSecrets } from './secrets.ts'

/** By name. A switch has no values. Null: the session had the option, and its value is not kept. */
export type Options = Record<string, string[] | null>

/** What perch knows of a session's last run, beside its records. */
export interface Run {
  /** The process that had these `options` on its command line. */
  pid: number
  startedAt: number
  options: Options
  /** What a resume at that time did not give back. It can still be asked for until the session goes on. */
  withheld?: { at: number; options: Options } | undefined
  /** The files that its options stood for, such as a profile's. */
  files?: { options: Options } | undefined
  /** What may have restricted an earlier run, and this one did not have. */
  lifted?: { options: Options } | undefined
  /** When `restore` reopened it with its last result unread. */
  unreadAt?: number | undefined
}

/** A value that is cut or masked would mean something else, so it is not kept at all. */
export function storableOptions(options: Options): Options {
  const isWhole = (value: string): boolean =>
    value.length <= LIMITS.pathChars && value.isWellFormed() && !value.includes(MASK) && maskSecrets(value) === value
  return Object.fromEntries(
    Object.entries(options).map(([name, values]) => [
      name,
      values && values.length <= LIMITS.optionValues && values.every(isWhole) ? values : null,
    ]),
  )
}
