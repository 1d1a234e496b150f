// The stored form of a session's work. A call may end after it was stored, and a file may be read twice, so records are
// only ever added, and those with one key are merged as they are read. Their field names are data.
import { hashOf } from '../hash.ts'
import type { Undo } from './checks/undo.ts'
import type { KeptLines } from './lines.ts'
import type { CheckKind, CommandResult } from './work.ts'

interface Common {
  /** A short digest of the client's id for the call. */
  call: string
  at: number
  /** `at` is an estimate. */
  isUntimed?: true
  /** The id of the session that it was copied from. */
  copiedFrom?: string | undefined
}

export interface CommandRecord extends Common {
  type: 'command'
  /** Of the command, since an id may be used again. */
  digest: string
  /** Absent in a record that only adds the result. */
  command?: string
  cwd?: string | undefined
  /** Absent where the client records none. */
  result?: CommandResult | undefined
  exitCode?: number | undefined
  output?: string | undefined
  checks?: [kind: CheckKind, name: string, passed: boolean | null][] | undefined
  undo?: Undo | undefined
  /** For one with checks: when it returned, or went to the background. */
  endedAt?: number | undefined
}

export interface EditRecord extends Common, Partial<KeptLines> {
  type: 'edit'
  path: string
  /**
   * Absent for an editing tool's.
   * - `proposed`: not known to have happened. It lends its lines to a later record of the call.
   * - `seen`: the client saw the file change during a command.
   * - `spelled`: a command's words say so. It counts if the command succeeded.
   * - `spelledFirst`: the same, but also if the command failed.
   */
  basis?: 'proposed' | 'seen' | 'spelled' | 'spelledFirst' | undefined
  movedFrom?: string | undefined
  isDeleted?: true | undefined
  isNew?: true | undefined
  /** Set by the store, in place of `text`, which it unpacks only on demand. */
  load?: () => string
}

export interface CommitRecord extends Common {
  type: 'commit'
  sha: string | null
  subject: string | null
  /** When its command began, and where. These find a commit whose hash was not printed. */
  since: number
  cwd?: string | undefined
  /** Neither the exit status nor the output says whether it was made. It counts only if git has it. */
  isDoubtful?: true | undefined
  /** A doubtful one whose command's output is not in the record, so that nothing speaks against it. Never stored. */
  isUnseen?: true | undefined
  amends?: true | undefined
  /** Its hash is from git, so no reading of the transcript gives it again. */
  isFound?: true | undefined
}

export interface PullRequestRecord extends Common {
  type: 'pullRequest'
  number: number
  url: string
}

export type WorkRecord = CommandRecord | EditRecord | CommitRecord | PullRequestRecord

/** The same for two records of one thing. */
export function keyOf(record: WorkRecord): string {
  switch (record.type) {
    case 'command':
      return `command ${record.call} ${record.digest}`
    case 'edit':
      return `edit ${record.call} ${record.basis} ${record.added} ${record.removed} ${record.path}`
    case 'commit':
      return `commit ${record.call} ${record.sha ?? record.subject}`
    case 'pullRequest':
      return `pullRequest ${record.url}`
  }
}

export const timedKeyOf = (record: WorkRecord): string => `${record.isUntimed ? '' : record.at} ${keyOf(record)}`

/** One record for each key, oldest first. A later record adds to an earlier one, but never takes back its result. */
export function mergedRecords(records: WorkRecord[]): WorkRecord[] {
  const merged = new Map<string, WorkRecord>()
  // A copy of a file may have other times, so they count only where nothing else tells two calls apart.
  const nameOf = reusesIds(records) ? timedKeyOf : keyOf
  for (const record of records) {
    const key = nameOf(record)
    const earlier = merged.get(key)
    if (!earlier) merged.set(key, record)
    else if (record.type === 'command' && earlier.type === 'command') merged.set(key, mergedCommand(earlier, record))
    else if (record.type === 'commit' && earlier.type === 'commit' && earlier.subject) continue
    else merged.set(key, { ...record, ...origin(earlier, record) })
  }
  return [...merged.values()].sort((a, b) => a.at - b.at)
}

/** Some models number their calls from 0 in each reply. */
function reusesIds(records: WorkRecord[]): boolean {
  const digests = new Map<string, string>()
  return records.some((record) => {
    if (record.type !== 'command') return false
    const earlier = digests.get(record.call) ?? record.digest
    digests.set(record.call, record.digest)
    return earlier !== record.digest
  })
}

/** A session that went on under a new id has its own records twice, the second time as copies. */
function origin(earlier: Common, later: Common): Pick<Common, 'at' | 'copiedFrom'> {
  return { at: earlier.at || later.at, copiedFrom: earlier.copiedFrom && later.copiedFrom }
}

function mergedCommand(earlier: CommandRecord, later: CommandRecord): CommandRecord {
  const command = later.command ?? earlier.command
  const ended = hasEnded(later) || !hasEnded(earlier) ? later : earlier
  return { ...ended, ...origin(earlier, later), cwd: later.cwd ?? earlier.cwd, ...(command && { command }) }
}

export const hasEnded = ({ result }: CommandRecord): boolean => result !== undefined && result !== 'unfinished'

export const textOf = (record: EditRecord): string | undefined => record.text ?? record.load?.()

/** About 50 bits, in ten characters. It is stored, so it must stay as it is. */
export function shortDigest(text: string): string {
  const [first, second] = hashOf(text)
  return (first >>> 7).toString(32) + (second >>> 7).toString(32)
}
