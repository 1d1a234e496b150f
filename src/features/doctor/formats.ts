// Where a client's files may be ahead of its reader: records of unknown types, and versions that were never run.
import type { Client } from '../../clients/client.ts'
import type { SourceReport } from '../../engine/store/source-reports.ts'
import { compareVersions, type UnknownRecord } from '../../model/parse-report.ts'
import { plural } from '../../model/text.ts'
import { type Account, NO_PARENT, UNREADABLE } from './accounts.ts'
import type { Finding } from './finding.ts'
import type { Gap } from './gaps.ts'

export interface UnknownRecords extends UnknownRecord {
  paths: string[]
}

const TYPES_NAMED = 5
const FIX = 'A newer perch reads such files again by itself. `perch doctor --report` prints what a bug report needs.'

/** The commonest first. */
export function unknownRecordsOf(sources: SourceReport[]): UnknownRecords[] {
  const all = new Map<string, UnknownRecords>()
  for (const { path, parseReport } of sources) {
    for (const each of parseReport.unknown ?? []) {
      const key = `${each.name} ${each.version}`
      const sum = all.get(key) ?? { ...each, count: 0, paths: [] }
      all.set(key, sum)
      sum.count += each.count
      sum.paths.push(path)
    }
  }
  return [...all.values()].sort((a, b) => b.count - a.count)
}

/** The newest that wrote any of its files, where they say. */
export function newestVersion(sources: SourceReport[]): string | null {
  const versions = new Set(sources.flatMap(({ parseReport }) => parseReport.version ?? []))
  return [...versions].sort(compareVersions).at(-1) ?? null
}

export function notUnderstood(accounts: Account[]): Finding[] {
  return accounts
    .filter(({ status, reason }) => status === 'notUnderstood' && !reason.startsWith(UNREADABLE))
    .map(({ reason, paths }) => ({
      level: 'problem',
      says: `${plural(paths.length, 'file')} not understood: ${reason}`,
      advice: reason.endsWith(NO_PARENT) ? 'The client may have deleted that session before perch saw it.' : FIX,
      paths,
    }))
}

export function lacking(gaps: Gap[]): Finding[] {
  return gaps.map(({ lacks, sessions, paths }) => ({
    level: 'problem',
    says: `found no ${lacks} in the latest ${sessions} sessions that should have some, so a field may have changed`,
    advice: FIX,
    paths,
  }))
}

export function passedOver(unknown: UnknownRecords[]): Finding[] {
  if (unknown.length === 0) return []
  const total = unknown.reduce((sum, { count }) => sum + count, 0)
  const named = unknown.slice(0, TYPES_NAMED).map(({ name, version, count }) => `${count} ${typeName(name, version)}`)
  const more = unknown.length > TYPES_NAMED ? [`and ${unknown.length - TYPES_NAMED} more`] : []
  const says = `passed over ${plural(total, 'record')} of unknown type: ${[...named, ...more].join(', ')}`
  const level = unknown.some(({ isConversation }) => isConversation) ? 'problem' : 'note'
  return [{ level, says, advice: FIX, paths: [...new Set(unknown.flatMap(({ paths }) => paths))] }]
}

export const typeName = (name: string, version: string | null): string => (version ? `${name} (${version})` : name)

export function newerThanRun({ label, support }: Client, version: string | null): Finding[] {
  const newestRun = [...support.ran].sort(compareVersions).at(-1)
  if (!version || !newestRun || compareVersions(version, newestRun) <= 0) return []
  const says = `${label} ${version} is newer than any version that perch was run with, the latest being ${newestRun}`
  return [{ level: 'note', says, advice: 'If something is missing or wrong, upgrade perch.', paths: [] }]
}
