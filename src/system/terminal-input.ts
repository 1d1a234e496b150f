// When terminals last had input, by the access times of their devices, as `w` tells it. It starts no program.
// Input is not always a person's: a terminal also answers queries and reports its focus.
import { lister, statOf } from './files.ts'

/** Linux moves a terminal's times at most once in each such span, so that they do not give away what is typed. */
const LINUX_STEP_MS = 8000

/** The latest that its last input can have come. 0 where that is not known. */
export function lastInput(tty: string, platform: NodeJS.Platform): number {
  return latestOf(statOf(tty)?.atimeMs ?? 0, platform)
}

export function lastOutput(tty: string, platform: NodeJS.Platform): number {
  return latestOf(statOf(tty)?.mtimeMs ?? 0, platform)
}

/** macOS moves them once a second, but `stat` makes up for that: see xnu's devfsdefs.h. */
function latestOf(at: number, platform: NodeJS.Platform): number {
  return platform === 'linux' && at > 0 ? at - (at % LINUX_STEP_MS) + LINUX_STEP_MS : at
}

/** Every terminal window, pane and SSH login has one. */
export function pseudoTerminals(platform: NodeJS.Platform): string[] {
  const [folder, pattern] = platform === 'darwin' ? ['/dev', /^ttys\d{3,}$/] : ['/dev/pts', /^\d+$/]
  return lister()(folder).flatMap(({ name, path }) => (pattern.test(name) ? path : []))
}
