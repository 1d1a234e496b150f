// The record that every surface shows. Its JSON is a promise: docs/json.md.

import type { Activity } from './activity.ts'
import type { Role, Todo } from './events.ts'
import type { TurnFailure } from './failure.ts'
import type { EntryKind } from './fragment.ts'
import type { Recap } from './recap.ts'
import type { Detail, Evidence, State } from './state.ts'
import type { CommandResult, Concern } from './work/work.ts'

export interface Session {
  client: string
  id: string
  /** What the config calls the client's folder that holds it, such as work. */
  label: string | null
  title: string | null
  firstPrompt: string | null
  project: string | null
  /** The project's folder: for a worktree, its main repository. */
  projectPath: string | null
  cwd: string | null
  branch: string | null
  /** The worktree's folder, when the session ran in one. */
  worktree: string | null
  startedAt: number
  updatedAt: number
  source: string | null
  sourceGone: boolean
  state: State
  detail: Detail
  /** Why its last turn failed, if it did. */
  failure: TurnFailure | null
  /** The gravest first. */
  concerns: Concern[]
  resume: string | null
}

export interface OpenSession extends Session {
  since: number
  unseen: boolean
  evidence: Evidence[]
  /** What a waiting session asks for, where that is known. */
  asks: string | null
  pid: number | null
}

export interface Message {
  kind: Exclude<EntryKind, 'output'>
  at: number
  text: string
  /** True for a subagent's, whose `prompt` is the task that it was given. */
  subagent: boolean
  /** These three are a command's only, and null where the client does not record them. */
  result?: CommandResult | null
  exitCode?: number | null
  /** An excerpt, where it failed. */
  output?: string | null
}

export interface Conversation {
  /** What began it, where no prompt did: an approved plan, or a schedule's or another agent's words. */
  opening?: string
  /** What the user typed, in order. */
  prompts: string[]
  filesWritten: string[]
  todos: Todo[]
  recap: Recap
  messages: Message[]
}

/** A session's last write to a file. */
export interface Write {
  path: string
  at: number
}

/** What a session is doing, or did last. */
export interface Progress extends Pick<Activity, 'lastEventAt' | 'openTools' | 'recentTools' | 'todos'> {
  subagents: { name: string; startedAt: number; updatedAt: number; isRunning: boolean; callId?: string }[]
  /** Oldest first. */
  writes: Write[]
  /** The kinds of source that speak of it. */
  roles: Role[]
}

export function isSameSession(a: Pick<Session, 'client' | 'id'> | undefined, b: typeof a): boolean {
  return a?.id === b?.id && a?.client === b?.client
}

/** How a list groups open sessions, most urgent first. */
export const STATUS_GROUPS = ['waiting', 'done', 'working', 'idle'] as const
export type StatusGroup = (typeof STATUS_GROUPS)[number]
export type Counts = Record<StatusGroup, number>

/** The client as a list names it. */
export function clientWithLabel({ client, label }: Pick<Session, 'client' | 'label'>): string {
  return label ? `${client} (${label})` : client
}

export function groupOf({ state, unseen }: Pick<OpenSession, 'state' | 'unseen'>): StatusGroup {
  if (state === 'waiting' || state === 'working') return state
  return unseen ? 'done' : 'idle'
}

/** Of those that wait, the one that has waited longest; of the rest, the latest. */
export function byUrgency(a: OpenSession, b: OpenSession): number {
  const rank = STATUS_GROUPS.indexOf(groupOf(a)) - STATUS_GROUPS.indexOf(groupOf(b))
  return rank || (a.state === 'waiting' ? a.since - b.since : b.since - a.since) || (a.id < b.id ? -1 : 1)
}

export function countByGroup(sessions: OpenSession[]): Counts {
  const counts = { working: 0, waiting: 0, done: 0, idle: 0 }
  for (const session of sessions) counts[groupOf(session)]++
  return counts
}

/** The session that has waited longest, or else the one that has been done longest. */
export function nextInLine(open: OpenSession[]): OpenSession | undefined {
  const oldestFirst = open.toSorted((a, b) => a.since - b.since)
  return oldestFirst.find(({ state }) => state === 'waiting') ?? oldestFirst.find(({ unseen }) => unseen)
}
