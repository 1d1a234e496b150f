// One file has two names on a machine with WSL. These are wslpath's rules: src/linux/init/util.cpp in microsoft/WSL.
import { absolute, isWindowsPath, isWithin } from './paths.ts'

/** How Windows and one distribution name each other's files. */
export interface Layout {
  /** Where the distribution has each drive, by its letter in capitals. */
  drives: Record<string, string>
  /** Where Windows has the distribution, such as `\\wsl.localhost\Ubuntu`. Null when its name is not known. */
  share: string | null
}

/** Of a session that ran across WSL's border. Its other paths are stored as this side spells them. */
export interface OtherSide {
  /** `Windows`, or a distribution's name. */
  name: string
  /** As its client recorded it. */
  cwd: string
}

const SHARE = /^[\\/]{2}(?:\?\\UNC\\)?wsl(?:\$|\.localhost)[\\/]([^\\/]+)(.*)$/is
const DRIVE = /^(?:\\\\\?\\)?([a-z]):(?=$|[\\/])(.*)$/is
/** A character that Windows forbids in a name is shown there as one this much higher: src/linux/init/escape.cpp. */
const ESCAPE = 0xf000
// biome-ignore lint/suspicious/noControlCharactersInRegex: Windows forbids these too
const FORBIDDEN = /[\x01-\x1f"*:<>?\\|]/g
const ESCAPED = /[\uf001-\uf01f\uf022\uf02a\uf03a\uf03c\uf03e\uf03f\uf05c\uf07c]/g

const shifted = (by: number) => (character: string) => String.fromCharCode(character.charCodeAt(0) + by)

/** The distribution that a Windows path leads into. */
export function distributionOf(path: string): string | undefined {
  return SHARE.exec(path)?.[1]
}

/** Undefined for a path that the distribution cannot reach, or that is not Windows's. */
export function toLinux({ drives, share }: Layout, path: string): string | undefined {
  const spelled = (rest: string): string => rest.replaceAll('\\', '/').replace(ESCAPED, shifted(-ESCAPE))
  const [, name, inner = ''] = SHARE.exec(path) ?? []
  if (name) return name.toLowerCase() === distributionOf(share ?? '')?.toLowerCase() ? spelled(inner) || '/' : undefined
  const [, letter = '', rest = ''] = DRIVE.exec(path) ?? []
  const point = drives[letter.toUpperCase()]
  return point && point + spelled(rest).replace(/^\/$/, '')
}

/** Undefined for a path that Windows cannot reach, or that is not Linux's. */
export function toWindows({ drives, share }: Layout, path: string): string | undefined {
  if (!path.startsWith('/')) return undefined
  const spelled = (rest: string): string => rest.replace(FORBIDDEN, shifted(ESCAPE)).replaceAll('/', '\\')
  const [letter, point] = Object.entries(drives).find(([, each]) => `${path}/`.startsWith(`${each}/`)) ?? []
  if (point) return `${letter}:${spelled(path.slice(point.length)) || '\\'}`
  return share === null ? undefined : share + spelled(path)
}

/** Every letter, as WSL would mount it in `folder`, whether or not there is such a drive now. */
export function drivesIn(folder: string): Layout['drives'] {
  return Object.fromEntries([...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((each) => [each, `${folder}/${each.toLowerCase()}`]))
}

/** An absolute path of the kind that this system does not have. */
export function isForeign(path: string, platform: string): boolean {
  return platform === 'win32' ? /^\/(?!\/)/.test(path) : isWindowsPath(path)
}

/** A path below `from`, as it is below `to`, which is another system's name for that folder. Any other is unchanged. */
export function moved(path: string, from: string | undefined, to: string | undefined): string {
  if (!from || !to || !isWithin(from, path)) return path
  const rest = path.slice(from.length).split(isWindowsPath(from) ? /[\\/]/ : '/')
  return rest.some(Boolean) ? absolute(to, rest.filter(Boolean).join('/')) : to
}
