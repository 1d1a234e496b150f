/** Something the user can act on: shown as its message alone, with exit status 1. */
export class Failure extends Error {}

/** A wrong flag or value: exit status 2. */
export class UsageError extends Failure {}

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
