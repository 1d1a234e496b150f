// What the board's routes answer. The keys are a promise, and include all of agenttrail's: docs/http.md.
// Files are relative to the repository, with `/`. Times are epoch milliseconds unless said.
import type { Todo } from '../../model/events.ts'
import type { TurnFailure } from '../../model/failure.ts'
import type { Session } from '../../model/session.ts'
import type { Detail, State } from '../../model/state.ts'
import type { Concern } from '../../model/work/work.ts'
import type { Status } from './plan/plan.ts'

export interface Touch {
  /** The same name in every worktree. */
  file: string
  at: number
  /** The `path` of the worktree that it was written in. Absent for the main checkout. */
  worktree?: string
  /** That worktree's `name`, or the last that it had if it has been removed. */
  worktreeName?: string
}

/** `n` counts consecutive writes. */
export type RecentTouch = Touch & { n: number }

/** Done, or blocked, and yet written to in the last minute. */
export type Overlay = 'revising' | 'retrying' | null

/** Whether an edit was seen in a ticked task's component since it began. `unknown`: perch was not watching. */
export type TaskEvidence = 'seen' | 'none' | 'unknown'

interface PlanNode {
  id: string
  title: string
  status: Status
  needs: string[]
  links: string[]
  tech: string
  by: string
  /** `agent`, `roadmap` or empty. */
  src: string
}

export interface ComponentNode extends PlanNode {
  level: 'component'
  parent: null
  /** Its globs. */
  files: string[]
  kind: string
  url: string
  /** The last write to a file that it claims. */
  touchedAt: number | null
  /** Newest first. */
  recent: RecentTouch[]
  /** Some of the files that it claims. */
  filesList: string[]
  overlay: Overlay
}

export interface TaskNode extends PlanNode {
  level: 'task'
  parent: string | null
  /** Null until the task is ticked. */
  evidence: TaskEvidence | null
  /** For a tick that came by a merge: the `name` of the worktree that it was made in, and whose evidence it keeps. */
  tickedIn?: string
}

/**
 * A task or a component that a worktree's own PLAN.md has changed since it branched, and that `plan` does not have
 * that way yet. A worktree that is only behind has none.
 */
export interface PlanChange {
  /** `added`: `plan` has no such id, so the map draws `node` itself. `removed`: the worktree has taken it out. */
  change: 'added' | 'changed' | 'removed'
  /** As the worktree has it, with that worktree's own `evidence`, writes and overlay. When `removed`, as `plan` has it. */
  node: ComponentNode | TaskNode
  /** For `changed`: which keys of `node`, such as `status` for a tick. A component's `status` is never among them. */
  keys: string[]
}

/** A checkout of the repository: the main one, or a linked worktree. */
export interface Worktree {
  /** Its folder. A run's and a write's `worktree` name it by this. */
  path: string
  /** What to call it: its branch, or else its folder's name. */
  name: string
  /** Null for a detached HEAD, and outside git. */
  branch: string | null
  isMain: boolean
  /** False for one that has been idle: it is watched again when a session opens there. Its `changes` still show. */
  isWatched: boolean
  /** In the order of its plan. Empty for the one that `plan` is from. */
  changes: PlanChange[]
  /** The lines of its own PLAN.md that could not be read. Empty for the one that `plan` is from. */
  warnings: { line: number; message: string }[]
}

export type TreeNode =
  { name: string; path: string; dir: true; children: TreeNode[] } | { name: string; path: string; dir: false }

/** Too many entries in all, too many in one folder, or folders too deep. */
export type Abridgement = 'entries' | 'folder' | 'depth'

export interface Tree {
  /** Folders first. */
  tree: TreeNode[]
  treeTruncated: boolean
  /** Why it is truncated. */
  treeAbridged: Abridgement[]
}

export interface RunTool {
  name: string
  detail: string
  at: number
  callId?: string | undefined
}

export interface Subagent {
  name: string
  startedAt: number
  ended: boolean
  endedAt?: number
  callId?: string | undefined
}

/** One session in this repository. */
export interface Run {
  /** The session's id. Only with `client` is it unique. */
  id: string
  agent: string
  provider: string
  /** `hook`, `<client>-log` or `hook+<client>-log`. */
  source: string
  cwd: string
  startedAt: number
  lastEventAt: number
  /** No turn is running. The session may still be open: see `state`. */
  ended: boolean
  status: 'active' | 'unknown' | 'interrupted' | 'ended' | 'idle'
  /** Where it last wrote. */
  componentId: string | null
  /** The components it went through, oldest first. */
  path: { c: string; at: number }[]
  todos: Todo[]
  todosUpdatedAt: number | null
  currentTool: RunTool | null
  /** Newest first. */
  recentTools: (RunTool & { ms: number; error?: true })[]
  subagents: Subagent[]
  evidence: {
    lifecycle: 'reported'
    todos: 'reported' | 'unknown'
    tools: 'observed' | 'unknown'
    component: 'inferred' | 'unknown'
  }
  client: string
  title: string | null
  state: State
  detail: Detail
  since: number
  unseen: boolean
  asks: string | null
  failure: TurnFailure | null
  concerns: Concern[]
  resume: string | null
  sourceGone: boolean
  /** The `path` of the linked worktree that it runs in, which may have been removed since. Null in the main checkout. */
  worktree: string | null
  /** What its checkout has checked out now, or else what the session recorded. Null for a detached HEAD. */
  branch: string | null
  /** These three are as in `perch status --json`, and null once the session has ended. */
  number: number | null
  doing: string | null
  snoozedUntil: number | null
}

