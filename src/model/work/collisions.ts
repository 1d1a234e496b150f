// Whether two sessions got in each other's way: they wrote one file in one checkout, at about the same time.
import type { Session, Write } from '../session.ts'
import { clip, plural } from '../text.ts'
import { nameInProject } from './project-files.ts'
import type { Concern } from './work.ts'

/** Writes further apart than this are one piece of work after another. */
export const COLLISION_MS = 60 * 60_000

/** What a session did, as far as it bears on collisions. */
export interface Trace {
  /** Its own, to files of its project. A fork's copy of one has one of its `keys`. */
  writes: (Write & { keys: string[] })[]
  /** The keys of all the writes in its record, with those that it copied. */
  known: Set<string>
  commits: number[]
  /** When it did anything, oldest first. */
  times: number[]
}

export interface Clash {
  path: string
  /** The times of the two writes. */
  from: number
  to: number
}

/** Each two writes to a file, one by each session, that followed each other with no commit of theirs between. */
export function clashesOf(one: Trace, other: Trace, areBothOpen: boolean): Clash[] {
  // A fork builds on the writes that it copied.
  const writesOf = (own: Trace, theirs: Trace) =>
    own.writes.flatMap(({ keys, path, at }) => (keys.some((key) => theirs.known.has(key)) ? [] : { path, at, by: own }))
  const writes = [...writesOf(one, other), ...writesOf(other, one)].sort((a, b) => a.at - b.at)
  const commits = [...one.commits, ...other.commits]
  const latest = new Map<string, (typeof writes)[number]>()
  return writes.flatMap((second) => {
    const first = latest.get(second.path)
    latest.set(second.path, second)
    if (!first || first.by === second.by || second.at - first.at > COLLISION_MS) return []
    const clash = { path: second.path, from: first.at, to: second.at }
    return !isCommitted(clash, commits) && (areBothOpen || overlap(first.by, second.by, clash)) ? clash : []
  })
}

export const isCommitted = ({ from, to }: Clash, commits: number[]): boolean =>
  commits.some((at) => at >= from && at <= to)

/** A session that does nothing for longer has stopped, and may have handed its work to another. */
const PAUSE_MS = 10 * 60_000

/** Whether either did something while the other was at work, around the time of the clash. */
function overlap(first: Trace, second: Trace, { from, to }: Clash): boolean {
  const steps = [first, second]
    .flatMap((by) => by.times.flatMap((at) => (at >= from - PAUSE_MS && at <= to + PAUSE_MS ? { at, by } : [])))
    .sort((a, b) => a.at - b.at)
  const lastAt = new Map<Trace, number>()
  return steps.some(({ at, by }, index) => {
    const before = lastAt.get(by)
    lastAt.set(by, at)
    return before !== undefined && at - before <= PAUSE_MS && steps[index - 1]?.by !== by
  })
}

const FILES_NAMED = 3
const TITLE_CHARS = 60

export function fileList(paths: string[]): string {
  const more = paths.length > FILES_NAMED ? ` and ${plural(paths.length - FILES_NAMED, 'more file')}` : ''
  return paths.slice(0, FILES_NAMED).join(', ') + more
}

export function sessionLabel({ client, id, title }: Pick<Session, 'client' | 'id' | 'title'>): string {
  return `${client} ${id}${title ? ` "${clip(title, TITLE_CHARS)}"` : ''}`
}

/** `other` is undefined for a session that must not be named. */
export function collisionWith(
  other: Pick<Session, 'client' | 'id' | 'title'> | undefined,
  clashes: Clash[],
  folder: string | null,
): Concern {
  const paths = [...new Set(clashes.map(({ path }) => nameInProject(path, folder)))]
  return {
    kind: 'collision',
    says: `another session also wrote ${fileList(paths)}${other ? `: ${sessionLabel(other)}` : ''}`,
    brief: `another session wrote the same ${paths.length > 1 ? 'files' : 'file'}`,
  }
}
