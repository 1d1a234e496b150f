// How many open sessions are in each group, as the totals and the bars say it.
import { countByGroup, groupOf, type OpenSession, STATUS_GROUPS, type StatusGroup } from '../../model/session.ts'
import { MARKS, reasonOf } from '../../model/state-words.ts'
import { inertLine, oneLine } from '../../model/text.ts'
import { fitted } from './columns.ts'

export interface Count {
  group: StatusGroup
  /** Such as `2 failed`. */
  words: string
  /** Such as `✗2`. */
  marks: string
  /** Such as ` (usage limit)`, to follow either. Empty but for the failed. */
  reasons: string
}

const REASON_COLUMNS = 24

/** Of the groups that have any, most urgent first. */
export function tally(sessions: OpenSession[]): Count[] {
  const counts = countByGroup(sessions)
  return STATUS_GROUPS.filter((group) => counts[group] > 0).map((group) => ({
    group,
    words: `${counts[group]} ${group}`,
    marks: MARKS[group] + counts[group],
    reasons: group === 'failed' ? reasonsOf(sessions.filter((session) => groupOf(session) === group)) : '',
  }))
}

function reasonsOf(failed: OpenSession[]): string {
  const reasons = new Set(failed.flatMap((session) => reasonOf(session) ?? session.failure?.message ?? []))
  return reasons.size > 0 ? ` (${fitted(oneLine(inertLine([...reasons].join(', '))), REASON_COLUMNS)})` : ''
}
