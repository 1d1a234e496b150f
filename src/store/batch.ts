// Every change to sessions goes through a batch: one transaction that leaves parts, records and words in step.
import type { PartRef } from '../core/events.ts'
import { LIMITS } from '../core/limits.ts'
import { mergedActivity, mergeParts, type Part, supersededParts } from '../core/merge.ts'
import type { Summary } from '../core/part.ts'
import { type Finding, unfinishedTurn } from '../core/pet/facts.ts'
import { headingPostings } from '../core/search/postings.ts'
import { decideState } from '../core/state.ts'
import { clip, oneLine } from '../core/text.ts'
import type { PackedChunk } from './chunks.ts'
import { fittingFolders } from './hashed-folders.ts'
import { hasTranscript, partsOf, summaryText } from './parts.ts'
import { petRow } from './pet.ts'
import { saveFindings } from './pet-facts.ts'
import { knownCheckout, placeOf } from './places.ts'
import { type SessionRow, sessionAt } from './sessions.ts'
import type { Store } from './store.ts'
import { WordChanges } from './words.ts'

export interface PartUpdate {
  ref: PartRef
  summary: Summary
  /** The part's last chunk, when `chunks` begin with its text. */
  rewrites: number | undefined
  chunks: PackedChunk[]
  writes: [path: string, at: number][]
  findings: Finding[]
}

/** Gives the keys of the sessions that changed. */
export function writeBatch(store: Store, work: (batch: Batch) => void): number[] {
  return store.write(() => {
    const batch = new Batch(store)
    work(batch)
    return batch.finish()
  })
}

export class Batch {
  readonly #store: Store
  readonly #text = new WordChanges('text_words')
  readonly #headings = new WordChanges('heading_words')
  readonly #changed = new Set<number>()
  #petStartAt: number | undefined
  /** A folder or a folder's hash has come to be known. */
  #hasNewFolder = false

  constructor(store: Store) {
    this.#store = store
  }

  touch(session: number): void {
    this.#changed.add(session)
  }

