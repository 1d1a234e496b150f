// Reads the parts of sessions. They are written in batch.ts.
import type { PartRef, Role, WaitReason } from '../core/events.ts'
import type { Part } from '../core/merge.ts'
import type { Summary } from '../core/part.ts'
import { decoded, type Store } from './store.ts'

interface PartRow {
  key: number
  role: Role
  agent: string
  summary: string
  reader: string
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

export function partsOf(store: Store, session: number): Part[] {
  const sql = `SELECT parts.key, role, agent, summary, client AS reader, path, root, gone
    FROM parts JOIN sources ON sources.key = source WHERE session = ?`
  return store.all<PartRow>(sql, session).map(({ key, role, agent, summary, reader, path, root, gone }) => ({
    key,
    role,
    agent,
    summary: summaryFrom(summary),
    source: { reader, path, root, gone: gone === 1 },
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
  const sql = `SELECT path, max(at) AS at FROM parts JOIN writes ON part = parts.key WHERE session = ?
    GROUP BY path ORDER BY 2, 1`
  return store.all(sql, session)
}
