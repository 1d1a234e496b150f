// How each system's host is started, and what to tell a user who lacks part of it.
import { join } from 'node:path'
import type { Environment } from '../../system/environment.ts'

const PACKAGES =
  'On Debian or Ubuntu, install gjs, gir1.2-gtk-3.0 and gir1.2-ayatanaappindicator3-0.1; on Fedora or Arch, gjs, gtk3 and libayatana-appindicator'
const NO_DISPLAY = 'no tray or cat: there is no display. Run `perch start` on a desktop, or add --no-desktop'

/** By the name that a host reports, or the name of its program. */
const ADVICE = new Map([
  ['display', NO_DISPLAY],
  ['gjs', `no tray or cat: gjs is missing. ${PACKAGES}`],
  ['gtk', `no tray or cat: GTK 3 for gjs is missing. ${PACKAGES}`],
  ['indicator', `no tray: AppIndicator is missing. ${PACKAGES}`],
  ['full-language', 'no tray or cat: a policy keeps PowerShell in constrained language mode'],
  ['x11', 'no cat: Wayland does not let a window place itself. Install or turn on XWayland'],
])

export function adviceFor(missing: string): string {
  return ADVICE.get(missing) ?? `no tray or cat: ${missing} is missing`
}

export interface HostCommand {
  argv: string[]
  variables?: Record<string, string>
}

/** Undefined where there is no display. */
export function hostCommand({ platform, variables, bundle = '' }: Environment): HostCommand | undefined {
  const script = (...path: string[]): string => join(bundle, 'hosts', ...path)
  if (platform === 'darwin') return { argv: ['osascript', '-l', 'JavaScript', script('macos', 'host.js')] }
  if (platform === 'win32') {
    const flags = ['-NoProfile', '-NonInteractive', '-STA', '-InputFormat', 'None', '-ExecutionPolicy', 'Bypass']
    return { argv: ['powershell.exe', ...flags, '-File', script('windows', 'host.ps1')] }
  }
  if (!variables.DISPLAY && !variables.WAYLAND_DISPLAY) return undefined
  // X11 first, since only there can the cat place itself. OpenGL and a compiler would only cost memory.
  const lean = { GDK_BACKEND: 'x11,wayland', GDK_GL: 'disable', GJS_DISABLE_JIT: '1' }
  return { argv: ['gjs', '-m', script('linux', 'host.js')], variables: lean }
}
