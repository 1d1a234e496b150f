// Runs a program and waits for it. Apart from runner.ts, since every command loads this.
import type { SpawnOptions } from 'node:child_process'
import { createRequire } from 'node:module'

/** What a program prints, whatever its exit status. Empty when it is missing or takes too long. */
export function programOutput(program: string, args: string[], timeout: number, options?: SpawnOptions): string {
  // Required here, not imported: most runs start no program, and the module takes milliseconds to load.
  const { spawnSync }: typeof import('node:child_process') = createRequire(process.execPath)('node:child_process')
  const { stdout, error } = spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    killSignal: 'SIGKILL',
    timeout,
    windowsHide: true,
  })
  return error ? '' : stdout
}

/** launchd sets no locale, and without one ps and lsof spell out each byte of a name that is not ASCII. */
export function inUtf8(): SpawnOptions {
  return { env: { ...process.env, LC_ALL: 'en_US.UTF-8' } }
}
