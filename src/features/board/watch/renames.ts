// Which files of one folder were saved as `sed -i` and many editors do: under another name, and then renamed.
// It takes inotify's events, which come in order: a write to one name, that name's going, and at once another's coming.

/** A write that is older was not part of the same save. */
const SAVE_MS = 1000

export class Renames {
  readonly #renamedIn = new Set<string>()
  #written: { name: string; at: number } | undefined
  /** The file that was just written, if the latest event was its going. */
  #left: string | undefined

  /** Whether that is the last thing that happened to the file. */
  has(name: string): boolean {
    return this.#renamedIn.has(name)
  }

  /** `isRename`: the name came or went. */
  add(name: string, isRename: boolean, at: number): void {
    if (isRename && this.#left !== undefined && this.#left !== name) this.#renamedIn.add(name)
    else this.#renamedIn.delete(name)
    const hasLeft = isRename && this.#written?.name === name && at - this.#written.at < SAVE_MS
    this.#left = hasLeft ? name : undefined
    if (hasLeft || !isRename) this.#written = isRename ? undefined : { name, at }
  }
}
