// Questions about git's objects. Each is one process, however many files it is about.
import { join } from 'node:path'
import { setImmediate as otherWork } from 'node:timers/promises'
import type { Environment } from '../../../system/environment.ts'
import { statOf } from '../../../system/files.ts'
import { blobBytes, blobsNamed, type GitArguments, git } from '../../../system/run-git.ts'
import type { GitPlace } from './git-place.ts'
import { ABSENT, MOST_COMPARED_BYTES, type Version, versionOf } from './versions.ts'

/** A file, and the blob that a commit gave it. */
export type FileBlob = [file: string, blob: string]

/** Past this many, the whole tree is asked about, since a command line is short on Windows. */
const MOST_NAMED = 100
const MOST_BRANCHES = 16
const SEARCH_MS = 3000
const RAW_CHANGE = /:+[\d ]+ (?:[\da-f]+ )*([\da-f]+) [A-Z]+\0([^\0]*)\0/y
const RAW_FLAGS = ['-z', '--raw', '--no-abbrev', '--no-renames', '--relative']

export class GitObjects {
  readonly place: GitPlace
  readonly #env: Environment
  readonly #root: string

  constructor(env: Environment, root: string, place: GitPlace) {
    this.#env = env
    this.#root = root
    this.place = place
  }

  /** A name for `lookUp`. The revision `:0` is the index. */
  nameOf(revision: string, file: string): string {
    return `${revision}:${this.place.prefix}${file}`
  }

