// The parts of sessions, and the files that they wrote. Only a batch changes them.
import type { PartRef, Role, WaitReason } from '../core/events.ts'
import type { Part } from '../core/merge.ts'
import type { Summary } from '../core/part.ts'
import { absolute, isAbsolutePath } from '../core/paths.ts'
import { decoded, type Store } from './store.ts'
import { COUNTS_FOR } from './successors.ts'

interface PartRow {
  key: number
  role: Role
  agent: string
  summary: string
  reader: string
  readerVersion: number
  path: string
  root: string
  gone: number
}

/** A finished call as it is stored. Its keys, eight times over, would be a third of a summary. */
type StoredCall = [id: string, name: string, detail: string, at: number, ms: number, failed: number, asks?: WaitReason]

export function summaryText(summary: Summary): string {
  const recentTools = summary.activity.recentTools.map(({ id, name, detail, at, ms, failed, asks }): StoredCall => {
    const call: StoredCall = [id, name, detail, at, ms, Number(failed)]
    if (asks) call.push(asks)
    return call
  })
  return JSON.stringify({ ...summary, activity: { ...summary.activity, recentTools } })
}

export function summaryFrom(text: string): Summary {
  return decoded(() => {
    const summary = JSON.parse(text)
    summary.activity.recentTools = summary.activity.recentTools.map(
      ([id, name, detail, at, ms, failed, asks]: StoredCall) => ({
        id,
        name,
        detail,
        at,
        asks,
        ms,
        failed: failed === 1,
      }),
    )
    return summary
  })
}

/** With the records of the sessions that went on as this one. */
export function partsOf(store: Store, session: number): Part[] {
  return partsWhere(store, COUNTS_FOR, session)
}

export function ownPartsOf(store: Store, session: number): Part[] {
  return partsWhere(store, 'session = ?', session)
}

function partsWhere(store: Store, condition: string, session: number): Part[] {
  const sql = `SELECT parts.key, role, agent, summary, client AS reader, reader AS readerVersion, path, root, gone
    FROM parts JOIN sources ON sources.key = source WHERE ${condition}`
  return store.all<PartRow>(sql, session).map(({ key, role, agent, summary, gone, ...source }) => ({
    key,
    role,
    agent,
    summary: summaryFrom(summary),
    source: { ...source, gone: gone === 1 },
  }))
}

export interface StoredPart {
  key: number
  generation: number
  summary: Summary
}

export function storedPart(
  store: Store,
  client: string,
  source: number,
  { session, role, agent = '' }: PartRef,
): StoredPart | undefined {
  const sql = `SELECT key, generation, summary FROM parts
    WHERE session = (SELECT key FROM sessions WHERE id = ? AND client = ?) AND source = ? AND role = ? AND agent = ?`
  const row = store.get<{ key: number; generation: number; summary: string }>(sql, session, client, source, role, agent)
  return row && { ...row, summary: summaryFrom(row.summary) }
}

export interface Write {
  path: string
  /** The last time. */
  at: number
}

export function writesOf(store: Store, session: number): Write[] {
  const sql = `SELECT path, max(at) AS at FROM parts JOIN writes ON part = parts.key WHERE ${COUNTS_FOR}
    GROUP BY path ORDER BY 2, 1`
  return store.all(sql, session)
}

/** A part that does not name its folder has relative paths, until another part or session tells `cwd`. */
export function resolveWrites(store: Store, part: number, cwd: string): void {
  for (const { path, at } of store.all<Write>('SELECT path, at FROM writes WHERE part = ?', part)) {
    if (isAbsolutePath(path)) continue
    store.run('DELETE FROM writes WHERE part = ? AND path = ?', part, path)
    const sql = 'INSERT INTO writes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)'
    store.run(sql, part, absolute(cwd, path), at)
  }
}
