// Keeps this process off a mount that has stopped answering, where any call would block for good.
import { lstatSync, readlinkSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, parse, resolve, sep } from 'node:path'
import { Failure } from '../../model/errors.ts'
import { distributionOf } from '../../model/wsl.ts'
import { MacMounts } from './mac.ts'
import { probe } from './probe.ts'
import { linuxMounts, type Mount, remoteMounts } from './table.ts'

/** Nothing is known of the path: it is neither there nor gone. */
export class MountDown extends Failure {
  constructor(point: string) {
    super(`the file system at ${point} does not answer`)
  }
}

/** Where a path leads, and the remote mounts on the way. */
interface Route {
  real: string
  mounts: Mount[]
}

const TABLE_MS = 5000
/** A mount that dies within this long of an answer can still catch a call. */
const ANSWER_KEPT_MS = 250
const MAX_SYMLINKS = 40

const answering = new Set<string>()
let isRunning: ((distribution: string) => boolean) | undefined

class Guard {
  readonly #markers: string
  readonly #needed: string[]
  readonly #mac: MacMounts | undefined
  /** How the paths begin where clients keep their files, and where nothing is mounted from one minute to the next. */
  readonly #settled: string[]
  readonly #answers = new Map<string, { answers: boolean; at: number }>()
  readonly #routes = new Map<string, Route>()
  #mounts = new Map<string, Mount>()
  /** The folders that a mount is in, or may appear in. */
  #holders = new Set<string>()
  #trusted = new Set<string>()
  #listedAt = 0

  constructor(home: string, dataFolder: string) {
    this.#markers = join(dataFolder, 'mounts')
    this.#needed = [home, dataFolder]
    this.#mac = process.platform === 'darwin' ? new MacMounts(join(dataFolder, 'mounts.json')) : undefined
    this.#settled = [`${home}/.`, `${home}/Library/`, dataFolder, '/dev']
  }

  check(path: string, followsLink: boolean): void {
    if (process.platform === 'win32') {
      this.#checkDrive(path)
      return
    }
    const needsNewer = !!this.#mac?.isOld && !this.#settled.some((start) => path.startsWith(start))
    if (needsNewer || Math.abs(Date.now() - this.#listedAt) > TABLE_MS) this.#list(!needsNewer)
    if (this.#mounts.size === 0) return
    const whole = isAbsolute(path) ? path : resolve(path)
    const ask = (mount: Mount): void => this.#ask(mount)
    const folder = followsLink ? undefined : this.#route(whole.slice(0, whole.lastIndexOf(sep)) || sep, ask)
    if (!folder || this.#holders.has(folder.real)) this.#route(whole, ask)
  }

  /** Windows does not say which letters are network drives. */
  #checkDrive(path: string): void {
    const driveOf = (each: string): string => parse(resolve(each)).root.toUpperCase()
    const distribution = isRunning && distributionOf(path)
    if (distribution) {
      if (isRunning?.(distribution)) return
      throw new MountDown(parse(path).root)
    }
    const point = driveOf(path)
    const isNeeded = (each: string): boolean => driveOf(each) === point
    if (!this.#needed.some(isNeeded) && !isNeeded(process.execPath)) this.#ask({ point, type: '', id: '' })
  }

  #list(mayBeOld: boolean): void {
    this.#listedAt = Date.now()
    this.#mounts = new Map(
      remoteMounts(this.#mac?.list(mayBeOld) ?? linuxMounts()).map((mount) => [mount.point, mount]),
    )
    for (const point of [sep, ...answering]) this.#mounts.delete(point)
    this.#routes.clear()
    // perch cannot run at all without these, so asking would only slow every command. An automounter holds others too.
    const needed = this.#mounts.size > 0 ? this.#needed.flatMap((path) => this.#route(path, () => {}).mounts) : []
    for (const { point, type } of needed) if (type !== 'autofs') this.#mounts.delete(point)
    this.#trusted = new Set(needed.map(({ point }) => point))
    this.#holders = new Set([...this.#mounts.values()].flatMap(holdersOf))
  }

  /** Follows the path a name at a time, with `ask` before each step onto a remote mount. */
  #route(path: string, ask: (mount: Mount) => void, links = 0): Route {
    const known = this.#routes.get(path)
    for (const mount of known?.mounts ?? []) ask(mount)
    if (known) return known
    if (path === dirname(path) || links > MAX_SYMLINKS) return { real: path, mounts: [] }

    const above = this.#route(dirname(path), ask, links)
    const real = join(above.real, basename(path))
    const isAutomatic = this.#mounts.get(above.real)?.type === 'autofs'
    const mount = this.#mounts.get(real) ?? (isAutomatic ? { point: real, type: '', id: '' } : undefined)
    if (mount) ask(mount)
    const target = targetOf(real)
    const linked = target ? this.#route(isAbsolute(target) ? target : above.real + sep + target, ask, links + 1) : null
    const route = {
      real: linked?.real ?? real,
      mounts: [...new Set([above.mounts, mount ?? [], linked?.mounts ?? []].flat())],
    }
    this.#routes.set(path, route)
    return route
  }

  #ask({ point, id }: Mount): void {
    if (this.#trusted.has(point) || answering.has(point)) return
    let last = this.#answers.get(point)
    if (!last || Math.abs(Date.now() - last.at) > ANSWER_KEPT_MS) {
      const marker = join(this.#markers, encodeURIComponent(`${point} ${id}`.toWellFormed()).slice(-200))
      last = { answers: probe(point, marker), at: Date.now() }
      this.#answers.set(point, last)
    }
    if (!last.answers) throw new MountDown(point)
  }
}

function holdersOf({ point, type }: Mount): string[] {
  return type === 'autofs' ? [dirname(point), point] : [dirname(point)]
}

function targetOf(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined
  } catch {
    return undefined
  }
}

let guard: Guard | undefined

/** Until this is called, every path is taken to answer. */
export function guardMounts(home: string, dataFolder: string): void {
  guard = new Guard(home, dataFolder)
}

/** For a mount that no server can take down. */
export function trustMount(point: string): void {
  answering.add(point)
}

/** Probing a WSL distribution would start it, so `test` is asked instead. */
export function guardDistributions(test: (name: string) => boolean): void {
  isRunning = test
}

/** Throws `MountDown` where touching the path would block. For `lstat`, a symlink at its end need not be followed. */
export function checkMount(path: string, followsLink = true): void {
  guard?.check(path, followsLink)
}

export function isMountDown(path: string): boolean {
  try {
    checkMount(path)
    return false
  } catch (error) {
    return error instanceof MountDown
  }
}
