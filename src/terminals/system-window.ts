// The system's part: selecting a pane does not bring its window to the front.
import { Failure } from '../model/errors.ts'
import type { Seat, Terminal } from './terminal.ts'

export const WINDOW_VARIABLES = ['WINDOWID', 'DISPLAY', 'XAUTHORITY', 'WAYLAND_DISPLAY', '__CFBundleIdentifier']

/** True when the window that came up is known to be the seat's own. Throws a `Failure` when none did. */
export async function raiseWindow(terminal: Terminal, seat: Seat): Promise<boolean> {
  if (terminal.raise) await terminal.raise(seat)
  else if (seat.platform === 'darwin') await seat.run(['open', '-b', bundleOf(terminal, seat)])
  else {
    const [window] = await x11Windows(seat)
    if (!window) throw new Failure('its window was not found')
    await xdotool(seat, 'windowactivate', window)
    return window === seat.own.WINDOWID
  }
  return false
}

/** Throws a `Failure` where the system does not tell. */
export async function isWindowInFront(terminal: Terminal, seat: Seat): Promise<boolean> {
  if (seat.platform === 'darwin') {
    const front = (await seat.run(['lsappinfo', 'front'])).trim()
    return (await seat.run(['lsappinfo', 'info', '-only', 'bundleid', front])).includes(`"${bundleOf(terminal, seat)}"`)
  }
  // Under Wayland, X11 knows only its own windows, and one of them stays active while another has the keyboard.
  if (seat.variables.WAYLAND_DISPLAY) throw new Failure('Wayland does not say which window is in front')
  const [windows, active] = await Promise.all([x11Windows(seat), xdotool(seat, 'getactivewindow')])
  return windows.includes(active.trim())
}

function bundleOf(terminal: Terminal, { variables }: Seat): string {
  const bundle = terminal.bundleId ?? variables.__CFBundleIdentifier
  if (!bundle) throw new Failure('its application is not known')
  return bundle
}

async function x11Windows(seat: Seat): Promise<string[]> {
  if (/^[1-9]\d*$/.test(seat.own.WINDOWID ?? '')) return [seat.own.WINDOWID ?? '']
  if (seat.host === undefined) return []
  // Without --onlyvisible it lists the toolkit's hidden helper windows too.
  return (await xdotool(seat, 'search', '--onlyvisible', '--pid', String(seat.host))).match(/\d+/g) ?? []
}

function xdotool({ run, variables: { DISPLAY, XAUTHORITY } }: Seat, ...command: string[]): Promise<string> {
  if (!DISPLAY) throw new Failure('it is not on an X11 display')
  return run(['xdotool', ...command], { variables: { DISPLAY, ...(XAUTHORITY && { XAUTHORITY }) } })
}
