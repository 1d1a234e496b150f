// Runs a program and waits for it. Apart from runner.ts, since every command loads this.
import type { SpawnOptions, SpawnSyncReturns } from 'node:child_process'
import { createRequire } from 'node:module'
import { codeOf, ProbeFailed } from '../../model/errors.ts'

/** Node's own limit is 1 MB, which a list of every process passes. */
const MAX_OUTPUT_BYTES = 256 * 2 ** 20
/** The PATH of a program that launchd or an app started may lack any of these. */
const SYSTEM_FOLDERS = '/usr/bin:/bin:/usr/sbin:/sbin'

let probedAt = 0

/** When this process last ran one of the system's programs. */
export const lastProbeAt = (): number => probedAt

/** What a program prints, whatever its exit status. Empty when it is missing or takes too long. */
export function programOutput(program: string, args: string[], timeout: number, options?: SpawnOptions): string {
  const { stdout, error } = run(program, args, timeout, options)
  return error ? '' : stdout
}

/**
 * The lines that one of a Unix system's own programs prints, in the C locale and UTC. Throws `ProbeFailed` unless it
 * printed some, whole, and ended with one of `statuses`.
 */
export function probeOutput(program: string, args: string[], timeout: number, statuses = [0]): string {
  probedAt = Date.now()
  const PATH = [process.env.PATH, SYSTEM_FOLDERS].filter(Boolean).join(':')
  const env = { ...process.env, PATH, LC_ALL: 'C', TZ: 'UTC0' }
  const { stdout, error, status, signal } = run(program, args, timeout, { env })
  const failed = (why: string): ProbeFailed => new ProbeFailed(`${program} ${why}`)
  if (codeOf(error) === 'ETIMEDOUT') throw failed(`did not answer within ${timeout / 1000} s`)
  if (error) throw failed(codeOf(error) === 'ENOENT' ? 'was not found' : `could not be run (${codeOf(error)})`)
  if (status === null) throw failed(`was ended by ${signal}`)
  if (!statuses.includes(status)) throw failed(`ended with status ${status}`)
  if (!stdout.endsWith('\n')) throw failed(stdout ? 'was cut off' : 'printed nothing')
  return stdout
}

function run(program: string, args: string[], timeout: number, options?: SpawnOptions): SpawnSyncReturns<string> {
  // Required here, not imported: most runs start no program, and the module takes milliseconds to load.
  const { spawnSync }: typeof import('node:child_process') = createRequire(process.execPath)('node:child_process')
  return spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_BYTES,
    timeout,
    windowsHide: true,
  })
}
