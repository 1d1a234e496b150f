// Queries the store for what each of a client's files gave.

import { entriesBackwards } from '../../engine/store/chunks.ts'
import { summaryFrom } from '../../engine/store/fragments.ts'
import { FORGOTTEN, type SourceRef } from '../../engine/store/sources.ts'
import { decoded, type Store } from '../../engine/store/store.ts'
import type { Role } from '../../model/events.ts'
import type { FragmentSummary } from '../../model/fragment.ts'
import type { ParseReport } from '../../model/parse-report.ts'

export interface SourceReport extends SourceRef {
  damaged: number
  error: string | null
  parseReport: ParseReport
  isForgotten: boolean
  /** A session is listed with this for its transcript. */
  isMain: boolean
  /** That session has no first prompt; it has no title. */
  lacksPrompt: boolean
  lacksTitle: boolean
  /** Its roles in sessions that are listed, and in those that are not. */
  roles: Role[]
  unlistedRoles: Role[]
  /** It holds a model's replies for a session that is not listed. */
  hasUnlistedReplies: boolean
}

type Row = SourceRef &
  Pick<SourceReport, 'damaged' | 'error'> & { parseReport: string; fragments: string; forgotten: number }
type FragmentRow = [role: Role, isMain: number, keyIfUnlisted: number | null, noPrompt: number, noTitle: number]

export function sourceReports(store: Store, client: string): SourceReport[] {
  const sql = `SELECT client, root, path, format, damaged, error, coalesce(remarks, '{}') AS parseReport,
      cursor IS ? AS forgotten, (SELECT json_group_array(json_array(role, listed AND sessions.source IS path,
          iif(listed OR successor NOT NULL, NULL, parts.key), first_prompt IS NULL, title IS NULL))
        FROM parts JOIN sessions ON sessions.key = session WHERE parts.source = sources.key) AS fragments
    FROM sources WHERE client = ? AND NOT gone ORDER BY path`
  return store.all<Row>(sql, FORGOTTEN, client).map(({ parseReport, fragments: json, forgotten, ...source }) => {
    const fragments: FragmentRow[] = JSON.parse(json)
    const rolesOf = (isListed: boolean): Role[] => [
      ...new Set(fragments.flatMap(([role, , key]) => ((key === null) === isListed ? role : []))),
    ]
    return {
      ...source,
      parseReport: decoded(() => JSON.parse(parseReport)),
      isForgotten: forgotten === 1,
      isMain: fragments.some(([, isMain]) => isMain),
      lacksPrompt: fragments.some(([, isMain, , noPrompt]) => isMain && noPrompt),
      lacksTitle: fragments.some(([, isMain, , , noTitle]) => isMain && noTitle),
      roles: rolesOf(true),
      unlistedRoles: rolesOf(false),
      hasUnlistedReplies: fragments.some(([, , key]) => key !== null && hasReply(store, key)),
    }
  })
}

export interface Transcript {
  key: number
  path: string
  summary: FragmentSummary
}

/** Those whose files exist, listed or not. They are ordered by their session's time, which may come from a log. */
export function latestTranscripts(store: Store, client: string, limit: number): Transcript[] {
  const sql = `SELECT parts.key, path, summary FROM parts JOIN sources ON sources.key = parts.source
    JOIN sessions ON sessions.key = session WHERE sources.client = ? AND role = 'transcript' AND NOT gone
    ORDER BY updated_at DESC LIMIT ?`
  return store
    .all<Omit<Transcript, 'summary'> & { summary: string }>(sql, client, limit)
    .map((row) => ({ ...row, summary: summaryFrom(row.summary) }))
}

function hasReply(store: Store, fragment: number): boolean {
  for (const [kind] of entriesBackwards(store, fragment)) if (kind === 'reply') return true
  return false
}
