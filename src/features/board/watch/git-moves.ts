// What git has done in a checkout, from the logs that it keeps of HEAD and of the stash.
import { join } from 'node:path'
import type { Environment } from '../../../system/environment.ts'
import { fileSignature, readEnd, readText, statOf } from '../../../system/files.ts'
import { git } from '../../../system/run-git.ts'
import type { GitObjects } from './git-objects.ts'

/** What became of one file. Each list of blobs is oldest first. */
export interface FileMoves {
  /** What a checkout, a merge or the like put there. */
  brought: string[]
  /** What a commit or a stash took from there, which somebody must have written. */
  saved: string[]
  /** HEAD before the first of `brought`. */
  broughtOver?: string | undefined
}

interface Entry {
  commit: string
  parents: string[]
  at: number
  message: string
}

/** The commits are as `GitObjects.changes` takes them. */
type Step = [kind: 'brought' | 'saved', commits: string[]]

const MOST_ENTRIES = 400
const MOST_STASHES = 8
/** `--autostash` keeps its stash in no log, but names it in one of these until the operation ends. */
const AUTOSTASHES = ['MERGE_AUTOSTASH', 'rebase-merge/autostash', 'rebase-apply/autostash']
/** A rebase or a cherry-pick goes on with what was resolved by hand. */
export const SAVES = /^commit\b|^[^:]*\(continue\)/
/** A file's event may come this long after the operation that wrote it has ended. */
export const LATE_EVENTS_MS = 2000
/** A lock that is older was left by a crash, or waits for a commit's message. */
const LOCK_MS = 10_000

export class GitMoves {
  /** Since each file was last judged. The judge removes them. */
  readonly files = new Map<string, FileMoves>()
  /** The commits that `files` came from. */
  readonly commits = new Set<string>()
  /** HEAD when watching began, and before the latest operation that moved it or reset the files. */
  start: string | undefined
  left: string | undefined
  head: string | undefined
  /** Also those that were dropped, since a pop removes its stash before the files are read. */
  #stashes: Entry[] = []
  #entries: Entry[] | undefined
  #signature = ''
  readonly #env: Environment
  readonly #objects: GitObjects
  readonly #since: number

  constructor(env: Environment, objects: GitObjects, since: number) {
    this.#env = env
    this.#objects = objects
    this.#since = since
  }

  /** The commits that hold what was stashed, with its untracked files. */
  get stashed(): string[] {
    return this.#stashes.flatMap(({ commit, parents }) => [commit, ...parents.slice(2)])
  }

  /** Newest first, each with the commit that it was made on. */
  get stashes(): { commit: string; base: string }[] {
    return this.#stashes.map(({ commit, parents: [base = commit] }) => ({ commit, base }))
  }

