// Brings a terminal's or an application's window to the front, and tells whether it is there. It starts nothing.
import { Failure } from '../model/errors.ts'
import { lineOf } from './app.ts'
import { frontBundleId, raiseRunning } from './mac-apps.ts'
import { programKey } from './programs.ts'
import type { Location, Raised, SystemWindow, Terminal } from './terminal.ts'
import { win32Windows } from './win32.ts'
import { activateX11, activeX11Window, x11Windows } from './x11.ts'

/** Throws a `Failure` when nothing came up. */
export async function raiseWindow(terminal: Terminal, location: Location): Promise<Raised> {
  if (terminal.raise) return terminal.raise(location)
  const known = await terminal.window?.(location).catch(() => undefined)
  if (location.platform === 'darwin') {
    await raiseRunning(location.run, bundleIdOf(terminal, location), terminal.label)
    return known?.isOnly ? 'window' : 'application'
  }
  const id = location.platform === 'win32' ? undefined : (known?.id ?? ownWindowId(location))
  if (id) return activateX11(location, id).then(() => 'window')
  const hosts = location.host === undefined ? [] : [location.host]
  const windows = await (location.platform === 'win32' ? windowsAbove(location) : x11Windows(location, hosts))
  return raiseAmong(windows, known?.title ? windows.filter(({ title }) => title.endsWith(known.title ?? '')) : [])
}

/** The only one of `fitting`, or the only one of all, is the right one. Any other shows the application at least. */
export async function raiseAmong(all: SystemWindow[], fitting: SystemWindow[] = []): Promise<Raised> {
  const windows = fitting.length > 0 ? fitting : all
  if (!windows[0]) throw new Failure('its window was not found')
  await windows[0].activate()
  return windows.length === 1 ? 'window' : 'application'
}

/** On Windows: those of the process, or else of its nearest ancestor that has any. */
export async function windowsAbove(location: Location): Promise<SystemWindow[]> {
  const { machine, pid, platform } = location
  const all = await win32Windows(location)
  const line = lineOf(machine, pid, platform).filter(({ name }) => programKey(name) !== 'explorer')
  const nearest = line.find((process) => all.some((window) => window.pid === process.pid))
  return distinct(all.filter((window) => window.pid === nearest?.pid))
}

/** For what WSL shows on Windows, whose processes it cannot see. */
export async function windowsOfProgram(location: Location, fits: (name: string) => boolean): Promise<SystemWindow[]> {
  return distinct((await win32Windows(location)).filter(({ program }) => fits(program)))
}

function distinct(windows: SystemWindow[]): SystemWindow[] {
  return [...new Map(windows.map((window) => [window.id, window])).values()]
}

/** Throws a `Failure` where the system does not tell. */
export async function isWindowInFront(terminal: Terminal, location: Location): Promise<boolean> {
  if (location.platform === 'darwin') return bundleIdOf(terminal, location) === (await frontBundleId(location.run))
  // Under Wayland, X11 knows only its own windows, and one of them stays active while another has the keyboard.
  if (location.variables.WAYLAND_DISPLAY) throw new Failure('Wayland does not say which window is in front')
  const active = await activeX11Window(location)
  const id = (await terminal.window?.(location).catch(() => undefined))?.id ?? ownWindowId(location)
  if (id || location.host === undefined) return id === active
  return (await x11Windows(location, [location.host])).some((window) => window.id === active)
}

function ownWindowId({ own: { WINDOWID = '' } }: Location): string | undefined {
  return /^[1-9]\d*$/.test(WINDOWID) ? WINDOWID : undefined
}

function bundleIdOf(terminal: Terminal, { variables }: Location): string {
  const bundle = terminal.bundleId ?? variables.__CFBundleIdentifier
  if (!bundle) throw new Failure('its application is not known')
  return bundle
}
