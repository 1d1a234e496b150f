// What the tree and the watcher leave out. Paths are relative to the repository, with `/`; the top is ''.
import { join, posix } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { readText, statOf } from '../../../system/files.ts'
import { checkoutOf } from '../../../system/git.ts'

const NAMES = new Set([
  ...['.git', '.hg', '.svn', '.jj', '.agenttrail', '.DS_Store', '.cache', 'node_modules'],
  ...['dist', 'build', '.build', '.next', '__pycache__', '.venv', '.pytest_cache', '.ruff_cache'],
])
const EDITORS_SCRATCH = /\.tmp$|\.tmp\.|~$|\.sw[px]$|^\.#|^#.*#$/

export const RULES_FILE = '.gitignore'

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

export class Ignored {
  readonly #root: string
  readonly #excluded: Set<string>
  readonly #rules = new Map<string, Ignore | undefined>()

  /** `excluded`: absolute folders that are left out too. */
  constructor(root: string, excluded: string[] = []) {
    this.#root = root
    this.#excluded = new Set(excluded)
  }

  /** For an entry of a folder that is not itself left out. */
  entry(path: string, isFolder: boolean): boolean {
    const name = posix.basename(path)
    if (NAMES.has(name) || EDITORS_SCRATCH.test(name)) return true
    return this.#byRules(path, isFolder) || (isFolder && this.#belongsElsewhere(join(this.#root, path)))
  }

  file(path: string): boolean {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) if (this.entry(folder, true)) return true
    return this.entry(path, false)
  }

  reload(): void {
    this.#rules.clear()
  }

  /** A linked worktree has a board of its own. */
  #belongsElsewhere(folder: string): boolean {
    if (this.#excluded.has(folder)) return true
    return statOf(join(folder, '.git'))?.isFile() === true && checkoutOf(folder, this.#root)?.worktree === folder
  }

  /** As in git, the nearest file with a rule that matches decides. */
  #byRules(path: string, isFolder: boolean): boolean {
    for (let folder = parentOf(path); ; folder = parentOf(folder)) {
      const below = path.slice(folder ? folder.length + 1 : 0) + (isFolder ? '/' : '')
      const match = this.#rulesIn(folder)?.test(below)
      if (match?.ignored || match?.unignored) return match.ignored
      if (!folder) return false
    }
  }

  #rulesIn(folder: string): Ignore | undefined {
    if (!this.#rules.has(folder)) {
      const files = (folder ? [RULES_FILE] : ['.git/info/exclude', RULES_FILE]).map((name) =>
        join(this.#root, folder, name),
      )
      const text = files.flatMap((file) => (statOf(file)?.isFile() && readText(file)) || []).join('\n')
      this.#rules.set(folder, text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined)
    }
    return this.#rules.get(folder)
  }
}
