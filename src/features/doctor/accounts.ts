// What became of each of a client's files. One that gave nothing is looked into, so that no loss goes unseen.

import { formatOf } from '../../engine/ingest/roots.ts'
import type { SourceReport } from '../../engine/store/source-reports.ts'
import type { Role } from '../../model/events.ts'
import { causeOf } from './finding.ts'
import { glanceAt } from './glance.ts'

export const STATUSES = ['read', 'part', 'empty', 'notUnderstood'] as const

export interface Account {
  status: (typeof STATUSES)[number]
  /** With no private text, so that a bug report can have it. */
  reason: string
  paths: string[]
  /** Of the records in the first such file, for one that was not understood. */
  shapes: string[]
}

type Verdict = [Account['status'], reason: string, shapes?: string[]]

export const UNREADABLE = 'could not be read'
const NO_SESSION = "has a model's replies, and gave no session"
export const NO_PARENT = "is a subagent's work, whose session was not found"
const UNLISTED = "has a model's replies, in a place or under a name that perch does not read"
const PARTS: [Role, string][] = [
  ['transcript', 'a copy of a session, or a piece of one'],
  ['subagent', "a subagent's work"],
  ['history', 'a history of prompts'],
  ['catalog', 'facts about sessions, such as titles'],
]
/** The causes whose words are perch's, the system's or SQLite's own. Any other may quote the file. */
const PLAIN_CAUSE = /^(?:E[A-Z]+\b|(?:it is|not a|unknown database layout|no such|file is not|database )[\w ,:.]*$)/

/** `unlisted` are the files in the client's folders that are no source. */
export function accountsOf(sources: SourceReport[], unlisted: string[]): Account[] {
  const accounts = new Map<string, Account>()
  const add = (path: string, [status, reason, shapes = []]: Verdict): void => {
    const account = accounts.get(reason) ?? { status, reason, paths: [], shapes }
    accounts.set(reason, account)
    account.paths.push(path)
  }
  for (const source of sources) add(source.path, sourceVerdict(source))
  for (const path of unlisted) add(path, unlistedVerdict(path))
  return [...accounts.values()].sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status))
}

function sourceVerdict(source: SourceReport): Verdict {
  const { path, error, damaged, parseReport, roles, unlistedRoles } = source
  if (error) return ['notUnderstood', [UNREADABLE, ...(PLAIN_CAUSE.exec(causeOf(error)) ?? [])].join(': ')]
  if (source.isForgotten) return ['empty', 'its session was forgotten']
  if (source.hasUnlistedReplies) {
    const reason = unlistedRoles.includes('transcript') ? NO_SESSION : NO_PARENT
    return [
      'notUnderstood',
      source.isMain ? `was read, but for some of it, which ${reason}` : reason,
      glanceAt(path).shapes,
    ]
  }
  // A session that an agent began has no prompt either, but then its reader knows what it is about.
  if (source.lacksPrompt && (source.lacksTitle || parseReport.unknown)) {
    return ['notUnderstood', "has a model's replies, and no prompt that was understood", glanceAt(path).shapes]
  }
  if (source.isMain) return ['read', 'read into a session']
  // A transcript may give a title to another session, and still have lost its own.
  const isLostTranscript = unlistedRoles.includes('transcript') && !roles.includes('transcript')
  const fragment = !isLostTranscript && PARTS.find(([role]) => roles.includes(role))
  if (fragment) return ['part', fragment[1]]
  if (parseReport.skipped) return ['empty', parseReport.skipped]

  const { hasReplies, hasRecords, shapes } = glanceAt(path)
  if (damaged > 0 && !hasRecords) return ['notUnderstood', 'has no line of JSON']
  // Only what the transcripts lack is kept of such a file, and that may be nothing.
  if (formatOf(source)?.shared) return ['part', 'prompts or facts of many sessions']
  if (hasReplies) return ['notUnderstood', NO_SESSION, shapes]
  if (parseReport.unknown) return ['notUnderstood', 'has records of unknown types, and gave no session', shapes]
  return ['empty', 'nothing was asked in it']
}

function unlistedVerdict(path: string): Verdict {
  const packing = /\.(?:jsonl|ndjson)\.(?!zst$)(\w+)$/.exec(path)?.[1]
  if (packing) return ['notUnderstood', `is compressed as .${packing}, which perch does not read`]
  const { hasReplies, shapes } = glanceAt(path)
  if (hasReplies === 'perhaps') return ['notUnderstood', 'a database of messages that perch does not read', shapes]
  return hasReplies ? ['notUnderstood', UNLISTED, shapes] : ['empty', 'holds no conversation']
}
