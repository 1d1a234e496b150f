/** Something the user can act on: shown as its message alone, with exit status 1. */
export class Failure extends Error {}

/** A wrong flag or value: exit status 2. */
export class UsageError extends Failure {}

/** The package or the store was upgraded under this process, which must end. */
export class Outdated extends Failure {}

/** The system was asked about its processes and gave no answer. It never means that there are none. */
export class ProbeFailed extends Failure {}

/** A file or folder that could not be read, and why. */
export interface Problem {
  path: string
  message: string
}

/** Something that an answer may lack, and why. */
export interface Warning {
  /** The file or folder that could not be read, if that is the cause. */
  path: string | null
  /** It names the path too. */
  message: string
}

const WARNINGS_NAMED = 3

export function warningOf({ path, message }: Problem): Warning {
  return { path, message: `could not read ${path}: ${message}` }
}

const COULD_NOT_TELL = 'could not tell which sessions are open'

export function uncheckedWarning(why: string): Warning {
  return { path: null, message: `${COULD_NOT_TELL}, so their last known states stand: ${why}` }
}

export function couldNotTell(warnings: string[]): boolean {
  return warnings.some((each) => each.startsWith(COULD_NOT_TELL))
}

/** What an empty list of open sessions says, given its answer's warnings. */
export function noneOpen(warnings: string[]): string {
  return couldNotTell(warnings) ? 'Could not tell which sessions are open' : 'No open sessions'
}

/** The first few warnings, and how many more there are. */
export function warningLines(warnings: Warning[]): string[] {
  const more = warnings.length - WARNINGS_NAMED
  const named = warnings.slice(0, WARNINGS_NAMED).map(({ message }) => message)
  return more > 0 ? [...named, `and ${more} more: see \`perch doctor\``] : named
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}

/** Why a file could not be parsed. Only its nesting can run a parser out of stack. */
export function parsingMessageOf(error: unknown): string {
  return messageOf(error).replace('Maximum call stack size exceeded', 'it nests too deeply')
}

/** For an error that every poll meets again: reports its message unless it is the same as the last one. */
export function logOnce(tell: (message: string) => void): (error: unknown) => void {
  let last: string | undefined
  return (error) => {
    if (messageOf(error) !== last) tell(messageOf(error))
    last = messageOf(error)
  }
}
