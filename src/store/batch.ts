// Every change to sessions goes through a batch: one transaction that leaves parts, records and words in step.
import type { PartRef } from '../core/events.ts'
import { isLog, mergedActivity, mergeParts, movedParts, type Part, titleFrom } from '../core/merge.ts'
import { inherited, type Summary } from '../core/part.ts'
import { type Finding, unfinishedTurn } from '../core/pet/facts.ts'
import { headingPostings } from '../core/search/postings.ts'
import { decideState } from '../core/state.ts'
import { chunksOf } from './chunks.ts'
import { isForgotten } from './forgotten.ts'
import { fittingFolders } from './hashed-folders.ts'
import { storedItems } from './items.ts'
import { prunedLog } from './logs.ts'
import { isSuperseded } from './misread.ts'
import { ownPartsOf, partsOf, resolveWrites, summaryText } from './parts.ts'
import { petRow } from './pet.ts'
import { saveFindings } from './pet-facts.ts'
import { knownCheckout, placeOf } from './places.ts'
import { type SessionRow, sessionAt, sessionKey } from './sessions.ts'
import type { Store } from './store.ts'
import { linkSuccessors } from './successors.ts'
import { type Added, joinedText, replacedText, type TextUpdate } from './text.ts'
import { WordChanges } from './words.ts'

export interface PartUpdate extends TextUpdate {
  ref: PartRef
  summary: Summary
  /** For a log, it goes back to the earliest entry that was read, new or not. */
  added: Added | undefined
  writes: [path: string, at: number][]
  /** The part's earlier writes were misread, or are among these. */
  replacesWrites?: boolean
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
  /** By session: what is new in its transcripts, and in its logs. */
  readonly #recorded = new Map<number, Added[]>()
  readonly #logged = new Map<number, Added[]>()
  #petStartAt: number | undefined
  /** A folder or a folder's hash has come to be known. */
  #hasNewFolder = false

  constructor(store: Store) {
    this.#store = store
  }

  touch(session: number): void {
    this.#changed.add(session)
  }

