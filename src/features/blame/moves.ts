// Lines that an edit brought from another file keep their author: the session that wrote them there, or nobody.
import type { Store } from '../../engine/store/store.ts'
import { grouped } from '../../model/conversation/item.ts'
import { comparable } from '../../model/paths.ts'
import { diffOfWhole } from '../../model/work/lines.ts'
import { GitRefused } from '../../system/run-git.ts'
import { editsOfFiles, hunksIn, type RecordedEdit, recordedEdit, workIn } from './edits.ts'
import { UNCOMMITTED } from './log.ts'
import type { Credits } from './match/align.ts'
import { addedLines, type Hunk, isDistinctive, keyOf, type Line, type Place, sharedNeighbours } from './match/hunks.ts'
import { movedLines, removalsIn } from './match/moved.ts'
import { addTo, replayEdits, type WrittenLine } from './match/written.ts'
import { filesAt, type Repository, shortenedFiles } from './repository.ts'

/** What one revision did to one file. */
export interface Addition {
  sha: string
  /** All those that the file has had. */
  names: string[]
  hunks: Hunk[]
  credits: Credits<RecordedEdit>
}

/** A file that lost lines, by a session's `edit` or else in the revision itself. */
interface Source {
  name: string
  hunks: Hunk[]
  edit?: RecordedEdit
}

interface Move extends Place {
  addition: Addition
  source: Source
  /** The edit that wrote the line in its new place. */
  by: RecordedEdit
}

/** The edits up to `until` that wrote some lines of a file, as the commit has it. The lines are given by their likes elsewhere. */
export type AuthorsAt = (
  commit: string,
  name: string,
  places: Place[],
  until: number,
) => Promise<(RecordedEdit | undefined)[]>

/** Changes the credits. */
export async function keepAuthors(
  store: Store,
  repository: Repository | undefined,
  given: Addition[],
  authorsAt: AuthorsAt,
): Promise<void> {
  const additions = given.filter(({ credits }) => credits.size > 0)
  if (additions.length === 0) return
  const moves = await movesIn(store, repository, additions)
  const groups = [...grouped(moves, ({ addition, source }) => `${addition.sha} ${source.name}`).values()]
  const authors = new Map<Addition, Map<number, Author>>()
  // The largest first, since `authorsAt` may look into only so many.
  for (const group of groups.sort((a, b) => b.length - a.length)) {
    for (const [{ addition, lines, index }, author] of await authorsOf(store, repository, group, authorsAt)) {
      const known = authors.get(addition) ?? new Map<number, Author>()
      const { number } = lines[index] as Line
      // A line that went through several files is its first writer's.
      const other = known.get(number)
      if (!other || (author.edit?.at ?? 0) < (other.edit?.at ?? 0)) known.set(number, author)
      authors.set(addition, known)
    }
  }
  for (const [addition, known] of authors) giveBack(addition, known)
}

interface Author {
  edit: RecordedEdit | undefined
  wasCommitted: boolean
}

function giveBack({ credits, hunks }: Addition, authors: Map<number, Author>): void {
  const blanks = new Set(hunks.flatMap(({ addedBlanks }) => [...addedBlanks]))
  for (const [number, { edit, wasCommitted }] of authors) {
    // With the blank lines that follow it within the block.
    let next = number + 1
    while (blanks.has(next)) next++
    for (let at = number; at < (authors.has(next) ? next : number + 1); at++) {
      if (edit) credits.set(at, { edit, how: 'likely', isMoved: wasCommitted })
      else credits.delete(at)
    }
  }
}

async function movesIn(store: Store, repository: Repository | undefined, additions: Addition[]): Promise<Move[]> {
  const keys = new Set(
    additions.flatMap(({ hunks }) =>
      addedLines(hunks)
        .filter(isDistinctive)
        .map(({ key }) => key),
    ),
  )
  // Most diffs have none of the lines, and need not be masked or parsed.
  const removesAny = (diff: string): boolean => (diff.match(/(?<=^-).*/gm) ?? []).some((text) => keys.has(keyOf(text)))
  const shas = [...new Set(additions.map(({ sha }) => sha))]
  // A partial clone may have this file's past and lack the others', so that a move cannot be ruled out.
  const inDoubt = (error: unknown): [] => {
    if (!(error instanceof GitRefused)) throw error
    for (const { credits } of additions) for (const credit of credits.values()) credit.how = 'likely'
    return []
  }
  const shortened = repository ? await shortenedFiles(repository, shas).catch(inDoubt) : []
  const byRevision = new Map(
    [...shortened].map(([sha, files]) => {
      const sources = files.flatMap(({ path, renamedFrom, diff }): Source | [] =>
        removesAny(diff) ? { name: renamedFrom ?? path, hunks: hunksIn(diff) } : [],
      )
      return [sha, removalsIn(sources)]
    }),
  )
  const [cuts, rewrites] = cutsBy(store, additions, removesAny)
  const byEdits = removalsIn(cuts)

  return additions.flatMap((addition) =>
    addition.hunks.flatMap(({ after: lines }) => {
      const inGit = movedLines(lines, byRevision.get(addition.sha) ?? removalsIn<Source>([]))
      const sourcesInGit = new Set(inGit.map(([index, { name }]) => `${index} ${name}`))
      const inEdits = movedLines(lines, byEdits).filter(([index, { name }]) => !sourcesInGit.has(`${index} ${name}`))
      return [...inGit, ...inEdits].flatMap(([index, source]: [number, Source]): Move | [] => {
        const line = lines[index] as Line
        const credit = addition.credits.get(line.number)
        if (!credit || credit.isMoved || addition.names.includes(source.name)) return []
        const [by, cut] = [credit.edit, source.edit]
        if (cut && (cut.work.row.key !== by.work.row.key || cut.root !== by.root)) return []
        // It was here first, and was only copied there for a while.
        const isCopy = ({ name, at, work, hunks }: RecordedEdit): boolean =>
          work === cut?.work &&
          name === cut.name &&
          at > by.at &&
          at < cut.at &&
          hunks.some(({ after }) => after.some(({ key, isChanged }) => isChanged && key === line.key))
        return rewrites.some(isCopy) ? [] : { addition, source, by, lines, index }
      })
    }),
  )
}

