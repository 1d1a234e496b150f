// Reads sessions' fragments, and the files that they wrote. Only a batch changes them.

import type { FragmentRef, Role, WaitReason } from '../../model/events.ts'
import type { FragmentSummary } from '../../model/fragment.ts'
import type { Fragment } from '../../model/merge.ts'
import { absolute, isAbsolutePath } from '../../model/paths.ts'
import type { Write } from '../../model/session.ts'
import { COUNTS_FOR } from './sessions.ts'
import { decoded, type Store } from './store.ts'

interface FragmentRow {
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

/** A finished call is stored as a tuple: as objects, the keys of eight calls would be a third of a summary. */
type StoredCall = [id: string, name: string, detail: string, at: number, ms: number, failed: number, asks?: WaitReason]

export function summaryText(summary: FragmentSummary): string {
  const recentTools = summary.activity.recentTools.map(({ id, name, detail, at, ms, failed, asks }): StoredCall => {
    const call: StoredCall = [id, name, detail, at, ms, Number(failed)]
    if (asks) call.push(asks)
    return call
  })
  return JSON.stringify({ ...summary, activity: { ...summary.activity, recentTools } })
}

export function summaryFrom(text: string): FragmentSummary {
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

/** Includes the transcripts of the sessions that were continued as this one. */
export function fragmentsOf(store: Store, session: number): Fragment[] {
  return fragmentsWhere(store, COUNTS_FOR, session)
}

export function ownFragmentsOf(store: Store, session: number): Fragment[] {
  return fragmentsWhere(store, 'session = ?', session)
}

function fragmentsWhere(store: Store, condition: string, session: number): Fragment[] {
  const sql = `SELECT parts.key, role, agent, summary, client AS reader, reader AS readerVersion, path, root, gone
    FROM parts JOIN sources ON sources.key = source WHERE ${condition}`
  return store.all<FragmentRow>(sql, session).map(({ key, role, agent, summary, gone, ...source }) => ({
    key,
    role,
    agent,
    summary: summaryFrom(summary),
    source: { ...source, gone: gone === 1 },
  }))
}

export interface StoredFragment {
  key: number
  generation: number
  summary: FragmentSummary
}

export function storedFragment(
  store: Store,
  client: string,
  source: number,
  { session, role, agent = '' }: FragmentRef,
): StoredFragment | undefined {
  const sql = `SELECT key, generation, summary FROM parts
    WHERE session = (SELECT key FROM sessions WHERE id = ? AND client = ?) AND source = ? AND role = ? AND agent = ?`
  const row = store.get<{ key: number; generation: number; summary: string }>(sql, session, client, source, role, agent)
  return row && { ...row, summary: summaryFrom(row.summary) }
}

export function writesOf(store: Store, session: number): Write[] {
  const sql = `SELECT path, max(at) AS at FROM parts JOIN writes ON part = parts.key WHERE ${COUNTS_FOR}
    GROUP BY path ORDER BY 2, 1`
  return store.all(sql, session)
}

/** Latest first, and not its subagents'. */
export function latestOwnWrites(store: Store, session: number, limit: number): string[] {
  const sql = `SELECT path FROM parts JOIN writes ON part = parts.key
    WHERE ${COUNTS_FOR} AND agent = '' ORDER BY at DESC LIMIT ?2`
  return store.all<Write>(sql, session, limit).map(({ path }) => path)
}

/** A fragment that does not name its folder has relative paths, until another fragment or session gives `cwd`. */
export function resolveWrites(store: Store, fragment: number, cwd: string): void {
  for (const { path, at } of store.all<Write>('SELECT path, at FROM writes WHERE part = ?', fragment)) {
    if (isAbsolutePath(path)) continue
    store.run('DELETE FROM writes WHERE part = ? AND path = ?', fragment, path)
    const sql = 'INSERT INTO writes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)'
    store.run(sql, fragment, absolute(cwd, path), at)
  }
}
