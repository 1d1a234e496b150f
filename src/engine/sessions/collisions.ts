// A session's collisions with others, from their records and the repository's log of its HEAD.
import { type Clash, clashesOf, collisionWith, isCommitted, type Trace } from '../../model/work/collisions.ts'
import { isProjectFile } from '../../model/work/project-files.ts'
import { keyOf, timedKeyOf, type WorkRecord } from '../../model/work/records.ts'
import { commitsIn, editsIn } from '../../model/work/resolve.ts'
import type { Concern } from '../../model/work/work.ts'
import { headMoves } from '../../system/git.ts'
import { realFolder } from '../../system/places.ts'
import { fileLocator, type Locate } from '../../system/repository-files.ts'
import type { Perch } from '../perch.ts'
import { isHidden } from '../store/filter.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { COUNTS_FOR, type SessionRow, sessionAt } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { allRecords, ownRecords } from './work.ts'

const COLLISIONS_NAMED = 3

/** As `allRecords` and `ownRecords` give them. */
export type Records = () => Record<'all' | 'own', WorkRecord[]>

/**
 * With the sessions `others`, where the later write came after `since`. `open` has the keys of the open sessions.
 * `records` are the session's, for a caller that needs them too.
 */
export function collisionsOf(
  { store, config, env }: Perch,
  row: SessionRow,
  others: number[],
  open: ReadonlySet<number | undefined>,
  since: number,
  records?: Records,
): Concern[] {
  const locate = fileLocator(env.home)
  const found = others.flatMap((key) => {
    const other = sessionAt(store, key)
    // A program that posts its hooks may tell of a session that its client records too.
    if (!other || other.id === row.id) return []
    const [own, theirs] = [traceOf(store, row, locate, records), traceOf(store, other, locate)]
    if (hasStarted(own, other) || hasStarted(theirs, row)) return []
    const recorded = clashesOf(own, theirs, open.has(row.key) && open.has(key)).filter(({ to }) => to >= since)
    // The user commits too, and no session records that.
    const checkoutOf = ({ path }: Clash): string => locate(path)?.checkout ?? ''
    const moves = new Map([...new Set(recorded.map(checkoutOf))].map((top) => [top, top ? headMoves(top) : []]))
    const clashes = recorded.filter((clash) => !isCommitted(clash, moves.get(checkoutOf(clash)) ?? []))
    return clashes.length > 0 ? { other, clashes, at: clashes.at(-1)?.to ?? 0 } : []
  })
  return found
    .sort((a, b) => b.at - a.at || a.other.key - b.other.key)
    .slice(0, COLLISIONS_NAMED)
    .map(({ other, clashes }) => collisionWith(isHidden(config.hide, other) ? undefined : other, clashes, row.cwd))
}

type SessionTrace = Trace & { commands: { command: string; at: number }[] }

const START_MS = 60_000

/** A session that another one's command started, as with `CLIENT -p`, works for that one as a subagent does. */
function hasStarted({ commands }: SessionTrace, { client, headless, startedAt }: SessionRow): boolean {
  const isJustBefore = (at: number): boolean => at <= startedAt && startedAt - at < START_MS
  return headless === 1 && commands.some(({ command, at }) => isJustBefore(at) && command.includes(`${client} `))
}

const TRACES_KEPT = 64
/** A daemon asks at every poll, and most sessions have not changed. */
const traces = new WeakMap<Store, Map<string, { signature: string; trace: SessionTrace }>>()

function traceOf(store: Store, row: SessionRow, locate: Locate, records?: Records): SessionTrace {
  const kept = traces.get(store) ?? new Map()
  traces.set(store, kept)
  const name = `${row.client} ${row.id}`
  const sql = `SELECT total(chars) FROM parts JOIN work ON part = parts.key WHERE ${COUNTS_FOR}`
  const signature = `${row.updatedAt} ${row.cwd} ${store.value(sql, row.key)}`
  const entry =
    kept.get(name)?.signature === signature
      ? kept.get(name)
      : { signature, trace: readTrace(store, row, locate, records?.()) }
  kept.delete(name)
  kept.set(name, entry)
  if (kept.size > TRACES_KEPT) kept.delete(kept.keys().next().value)
  return entry.trace
}

function readTrace(store: Store, row: SessionRow, locate: Locate, given?: ReturnType<Records>): SessionTrace {
  const all = given?.all ?? allRecords(store, fragmentsOf(store, row.key))
  const own = given?.own ?? ownRecords(store, row, all)
  const records = own.filter(({ copiedFrom, isUntimed }) => !copiedFrom && !isUntimed)
  const folder = row.worktree ?? row.projectPath ?? undefined
  const copied = (record: WorkRecord): string => (record.copiedFrom ? keyOf(record) : timedKeyOf(record))
  const isInOtherCheckout = (path: string): boolean => {
    const file = row.projectPath ? locate(path) : undefined
    return !!file && file.repository === realFolder(row.projectPath ?? '') && isProjectFile(file.name, undefined)
  }
  const edits = editsIn(records, row.cwd ?? undefined).filter(
    ({ path }) => isProjectFile(path, folder) || isInOtherCheckout(path),
  )
  return {
    writes: edits.map((edit) => ({ path: edit.path, at: edit.at, keys: [keyOf(edit), timedKeyOf(edit)] })),
    known: new Set(editsIn(all, row.cwd ?? undefined).map(copied)),
    commits: commitsIn(records).map(({ at }) => at),
    times: records.map(({ at }) => at),
    commands: records.flatMap((record) =>
      record.type === 'command' && record.command ? { command: record.command, at: record.at } : [],
    ),
  }
}