  /** What a merge that has no commit yet left in the files, if it was made about then. A pop is such a merge too. */
  mergedAround(at: number): string[] {
    const message = join(this.#objects.place.own, 'SQUASH_MSG')
    const squashed =
      this.wroteAround('SQUASH_MSG', at) && /^commit ([\da-f]+)/m.exec(readEnd(message, 'head', 200))?.[1]
    return [...(this.setAround('AUTO_MERGE', at) ? ['AUTO_MERGE'] : []), ...(squashed ? [squashed] : [])]
  }

  /** Git is writing files, or its index. */
  get isBusy(): boolean {
    return Math.abs(Date.now() - this.writtenAt('index.lock')) < LOCK_MS
  }

  /** The logs have not changed since they were read. */
  get isCurrent(): boolean {
    return this.#signature === this.#logsSignature()
  }

  /** Of a file in git's own folder. Zero if there is none. */
  writtenAt(name: string): number {
    return statOf(join(this.#objects.place.own, name))?.mtimeMs ?? 0
  }

  wroteAround(name: string, at: number): boolean {
    return this.writtenAt(name) > at - LATE_EVENTS_MS
  }

  /** Where refs are kept in tables, this is true if any was set. */
  setAround(ref: string, at: number): boolean {
    return this.wroteAround(ref, at) || this.wroteAround('reftable', at)
  }

  async read(): Promise<void> {
    if (this.isCurrent) return
    this.#signature = this.#logsSignature()
    const [entries, stashes, autostashes, found] = await Promise.all([
      this.#log('HEAD', MOST_ENTRIES),
      this.#log('refs/stash', MOST_STASHES),
      this.#autostashes(),
      this.#objects.lookUp(['HEAD']),
    ])
    const [known, isFirst] = [this.#entries, !this.#entries]
    const count = known ? countNew(entries, known) : entries.filter(({ at }) => at > this.#since).length
    const unseen = [...autostashes, ...stashes].filter(({ commit }) =>
      this.#stashes.every((each) => each.commit !== commit),
    )
    const before = this.head
    // The log is written first.
    this.head = count > 0 ? entries[0]?.commit : found.get('HEAD')?.id
    if (isFirst) this.start = count > 0 ? entries[count]?.commit : this.head
    this.#entries = entries
    this.#stashes = [...unseen, ...this.#stashes].slice(0, MOST_STASHES)

    const steps: Step[] = []
    // With no log of HEAD, all that is known is where it went.
    if (entries.length === 0 && before && this.head && before !== this.head)
      steps.push(['brought', [this.head, before]])
    for (const [index, { commit, message }] of [...entries.slice(0, count).entries()].reverse()) {
      const from = entries[index + 1]?.commit
      if (SAVES.test(message)) steps.push(['saved', [commit]])
      else this.left = from
      // What a merge's commit has from its other parent is not `saved`.
      if (!SAVES.test(message) || message.includes('(merge)')) steps.push(['brought', from ? [commit, from] : [commit]])
    }
    for (const { commit, parents, at } of unseen.toReversed()) {
      if (isFirst && at <= this.#since) continue
      steps.push(['saved', [commit, ...parents.slice(0, 1)]])
      if (parents[2]) steps.push(['saved', [parents[2]]])
      for (const each of parents.slice(1)) this.commits.add(each)
    }
    await this.#note(steps)
  }

  async #note(steps: Step[]): Promise<void> {
    const changes = await this.#objects.changes(steps.map(([, commits]) => commits))
    for (const [index, [kind, [commit = '', from]]] of steps.entries()) {
      this.commits.add(commit)
      for (const [file, blob] of changes[index] ?? []) {
        const moves: FileMoves = this.files.get(file) ?? { brought: [], saved: [] }
        if (kind === 'brought' || !moves.brought.includes(blob)) moves[kind].push(blob)
        if (kind === 'brought') moves.broughtOver ??= from
        this.files.set(file, moves)
      }
    }
  }

  #logs(): string[] {
    const { own, shared } = this.#objects.place
    return ['HEAD', 'logs/HEAD', 'reftable/tables.list', ...AUTOSTASHES]
      .map((name) => join(own, name))
      .concat(['logs/refs/stash', 'reftable/tables.list'].map((name) => join(shared, name)))
  }

  #logsSignature(): string {
    // With no log, only the index tells that a branch may have moved.
    const index = this.#entries?.length ? [] : [join(this.#objects.place.own, 'index')]
    return fileSignature(...this.#logs(), ...index)
  }

  async #autostashes(): Promise<Entry[]> {
    const { own, top } = this.#objects.place
    const commits = AUTOSTASHES.flatMap((name) => readText(join(own, name))?.match(/^[\da-f]+$/m) ?? [])
    if (commits.length === 0) return []
    const words = ['--no-walk', '--format=%ct %H %P', ...commits, '--']
    const answer = await git(this.#env, top, ['log', ...words]).catch(() => '')
    return (answer.match(/^[\da-f ]+$/gm) ?? []).map((line) => {
      const [seconds, commit = '', ...parents] = line.split(' ')
      return { commit, parents, at: Number(seconds) * 1000, message: '' }
    })
  }

  /** Newest first. Empty for a ref that is not there. */
  async #log(ref: string, most: number): Promise<Entry[]> {
    const words = ['-g', `--max-count=${most}`, '--date=unix', '--format=%H %P%x00%gd%x00%gs', ref, '--']
    const answer = await git(this.#env, this.#objects.place.top, ['log', ...words]).catch(() => '')
    return [...answer.matchAll(/^([\da-f ]+)\0.*@\{(\d+)\}\0(.*)$/gm)].map(([, hashes = '', seconds, message = '']) => {
      const [commit = '', ...parents] = hashes.trim().split(' ')
      return { commit, parents, at: Number(seconds) * 1000, message }
    })
  }
}

/** How many entries come before the known ones. Two may be alike, so all that follow are compared. */
function countNew(entries: Entry[], known: Entry[]): number {
  const isAlike = (a: Entry, b?: Entry): boolean => a.commit === b?.commit && a.at === b.at && a.message === b.message
  const start = entries.findIndex((_, from) => entries.slice(from).every((each, at) => isAlike(each, known[at])))
  // Git has expired some of the log.
  return start >= 0 ? start : entries.filter(({ at }) => at > (known[0]?.at ?? 0)).length
}
