// Which processes run in a terminal. Having a console does not tell, since what an editor or a service starts gets a
// hidden one. So a console counts when a terminal made it, Explorer opened it, or a shell prompts in it.
import type { Row } from './process-list.ts'

export interface ProcessTree {
  parentOf(row: Row): Row | undefined
  childrenOf(row: Row): Row[]
  commandLine(row: Row): string[]
  /** Undefined where Windows withholds it. */
  hasConsole(row: Row): boolean | undefined
}

const HOST = /^(?:conhost|openconsole)$/
const POSIX_SHELL = /^(?:(?:ba|z|fi)?sh|nu)$/
/** A terminal makes the console, and then at once starts the program in it. In a FILETIME's tenths of a microsecond. */
const LAUNCH = 2n * 10_000_000n

/** Gives the first process of the terminal that a process runs in. */
export function terminalFinder(tree: ProcessTree): (row: Row) => Row | undefined {
  const known = new Map<Row, Row | undefined>()

  /** CreatePseudoConsole starts a host with `--signal`: see winconpty.cpp in microsoft/terminal. */
  function isGivenConsole(row: Row, parent: Row): boolean {
    const isItsHost = (host: Row): boolean =>
      HOST.test(host.name) &&
      host.created <= row.created &&
      row.created - host.created < LAUNCH &&
      tree.commandLine(host).includes('--signal')
    // The SSH server has the host start the shell.
    return HOST.test(parent.name) || tree.childrenOf(parent).some(isItsHost)
  }

  function find(row: Row): Row | undefined {
    if (HOST.test(row.name) || row.name === 'explorer') return undefined
    const parent = tree.parentOf(row)
    const isFirst = parent && (parent.name === 'explorer' || isGivenConsole(row, parent))
    const first = isFirst ? row : ((parent && firstOf(parent)) ?? (isUsersShell(row, parent) ? row : undefined))
    if (!first) return undefined
    // A program with windows of its own, or a detached one, has left its terminal.
    const hasConsole = tree.hasConsole(row) ?? (parent?.name !== 'explorer' || isUsersShell(row, parent))
    return hasConsole ? first : undefined
  }

  function isUsersShell(row: Row, parent: Row | undefined): boolean {
    const { name } = row
    const args = (): string[] => tree.commandLine(row).slice(1)
    if (name === 'cmd') return !/^\/[cr]/i.test(args().find((arg) => /^\/[ckr]/i.test(arg)) ?? '')
    if (name === 'powershell' || name === 'pwsh') return powerShellPrompts(args())
    if (!POSIX_SHELL.test(name) || args().some((arg) => /^-[a-z]*c/.test(arg))) return false
    // Git Bash starts a script, such as npm's wrapper, from a copy of itself that ends at once.
    return !parent || args().every((arg) => arg.startsWith('-'))
  }

  function firstOf(row: Row): Row | undefined {
    if (!known.has(row)) known.set(row, undefined).set(row, find(row))
    return known.get(row)
  }
  return firstOf
}

/** PowerShell takes any start of a flag's name, and a bare word for the command or the file to run. */
function powerShellPrompts(args: string[]): boolean {
  const takesValue = /^[-/](?:ex|ep|w|config|settings|v|psc)/i
  const runs = (arg: string, index: number): boolean =>
    /^[-/]/.test(arg)
      ? /^.(?:c|com\w*|cwa|f\w*|e|ec|en\w*|noni\w*)$/i.test(arg)
      : !takesValue.test(args[index - 1] ?? '')
  return args.some((arg) => /^[-/]noe/i.test(arg)) || !args.some(runs)
}
