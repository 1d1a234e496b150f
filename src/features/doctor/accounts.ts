// Accounts for each of a client's files. One that gave no session is sniffed, so that no loss goes unseen.
import { formatOf, type Root } from '../../engine/ingest/roots.ts'
import type { Role } from '../../model/events.ts'
import type { Environment } from '../../system/environment.ts'
import { lister, statOf } from '../../system/files.ts'
import { sniff } from './sniff.ts'
import type { SourceReport } from './source-reports.ts'

export const STATUSES = ['read', 'part', 'empty', 'notUnderstood'] as const

export interface Account {
  status: (typeof STATUSES)[number]
  /** It has no private text, so that it can go in a bug report. */
  reason: string
  paths: string[]
  /** For files that were not understood: the shapes of the records in the first one. */
  shapes: string[]
}

type Verdict = [Account['status'], reason: string, shapes?: string[]]

export const UNREADABLE = 'could not be read'
const NO_SESSION = "has a model's replies, and gave no session"
export const NO_PARENT = "is a subagent's work, whose session was not found"
const UNLISTED = "has a model's replies, in a place or under a name that perch does not read"
const PART_REASONS: [Role, string][] = [
  ['transcript', 'a copy of a session, or a piece of one'],
  ['subagent', "a subagent's work"],
  ['history', 'a history of prompts'],
  ['catalog', 'facts about sessions, such as titles'],
]
/** Error messages written by perch, the system or SQLite. Any other may quote the file. */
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
      sniff(path).shapes,
    ]
  }
  // A session that an agent began has no prompt either, but it has a title.
  if (source.lacksPrompt && (source.lacksTitle || parseReport.unknown)) {
    return ['notUnderstood', "has a model's replies, and no prompt that was understood", sniff(path).shapes]
  }
  if (source.isMain) return ['read', 'read into a session']
  // A transcript may give a title to another session, and still have lost its own.
  const isLostTranscript = unlistedRoles.includes('transcript') && !roles.includes('transcript')
  const part = !isLostTranscript && PART_REASONS.find(([role]) => roles.includes(role))
  if (part) return ['part', part[1]]
  if (parseReport.skipped) return ['empty', parseReport.skipped]

  const { hasReplies, hasRecords, shapes } = sniff(path)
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
  const { hasReplies, shapes } = sniff(path)
  if (hasReplies === 'perhaps') return ['notUnderstood', 'a database of messages that perch does not read', shapes]
  return hasReplies ? ['notUnderstood', UNLISTED, shapes] : ['empty', 'holds no conversation']
}

/** A system error's message without the call and the path, which a finding gives apart. */
export function causeOf(message: string): string {
  return message.replace(/, \w+ '.*'$/s, '')
}

const CANDIDATE = /\.(?:jsonl|ndjson|json|db|sqlite3?)(?:\.(?:zstd?|gz|br|xz|bz2|lz4))?$/
/** Files with such names are never opened. Only the file's own name counts: a project's folder may have such a word. */
const CREDENTIALS = /auth|cred|token|secret|key|account|settings|config|mcp|^\./i
const NEVER_SESSIONS = new Set(['node_modules', '.git'])
const DEPTH = 8

/**
 * The files in a client's folders that could hold a conversation, and that its adapter does not list. `known` are the
 * files and folders that are accounted for elsewhere.
 */
export function unlistedFiles(roots: Root[], env: Environment, known: string[]): string[] {
  const list = lister()
  const seen = new Set(known.map(identityOf))
  const isNew = (path: string): boolean => seen.size < seen.add(identityOf(path)).size
  const found: string[] = []
  for (const { client, path: root, side } of roots) {
    const { folders, unrelated } = client.survey?.(root, side?.env ?? env) ?? { folders: [root] }
    const walk = (folder: string, within: string, depth: number): void => {
      for (const { name, path, isFolder } of depth <= DEPTH && isNew(folder) ? list(folder) : []) {
        const relative = within + name
        if (NEVER_SESSIONS.has(name) || unrelated?.test(relative) || (isFolder && unrelated?.test(`${relative}/`)))
          continue
        if (isFolder) walk(path, `${relative}/`, depth + 1)
        else if (isCandidate(name, depth) && isNew(path)) found.push(path)
      }
    }
    for (const folder of folders) walk(folder, '', 0)
  }
  return found.sort()
}

/** The documents at the top of a client's folder are its settings and its logins. */
function isCandidate(name: string, depth: number): boolean {
  return CANDIDATE.test(name) && !(name.endsWith('.json') && (depth === 0 || CREDENTIALS.test(name)))
}

/** The same for every path to one file. */
function identityOf(path: string): string {
  const stats = statOf(path)
  return stats?.ino ? `${stats.dev} ${stats.ino}` : path
}

export const STATUS_WORDS: Record<Account['status'], string> = {
  read: 'read into a session',
  part: 'part of another',
  empty: 'empty',
  notUnderstood: 'not understood',
}
