// How many open sessions are in each group, as the totals and the bars say it.
import { countByGroup, groupOf, type OpenSession, STATUS_GROUPS, type StatusGroup } from '../../model/session.ts'
import { MARKS, reasonOf } from '../../model/state-words.ts'
import { inertLine, oneLine } from '../../model/text.ts'
import { fitted, widthOf } from './columns.ts'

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
  const kinds = failed.flatMap((session) => reasonOf(session) ?? [])
  const messages = failed.flatMap((session) => (reasonOf(session) ? [] : (session.failure?.message ?? [])))
  const reasons = [...new Set([...kinds, ...messages])].map((reason) => oneLine(inertLine(reason)))
  if (reasons.length === 0) return ''
  const all = reasons.join(', ')
  return ` (${fitted(reasons.length > 1 && widthOf(all) > REASON_COLUMNS ? `${reasons[0]}, …` : all, REASON_COLUMNS)})`
}
