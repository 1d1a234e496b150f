// What a daemon is started with, by `perch start` or by the daemon before it. Later builds read this: only add to it.
import { STATE_VARIABLE } from './ask.ts'

export interface DaemonOptions {
  dir: string | undefined
  port: number
  auth: boolean
  /** With the tray and the cat. */
  desktop: boolean
  /** The repositories that were named besides `dir`. */
  added: string[]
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
