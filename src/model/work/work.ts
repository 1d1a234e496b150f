// What a session did, as against what it said. Its JSON is a promise: docs/json.md.

/** `refused`: it never ran, by the user's or a rule's decision. `unfinished`: it was cut short, or still runs. */
export type CommandResult = 'ok' | 'failed' | 'refused' | 'unfinished'

export interface Command {
  /** Names the tool call, also in a copy of the session. */
  call: string
  at: number
  command: string
  /** Null where the client records none. */
  result: CommandResult | null
  exitCode: number | null
  /** An excerpt, where it or its check failed. */
  output: string | null
}

export interface Edit {
  call: string
  at: number
  path: string
  /** By an editing tool, or by the shell command `call`. */
  how: 'edit' | 'shell'
  /** Null where the record does not have the lines. */
  added: number | null
  removed: number | null
  /** Hunks, masked: each line begins with `@@`, `+`, `-` or a space. Null for unknown lines, and a file of secrets. */
  diff: string | null
  /** `diff` stops at the limit. */
  isCut: boolean
  /** It wrote the whole file, and what was there before is not known: some of the lines may not be new. */
  isWhole: boolean
  /** Its client says that it created the file. Not every client tells. */
  isNew: boolean
  isDeleted: boolean
  movedFrom: string | null
}

/** The sum of a session's edits to one file. */
export type EditedFile = Pick<Edit, 'path' | 'added' | 'removed' | 'isDeleted'>

export interface Commit {
  /** As recorded, so often short. Null for a quiet commit that its repository does not have any more. */
  sha: string | null
  subject: string | null
  at: number
  /** Absent for one that a branch has, and where git cannot tell. */
  status?: keyof typeof COMMIT_NOTES
}

/** `noBranch` is no loss in itself: a rebase or a squash leaves the work under another hash. */
export const COMMIT_NOTES = {
  amended: 'amended since',
  noBranch: 'no branch has this hash',
  unconfirmed: 'tried, result unknown',
}

export const NOT_KEPT = 'results and lines were not kept, so some of its work may be missing'

export interface PullRequest {
  number: number
  url: string
}

/** `other`: a task that may run several of them, such as `make check`. */
export type CheckKind = 'tests' | 'types' | 'lint' | 'build' | 'other'

/** One run of a command that checks the work. */
export interface Check {
  command: string
  kind: CheckKind
  /** The same for runs of the same check, whatever pipes they had. It names another folder: `npm test (in web)`. */
  name: string
  /** Null when neither the exit status nor the output tells. */
  passed: boolean | null
  at: number
  /** The session changed code after it. */
  editedSince: boolean
  /** An excerpt, where it failed. */
  output: string | null
}

/** Each list is oldest first. A subagent's work is in it, and what a fork copied is not. */
export interface Work {
  files: EditedFile[]
  commits: Commit[]
  pullRequests: PullRequest[]
  checks: Check[]
  /** Results and lines were not kept, for all of it or a part, so an empty list says nothing. */
  isPartial: boolean
}

export type ConcernKind = 'checkFailed' | 'looping' | 'stalled' | 'collision' | 'editedSinceCheck' | 'mergeRisk'

export interface Concern {
  kind: ConcernKind
  /** The fact with its evidence, as a clause: "its tests failed: npm test, exit 1". */
  says: string
  /** A few words, to follow "done, but": "its tests failed". No time or count, so a menu keeps still. */
  brief: string
  /** With `mergeRisk` only. */
  merge?: MergeRisk
}

/** Files that are changed in two checkouts of one repository, where neither has the other's change. */
export interface MergeRisk {
  /** Where this session wrote them. */
  here: BranchAt
  /** Null when only hidden sessions wrote them there. */
  there: BranchAt | null
  /** The others wrote them in a worktree, and that work is now on the branch of the main checkout, which is `there`. */
  isMerged: boolean
  /** Each by its path in the repository, with the sessions that wrote it there, latest first, but no hidden one. */
  files: { path: string; sessions: { client: string; id: string }[] }[]
}

export interface BranchAt {
  /** The top folder of a worktree or of the main checkout, with symlinks resolved. */
  checkout: string
  /** Null for a detached HEAD. */
  branch: string | null
}
