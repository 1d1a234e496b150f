// Searches the tool output that is still on disk. Sessions are read side by side, and answered latest first.

import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Warning } from '../../../model/errors.ts'
import { literalPattern } from '../../../model/search/literal.ts'
import { parseQuery } from '../../../model/search/query.ts'
import { rank } from '../../../model/search/rank.ts'
import type { Snippet } from '../../../model/search/snippet.ts'
import { isPackageChanged, PackageChanged } from '../../../system/build.ts'
import type { SearchOptions, SearchRequest } from '../../api.ts'
import { WORKERS_FROM_BYTES } from '../../ingest/changes.ts'
import type { Live } from '../../live/live-session.ts'
import type { Perch } from '../../perch.ts'
import { filteredKeys } from '../../store/filter.ts'
import { sessionAt } from '../../store/sessions.ts'
import { matchingKeys } from '../by-words.ts'
import { searchCacheOf } from '../cache.ts'
import { type Candidate, type Results, resultsOf } from '../results.ts'
import { filterOf } from '../search.ts'
import { outputFilesOf } from './files.ts'
import { inThisThread, onWorkers, type Pool } from './pool.ts'
import { type SessionOutcome, SessionSearch } from './session.ts'

/** So many are read while the latest is waited for, so that one long transcript leaves no worker idle. */
const SESSIONS_AHEAD = 64
const PROGRESS_MS = 100

export async function searchOutput(
  perch: Perch,
  request: SearchRequest,
  open: Live[],
  { onProgress, signal }: SearchOptions,
): Promise<Results> {
  const { store } = perch
  const { output: text = '', limit } = request
  const pattern = literalPattern(text)
  const keys = store.read(() => sessionsToSearch(perch, request))
  const answer = (candidates: Candidate[]): Results =>
    store.read(() => {
      // One may have been forgotten or hidden meanwhile.
      const among = candidates.map(({ key }) => key)
      const listed = new Set(filteredKeys(store, filterOf(perch, { ...request, filter: {} }), among))
      const chosen = candidates.filter(({ key }) => listed.has(key))
      return resultsOf(perch, request, open, searchCacheOf(store), { chosen, count: chosen.length })
    })

  const pool = await poolFor(perch, keys, text)
  const sessions = new SessionSearch(store, pool, pattern)
  const ahead: Promise<SessionOutcome | undefined>[] = []
  const begin = (key: number): void => {
    const row = sessionAt(store, key)
    const outcome = Promise.resolve(row && sessions.outcomeOf(row))
    // A fault is thrown when its turn comes, if it does.
    outcome.catch(() => {})
    ahead.push(outcome)
  }
  const chosen: Candidate[] = []
  const warnings: Warning[] = []
  /** A fork's copy still answers when the first session's own file is gone. */
  const copies = new Map<number, Snippet>()
  let [searched, unsearched, reported, reportedAt] = [0, 0, 0, -Infinity]
  const close = (): Promise<void> => pool.close()
  signal?.addEventListener('abort', close)
  try {
    for (const key of keys) {
      if (chosen.length >= limit || signal?.aborted) break
      for (const next of keys.slice(searched + ahead.length, searched + SESSIONS_AHEAD)) begin(next)
      const outcome = await ahead.shift()
      if (signal?.aborted) break
      searched++
      for (const [origin, snippet] of outcome?.copied ?? []) copies.set(origin, snippet)
      const snippet = outcome?.snippet ?? copies.get(key)
      if (snippet) chosen.push({ key, match: { matchedIn: 'output', ...snippet } })
      if (!outcome?.isSearched) unsearched++
      warnings.push(...(outcome?.warnings ?? []))
      if (performance.now() - reportedAt < PROGRESS_MS) continue
      onProgress?.({ searched, sessions: keys.length, found: answer(chosen.slice(reported)).found })
      ;[reported, reportedAt] = [chosen.length, performance.now()]
      // Sessions whose files are gone never wait for anything, and would keep an interruption from being heard.
      await nextTurn()
    }
  } finally {
    signal?.removeEventListener('abort', close)
    await close()
    // The store may be closed once this returns.
    await Promise.allSettled(ahead)
  }
  return { ...answer(chosen), unsearched, warnings }
}

/** Latest first. */
function sessionsToSearch(perch: Perch, request: SearchRequest): number[] {
  const { store } = perch
  const { query = '', titlesOnly } = request
  const filter = filterOf(perch, request)
  if (!query.trim()) return filteredKeys(store, filter, undefined)
  const { scores } = rank(parseQuery(query), searchCacheOf(store), { titlesOnly, asTypedOnly: true })
  return matchingKeys(store, filter, scores)
}

async function poolFor({ store, env }: Perch, keys: number[], text: string): Promise<Pool> {
  let total = 0
  const isBulk = keys.some((key) => {
    for (const { bytes, job } of outputFilesOf(store, key)) total += job ? bytes : 0
    return total > WORKERS_FROM_BYTES
  })
  if (!isBulk || !env.bundle) return inThisThread(text)
  // The workers' program may be another build's by now.
  if (isPackageChanged(env)) throw new PackageChanged()
  return onWorkers(join(env.bundle, 'output-worker.js'), text)
}
