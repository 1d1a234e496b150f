// macOS lists its mounts only through a program, so the list is kept in a file for all of perch's processes.
import { readFileSync, statSync } from 'node:fs'
import { ProbeFailed } from '../../model/errors.ts'
import { number, parseObject, string } from '../../model/json.ts'
import { saveCache } from '../cache-file.ts'
import { lastProbeAt, probeOutput } from '../programs/output.ts'
import { type Mount, parseMountOutput } from './table.ts'

interface Saved {
  at: number
  /** When /Volumes last changed. The Finder mounts everything there. */
  volumesAt: number
  text: string
}

const TIMEOUT_MS = 2000
/** A mount in another place goes unnoticed for this long. */
const KEPT_MS = 60_000

export class MacMounts {
  readonly #file: string
  #saved: Saved | undefined

  constructor(file: string) {
    this.#file = file
  }

  /** A watcher at rest has no use for a newer list, and starts no program for one. */
  get isOld(): boolean {
    return Math.max(performance.timeOrigin, lastProbeAt()) > (this.#saved?.at ?? 0) + KEPT_MS
  }

  list(mayBeOld: boolean): Mount[] {
    const shared = this.#read()
    if (shared && shared.at > (this.#saved?.at ?? 0)) this.#saved = shared
    const volumesAt = statSync('/Volumes', { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (this.#saved?.volumesAt !== volumesAt || (this.isOld && !mayBeOld)) {
      this.#saved = { at: Date.now(), volumesAt, text: this.#ask() }
      saveCache(this.#file, this.#saved)
    }
    return parseMountOutput(this.#saved.text)
  }

  /** After a failure, the mounts that were there are still guarded. */
  #ask(): string {
    try {
      return probeOutput('/sbin/mount', [], TIMEOUT_MS)
    } catch (error) {
      if (error instanceof ProbeFailed) return this.#saved?.text ?? ''
      throw error
    }
  }

  #read(): Saved | undefined {
    try {
      const saved = parseObject(readFileSync(this.#file, 'utf8'))
      const [at, volumesAt = 0, text = ''] = [number(saved?.at), number(saved?.volumesAt), string(saved?.text)]
      return at && at <= Date.now() ? { at, volumesAt, text } : undefined
    } catch {
      return undefined
    }
  }
}
