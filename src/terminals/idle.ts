// How long the keyboard and the mouse of a process's desktop have been left alone.
import { locate } from './index.ts'
import type { Desktop } from './terminal.ts'

/** In milliseconds. Undefined where the system does not tell, as on X11 without `xprintidle`. */
export async function idleTime(desktop: Desktop, pid: number): Promise<number | undefined> {
  try {
    const { run, platform, variables } = (await locate(desktop, pid, null)).location
    if (platform === 'darwin') {
      const listing = await run(['ioreg', '-r', '-d', '1', '-c', 'IOHIDSystem'])
      const nanoseconds = /"HIDIdleTime" = (\d+)/.exec(listing)?.[1]
      return nanoseconds ? Number(nanoseconds) / 1e6 : undefined
    }
    const { DISPLAY, XAUTHORITY } = variables
    if (!DISPLAY) return undefined
    const printed = await run(['xprintidle'], { variables: { DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) } })
    return /^\d+\s*$/.test(printed) ? Number(printed) : undefined
  } catch {
    return undefined
  }
}