  savePart(client: string, source: number, generation: number, update: PartUpdate): void {
    const store = this.#store
    const { session: id, role, agent = '' } = update.ref
    if (isForgotten(store, client, id)) return
    const session = sessionKey(store, client, id)
    const sql = `INSERT INTO parts (session, source, role, agent, generation, summary) VALUES (?, ?, ?, ?, ?5, ?6)
      ON CONFLICT DO UPDATE SET generation = ?5, summary = ?6 RETURNING key`
    const part = store.value<number>(sql, session, source, role, agent, generation, summaryText(update.summary)) ?? 0
    this.#saveText(session, part, update)
    const added = isLog(update.ref) ? this.#logged : this.#recorded
    if (update.added && role !== 'notes') added.set(session, [...(added.get(session) ?? []), update.added])
    if (update.replacesWrites) store.run('DELETE FROM writes WHERE part = ?', part)
    const writes = `INSERT INTO writes SELECT ?, key, value FROM json_each(?) WHERE true
      ON CONFLICT DO UPDATE SET at = max(at, excluded.at)`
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

  /** Changes a part other than by reading its source. Without `text`, that stays. */
  revisePart(session: number, part: number, summary: Summary, text?: TextUpdate): void {
    this.#outdateReadings(part)
    this.#store.run('UPDATE parts SET summary = ? WHERE key = ?', summaryText(summary), part)
    if (text) this.#saveText(session, part, text)
    this.touch(session)
  }

  removePart(session: number, part: number): void {
    this.#outdateReadings(part)
    this.#saveText(session, part, replacedText([]))
    this.#store.run('DELETE FROM writes WHERE part = ?', part)
    this.#store.run('DELETE FROM parts WHERE key = ?', part)
    this.touch(session)
  }

  finish(): number[] {
    for (const session of this.#changed) {
      const row = sessionAt(this.#store, session)
      if (row) this.#merge(row, this.#withoutRepeats(session))
    }
    for (const session of linkSuccessors(this.#store, this.#changed)) this.#mergeAgain(session)
    for (const [session, folder] of this.#hasNewFolder ? fittingFolders(this.#store) : []) {
      this.#mergeAgain(session, folder)
    }
    this.#text.apply(this.#store)
    this.#headings.apply(this.#store)
    return [...this.#changed]
  }

  /** Text that two parts have is kept in one, or a search would count it twice. Gives the parts that are left. */
  #withoutRepeats(session: number): Part[] {
    const store = this.#store
    let parts = this.#withPrunedLogs(session, ownPartsOf(store, session))
    for (let [moved] = movedParts(parts); moved; [moved] = movedParts(parts)) {
      const [from, to] = moved
      if (!isSuperseded(store, from, to)) this.#join(session, from, to)
      this.removePart(session, from.key)
      parts = ownPartsOf(store, session)
    }
    return parts
  }

  #join(session: number, from: Part, to: Part): void {
    const [store, now] = [this.#store, Date.now()]
    const earlier = { items: storedItems(store, from.key, now), folder: to.summary.cwd }
    const { facts, ...text } = joinedText(store, to, earlier, now)
    this.revisePart(session, to.key, { ...inherited(to.summary, from.summary), ...facts }, text)
    store.run('INSERT OR IGNORE INTO writes SELECT ?, path, at FROM writes WHERE part = ?', to.key, from.key)
  }

  #withPrunedLogs(session: number, parts: Part[]): Part[] {
    const added = { recorded: this.#recorded.get(session) ?? [], logged: this.#logged.get(session) ?? [] }
    if (added.recorded.length + added.logged.length === 0) return parts
    // With no transcript all of a log counts, and reading it at each hook would cost more and more.
    if (!parts.some(({ role }) => role === 'transcript')) return parts
    return parts.map((part) => {
      const pruned = isLog(part) ? prunedLog(this.#store, session, part, added) : undefined
      if (pruned) this.revisePart(session, part.key, pruned.summary, pruned.text)
      return pruned ? { ...part, summary: pruned.summary } : part
    })
  }

  #mergeAgain(session: number, hashedFolder?: string): void {
    const row = sessionAt(this.#store, session)
    if (row) this.#merge(row, partsOf(this.#store, session), hashedFolder)
    this.touch(session)
  }

  #merge(before: SessionRow, parts: Part[], hashedFolder = before.cwd): void {
    const merged = mergeParts(parts, this.#lentTitle(before.client, parts))
    const { branch, source, firstPrompt } = merged
    const isHashed = parts.some(({ summary }) => summary.cwdHash)
    const cwd = merged.cwd ?? (isHashed ? hashedFolder : null)
    if (cwd ? cwd !== before.cwd : isHashed) this.#hasNewFolder = true
    for (const { key, role, summary } of parts) {
      if (cwd && !summary.cwd && role !== 'catalog') resolveWrites(this.#store, key, cwd)
    }
    const listed = merged.listed && before.successor === null
    const continuedIn = parts.find(({ source: { path } }) => path === source)?.summary.continuedIn ?? null
    const { project, projectPath, worktree } = placeOf(cwd, knownCheckout(this.#store, cwd), merged.repository)
    const title = merged.title ?? (firstPrompt && titleFrom(firstPrompt))
    const recheckAt = Math.max(0, ...parts.map(({ summary }) => summary.doubtedAt ?? 0))
    const { detail } = decideState(mergedActivity(parts), null, 0)
    this.#store.run(
      `UPDATE sessions SET listed = ?, started_at = ?, updated_at = ?, headless = ?, source_gone = ?, detail = ?,
        project = ?, project_path = ?, cwd = ?, worktree = ?, branch = ?, root = ?, source = ?, title = ?,
        first_prompt = ?, recheck_at = ?, continued_in = ? WHERE key = ?`,
      ...[listed, merged.startedAt, merged.updatedAt, merged.headless, merged.sourceGone].map(Number),
      ...[detail, project, projectPath, cwd, worktree, branch, merged.root, source, title, firstPrompt],
      ...[recheckAt || null, continuedIn, before.key],
    )

    const heading = { title, project, branch, cwd, source }
    const isSame = Object.entries(heading).every(([name, value]) => before[name as keyof typeof heading] === value)
    if (isSame && listed === Boolean(before.listed)) return
    if (before.listed) this.#headings.remove(before.key)
    if (listed) this.#headings.add(before.key, headingPostings({ ...before, ...heading }))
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

  #saveText(session: number, part: number, { layout, chunks }: TextUpdate): void {
    const store = this.#store
    const positions = new Map(layout.map((key, position) => [key, position]))
    for (const { key, position } of chunksOf(store, part)) {
      const wanted = positions.get(key)
      if (wanted === undefined) this.#dropChunk(key)
      else if (wanted !== position) store.run('UPDATE chunks SET position = ? WHERE key = ?', wanted, key)
    }
    let position = -1
    for (const { chars, entries, prompts, since, until, body, postings } of chunks) {
      position = layout.indexOf(null, position + 1)
      const sql = `INSERT INTO chunks (session, part, chars, position, entries, prompts, since, until)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)`
      const chunk = store.run(sql, session, part, chars, position, entries, prompts, since, until)
      store.run('INSERT INTO bodies VALUES (?, ?)', chunk, body)
      this.#text.add(chunk, postings)
    }
  }

  /** Another process may be reading the part's source, on top of chunks that are about to change. */
  #outdateReadings(part: number): void {
    this.#store.run(
      'UPDATE sources SET revision = revision + 1 WHERE key = (SELECT source FROM parts WHERE key = ?)',
      part,
    )
  }

  #dropChunk(chunk: number): void {
    this.#store.run('DELETE FROM chunks WHERE key = ?', chunk)
    this.#store.run('DELETE FROM bodies WHERE chunk = ?', chunk)
    this.#text.remove(chunk)
  }
}
