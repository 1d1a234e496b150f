// Whether one session's own tool output has the text: in its files, or else in what perch kept of them.
import { type Warning, warningOf } from '../../../model/errors.ts'
import { literalSnippet, plainOutput } from '../../../model/search/literal.ts'
import type { Snippet } from '../../../model/search/snippet.ts'
import { shortDigest, timedKeyOf, type WorkRecord } from '../../../model/work/records.ts'
import { commandsIn } from '../../../model/work/resolve.ts'
import { allRecords, cameFirst, ownRecords, startedWith } from '../../sessions/work.ts'
import { fragmentsOf } from '../../store/fragments.ts'
import { type SessionRow, sessionNamed } from '../../store/sessions.ts'
import type { Store } from '../../store/store.ts'
import { outputFilesOf } from './files.ts'
import type { Pool } from './pool.ts'
import type { Hit, Job, Scanned } from './scan.ts'

export interface SessionOutcome {
  snippet: Snippet | undefined
  /** What it has only as copies, by the session that ran it. */
  copied: [session: number, snippet: Snippet][]
  /** Each of its conversations had a file that could be read. */
  isSearched: boolean
  warnings: Warning[]
}

export class SessionSearch {
  readonly #store: Store
  readonly #pool: Pool
  readonly #pattern: RegExp
  /** A database holds many sessions, and is read once. */
  readonly #scans = new Map<string, Promise<Scanned>>()

  constructor(store: Store, pool: Pool, pattern: RegExp) {
    this.#store = store
    this.#pool = pool
    this.#pattern = pattern
  }

  async outcomeOf(row: SessionRow): Promise<SessionOutcome> {
    const files = await Promise.all(
      outputFilesOf(this.#store, row.key).map(async (file) => {
        const [own, side] = await Promise.all([this.#scan(file.job), this.#scan(file.sideFiles)])
        return { ...file, own, side }
      }),
    )
    const read = new Set(files.flatMap(({ own, conversation }) => (own.isGone || own.error ? [] : conversation)))
    const isSearched = files.length > 0 && files.every(({ conversation }) => read.has(conversation))
    const warnings = files.flatMap(({ job, sideFiles, own, side }) => [
      ...problem(job, own),
      ...problem(sideFiles, side),
    ])

    const hits = new Set(files.flatMap(({ id, own }) => own.hits.filter(({ session }) => session === id)))
    const copied: SessionOutcome['copied'] = []
    let snippet: Snippet | undefined
    for (const hit of [...hits].sort((a, b) => b.at - a.at)) {
      const origin = await this.#originOf(row, hit)
      if (origin === undefined) snippet ??= hit.snippet
      else copied.push([origin, hit.snippet])
    }
    snippet ??= files.flatMap(({ side }) => side.hits)[0]?.snippet
    if (!isSearched || files.some(({ isCut }) => isCut)) snippet ??= this.#inExcerpts(row)
    return { snippet, copied, isSearched, warnings }
  }

  #scan(job: Job | undefined): Promise<Scanned> {
    if (!job) return Promise.resolve({ hits: [], isGone: true })
    const name = `${job.source?.client}\n${job.path}`
    const scan = this.#scans.get(name) ?? this.#pool.scan(job)
    this.#scans.set(name, scan)
    return scan
  }

  /** The session that a fork copied the hit from. As in `ownRecords`, it must be seen to have that call too. */
  async #originOf(row: SessionRow, hit: Hit): Promise<number | undefined> {
    const store = this.#store
    // A marked copy may have been given a new time.
    const only = { call: hit.call, at: hit.copiedFrom ? undefined : hit.at }
    for (const { key, isRecorded } of store.read(() => possibleOrigins(store, row, hit))) {
      if (isRecorded) return key
      for (const { id, job } of outputFilesOf(store, key)) {
        const { hits = [] } = job ? await this.#pool.scan({ ...job, only }) : {}
        if (hits.some(({ session }) => session === id)) return key
      }
    }
    return undefined
  }

  #inExcerpts(row: SessionRow): Snippet | undefined {
    const commands = commandsIn(this.#store.read(() => ownRecords(this.#store, row)))
    const plain = commands.map(({ output }) => plainOutput(output ?? '')).findLast((text) => this.#pattern.test(text))
    return plain === undefined ? undefined : literalSnippet(plain, this.#pattern)
  }
}

/** `isRecorded` when perch's own record shows that the call is theirs. Only commands and edits leave one. */
function possibleOrigins(store: Store, row: SessionRow, hit: Hit): { key: number; isRecorded: boolean }[] {
  const recordsOf = (key: number): WorkRecord[] => allRecords(store, fragmentsOf(store, key))
  const isOfHit = ({ call }: WorkRecord): boolean => call === shortDigest(hit.call)
  if (hit.copiedFrom) {
    const origin = sessionNamed(store, row.client, hit.copiedFrom)
    const key = origin?.successor ?? origin?.key ?? row.key
    return key === row.key ? [] : [{ key, isRecorded: recordsOf(key).some(isOfHit) }]
  }
  return (hit.at > 0 ? startedWith(store, row) : []).flatMap((key) => {
    const theirs = new Set(recordsOf(key).flatMap((record) => (record.copiedFrom ? [] : timedKeyOf(record))))
    const shared = recordsOf(row.key).filter((record) => theirs.has(timedKeyOf(record)))
    return cameFirst(store, key, row.key, shared.at(-1)?.at ?? hit.at) ? { key, isRecorded: shared.some(isOfHit) } : []
  })
}

function problem(job: Job | undefined, { error }: Scanned): Warning[] {
  return job && error ? [warningOf({ path: job.path, message: error })] : []
}
