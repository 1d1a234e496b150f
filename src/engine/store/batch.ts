// Every change to sessions goes through a batch: one transaction that keeps fragments, session rows and the word index
// consistent.
import type { FragmentRef } from '../../model/events.ts'
import { type FragmentSummary, inherited } from '../../model/fragment.ts'
import {
  type Fragment,
  isLog,
  mergedActivity,
  mergeFragments,
  movedFragments,
  titleFrom,
  workStates,
} from '../../model/merge.ts'
import { headingPostings } from '../../model/search/postings.ts'
import { decideState } from '../../model/state.ts'
import { type TimeSpan, unfinishedTurn } from '../../model/timeline.ts'
import { concernsWhenDone } from '../../model/work/concerns.ts'
import { folderHash } from '../../system/places.ts'
import { chunksOf } from './chunks.ts'
import { fragmentsOf, ownFragmentsOf, resolveWrites, summaryText } from './fragments.ts'
import { storedItems } from './items.ts'
import { prunedLog } from './logs.ts'
import { isSuperseded } from './misread.ts'
import { type Checkouts, knownCheckout, placeOf, saveCheckouts } from './places.ts'
import { isForgotten, linkSuccessors, type SessionRow, sessionAt, sessionKey } from './sessions.ts'
import type { Store, Timeline } from './store.ts'
import { type Added, joinedText, replacedText, type TextUpdate } from './text.ts'
import { WordChanges } from './words.ts'
import { addedWork, recordsOf, saveWork, type WorkUpdate } from './work.ts'

export interface FragmentUpdate extends TextUpdate {
  ref: FragmentRef
  summary: FragmentSummary
  /** For a log, `from` is the earliest entry that was read, new or not. */
  added: Added | undefined
  writes: [path: string, at: number][]
  /** The fragment's earlier writes were misread, or are among these. */
  replacesWrites?: boolean
  work: WorkUpdate
  spans: TimeSpan[]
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
  readonly #inLogs = new Map<number, Added[]>()
  readonly #timelines: Timeline[] = []
  /** The batch has brought a new folder, or a new hash of one. */
  #hasNewFolder = false

  constructor(store: Store) {
    this.#store = store
  }

  touch(session: number): void {
    this.#changed.add(session)
  }

  saveFragment(client: string, source: number, generation: number, update: FragmentUpdate): void {
    const store = this.#store
    const { session: id, role, agent = '' } = update.ref
    if (isForgotten(store, client, id)) return
    const session = sessionKey(store, client, id)
    const sql = `INSERT INTO parts (session, source, role, agent, generation, summary) VALUES (?, ?, ?, ?, ?5, ?6)
      ON CONFLICT DO UPDATE SET generation = ?5, summary = ?6 RETURNING key`
    const fragment =
      store.value<number>(sql, session, source, role, agent, generation, summaryText(update.summary)) ?? 0
    this.#saveText(session, fragment, update)
    saveWork(store, fragment, update.work)
    const added = isLog(update.ref) ? this.#inLogs : this.#recorded
    if (update.added && role !== 'notes') added.set(session, [...(added.get(session) ?? []), update.added])
    if (update.replacesWrites) store.run('DELETE FROM writes WHERE part = ?', fragment)
    const writes = `INSERT INTO writes SELECT ?, key, value FROM json_each(?) WHERE true
      ON CONFLICT DO UPDATE SET at = max(at, excluded.at)`
    if (update.writes.length > 0) store.run(writes, fragment, JSON.stringify(Object.fromEntries(update.writes)))
    for (const alias of update.summary.aliases ?? [])
      store.run('INSERT OR IGNORE INTO aliases VALUES (?, ?)', alias, session)
    const spans = [...update.spans, ...unfinishedTurn(update.summary.activity)]
    if (spans.length > 0) this.#timelines.push({ session, ref: update.ref, spans })

    this.touch(session)
    if (role !== 'catalog') return
    for (const borrower of store.list<number>('SELECT json_group_array(session) FROM aliases WHERE alias = ?', id)) {
      this.touch(borrower)
    }
  }

  /** Changes a fragment other than by reading its source. Without `text`, its text stays as it is. */
  reviseFragment(session: number, fragment: number, summary: FragmentSummary, text?: TextUpdate): void {
    this.#outdateReads(fragment)
    this.#store.run('UPDATE parts SET summary = ? WHERE key = ?', summaryText(summary), fragment)
    if (text) this.#saveText(session, fragment, text)
    this.touch(session)
  }

