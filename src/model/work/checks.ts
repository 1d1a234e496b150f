// Which commands check the work, and whether they passed.
import { programWords, type SimpleCommand } from './script.ts'
import type { CheckKind, CommandResult } from './work.ts'

/** A check within a command. It is stored until the command ends. */
export interface PlannedCheck {
  kind: CheckKind
  name: string
  /** The command's success means that the check passed. */
  passesWithCommand: boolean
  /** The command's failure means that the check failed. */
  failsWithCommand: boolean
}

const KINDS: [CheckKind, RegExp][] = [
  ['tests', /^(?:(?:npm|pnpm|yarn|bun)(?: run)? test|(?:go|cargo) test|node --test|pytest|vitest|jest)(?: |$)/],
  ['types', /^(?:(?:npm|pnpm|yarn|bun) run typecheck|tsc|mypy)(?: |$)/],
  ['lint', /^(?:(?:npm|pnpm|yarn|bun) run lint|eslint|ruff check)(?: |$)/],
  ['build', /^(?:(?:npm|pnpm|yarn|bun) run build|(?:go|cargo) build)(?: |$)/],
]

export function checksIn(script: SimpleCommand[]): PlannedCheck[] {
  return script.flatMap((command, index) => {
    const name = programWords(command).join(' ')
    const kind = KINDS.find(([, pattern]) => pattern.test(name))?.[0]
    if (!kind) return []
    const passesWithCommand = script.slice(index).every(({ next }) => next === '&&' || next === '')
    return { kind, name, passesWithCommand, failsWithCommand: script.length === 1 }
  })
}

/** Null when neither the exit status nor the output tells. */
export function hasPassed(check: PlannedCheck, result: CommandResult, _output: string): boolean | null {
  if (result === 'ok' && check.passesWithCommand) return true
  return result === 'failed' && check.failsWithCommand ? false : null
}

/** Whether an edit to this file outdates a check. */
export function needsChecking(path: string, _cwd: string | undefined): boolean {
  return !/\.(?:md|txt)$/i.test(path)
}
