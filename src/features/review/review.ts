// One screen on what a session did. Its JSON is a promise: docs/json.md.
import type { Todo } from '../../model/events.ts'
import type { Session } from '../../model/session.ts'
import type { Check, Commit, Edit, EditedFile, PullRequest } from '../../model/work/work.ts'

/** The session's own record has its concerns and its failure. */
export interface Review extends Session {
  /** It is done, and the user has not come back to it. */
  unseen: boolean
  /** What was asked: what began it, and the last prompt if that is another. */
  asked: string[]
  promptCount: number
  /** What the agent says it did: its last reply to the last prompt. */
  says: string | null
  /** As in `Work`. */
  isPartial: boolean
  edits: EditedFile[]
  /** The last run of each, oldest first. */
  checks: Check[]
  commits: Commit[]
  pullRequests: PullRequest[]
  /** Those of its files that differ from the last commit now. Null when git cannot tell. */
  uncommitted: string[] | null
  /** Those that are open. */
  todos: Todo[]
  /** Only when asked for: each edit with its lines, oldest first. */
  diffs?: Edit[]
}

/** The last of each kind, and the failures that still stand in other folders. */
export function leadingChecks(checks: Check[], concerns: Review['concerns']): Set<Check> {
  const evidence = concerns.flatMap(({ kind, says, brief }) =>
    kind === 'checkFailed' ? says.slice(brief.length + 2).split('; ') : [],
  )
  const stands = ({ name, passed }: Check): boolean =>
    passed === false && evidence.some((each) => `${each},`.startsWith(`${name},`))
  return new Set([...new Map(checks.map((check) => [check.kind, check])).values(), ...checks.filter(stands)])
}