  /** Adds to a part, or replaces it when it is from an earlier generation over its source. */
  savePart(client: string, source: number, generation: number, update: PartUpdate): void {
    const store = this.#store
    const { session: id, role, agent = '' } = update.ref
    const session =
      store.value<number>('SELECT key FROM sessions WHERE id = ? AND client = ?', id, client) ??
      store.run('INSERT INTO sessions (id, client) VALUES (?, ?)', id, client)
    const names = [session, source, role, agent]
    const earlier = store.get<{ key: number; generation: number }>(
      'SELECT key, generation FROM parts WHERE session = ? AND source = ? AND role = ? AND agent = ?',
      ...names,
    )
    if (earlier && earlier.generation !== generation) this.#dropContent(earlier.key)
    const summary = summaryText(update.summary)
    const part = store.run(
      'INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)',
      earlier?.key ?? null,
      ...names,
      generation,
      summary,
    )

    if (update.rewrites) this.#dropChunk(update.rewrites)
    for (const { chars, body, postings } of update.chunks) {
      const chunk = store.run('INSERT INTO chunks (session, part, chars) VALUES (?, ?, ?)', session, part, chars)
      store.run('INSERT INTO bodies VALUES (?, ?)', chunk, body)
      this.#text.add(chunk, postings)
    }
    const writes = 'INSERT OR REPLACE INTO writes SELECT ?, key, value FROM json_each(?)'
    if (update.writes.length > 0) store.run(writes, part, JSON.stringify(Object.fromEntries(update.writes)))
    for (const alias of update.summary.aliases ?? [])
      store.run('INSERT OR IGNORE INTO aliases VALUES (?, ?)', alias, session)
    this.#petStartAt ??= petRow(store).startAt
    const findings = [...update.findings, ...unfinishedTurn(update.summary.activity)]
    saveFindings(store, session, update.ref, findings, this.#petStartAt)

    this.touch(session)
    if (role !== 'catalog') return
    for (const borrower of store.list<number>('SELECT json_group_array(session) FROM aliases WHERE alias = ?', id)) {
      this.touch(borrower)
    }
  }

  finish(): number[] {
    for (const session of this.#changed) {
      const row = sessionAt(this.#store, session)
      if (row) this.#merge(row)
    }
    for (const [session, folder] of this.#hasNewFolder ? fittingFolders(this.#store) : []) {
      const row = sessionAt(this.#store, session)
      if (row) this.#merge(row, folder)
      this.touch(session)
    }
    this.#text.apply(this.#store)
    this.#headings.apply(this.#store)
    return [...this.#changed]
  }

  #merge(before: SessionRow, hashedFolder = before.cwd): void {
    const all = partsOf(this.#store, before.key)
    const superseded = supersededParts(all)
    for (const { key } of superseded) {
      this.#dropContent(key)
      this.#store.run('DELETE FROM parts WHERE key = ?', key)
    }
    const parts = all.filter((part) => !superseded.includes(part))
    // Hooks keep text only until a transcript has it, or a search would find it twice.
    const hooked = parts.filter(({ role }) => role === 'hooks')
    if (hooked.length > 0 && hasTranscript(this.#store, before.client, before.id)) {
      for (const { key } of hooked) this.#dropText(key)
    }
    const merged = mergeParts(parts, this.#lentTitle(before.client, parts))
    const { branch, source, firstPrompt } = merged
    const isHashed = parts.some(({ summary }) => summary.cwdHash)
    const cwd = merged.cwd ?? (isHashed ? hashedFolder : null)
    if (cwd ? cwd !== before.cwd : isHashed) this.#hasNewFolder = true
    const { project, projectPath, worktree } = placeOf(cwd, knownCheckout(this.#store, cwd), merged.repository)
    const title = merged.title ?? (firstPrompt && clip(oneLine(firstPrompt), LIMITS.titleChars))
    const { detail } = decideState(mergedActivity(parts), null, 0)
    this.#store.run(
      `UPDATE sessions SET listed = ?, started_at = ?, updated_at = ?, headless = ?, source_gone = ?, detail = ?,
        project = ?, project_path = ?, cwd = ?, worktree = ?, branch = ?, root = ?, source = ?, title = ?,
        first_prompt = ? WHERE key = ?`,
      ...[merged.listed, merged.startedAt, merged.updatedAt, merged.headless, merged.sourceGone].map(Number),
      ...[detail, project, projectPath, cwd, worktree, branch, merged.root, source, title, firstPrompt, before.key],
    )

    const heading = { title, project, branch, cwd, source }
    const isSame = Object.entries(heading).every(([name, value]) => before[name as keyof typeof heading] === value)
    if (isSame && merged.listed === Boolean(before.listed)) return
    if (before.listed) this.#headings.remove(before.key)
    if (merged.listed) this.#headings.add(before.key, headingPostings({ ...before, ...heading }))
  }

  /** The title that a catalog gave to the latest of the session's aliases. */
  #lentTitle(client: string, parts: Part[]): string | undefined {
    const sql =
      "SELECT summary ->> 'title' FROM sessions JOIN parts ON session = sessions.key WHERE id = ? AND client = ?"
    return parts
      .flatMap(({ summary }) => summary.aliases ?? [])
      .map((alias) => this.#store.value<string>(sql, alias, client))
      .findLast(Boolean)
  }

  #dropContent(part: number): void {
    this.#dropText(part)
    this.#store.run('DELETE FROM writes WHERE part = ?', part)
  }

  #dropText(part: number): void {
    for (const chunk of this.#store.list<number>('SELECT json_group_array(key) FROM chunks WHERE part = ?', part)) {
      this.#dropChunk(chunk)
    }
  }

  #dropChunk(chunk: number): void {
    this.#store.run('DELETE FROM chunks WHERE key = ?', chunk)
    this.#store.run('DELETE FROM bodies WHERE chunk = ?', chunk)
    this.#text.remove(chunk)
  }
}
