// What the tree and the watcher leave out: what git ignores and does not track. Paths are relative to the repository,
// with `/`; the top is ''.
import { join, posix } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import type { Environment } from '../../../system/environment.ts'
import { fileSignature, readText, statOf } from '../../../system/files.ts'
import { git } from '../../../system/run-git.ts'
import { type GitPlace, globalRulesOf } from './git-place.ts'

/** Left out unless git tracks them, whatever its rules say. */
const CLUTTER = [
  ...['.git', '.hg', '.svn', '.jj', '.agenttrail', '.DS_Store', 'node_modules'],
  ...['*.tmp', '*.tmp.*', '*~', '*.swp', '*.swx', '.#*', '[#]*#'],
]
const isClutter = new RegExp(`^(?:${CLUTTER.join('|').replaceAll('.', '\\.').replaceAll('*', '.*')})$`, 's')
/** Left out only where git cannot say. */
const USUALLY_BUILT = new Set('dist build .build .next .cache __pycache__ .venv .pytest_cache .ruff_cache'.split(' '))
const MOST_TRACKED = 50_000

export const RULES_FILE = '.gitignore'

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** The folders that hold it, nearest first, without the top. */
export function foldersOf(path: string): string[] {
  const folder = parentOf(path)
  return folder ? [folder, ...foldersOf(folder)] : []
}

export class Ignored {
  readonly #root: string
  readonly #excluded: Set<string>
  /** By folder, from the top of the checkout. */
  readonly #rules = new Map<string, Ignore | undefined>()
  #place: GitPlace | undefined
  /** The rules that no event in the repository tells of, weakest first. */
  #outerRules: string[]
  #outerSignature = ''
  #settings: string[] = []
  #signature = ''
  /** The files that git tracks although a rule names them, and the folders that hold those. */
  #tracked = new Set<string>()

  /** `excluded`: absolute folders that are left out too. */
  constructor(root: string, excluded: string[] = []) {
    this.#root = root
    this.#excluded = new Set(excluded)
    this.#outerRules = [join(root, '.git/info/exclude')]
  }

  /** For an entry of a folder that is not itself left out. */
  entry(path: string, isFolder: boolean): boolean {
    if (!this.#tracked.has(path)) {
      if (this.#isNamed(path, isFolder)) return true
      // Its folder may be here only for the sake of a tracked file.
      if (this.#tracked.has(parentOf(path)) && foldersOf(path).some((folder) => this.#isNamed(folder, true)))
        return true
    }
    return isFolder && this.#belongsElsewhere(path)
  }

  file(path: string): boolean {
    return foldersOf(path).some((folder) => this.entry(folder, true)) || this.entry(path, false)
  }

  /** For a folder in a worktree that is nested in this one, say. */
  isElsewhere(folder: string): boolean {
    return folder !== '' && (this.#belongsElsewhere(folder) || this.isElsewhere(parentOf(folder)))
  }

  /** Call when a `.gitignore` has changed. */
  reload(): void {
    this.#rules.clear()
    this.#signature = ''
  }

  /** Asks git again, if its index, settings or rules have changed. True when other paths may now be left out. */
  async refresh(env: Environment, place: GitPlace): Promise<boolean> {
    const signature = (): string =>
      fileSignature(join(place.own, 'index'), join(place.shared, 'config'), ...this.#settings, ...this.#outerFiles())
    if (signature() === this.#signature) return false
    const { rules, settings } = await globalRulesOf(env, place.top)
    const isFirst = !this.#place
    this.#place = place
    this.#settings = settings
    this.#outerRules = [rules, join(place.shared, 'info/exclude')]
    this.#signature = signature()
    const outerSignature = fileSignature(...this.#outerFiles())
    const hasNewRules = isFirst || outerSignature !== this.#outerSignature
    this.#outerSignature = outerSignature
    if (hasNewRules) this.#rules.clear()
    const clutter = CLUTTER.map((name) => `--exclude=${name}`)
    const listed = await git(env, this.#root, ['ls-files', '-zci', '--exclude-standard', ...clutter]).catch(() => '')
    const files = listed.split('\0', MOST_TRACKED).filter(Boolean)
    const before = this.#tracked
    this.#tracked = new Set(files.flatMap((file) => [file, ...foldersOf(file)]))
    return hasNewRules || before.size !== this.#tracked.size || files.some((file) => !before.has(file))
  }

  #outerFiles(): string[] {
    const { top = '', prefix = '' } = this.#place ?? {}
    const above = prefix ? [...foldersOf(prefix.slice(0, -1)), ''] : []
    return [...this.#outerRules, ...above.map((folder) => join(top, folder, RULES_FILE))]
  }

  #isNamed(path: string, isFolder: boolean): boolean {
    const name = posix.basename(path)
    if (isClutter.test(name) || (!this.#place && USUALLY_BUILT.has(name))) return true
    return this.#byRules((this.#place?.prefix ?? '') + path, isFolder)
  }

  /** A linked worktree is watched by itself. Its `.git` is the first file that `git worktree add` writes there. */
  #belongsElsewhere(folder: string): boolean {
    const marker = join(this.#root, folder, '.git')
    if (this.#excluded.has(join(this.#root, folder))) return true
    return statOf(marker)?.isFile() === true && /^gitdir: .*[\\/]worktrees[\\/][^\\/]+$/m.test(readText(marker) ?? '')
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
      const files = [...(folder ? [] : this.#outerRules), join(this.#place?.top ?? this.#root, folder, RULES_FILE)]
      const text = files.flatMap((file) => (statOf(file)?.isFile() && readText(file)) || []).join('\n')
      this.#rules.set(folder, text ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined)
    }
    return this.#rules.get(folder)
  }
}
