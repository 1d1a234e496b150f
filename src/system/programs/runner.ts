import { execFile } from 'node:child_process'
import { codeOf, Failure } from '../../model/errors.ts'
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

/** Gives what the program printed, or throws a `Failure` with its complaint, and that output as `cause`. No shell. */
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
