// Open sessions' files that another session wrote in another checkout of the repository, and that are not merged yet.
import { groups, type Some } from '../../model/groups.ts'
import { lastName } from '../../model/paths.ts'
import { mergeRiskWith } from '../../model/work/merge-risks.ts'
import { isProjectFile } from '../../model/work/project-files.ts'
import type { Concern } from '../../model/work/work.ts'
import { branchOf } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'
import { fileLocator, type RepositoryFile } from '../../system/repository-files.ts'
import type { Perch } from '../perch.ts'
import { isHidden } from '../store/filter.ts'
import { type SessionRow, sessionAt } from '../store/sessions.ts'
import { recentProjects, recentWrites } from '../store/shared-writes.ts'

/** The work of a session that has been over for longer is taken to be given up. */
const UNMERGED_MS = 30 * 86_400_000

interface Written extends RepositoryFile {
  key: number
  at: number
}

/** Two sessions' writes to one file in different checkouts. */
interface Pair {
  own: Written
  theirs: Written
}

/** For each of `writers`, a concern for each other checkout, latest first. `open` has all the open sessions. */
export async function mergeRisksOf(perch: Perch, writers: number[], open: number[]): Promise<Map<number, Concern[]>> {
  const pairs = perch.store.read(() => pairsOf(perch, writers, open))
  if (pairs.length === 0) return new Map()
  const { unmergedAmong } = await import('./unmerged.ts')
  const unmerged = (await unmergedAmong(perch, pairs)).sort((a, b) => b.theirs.at - a.theirs.at)
  const risks = new Map<number, Concern[]>()
  for (const [first, ...rest] of groups(unmerged, ({ own, theirs }) => [own.key, own.checkout, theirs.checkout])) {
    const { key } = first.own
    risks.set(key, [...(risks.get(key) ?? []), ...concernOf(perch, [first, ...rest])])
  }
  return risks
}

function pairsOf({ store, env, now }: Perch, writers: number[], open: number[]): Pair[] {
  const since = now() - UNMERGED_MS
  const ours = new Set(writers.map((key) => realFolder(sessionAt(store, key)?.projectPath ?? '/')))
  const projects = recentProjects(store, since, open).filter((folder) => ours.has(realFolder(folder)))
  const locate = fileLocator(env.home)
  return groups(recentWrites(store, since, open, projects), ([, path]) => lastName(path)).flatMap((alike) => {
    // The disk is asked only about a name that an open session shares with another path.
    if (alike.every(([, path]) => path === alike[0][1]) || !alike.some(([key]) => writers.includes(key))) return []
    const written = alike.flatMap(([key, path, at]): Written | [] => {
      const file = locate(path)
      return file && isProjectFile(file.name, undefined) ? { ...file, key, at } : []
    })
    return groups(written, ({ repository, name }) => [repository, name]).flatMap((same) =>
      same
        .filter(({ key }) => writers.includes(key))
        .flatMap((own) =>
          same.flatMap((theirs) => (theirs.key === own.key || theirs.checkout === own.checkout ? [] : { own, theirs })),
        ),
    )
  })
}

/** `pairs` are of one session and two checkouts. */
function concernOf({ store, config }: Perch, pairs: Some<Pair>): Concern[] {
  const { own, theirs } = pairs[0]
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
  const branchAt = ({ checkout }: Written) => ({ checkout, branch: branchOf(checkout) })
  return [mergeRiskWith(latest, { here: branchAt(own), there: latest ? branchAt(theirs) : null, files })]
}
