// Open sessions' files that another session wrote in another checkout of the repository, and that are not merged yet.
import { join, relative, resolve, sep } from 'node:path'
import { groups, type Some } from '../../model/groups.ts'
import { isWithin, lastName } from '../../model/paths.ts'
import { mergeRiskWith } from '../../model/work/merge-risks.ts'
import { isProjectFile, NESTED_WORKTREE } from '../../model/work/project-files.ts'
import type { Concern } from '../../model/work/work.ts'
import { statOf } from '../../system/files.ts'
import { branchOf } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'
import { fileLocator, type RepositoryFile } from '../../system/repository-files.ts'
import type { Perch } from '../perch.ts'
import { isHidden } from '../store/filter.ts'
import { type SessionRow, sessionAt } from '../store/sessions.ts'
import { knownWorktrees, recentProjects, recentWrites } from '../store/shared-writes.ts'
import type { Store } from '../store/store.ts'
import type { Pair, Written } from './compare-writes.ts'
import type { Unmerged } from './unmerged.ts'

/** The work of a session that has been over for longer is taken to be given up. */
const UNMERGED_MS = 30 * 86_400_000

/** For each of `writers`, a concern for each other checkout, latest first. `open` has all the open sessions. */
export async function mergeRisksOf(perch: Perch, writers: number[], open: number[]): Promise<Map<number, Concern[]>> {
  const pairs = perch.store.read(() => pairsOf(perch, writers, open))
  if (pairs.length === 0) return new Map()
  const { unmergedAmong } = await import('./unmerged.ts')
  const unmerged = (await unmergedAmong(perch, pairs)).sort((a, b) => b.theirs.at - a.theirs.at)
  const risks = new Map<number, Concern[]>()
  for (const same of groups(unmerged, ({ own, there }) => [own.key, own.checkout, there])) {
    const { key } = same[0].own
    risks.set(key, [...(risks.get(key) ?? []), ...concernOf(perch, same)])
  }
  return risks
}

function pairsOf({ store, env, now }: Perch, writers: number[], open: number[]): Pair[] {
  const since = now() - UNMERGED_MS
  const ours = new Set(writers.map((key) => realFolder(sessionAt(store, key)?.projectPath ?? '/')))
  const projects = recentProjects(store, since, open).filter((folder) => ours.has(realFolder(folder)))
  const locate = writeLocator(store, env.home, projects)
  return groups(recentWrites(store, since, open, projects), ([, path]) => lastName(path)).flatMap((alike) => {
    // The disk is asked only about a name that an open session shares with another path.
    if (alike.every(([, path]) => path === alike[0][1]) || !alike.some(([key]) => writers.includes(key))) return []
    const written = alike.flatMap(([key, path, at]): Written | [] => {
      const file = locate(path)
      return file && isProjectFile(file.name, undefined) ? { ...file, key, path, at } : []
    })
    return groups(written, ({ repository, name }) => [repository, name]).flatMap((same) => {
      const inMain = same.filter(({ checkout, repository }) => checkout === repository)
      return same
        .filter(({ key, isGone }) => writers.includes(key) && !isGone)
        .flatMap((own) =>
          same.flatMap((theirs) =>
            theirs.key === own.key || theirs.checkout === own.checkout ? [] : { own, theirs, inMain },
          ),
        )
    })
  })
}

/** Also finds a file of a removed worktree of `projects`, since its work may have been merged. */
function writeLocator(
  store: Store,
  home: string,
  projects: string[],
): (path: string) => (RepositoryFile & { isGone: boolean }) | undefined {
  const locate = fileLocator(home)
  // The longest first, since one may have been made inside another.
  const known = knownWorktrees(store, projects).sort(([a], [b]) => b.length - a.length)
  return (path) => {
    const [top, repository] = known.find(([folder]) => isWithin(folder, path)) ?? []
    if (top && repository && !statOf(join(top, '.git'))) {
      const name = relative(top, path).replaceAll(sep, '/')
      return { repository: realFolder(repository), checkout: top, name, isGone: true }
    }
    const file = locate(path)
    if (!file) return undefined
    // One that came and went inside the main checkout while perch did not look.
    const [nested = ''] = NESTED_WORKTREE.exec(file.name) ?? []
    return { ...file, checkout: resolve(file.checkout, nested), name: file.name.slice(nested.length), isGone: !!nested }
  }
}

/** `pairs` are of one session, and their changes are in the same two checkouts. */
function concernOf({ store, config }: Perch, pairs: Some<Unmerged>): Concern[] {
  const { own, there } = pairs[0]
  const id = sessionAt(store, own.key)?.id
  // A program that posts its hooks may tell of a session that its client records too.
  const writes = pairs.flatMap(({ theirs: { key, name } }) => {
    const row = sessionAt(store, key)
    return row && row.id !== id ? { name, row } : []
  })
  if (writes.length === 0) return []
  const named = (some: typeof writes): SessionRow[] =>
    groups(some, ({ row }) => row.key).flatMap(([{ row }]) => (isHidden(config.hide, row) ? [] : row))
  const files = groups(writes, ({ name }) => name)
    .map((same) => ({ path: same[0].name, sessions: named(same).map(({ client, id }) => ({ client, id })) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  const [latest] = named(writes)
  const branchAt = (checkout: string) => ({ checkout, branch: branchOf(checkout) })
  const isMerged = pairs.every(({ theirs }) => theirs.checkout !== there)
  return [
    mergeRiskWith(latest, { here: branchAt(own.checkout), there: latest ? branchAt(there) : null, isMerged, files }),
  ]
}
