// What a daemon is started with, and how it starts the build that takes its place.

import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '../model/errors.ts'
import { buildIn } from '../system/build.ts'
import { dataFolder, type Environment } from '../system/environment.ts'
import { ownScript } from '../system/places.ts'
import type { Program } from './ask.ts'
import { STATE_VARIABLE } from './ask.ts'

/** Later builds read this and `DaemonState`: only add to them. */
export interface DaemonOptions {
  dir: string | undefined
  port: number
  auth: boolean
  /** With the tray, and what the features add to the desktop. */
  desktop: boolean
  /** The repositories that were named besides `dir`, to a daemon that did not store them. */
  added: string[]
  /** The daemon before this one has stored `dir` already. */
  isHandedOver?: boolean
}

export interface DaemonState {
  /** No terminal or service manager waits for it. */
  isBackground?: boolean
  /** Those of the daemon before it, in place of its arguments. */
  options?: DaemonOptions
  /** It only loads its code and exits, to show that its package is whole. */
  isTrial?: boolean
}

export const DAEMON_ARGS = ['start', '--foreground']

export function stateVariable(state: DaemonState): Record<string, string> {
  return { [STATE_VARIABLE]: JSON.stringify(state) }
}

/** Removes it from the environment, since a perch in a terminal that the daemon opens would inherit it. */
export function takeState(): DaemonState {
  const text = process.env[STATE_VARIABLE]
  delete process.env[STATE_VARIABLE]
  return text ? JSON.parse(text) : {}
}

/** Later builds send this to the process that waits for them: only add to it. */
export interface Successor extends Program {
  options: DaemonOptions
  variables: Environment['variables']
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** An installer removes the old files well before it has written the last new one. */
const INSTALL_MS = 15_000
const POLL_MS = 500
const TRIAL_MS = 15_000

/** False for a package that is incomplete or broken, or that only the asker's container has. */
export function canStart({ node, script }: Program, env: Environment): Promise<boolean> {
  const variables = { ...env.variables, ...stateVariable({ isTrial: true }) }
  const options = { cwd: dataFolder(env), env: variables, timeout: TRIAL_MS, windowsHide: true }
  return new Promise((resolve) => execFile(node, [script, ...DAEMON_ARGS], options, (error) => resolve(!error)))
}

/** Waits until this daemon's own folder holds a build that starts. Undefined when none comes. */
export async function reinstalled(env: Environment, signal: AbortSignal): Promise<Program | undefined> {
  const program = { node: process.execPath, script: ownScript(env) }
  for (const deadline = Date.now() + INSTALL_MS; !signal.aborted && Date.now() < deadline; await sleep(POLL_MS)) {
    if (buildIn(env.bundle) && (await canStart(program, env))) return program
  }
  return undefined
}

/** The caller has freed the lock and the port. Gives the exit status. */
export async function startSuccessor(env: Environment, next: Successor, isBackground: boolean): Promise<number> {
  const start = ({ node, script, options, variables }: Successor) =>
    spawn(node, [script, ...DAEMON_ARGS], {
      cwd: dataFolder(env),
      env: { ...variables, PERCH_HOME: dataFolder(env), ...stateVariable({ isBackground, options }) },
      stdio: ['ignore', 'inherit', 'inherit', isBackground ? 'ignore' : 'ipc'],
      detached: isBackground,
      windowsHide: isBackground,
    })
  if (isBackground) {
    const child = start(next)
    await once(child, 'spawn')
    child.unref()
    return 0
  }
  // A terminal or a service manager waits for this process. It stays as the one parent of every later daemon.
  for (let successor: Successor | undefined = next, isStopping = false; ; ) {
    const child = start(successor)
    successor = undefined as Successor | undefined
    child.on('message', (message: Successor) => {
      successor = message
    })
    const stop = (): void => {
      isStopping = true
      child.kill()
    }
    for (const signal of STOP_SIGNALS) process.on(signal, stop)
    const [status, signal] = await once(child, 'close')
    for (const signal of STOP_SIGNALS) process.off(signal, stop)
    if (isStopping) return status ?? 0
    if (signal) throw new Failure(`the daemon was ended by ${signal}`)
    if (!successor) return status
  }
}
