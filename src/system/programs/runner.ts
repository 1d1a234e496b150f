// Runs another program without blocking, and without a shell.
import { execFile, spawn } from 'node:child_process'
import { constants } from 'node:os'
import { codeOf, Failure, messageOf } from '../../model/errors.ts'
import type { Launch } from '../../model/shell.ts'
import type { Environment } from '../environment.ts'
import { startOf } from './installed.ts'

export interface RunOptions {
  /** Added to the environment. */
  variables?: Record<string, string>
  input?: string
  /** Milliseconds; 0 for no limit. */
  timeout?: number
  /** Interrupts the program, as Ctrl-C would. */
  signal?: AbortSignal
}

/** Gives what the program printed, or throws a `Failure` with its error output, and that output as `cause`. No shell. */
export type Runner = (argv: string[], options?: RunOptions) => Promise<string>

export class NotInstalled extends Failure {}

const TIMEOUT_MS = 5000

export function programRunner(env: Environment): Runner {
  return (argv, { variables, input, timeout = TIMEOUT_MS, signal } = {}) =>
    new Promise((resolve, reject) => {
      const [program] = argv
      const start = startOf(argv, env, variables)
      const options = { ...start.options, timeout, windowsHide: true, killSignal: 'SIGKILL' } as const
      const interrupt = (): boolean => child.kill('SIGINT')
      const child = execFile(start.program, start.args, options, (error, stdout, stderr) => {
        signal?.removeEventListener('abort', interrupt)
        if (!error) return resolve(stdout)
        if (codeOf(error) === 'ENOENT') return reject(new NotInstalled(`${program} is not installed`))
        const ending = error.killed ? 'did not finish in time' : `failed (${error.code ?? error.signal})`
        reject(new Failure(stderr.trim() || `${program} ${ending}`, { cause: stdout }))
      })
      signal?.addEventListener('abort', interrupt)
      // A program may exit without reading its input.
      child.stdin?.on('error', () => {}).end(input)
    })
}

/** Hands this terminal to a program until it exits, and gives its exit status. */
export function runInTerminal(launch: Launch, env: Environment): Promise<number> {
  const { argv, cwd, variables } = launch
  const { program, args, options } = startOf(argv, env, { ...variables, ...(cwd && { PWD: cwd }) })
  const child = spawn(program, args, { ...options, stdio: 'inherit', ...(cwd && { cwd }) })
  // The terminal sends the keys' signals to the program too, and it decides what they mean.
  for (const signal of ['SIGINT', 'SIGQUIT'] as const) process.on(signal, () => {})
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  return new Promise((resolve, reject) => {
    child.on('exit', (status, signal) => resolve(status ?? 128 + (signal ? constants.signals[signal] : 0)))
    child.on('error', (error) => {
      const why = codeOf(error) === 'ENOENT' ? 'it is not installed, or not on the PATH' : messageOf(error)
      reject(new Failure(`cannot start ${program}: ${why}`))
    })
  })
}

/** The script must be a constant. It finds the values in `argv`, so no text can become code. */
export function appleScript(script: string, ...values: string[]): string[] {
  return ['osascript', '-e', `on run argv\n${script}\nend run`, '--', ...values]
}

/** Give the script its values in variables: PowerShell would parse arguments as code. */
export function powerShell(script: string): string[] {
  // Not -EncodedCommand, after which its errors come as XML.
  return ['powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script]
}
