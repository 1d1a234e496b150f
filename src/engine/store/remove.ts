// Removes sessions from the store, and overwrites the bytes that removed text leaves in its file.
import { type Batch, writeBatch } from './batch.ts'
import type { SessionRow } from './sessions.ts'
import { markForgotten, predecessorsOf } from './sessions.ts'
import { forgetProgressOf } from './sources.ts'
import type { Store } from './store.ts'

/** Each session's row stays, blank, so that a feature's rows can still refer to it. The bytes remain until `scrub`. */
export function removeSessions(store: Store, sessions: SessionRow[]): void {
  store.write(() => {
    for (const each of store.tables) each.forget?.(store, sessions)
    writeBatch(store, (batch) => {
      for (const session of sessions) removeSession(store, batch, session)
    })
    // Only now are the rows blank.
    for (const { cwd } of sessions) {
      store.run('DELETE FROM places WHERE cwd = ?1 AND NOT EXISTS (SELECT 1 FROM sessions WHERE cwd = ?1)', cwd)
    }
    markUnscrubbed(store)
  })
}

function removeSession(store: Store, batch: Batch, { key, client, id }: SessionRow): void {
  // A catalog may keep the session's title under one of its aliases.
  const sql = `SELECT alias, (SELECT key FROM sessions WHERE id = alias AND client = ?2) AS key FROM aliases AS own
    WHERE session = ?1 AND NOT EXISTS (SELECT 1 FROM aliases WHERE alias = own.alias AND session != ?1)
      AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = own.alias AND client = ?2 AND listed)`
  const aliases = store.all<{ alias: string; key: number | null }>(sql, key, client)
  const earlier = predecessorsOf(store, key).map((each) => ({ alias: each.id, key: each.key }))
  for (const name of [{ alias: id, key }, ...aliases, ...earlier]) {
    markForgotten(store, client, name.alias, id)
    if (name.key !== null) removeFragments(store, batch, name.key)
  }
  for (const table of ['aliases', 'hooked', 'sightings']) {
    store.run(`DELETE FROM ${table} WHERE session = ?`, key)
  }
  store.run('DELETE FROM open_sessions WHERE client = ? AND id = ?', client, id)
}

function removeFragments(store: Store, batch: Batch, session: number): void {
  type Row = { key: number; source: number; role: string }
  for (const { key, source, role } of store.all<Row>(
    'SELECT key, source, role FROM parts WHERE session = ?',
    session,
  )) {
    batch.removeFragment(session, key)
    // A transcript's cursor holds some text, such as the title.
    if (role === 'transcript' || role === 'subagent') forgetProgressOf(store, source)
    store.run(
      'DELETE FROM sources WHERE key = ?1 AND gone AND NOT EXISTS (SELECT 1 FROM parts WHERE source = ?1)',
      source,
    )
  }
  store.run('UPDATE sessions SET run = NULL WHERE key = ?', session)
  batch.touch(session)
}

export function markUnscrubbed(store: Store): void {
  store.run('UPDATE upkeep SET unscrubbed = unscrubbed + 1')
}

/** Overwrites the bytes of removed text. If it cannot finish, the work stays due. */
export function scrub(store: Store): void {
  const due = store.value<number>('SELECT unscrubbed FROM upkeep') ?? 0
  if (!overwriteRemoved(store)) return
  // Unless more was removed meanwhile.
  store.run('UPDATE upkeep SET unscrubbed = 0 WHERE unscrubbed = ?', due)
}

/** For a store of any format. False when another process kept reading, and the log could not be emptied. */
export function overwriteRemoved(store: Store): boolean {
  // A word stays in the index until its segment is merged, and a row on its page until the page is written anew.
  for (const table of ['text_words', 'heading_words']) store.run(`INSERT INTO ${table} (${table}) VALUES ('optimize')`)
  store.value('VACUUM')
  return store.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') === 0
}