/** Two or more open sessions wrote one file in one checkout. */
export interface Collision extends Touch {
  /** The ids of their runs. */
  sessions: string[]
  /** The client of each, in the same order: two agents may use one id. */
  clients: string[]
}

/** Two sessions wrote one file in different checkouts, so their work will meet at the merge. */
export interface MergeRisk extends Omit<Collision, 'worktree' | 'worktreeName'> {
  /** For each session, in the same order: the `name` of its checkout. */
  branches: string[]
}

/** A run entered component `c` soon after another stopped there. `from` and `to` are agents' names. */
export interface Handoff {
  c: string
  from: string
  to: string
  at: number
}

/** A past stretch of work. */
export interface Cycle {
  start: number
  end: number
  sessions: { agent: string; componentId: string | null; tools: number; todosDone: number }[]
}

/**
 * A repository that this process serves, with all its worktrees. `path` is the value for `?repo=`. `GET /repositories`
 * lists them, and `POST /repositories/remove?repo=PATH` removes one that `isKept`, answering `{ ok, message }`.
 */
export interface RepositoryTab {
  path: string
  project: string
  /** Answers when no repository is chosen. */
  isDefault: boolean
  /** These three leave out snoozed sessions. */
  working: number
  waiting: number
  /** Its runs whose last turn failed, and that the user has not seen. */
  failed: number
  /** The user named it, so it stays until it is removed. Any other is here for its sessions, or for a bookmark. */
  isKept: boolean
  /** Why its folder cannot be read. What its board saw is kept, and it goes on when the folder is back. */
  missing: 'gone' | 'unmounted' | null
}

/** The 404 of any route whose `?repo=` leads nowhere, `/events` too. `error` is a sentence that says why. */
export interface UnknownRepository {
  ok: false
  error: string
  repositories: RepositoryTab[]
}

/** What a full model and a tick share. */
interface Changing {
  /** Oldest first. */
  runs: Run[]
  activity: Touch | null
  /** Newest first, one for each file. */
  recentActivity: Touch[]
  /** Written in the last minute. */
  hotFiles: Record<string, number>
  handoffs: Handoff[]
  /** Writes that no component claims, newest first. Empty without a plan. */
  offPlan: Touch[]
  collisions: Collision[]
  /** Newest first. */
  mergeRisks: MergeRisk[]
  /** The main checkout first, unless the repository is bare, and then by name. Just one where there are no others. */
  worktrees: Worktree[]
  /** Of any checkout. `worktree` is as in a `Touch`. */
  planStale: { stale: false } | { stale: true; minutes: number; worktree?: string }
  repositories: RepositoryTab[]
  /** The system's watches ran out, so changes show later. */
  polling: boolean
  now: number
}

/** `GET /model`, and a frame of `GET /events`. */
export interface Model extends Changing, Tree {
  partial?: undefined
  port: number
  /** The `path` of its tab. It differs from `?repo=` when that names a worktree: put this in the address then. */
  repoPath: string
  boards: { port: number; project: string; self: boolean }[]
  /** `startedAt` is an ISO date. */
  session: { id: string; project: string; startedAt: string }
  /** The main checkout's: flat, in the file's order. A component's writes and overlay are of all the worktrees. */
  plan: (ComponentNode | TaskNode)[]
  /** The `path` of the worktree that `plan` is from, when the main checkout has no plan or there is none. Else null. */
  planWorktree: string | null
  planTitle: string
  hasPlan: boolean
  planMtime: number | null
  warnings: { line: number; message: string }[]
  decisions: string[]
  lints: string[]
  cycles: Cycle[]
  hooksInstalled: boolean
  /** The data is made up. */
  demo: boolean
}

/** A frame of `GET /events` between full models. It replaces these keys of the last one. */
export interface Tick extends Changing {
  partial: true
  /** By component id: its `touchedAt`, `recent` and `overlay`. */
  touched: Record<string, number>
  compRecent: Record<string, RecentTouch[]>
  overlays: Record<string, Overlay>
  /** By task id: its `evidence`. */
  taskEvidence: Record<string, TaskEvidence>
}

/** How long a write keeps a file hot and a component live. */
export const LIVE_MS = 60_000

/** `GET /history?component=ID`: the sessions that wrote its files, latest first. */
export interface History {
  component: string
  sessions: (Session & { files: string[]; lastWriteAt: number })[]
}