  /** The objects that these names stand for. One that stands for none is left out. */
  async lookUp(names: string[]): Promise<Map<string, { id: string; size: number }>> {
    const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name))
    if (asked.length === 0) return new Map()
    const answer = await git(this.#env, this.#root, ['cat-file', '--batch-check', '--buffer'], {
      input: linesOf(asked),
    })
    return new Map(
      answer.split('\n').flatMap((line, index) => {
        const [, id, size] = /^([\da-f]+) \w+ (\d+)$/.exec(line) ?? []
        return id ? [[asked[index] ?? '', { id, size: Number(size) }]] : []
      }),
    )
  }

  /** By blob. Those that are too large to compare are left out. */
  async read(blobs: FileBlob[]): Promise<Map<string, Version>> {
    const found = await this.lookUp(blobs.map(([, blob]) => blob))
    const small = blobs.filter(([, blob]) => (found.get(blob)?.size ?? Number.NaN) <= MOST_COMPARED_BYTES)
    const versions = new Map<string, Version>()
    const names = small.map(([, blob]) => blob)
    const contents = await blobBytes(this.#env, this.#root, names)
    for (const [file, blob] of small) {
      const bytes = contents.get(blob)
      if (bytes) versions.set(blob, versionOf(file, bytes, this.place.hash))
      await otherWork()
    }
    return versions
  }

  /** By name, as for `lookUp`. Those that are too large to compare are left out. */
  async texts(names: string[]): Promise<Map<string, string>> {
    const small = [...(await this.lookUp(names))].filter(([, { size }]) => size <= MOST_COMPARED_BYTES)
    const texts = await blobsNamed(this.#env, this.#root, [...new Set(small.map(([, { id }]) => id))])
    return new Map(small.flatMap(([name, { id }]) => (texts.has(id) ? [[name, texts.get(id) ?? '']] : [])))
  }

  /** The latest branches that HEAD does not contain, each with the commit where the two parted. */
  async unmerged(): Promise<{ commit: string; base: string }[]> {
    const words = ['--no-merged=HEAD', '--sort=-committerdate', `--count=${MOST_BRANCHES}`, '--format=%(objectname)']
    const ask = (args: GitArguments): Promise<string[]> =>
      git(this.#env, this.#root, args, { timeout: SEARCH_MS }).then(
        (answer) => answer.match(/^[\da-f]+$/gm) ?? [],
        () => [],
      )
    const commits = new Set(await ask(['for-each-ref', ...words, 'refs/heads', 'refs/remotes']))
    const branches = [...commits].map(async (commit) =>
      (await ask(['merge-base', 'HEAD', commit])).map((base) => ({ commit, base })),
    )
    return (await Promise.all(branches)).flat()
  }

  /** What each changed. A pair of commits is compared, and one alone is compared with all its parents. */
  async changes(commits: string[][]): Promise<FileBlob[][]> {
    if (commits.length === 0) return []
    const input = linesOf(commits.map((pair) => pair.join(' ')))
    const flags = ['--stdin', '--always', '--root', '-r', '-c', ...RAW_FLAGS]
    return changesIn(await git(this.#env, this.#root, ['diff-tree', ...flags], { input })).map(({ files }) => files)
  }

  /** The blobs that any commits but `except` gave these files. Empty if the history is too long to search. */
  async history(files: string[], except: ReadonlySet<string>): Promise<FileBlob[]> {
    const paths = files.length > MOST_NAMED ? [] : files
    const words = ['--all', '--reflog', '--max-count=2000', '--format=%H', ...RAW_FLAGS, '--', ...paths]
    const answer = await git(this.#env, this.#root, ['log', ...words], { timeout: SEARCH_MS }).catch(() => '')
    return changesIn(answer).flatMap(({ commit, files: changed }) => (except.has(commit) ? [] : changed))
  }

  /** The index's blob for each file that git last saw as it is now. A filter, such as LFS, hides that from a hash. */
  async indexed(files: Map<string, Version>): Promise<FileBlob[]> {
    const paths = files.size > MOST_NAMED ? [] : [...files.keys()]
    const answer = await git(this.#env, this.#root, ['ls-files', '-zs', '--debug', '--', ...paths])
    const entries = answer.matchAll(/^\d+ ([\da-f]+) 0\t([^\0]+)\0[^\0]*?mtime: (\d+):(\d+)[^\0]*?size: (\d+)/gm)
    return [...entries].flatMap(([, blob = '', file = '', seconds, nanoseconds, size]): FileBlob[] => {
      const { modifiedAt = 0, size: sizeNow } = files.get(file) ?? {}
      const apart = Math.abs(Number(seconds) * 1000 + Number(nanoseconds) / 1e6 - modifiedAt)
      return apart < 0.01 && Number(size) === sizeNow ? [[file, blob]] : []
    })
  }

  /** The files that differ from the commit, or that it lacks and no rule ignores. */
  async differingFrom(commit: string | undefined): Promise<string[]> {
    const lists = await Promise.all([
      git(this.#env, this.#root, ['ls-files', commit ? '-zo' : '-zoc', '--exclude-standard', '--exclude=node_modules']),
      commit && git(this.#env, this.#root, ['diff', '-z', '--name-only', '--no-renames', '--relative', commit, '--']),
    ])
    return lists.flatMap((list) => list?.split('\0') ?? []).filter(Boolean)
  }

  /** When git last stored the blob by itself, as `git add` does. Zero for one that is only in a pack. */
  storedAt(blob: string): number {
    return statOf(join(this.place.shared, 'objects', blob.slice(0, 2), blob.slice(2)))?.mtimeMs ?? 0
  }
}

const linesOf = (lines: string[]): string => `${lines.join('\n')}\n`

/** Reads git's raw format: each commit's hash, then its changes. */
function changesIn(answer: string): { commit: string; files: FileBlob[] }[] {
  const commits: { commit: string; files: FileBlob[] }[] = []
  const header = /([\da-f]+)[\0\n]+/y
  for (let at = 0; at < answer.length; ) {
    header.lastIndex = RAW_CHANGE.lastIndex = at
    const [whole, hash = '', file] = header.exec(answer) ?? RAW_CHANGE.exec(answer) ?? []
    if (whole && file === undefined) commits.push({ commit: hash, files: [] })
    else if (file) commits.at(-1)?.files.push([file, /^0+$/.test(hash) ? ABSENT : hash])
    at += whole?.length ?? 1
  }
  return commits
}