/** The credited sessions' edits that remove such lines from other files, and their other edits of those files. */
function cutsBy(
  store: Store,
  additions: Addition[],
  removesAny: (diff: string) => boolean,
): [Source[], RecordedEdit[]] {
  const credited = new Set(additions.flatMap(({ credits }) => [...credits.values()].map(({ edit }) => edit)))
  const [cuts, others]: [Source[], RecordedEdit[]] = [[], []]
  store.read(() => {
    for (const edits of grouped([...credited], ({ work, root }) => `${work.row.key} ${root}`).values()) {
      const { work: known, root, record: first } = edits[0] as RecordedEdit
      const isAlone = edits.every(({ record }) => record.path === first.path)
      if (!known.edits.some(({ path, removed }) => removed && !(isAlone && path === first.path))) continue
      // Read again, since lines can be unpacked only in the read that found them.
      const work = workIn(store, known.row.key)
      for (const [path, records] of grouped(work?.edits ?? [], ({ path }) => comparable(path))) {
        if (!work || !path?.startsWith(`${root}/`) || !records.some(({ removed }) => removed)) continue
        const name = path.slice(root.length + 1)
        const all = records.map((record) => recordedEdit(work, record, root, name))
        const own = all.filter(({ diff, isWhole }) => !isWhole && removesAny(diff))
        cuts.push(...own.map((edit) => ({ name, hunks: edit.hunks, edit })))
        if (own.length > 0) others.push(...all)
      }
    }
  })
  return [cuts, others]
}

/** `moves` are from one file, in one revision. */
async function authorsOf(
  store: Store,
  repository: Repository | undefined,
  moves: Move[],
  authorsAt: AuthorsAt,
): Promise<[Move, Author][]> {
  const { addition, source } = moves[0] as Move
  const base = addition.sha === UNCOMMITTED ? 'HEAD' : `${addition.sha}^`
  const needsText = repository && moves.some((move) => move.source.edit)
  const text = needsText ? (await filesAt(repository, base, [source.name])).get(source.name) : undefined
  const before = addedLines(hunksIn(diffOfWhole(text ?? '')))
  const find = finderIn(before)
  const wasCommitted = (move: Move): boolean => !move.source.edit || find(move) !== undefined
  const [committed, fresh] = [moves.filter(wasCommitted), moves.filter((move) => !wasCommitted(move))]
  const edits = (committed.length > 0 && (await authorsAt(base, source.name, committed, lastOf(committed)))) || []
  const writerOf = writersIn(store, source.name, fresh, text !== undefined)
  return [
    ...committed.map((move, at): [Move, Author] => [move, { edit: edits[at], wasCommitted: true }]),
    ...fresh.map((move): [Move, Author] => [move, { edit: writerOf(move), wasCommitted: false }]),
  ]
}

/** Gives the one of `others` that a line is. Equal lines are told apart by their neighbours. */
export function finderIn(others: Line[]): (place: Place) => Line | undefined {
  const byKey = new Map<string, Place[]>()
  others.forEach(({ key }, index) => {
    addTo(byKey, key, { lines: others, index })
  })
  return (place) => others[likeOf(place, byKey.get(keyAt(place)) ?? [])?.index ?? -1]
}

const lastOf = (moves: Move[]): number => moves.reduce((latest, { by }) => Math.max(latest, by.at), 0)
const keyAt = ({ lines, index }: Place): string => (lines[index] as Line).key

function likeOf<Other extends Place>({ lines, index }: Place, candidates: Other[]): Other | undefined {
  let [best, most] = [isDistinctive(lines[index] as Line) ? candidates[0] : undefined, 0]
  for (const each of candidates) {
    const shared = sharedNeighbours(lines, index, each.lines, each.index)
    if (shared > most) [best, most] = [each, shared]
  }
  return best
}

/** For lines that left a file before they were committed there. */
function writersIn(
  store: Store,
  name: string,
  moves: Move[],
  wasInGit: boolean,
): (move: Move) => RecordedEdit | undefined {
  const roots = new Set(moves.map(({ by }) => by.root))
  const [edits = []] = moves.length > 0 ? editsOfFiles(store, [[name]], lastOf(moves)) : []
  const byKey = new Map<string, (Place & { line: WrittenLine<RecordedEdit> })[]>()
  for (const { after, written } of replayEdits(edits.filter(({ root }) => roots.has(root)))) {
    for (const line of written)
      if (line) addTo(byKey, (after[line.index] as Line).key, { lines: after, index: line.index, line })
  }
  return (move) => {
    const at = Math.min(move.by.at, move.source.edit?.at ?? move.by.at)
    const present = (byKey.get(keyAt(move)) ?? []).filter(
      ({ line: { edit, removedAt } }) => edit.root === move.by.root && edit.at < at && removedAt >= at,
    )
    let line = likeOf(move, present)?.line
    while (line?.earlier) line = line.earlier
    return line && line.foundAt === undefined && !(line.edit.isWhole && wasInGit) ? line.edit : undefined
  }
}