  removeFragment(session: number, fragment: number): void {
    this.#outdateReads(fragment)
    this.#saveText(session, fragment, replacedText([]))
    this.#store.run('DELETE FROM writes WHERE part = ?', fragment)
    this.#store.run('DELETE FROM work WHERE part = ?', fragment)
    this.#store.run('DELETE FROM parts WHERE key = ?', fragment)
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
    if (this.#timelines.length > 0)
      for (const each of this.#store.tables) each.onTimelines?.(this.#store, this.#timelines)
    this.#text.apply(this.#store)
    this.#headings.apply(this.#store)
    return [...this.#changed]
  }

  /**
   * Text that two fragments have is kept in one, or a search would count it twice. Gives the fragments that are left.
   */
  #withoutRepeats(session: number): Fragment[] {
    const store = this.#store
    let fragments = this.#withPrunedLogs(session, ownFragmentsOf(store, session))
    for (let [moved] = movedFragments(fragments); moved; [moved] = movedFragments(fragments)) {
      const [from, to] = moved
      if (!isSuperseded(store, from, to)) this.#join(session, from, to)
      this.removeFragment(session, from.key)
      fragments = ownFragmentsOf(store, session)
    }
    return fragments
  }

  #join(session: number, from: Fragment, to: Fragment): void {
    const [store, now] = [this.#store, Date.now()]
    const earlier = { items: storedItems(store, from.key, now), folder: to.summary.cwd }
    const { facts, ...text } = joinedText(store, to, earlier, now)
    this.reviseFragment(session, to.key, { ...inherited(to.summary, from.summary), ...facts }, text)
    store.run('INSERT OR IGNORE INTO writes SELECT ?, path, at FROM writes WHERE part = ?', to.key, from.key)
    saveWork(store, to.key, addedWork(store, to.key, recordsOf(store, from.key)))
  }

  #withPrunedLogs(session: number, fragments: Fragment[]): Fragment[] {
    const added = { recorded: this.#recorded.get(session) ?? [], inLogs: this.#inLogs.get(session) ?? [] }
    if (added.recorded.length + added.inLogs.length === 0) return fragments
    // With no transcript all of a log counts, and reading it at each hook would cost more and more.
    if (!fragments.some(({ role }) => role === 'transcript')) return fragments
    return fragments.map((fragment) => {
      const pruned = isLog(fragment) ? prunedLog(this.#store, session, fragment, added) : undefined
      if (pruned) this.reviseFragment(session, fragment.key, pruned.summary, pruned.text)
      return pruned ? { ...fragment, summary: pruned.summary } : fragment
    })
  }

  #mergeAgain(session: number, hashedFolder?: string): void {
    const row = sessionAt(this.#store, session)
    if (row) this.#merge(row, fragmentsOf(this.#store, session), hashedFolder)
    this.touch(session)
  }

  #merge(before: SessionRow, fragments: Fragment[], hashedFolder = before.cwd): void {
    const merged = mergeFragments(fragments, this.#lentTitle(before.client, fragments))
    const { branch, source, firstPrompt } = merged
    const isHashed = fragments.some(({ summary }) => summary.cwdHash)
    const cwd = merged.cwd ?? (isHashed ? hashedFolder : null)
    if (cwd ? cwd !== before.cwd : isHashed) this.#hasNewFolder = true
    for (const { key, role, summary } of fragments) {
      if (cwd && !summary.cwd && role !== 'catalog') resolveWrites(this.#store, key, cwd)
    }
    const listed = merged.listed && before.successor === null
    const continuedIn = fragments.find(({ source: { path } }) => path === source)?.summary.continuedIn ?? null
    const { project, projectPath, worktree } = placeOf(cwd, knownCheckout(this.#store, cwd), merged.repository)
    const otherSide = merged.otherSide ? JSON.stringify(merged.otherSide) : null
    const title = merged.title ?? (firstPrompt && titleFrom(firstPrompt))
    const recheckAt = Math.max(0, ...fragments.map(({ summary }) => summary.doubtedAt ?? 0))
    const activity = mergedActivity(fragments)
    const { detail } = decideState(activity, null, 0)
    const concerns = concernsWhenDone(workStates(fragments), activity.beganAt)
    this.#store.run(
      `UPDATE sessions SET listed = ?, started_at = ?, updated_at = ?, headless = ?, source_gone = ?, detail = ?,
        project = ?, project_path = ?, cwd = ?, other_side = ?, worktree = ?, branch = ?, root = ?, source = ?, title = ?,
        first_prompt = ?, recheck_at = ?, continued_in = ?, failure = ?, concerns = ?, options = ?, app = ?
        WHERE key = ?`,
      ...[listed, merged.startedAt, merged.updatedAt, merged.headless, merged.sourceGone].map(Number),
      ...[detail, project, projectPath, cwd, otherSide, worktree, branch, merged.root, source, title, firstPrompt],
      ...[recheckAt || null, continuedIn, activity.failure ? JSON.stringify(activity.failure) : null],
      ...[
        concerns.length > 0 ? JSON.stringify(concerns) : null,
        merged.options && JSON.stringify({ options: merged.options }),
        merged.app && JSON.stringify(merged.app),
        before.key,
      ],
    )

    const heading = { title, project, branch, cwd, source }
    const isSame = Object.entries(heading).every(([name, value]) => before[name as keyof typeof heading] === value)
    if (isSame && listed === Boolean(before.listed)) return
    if (before.listed) this.#headings.remove(before.key)
    if (listed) this.#headings.add(before.key, headingPostings({ ...before, ...heading }))
  }

  /** The title that a catalog gave to the latest of the session's aliases. */
  #lentTitle(client: string, fragments: Fragment[]): string | undefined {
    const sql =
      "SELECT summary ->> 'title' FROM sessions JOIN parts ON session = sessions.key WHERE id = ? AND client = ?"
    return fragments
      .flatMap(({ summary }) => summary.aliases ?? [])
      .map((alias) => this.#store.value<string>(sql, alias, client))
      .findLast(Boolean)
  }

  #saveText(session: number, fragment: number, { layout, chunks }: TextUpdate): void {
    const store = this.#store
    const positions = new Map(layout.map((key, position) => [key, position]))
    for (const { key, position } of chunksOf(store, fragment)) {
      const wanted = positions.get(key)
      if (wanted === undefined) this.#dropChunk(key)
      else if (wanted !== position) store.run('UPDATE chunks SET position = ? WHERE key = ?', wanted, key)
    }
    let position = -1
    for (const { chars, entries, prompts, since, until, body, postings } of chunks) {
      position = layout.indexOf(null, position + 1)
      const sql = `INSERT INTO chunks (session, part, chars, position, entries, prompts, since, until)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)`
      const chunk = store.run(sql, session, fragment, chars, position, entries, prompts, since, until)
      store.run('INSERT INTO bodies VALUES (?, ?)', chunk, body)
      this.#text.add(chunk, postings)
    }
  }

  /**
   * Voids any read of the fragment's source that another process has under way: it builds on the chunks as they were.
   */
  #outdateReads(fragment: number): void {
    this.#store.run(
      'UPDATE sources SET revision = revision + 1 WHERE key = (SELECT source FROM parts WHERE key = ?)',
      fragment,
    )
  }

  #dropChunk(chunk: number): void {
    this.#store.run('DELETE FROM chunks WHERE key = ?', chunk)
    this.#store.run('DELETE FROM bodies WHERE chunk = ?', chunk)
    this.#text.remove(chunk)
  }
}

/** Some clients keep only a hash of a session's folder. Gives each such session the known folder that has its hash. */
function fittingFolders(store: Store): Map<number, string> {
  const hashed = store.all<{ session: number; hash: string }>(
    `SELECT session, summary ->> 'cwdHash' AS hash FROM parts WHERE hash NOT NULL
      AND session IN (SELECT key FROM sessions WHERE cwd IS NULL)`,
  )
  if (hashed.length === 0) return new Map()
  const known = store.list<string>('SELECT json_group_array(DISTINCT cwd) FROM sessions WHERE cwd NOT NULL')
  const byHash = new Map(known.map((folder) => [folderHash(folder), folder]))
  return new Map(
    hashed.flatMap(({ session, hash }) => {
      const folder = byHash.get(hash)
      return folder ? [[session, folder]] : []
    }),
  )
}

/** Gives the keys of the sessions whose project changed. */
export function storeCheckouts(store: Store, checkouts: Checkouts): number[] {
  if (checkouts.size === 0) return []
  return writeBatch(store, (batch) => {
    for (const session of saveCheckouts(store, checkouts)) batch.touch(session)
  })
}
