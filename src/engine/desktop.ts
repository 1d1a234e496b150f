import { programRunner } from '../system/programs/runner.ts'
import type { Desktop } from '../terminals/terminal.ts'
import type { Perch } from './perch.ts'

/** What the terminals need in order to find, raise and open panes. */
export async function desktopOf({ env, machine }: Perch): Promise<Desktop> {
  return { platform: env.platform, path: env.variables.PATH, machine: await machine(), run: programRunner(env) }
}
