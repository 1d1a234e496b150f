// Whether a folder in which sessions edited is, or was, a checkout of the repository. It may be a worktree that is gone,
// the repository's place before a move, or another clone. It may as well be another project with a file of that name.

import { realpathSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { CLIENTS } from '../../clients/index.ts'
import { commitMadeBy, commitsSince } from '../../engine/sessions/quiet-commits.ts'
import { knownCheckout } from '../../engine/store/places.ts'
import type { Store } from '../../engine/store/store.ts'
import { comparable, isWithin } from '../../model/paths.ts'
import { maskLines } from '../../model/secrets.ts'
import { readEnd, statOf } from '../../system/files.ts'
import { checkoutOf } from '../../system/git.ts'
import { git } from '../../system/run-git.ts'
import { type RecordedEdit, recordedEdit, type SessionWork, sessionsNear, workIn } from './edits.ts'
import { addedLines, isDistinctive, keyOf } from './match/hunks.ts'
import { addTo } from './match/written.ts'
import { filesAt, objectsAmong, type Repository } from './repository.ts'

/** A folder that has neither is not the repository's. */
export type Certainty = 'sure' | 'likely'

interface Folder {
  root: string
  edits: RecordedEdit[]
  works: Set<SessionWork>
  /** The main working tree of the repository that holds it now. */
  holder: string | undefined
  isGone: boolean
  /** perch saw it while it was there, as a checkout. */
  wasRepository: boolean
}

/** Other sessions of a folder that are read for their commits. */
const MORE_SESSIONS = 4
const FILES_COMPARED = 12
const GIT_FILE_BYTES = 4096
const WORKTREES = /(?:trees?|\/\.?wt)\//
const USUAL_BRANCHES = /^(?:main|master|trunk|dev|develop|development|staging|production|next|release|HEAD)$/
/** Settings and scaffolding, which are much the same in unrelated projects. The name begins with a slash. */
const USUAL_FILES = new RegExp(
  [
    /\/\./,
    /^\/[^/]+\.(?:jsonc?|toml|ya?ml|ini|cfg|xml|lock|mod|sum|txt|gradle|kts|properties)$/,
    /[./]config\.\w+$|\/[jt]sconfig[^/]*$|\/package\.json$|env\.d\.ts$/,
    /\/(?:readme|licen[cs]e|copying|contributing|code_of_conduct|changelog|agents)(?:[.-][^/]*)?$/,
    // Instructions for one client.
    new RegExp(`/(?:${CLIENTS.map(({ name }) => name).join('|')})(?:\\.local)?\\.md$`),
    /\/(?:(?:make|docker|gem|rake|proc)file|index\.(?:html|css)|globals\.css|main\.[jt]sx|(?:__init__|setup|manage)\.py)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)

/** By the edits' `root`. Only a folder with an edit that `isWorthAsking` about is looked into. */
export async function checkoutsAmong(
  store: Store,
  repository: Repository,
  tip: string | undefined,
  edits: RecordedEdit[],
  isWorthAsking: (edit: RecordedEdit) => boolean,
): Promise<Map<string, Certainty>> {
  const ours = new Set(repository.checkouts.map(comparable))
  const verdicts = new Map<string, Certainty>()
  const byRoot = new Map<string, RecordedEdit[]>()
  for (const edit of edits) addTo(byRoot, edit.root, edit)
  let open: Folder[] = []
  for (const [root, own] of byRoot) {
    const works = new Set(own.map(({ work }) => work))
    const wasWorktree = ({ row }: SessionWork): boolean =>
      comparable(row.worktree ?? '') === root && ours.has(comparable(row.projectPath ?? ''))
    if (ours.has(root) || [...works].every(wasWorktree)) verdicts.set(root, 'sure')
    else if (own.some(isWorthAsking)) open.push(...folderAt(store, root, own, works, repository))
  }
  const settle = (certainty: Certainty, isOurs: (folder: Folder) => boolean): void => {
    for (const { root } of open.filter(isOurs)) verdicts.set(root, certainty)
    open = open.filter(({ root }) => !verdicts.has(root))
  }
  settle('sure', ({ holder }) => holder !== undefined && ours.has(comparable(holder)))
  if (open.length === 0 || !tip) return verdicts

  addSessions(store, open)
  const objects = await objectsAmong(
    repository,
    open.flatMap((folder) => [...hashesOf(folder), ...deeperFiles(folder, tip)]),
  )
  open = open.filter((folder) => !deeperFiles(folder, tip).some((name) => objects.has(name)))
  settle('sure', (folder) => hashesOf(folder).some((name) => objects.has(name)) || sharesRemote(folder, repository))
  if (open.length === 0) return verdicts

  // A rebase changes a commit's hash, but not its subject or when it was written.
  const since = open.flatMap(commitsOf).reduce((least, { since }) => Math.min(least, since), Number.POSITIVE_INFINITY)
  const log = Number.isFinite(since) ? await commitsSince(repository.env, repository.top, since) : []
  settle('sure', (folder) => commitsOf(folder).some((commit) => commit.subject && commitMadeBy(commit, log)))

  open = open.filter(({ isGone, holder }) => isGone && !holder)
  // Only its files tell a repository that was moved from another one, whatever it and its branches were called.
  settle('likely', (folder) => !folder.wasRepository && isNamedAfter(folder, repository))
  if (open.length === 0) return verdicts
  const [branches, shared] = await Promise.all([branchesOf(repository), sharedFiles(store, repository, tip, open)])
  const hasOurBranch = ({ row: { branch } }: SessionWork): boolean =>
    branch !== null && !USUAL_BRANCHES.test(branch) && branches.has(branch)
  settle('likely', (folder) => {
    const isAlike = isNamedAfter(folder, repository) || [...folder.works].some(hasOurBranch)
    return (shared.get(folder) ?? 0) >= (isAlike ? Number(folder.wasRepository) : 2)
  })
  return verdicts
}

/** None for a folder that is only a part of a checkout, where the same name is another file's. */
function folderAt(
  store: Store,
  root: string,
  edits: RecordedEdit[],
  works: Set<SessionWork>,
  { env }: Repository,
): Folder[] {
  const isTop = statOf(join(root, '.git')) !== undefined
  // A worktree that was removed may leave ignored files behind.
  const isGone = !isTop && !edits.some(({ record }) => statOf(record.path))
  const inside = holderOf(root, env.home)
  // What is gone from within a checkout may have been a repository of its own.
  const around = isGone && inside && !WORKTREES.test(root.slice(comparable(inside).length)) ? undefined : inside
  const seen = [...works]
    .flatMap(({ row }) => knownCheckout(store, row.cwd) ?? [])
    .find(({ repository, worktree }) => comparable(worktree ?? repository) === root)?.repository
  const holder = isGone && seen ? [seen].find((folder) => statOf(join(folder, '.git'))) : around
  const mayBeTop = ({ row: { cwd }, commits }: SessionWork): boolean =>
    !cwd ||
    !isWithin(cwd, root) ||
    comparable(cwd) === root ||
    WORKTREES.test(root.slice(comparable(cwd).length)) ||
    commits.some((commit) => commit.cwd && comparable(commit.cwd) === root)
  const isPart = !isTop && ((holder && !isGone) || ![...works].some(mayBeTop))
  return isPart ? [] : [{ root, edits, works, holder, isGone, wasRepository: seen !== undefined }]
}

function holderOf(folder: string, home: string): string | undefined {
  // Another system's path.
  if (!isAbsolute(folder)) return undefined
  if (statOf(folder)) return checkoutOf(realpathSync.native(folder), home)?.repository
  return dirname(folder) === folder ? undefined : holderOf(dirname(folder), home)
}

function addSessions(store: Store, folders: Folder[]): void {
  const byRoot = new Map(folders.filter(({ holder }) => !holder).map((folder) => [folder.root, folder]))
  const added = new Map<string, number[]>()
  store.read(() => {
    for (const { key, folder } of byRoot.size > 0
      ? sessionsNear(store, [...byRoot.keys()], folders[0]?.edits.at(-1)?.at ?? 0)
      : []) {
      const { works } = byRoot.get(folder) as Folder
      if ((added.get(folder)?.length ?? 0) >= MORE_SESSIONS || [...works].some(({ row }) => row.key === key)) continue
      const work = workIn(store, key)
      addTo(added, folder, key)
      if (work) works.add(work)
    }
  })
}

function commitsOf({ root, works }: Folder): SessionWork['commits'] {
  return [...works].flatMap(({ row, commits }) => commits.filter(({ cwd }) => isWithin(root, cwd ?? row.cwd ?? '')))
}

/** The commits that were made there, and a few that its repository names: starting git in each would be too slow. */
function hashesOf(folder: Folder): string[] {
  const read = (name: string, end: 'head' | 'tail'): string =>
    folder.holder ? readEnd(join(folder.holder, '.git', name), end, GIT_FILE_BYTES) : ''
  const lines = [read('logs/HEAD', 'head'), read('logs/HEAD', 'tail'), read('packed-refs', 'head')].join('\n')
  const named = lines.match(/(?<=^|^\w{40,64} )(?!0{40})[\da-f]{40,64}(?= )/gm) ?? []
  const hashes = new Set([...commitsOf(folder).flatMap(({ sha }) => sha ?? []), ...named])
  return [...hashes].map((sha) => `${sha}^{commit}`)
}

/** Where the edited file would be if the folder were a part of the repository, such as one package of many. */
function deeperFiles({ root, edits, isGone }: Folder, tip: string): string[] {
  const names = root.split('/')
  const depths = isGone ? [1, 2, 3].filter((depth) => depth < names.length - 1) : []
  return depths.map((depth) => `${tip}:${names.slice(-depth).join('/')}/${edits[0]?.name}`)
}

const withoutSuffix = (address: string): string => address.toLowerCase().replace(/(?:\/?\.git)?\/*$/, '')

function sharesRemote({ root, works }: Folder, { remotes }: Repository): boolean {
  const addresses = remotes.map((remote) =>
    withoutSuffix(remote)
      .replace(/^(?:\w+:\/\/)?(?:[^@/]+@)?/, '')
      .replace(':', '/'),
  )
  const isOurs = (url: string): boolean => addresses.some((address) => url.toLowerCase().includes(`//${address}/`))
  const opened = [...works].flatMap(({ row, pullRequests }) => (isWithin(root, row.cwd ?? '') ? pullRequests : []))
  return remotes.some((remote) => withoutSuffix(comparable(remote)) === root.toLowerCase()) || opened.some(isOurs)
}

/** As worktrees are: `shop-tax`, `worktrees/1f3a/shop` or `workspaces/shop/tax`. */
function isNamedAfter({ root, works }: Folder, { checkouts: [main = ''], remotes }: Repository): boolean {
  const names = [comparable(main), ...remotes].map((each) => withoutSuffix(each).split(/[/:]/).at(-1) ?? '')
  const [own = '', parent = '', above = ''] = root.toLowerCase().split('/').reverse()
  const isOwnRepository = [...works].some(({ row }) => row.branch !== null && USUAL_BRANCHES.test(row.branch))
  const continues = (text: string, name: string): boolean =>
    text.startsWith(name) && /[-_.]/.test(text.charAt(name.length))
  return names.some(
    (name) =>
      own === name ||
      (!isOwnRepository && continues(own, name)) ||
      (/trees|workspaces/.test(above + parent) && (parent === name || continues(parent, name))),
  )
}

/** Those that it has, and those that were checked out here, in any worktree that is left. */
async function branchesOf({ env, top, gitFolder }: Repository): Promise<Set<string>> {
  const refs = await git(env, top, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes'])
  const reflog = readEnd(join(gitFolder, 'logs', 'HEAD'), 'tail', GIT_FILE_BYTES * 64)
  const named = refs.match(/(?<=^refs\/(?:heads|remotes\/[^/]+)\/).+/gm) ?? []
  return new Set([...named, ...(reflog.match(/(?<=\tcheckout: moving from |\tmerge )[^\s:]+/g) ?? [])])
}

/** For each folder, how many of its edited files have the edits' lines here too. None, unless most of them do. */
async function sharedFiles(
  store: Store,
  repository: Repository,
  tip: string,
  folders: Folder[],
): Promise<Map<Folder, number>> {
  const samples = store.read(() => folders.map((folder) => lastEditsIn(store, folder)))
  const texts = await filesAt(
    repository,
    tip,
    samples.flatMap((edits) => edits.map(({ name }) => name)),
  )
  const keys = new Map([...texts].map(([name, text]) => [name, new Set(maskLines(text).split('\n').map(keyOf))]))
  const isHere = ({ name, hunks }: RecordedEdit): boolean => {
    const lines = addedLines(hunks).filter(isDistinctive)
    return lines.filter(({ key }) => keys.get(name)?.has(key)).length * 2 > lines.length
  }
  return new Map(
    folders.map((folder, index) => {
      const [all, here] = [samples[index]?.length ?? 0, samples[index]?.filter(isHere).length ?? 0]
      return [folder, here * 2 >= all ? here : 0]
    }),
  )
}

function lastEditsIn(store: Store, { root, works }: Folder): RecordedEdit[] {
  const last = new Map<string, RecordedEdit>()
  if ([...works].every(({ edits }) => edits.every(({ path }) => USUAL_FILES.test(comparable(path).slice(root.length)))))
    return []
  // Read again, since lines can be unpacked only in the read that found them.
  for (const work of [...works].slice(-MORE_SESSIONS).flatMap(({ row }) => workIn(store, row.key) ?? [])) {
    for (const record of work.edits.toReversed()) {
      const path = comparable(record.path)
      const name = path.slice(root.length + 1)
      if (last.size >= FILES_COMPARED || !record.added || !path.startsWith(`${root}/`) || last.has(name)) continue
      if (!USUAL_FILES.test(`/${name}`)) last.set(name, recordedEdit(work, record, root, name))
    }
  }
  return [...last.values()]
}
