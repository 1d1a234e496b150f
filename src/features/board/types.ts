// What the board's routes answer. The keys are a promise, and include all of agenttrail's: docs/http.md.
// Files are relative to the repository, with `/`. Times are epoch milliseconds unless said.
import type { Todo } from '../../model/events.ts'
import type { TurnFailure } from '../../model/failure.ts'
import type { Session } from '../../model/session.ts'
import type { Detail, State } from '../../model/state.ts'
import type { Concern } from '../../model/work/work.ts'
import type { Status } from './plan/plan.ts'

export interface Touch {
  file: string
  at: number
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
}

/** Two or more open sessions wrote one file. */
export interface Collision extends Touch {
  /** The ids of their runs. */
  sessions: string[]
  /** The client of each, in the same order: two agents may use one id. */
  clients: string[]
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

/** A repository that this process serves. `path` is the value for `?repo=`. */
export interface RepositoryTab {
  path: string
  project: string
  /** Answers when no repository is chosen. */
  isDefault: boolean
  working: number
  waiting: number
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
  planStale: { stale: false } | { stale: true; minutes: number }
  repositories: RepositoryTab[]
  /** Changes when a session anywhere opens, closes, changes state or is hidden, and when `GET /warnings` changes. */
  sessionsVersion: number
  /** The system's watches ran out, so changes show later. */
  polling: boolean
  now: number
}

/** `GET /model`, and a frame of `GET /events`. */
export interface Model extends Changing, Tree {
  partial?: undefined
  port: number
  repoPath: string
  boards: { port: number; project: string; self: boolean }[]
  /** `startedAt` is an ISO date. */
  session: { id: string; project: string; startedAt: string }
  /** Flat, in the file's order. */
  plan: (ComponentNode | TaskNode)[]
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

/** A quiet stream still gets a tick this often, so a longer silence means that the connection is lost. */
export const HEARTBEAT_MS = 15_000
/** How long a write keeps a file hot and a component live. */
export const LIVE_MS = 60_000

/** `GET /history?component=ID`: the sessions that wrote its files, latest first. */
export interface History {
  component: string
  sessions: (Session & { files: string[]; lastWriteAt: number })[]
}
