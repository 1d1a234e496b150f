// Starts the daemon as a process of its own.
import { spawn } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../model/errors.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { statOf } from '../system/files.ts'
import { ownScript } from '../system/places.ts'
import type { Running } from './ask.ts'
import { askDaemon } from './ask.ts'
import type { DaemonOptions } from './successor.ts'
import { stateVariable } from './successor.ts'

const LOG_BYTES = 1024 * 1024
const START_MS = 60_000
const POLL_MS = 40

export function logFile(env: Environment): string {
  return join(dataFolder(env), 'daemon.log')
}

/** `args` are those of the command that runs it in the foreground. `options` take their place. */
export async function startInBackground(
  env: Environment,
  args: string[],
  dir: string | undefined,
  options?: DaemonOptions,
): Promise<Running> {
  const file = logFile(env)
  mkdirSync(dataFolder(env), { recursive: true, mode: 0o700 })
  if ((statOf(file)?.size ?? 0) > LOG_BYTES) renameSync(file, `${file}.old`)
  const [from, log] = [statOf(file)?.size ?? 0, openSync(file, 'a', 0o600)]
  const child = spawn(process.execPath, [ownScript(env), ...args, ...(dir ? [dir] : [])], {
    // Not here: the daemon would keep this folder's drive busy.
    cwd: dataFolder(env),
    env: {
      ...env.variables,
      PERCH_HOME: dataFolder(env),
      ...stateVariable({ isBackground: true, ...(options && { options }) }),
    },
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  })
  child.unref()
  closeSync(log)
  for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const hasLeft = child.exitCode !== null || child.signalCode !== null
    const running = await askDaemon(env, 'join', { dir })
    if (running) return running
    if (hasLeft) break
  }
  const said = readFileSync(file).subarray(from).toString().replaceAll('perch: ', '').trim()
  throw new Failure(`the daemon did not start${said && `: ${said}`}`)
}
