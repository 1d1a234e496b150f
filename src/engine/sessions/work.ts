// One session's work: its subagents' too, and not what it copied from another session.

import type { RecordedWork } from '../../model/conversation/with-work.ts'
import { copies, type Fragment, subagentFragments } from '../../model/merge.ts'
import { lastName } from '../../model/paths.ts'
import { keyOf, mergedRecords, timedKeyOf, type WorkRecord } from '../../model/work/records.ts'
import { fragmentsOf } from '../store/fragments.ts'
import { type SessionRow, sessionNamed } from '../store/sessions.ts'
import type { Store } from '../store/store.ts'
import { recordsOf } from '../store/work.ts'

/** Merged and oldest first, with what a fork copied. */
export function allRecords(store: Store, fragments: Fragment[]): WorkRecord[] {
  return recordedWork(store, fragments).records
}

/** Hooks count only where no transcript tells of any work. */
export function recordedWork(store: Store, fragments: Fragment[]): RecordedWork {
  const recordsIn = (...roles: Fragment['role'][]): [agent: string, records: WorkRecord[]][] =>
    fragments.filter(({ role }) => roles.includes(role)).map(({ key, agent }) => [agent, recordsOf(store, key)])
  const recorded = recordsIn('transcript', 'subagent')
  const sources = recorded.some(([, records]) => records.length > 0) ? recorded : recordsIn('hooks')
  const hasSubagents = sources.some(([agent]) => agent !== '')
  let agents: Map<string, string> | undefined
  const agentOf = (record: WorkRecord): string => {
    if (!hasSubagents) return ''
    // The session's own come last, and so win where a subagent began with a copy of them.
    agents ??= new Map(
      sources
        .toSorted(([a], [b]) => Number(a === '') - Number(b === ''))
        .flatMap(([agent, records]) => records.map((each): [string, string] => [markOf(each), agent])),
    )
    return agents.get(markOf(record)) ?? ''
  }
  const cwd = fragments.find(({ summary }) => summary.cwd)?.summary.cwd
  return { records: mergedRecords(sources.flatMap(([, records]) => records)), agentOf, cwd }
}

/** What a record keeps when it is merged, lent its lines or given its folder. */
function markOf(record: WorkRecord): string {
  const subject = record.type === 'edit' ? lastName(record.path) : record.type === 'command' ? record.digest : ''
  return `${record.call} ${record.at} ${subject}`
}

/** Merged and oldest first. What a fork copied is the first session's, unless perch has no record of that one. */
export function ownRecords(
  store: Store,
  row: SessionRow,
  records = allRecords(store, fragmentsOf(store, row.key)),
): WorkRecord[] {
  const origins = new Set(records.flatMap(({ copiedFrom }) => copiedFrom ?? []))
  const others = [...origins].flatMap((id) => sessionNamed(store, row.client, id) ?? [])
  const theirs = new Set<string>()
  for (const { key } of others.filter(({ key, successor }) => key !== row.key && successor !== row.key)) {
    for (const record of allRecords(store, fragmentsOf(store, key))) theirs.add(keyOf(record))
  }
  const left = records.filter((record) => !(record.copiedFrom && theirs.has(keyOf(record))))
  return origins.size > 0 ? left : withoutUnmarkedCopies(store, row, left)
}

/** Some versions leave no mark on what a fork copies. It then begins at the very time that the first session does. */
function withoutUnmarkedCopies(store: Store, row: SessionRow, records: WorkRecord[]): WorkRecord[] {
  if (records.length === 0) return records
  let left = records
  for (const other of startedWith(store, row)) {
    const theirs = allRecords(store, fragmentsOf(store, other))
    const keys = new Set(theirs.filter(({ copiedFrom }) => !copiedFrom).map(timedKeyOf))
    const lastShared = records.findLast((record) => keys.has(timedKeyOf(record)))
    if (!lastShared) continue
    if (cameFirst(store, other, row.key, lastShared.at)) left = left.filter((record) => !keys.has(timedKeyOf(record)))
  }
  return left
}

/** The others that it may be a fork of, or that may be forks of it. */
export function startedWith(store: Store, row: SessionRow): number[] {
  const sql = `SELECT json_group_array(key) FROM sessions INDEXED BY sessions_by_start
    WHERE started_at = ? AND client = ? AND key != ? AND listed`
  return store.list<number>(sql, row.startedAt, row.client, row.key)
}

export function cameFirst(store: Store, one: number, other: number, sharedUntil: number): boolean {
  const order = (key: number): number => forkOrder(fragmentsOf(store, key), sharedUntil)
  return (order(one) - order(other) || one - other) < 0
}

/**
 * Lower for the session that came first. Only it has the subagents of the shared turns, and a fork has turns of its own
 * from the moment that it is made, so it is the one that went on later.
 */
function forkOrder(fragments: Fragment[], sharedUntil: number): number {
  if (subagentFragments(fragments).some(({ summary }) => summary.startedAt <= sharedUntil)) return 0
  return copies(fragments, 'transcript')[0]?.summary.updatedAt ?? 0
}
