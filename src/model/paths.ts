// Paths as clients recorded them, perhaps on another system, so nothing here asks which system this is.
import { posix, win32 } from 'node:path'
import { LIMITS } from './limits.ts'

const WINDOWS = /^([A-Za-z]:[\\/]|\\\\)/
/** A Windows drive as WSL mounts it. */
const WSL_DRIVE = /^\/mnt\/[a-z](?:\/|$)/i

export const isWindowsPath = (path: string): boolean => WINDOWS.test(path)

export function ignoresCase(path: string): boolean {
  return WINDOWS.test(path) || WSL_DRIVE.test(path)
}

/** A normal form for comparing paths. To open one, use the recorded spelling. */
export function comparable(path: string): string {
  const spelled = WINDOWS.test(path)
    ? path
        .replace(/^\\\\\?\\(UNC\\)?/, (_, unc) => (unc ? '\\\\' : ''))
        .replaceAll('\\', '/')
        .replace(/^\/\/wsl\$\//i, '//wsl.localhost/')
    : path
  return (ignoresCase(path) ? spelled.toLowerCase() : spelled).normalize().replace(/(?<=[^/])\/+$/, '')
}

export function isWithin(folder: string, path: string): boolean {
  const outer = comparable(folder).replace(/\/$/, '')
  return `${comparable(path)}/`.startsWith(`${outer}/`)
}

/** `path` as seen from `folder` when it lies below it, else as it is. */
export function shortened(folder: string | null | undefined, path: string): string {
  const isBelow = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length))
  return isBelow ? path.slice(folder.length + 1) : path
}

export function fromHome(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path
}

export function isAbsolutePath(path: string): boolean {
  return path.startsWith('/') || WINDOWS.test(path)
}

export function absolute(folder: string | undefined, path: string): string {
  if (!folder || isAbsolutePath(path)) return path
  return (WINDOWS.test(folder) ? win32 : posix).join(folder, path)
}

/** Not masked: a path must stay the one that opens. */
export function storablePath(path: string): string {
  return path.slice(0, LIMITS.pathChars).toWellFormed().replaceAll('\0', '')
}

export function lastName(path: string): string {
  return (WINDOWS.test(path) ? win32 : posix).basename(path) || path
}
