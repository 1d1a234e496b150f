// The record that every surface shows. Its JSON is a promise: docs/json.md.

import type { Activity } from './activity.ts'
import type { App } from './app.ts'
import type { Role, Subkind, Todo } from './events.ts'
import type { TurnFailure } from './failure.ts'
import type { EntryKind } from './fragment.ts'
import type { Recap } from './recap.ts'
import type { Detail, Evidence, State } from './state.ts'
import type { CommandResult, Concern, Edit } from './work/work.ts'

export interface Session {
  client: string
  id: string
  /** What the config calls the client's folder that holds it, such as work. */
  label: string | null
  /** Where it lives. Once it has ended, only its records can tell. */
  app: App | null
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
  /** Names it in every surface for as long as it is open, as a shell's job number does. */
  number: number
  /** What its checkout is on now, which its client may not have recorded. `HEAD` when it is detached. */
  currentBranch: string | null
  since: number
  unseen: boolean
  evidence: Evidence[]
  /** What a waiting session asks for, where that is known. */
  asks: string | null
  /** One line: what it is at while it works, and the start of its last reply once its turn has completed. */
  doing: string | null
  /** Until then, or until its state changes, it does not call for the user. */
  snoozedUntil: number | null
  pid: number | null
}

export interface Message {
  kind: Exclude<EntryKind, 'output'>
  /** Only where the record tells. `speakerOf` says whose words it is. */
  subkind?: Subkind
  at: number
  text: string
  /** True for a subagent's, whose `prompt` is the task that it was given. */
  subagent: boolean
  /** These three are a command's only, and null where the client does not record them. */
  result?: CommandResult | null
  exitCode?: number | null
  /** An excerpt, where it failed. */
  output?: string | null
  /** These two are a command's and a file's only. `step` names it to `show`, and is null where only its text was kept. */
  step?: string | null
  /** What that call changed. Each edit of the record is on one message. */
  edits?: MessageEdit[]
}

/** It has its `diff` only where that was asked for, since they can be megabytes. */
export type MessageEdit = Omit<Edit, 'call' | 'at' | 'diff'> & Partial<Pick<Edit, 'diff'>>

/** What a conversation leaves out of a command or an edit. */
export interface Step {
  /** Each with its `diff`. */
  edits: MessageEdit[]
  /** The rest is a command's only. It is whole where the transcript has it. */
  command: string | null
  /** What it printed, from the transcript: masked, and with no colour codes. */
  output: string | null
  /** How many characters were left out of the middle of `output`. */
  omitted: number
  /** `withheld`: it may have printed secrets. `gone` and `unreadable` are said of the transcript. */
  whyNoOutput: 'unrecorded' | 'withheld' | 'gone' | 'unreadable' | null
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

/** The session that `CLIENT/ID` names. */
export function sessionOfKey(key: string): Pick<Session, 'client' | 'id'> | undefined {
  const [, client, id] = /^([^/]+)\/(.+)$/s.exec(key) ?? []
  return client && id ? { client, id } : undefined
}

export function isAmong(some: Pick<Session, 'client' | 'id'>[], session: Pick<Session, 'client' | 'id'>): boolean {
  return some.some((each) => isSameSession(each, session))
}

/** How long a snooze lasts unless the user says. */
export const SNOOZE_MINUTES = 30

/** How a list groups open sessions, most urgent first. */
export const STATUS_GROUPS = ['waiting', 'failed', 'done', 'working', 'idle', 'snoozed'] as const
export type StatusGroup = (typeof STATUS_GROUPS)[number]
/** For people: each session counts once. */
export type GroupCounts = Record<StatusGroup, number>
/** For programs: `failed` are those of `done` that failed, and a snooze changes nothing. */
export type Counts = Omit<GroupCounts, 'snoozed'>

export type Grouped = Pick<OpenSession, 'state' | 'detail'> & Partial<Pick<OpenSession, 'unseen' | 'snoozedUntil'>>

type Labelled = Pick<Session, 'client' | 'label'> & Partial<Pick<Session, 'app'>>

/** What tells it from its client's other sessions, such as "work" and "VS Code". A terminal goes without saying. */
export function labelsOf({ client, label, app }: Labelled): string[] {
  const isNamedApart = app?.name && !app.name.toLowerCase().startsWith(client)
  const place = app && app.kind !== 'terminal' && (isNamedApart ? app.name : app.kind)
  return [label || [], place || []].flat()
}

/** The client as a list names it. */
export function clientWithLabel(session: Labelled, name = session.client): string {
  const labels = labelsOf(session)
  return labels.length > 0 ? `${name} (${labels.join(', ')})` : name
}

/** Its group, were it not snoozed. */
export function stateGroupOf({ state, detail, unseen }: Grouped): keyof Counts {
  if (state === 'waiting' || state === 'working') return state
  if (!unseen) return 'idle'
  return detail === 'failed' ? 'failed' : 'done'
}

export function groupOf(session: Grouped): StatusGroup {
  return session.snoozedUntil ? 'snoozed' : stateGroupOf(session)
}

export function needsUser({ state, unseen = false, snoozedUntil }: Grouped): boolean {
  return (state === 'waiting' || unseen) && !snoozedUntil
}

const rankOf = (session: Grouped): number => STATUS_GROUPS.indexOf(groupOf(session))

/** Of those that wait, the one that has waited longest; of the rest, the latest. */
export function byUrgency(a: OpenSession, b: OpenSession): number {
  const byTime = groupOf(a) === 'waiting' ? a.since - b.since : b.since - a.since
  return rankOf(a) - rankOf(b) || byTime || (a.id < b.id ? -1 : 1)
}

export function countByGroup(sessions: Grouped[]): GroupCounts {
  const counts = { working: 0, waiting: 0, done: 0, failed: 0, idle: 0, snoozed: 0 }
  for (const session of sessions) counts[groupOf(session)]++
  return counts
}

export function countsOf(sessions: Grouped[]): Counts {
  const counts = { working: 0, waiting: 0, done: 0, failed: 0, idle: 0 }
  for (const session of sessions) counts[stateGroupOf(session)]++
  return { ...counts, done: counts.done + counts.failed }
}

/**
 * Of those that need the user: waiting before failed before done, and the oldest first. One that the user has gone to
 * since it entered its state goes to the back of the line.
 */
export function nextInLine(
  open: OpenSession[],
  jumpedAt: (session: OpenSession) => number = () => 0,
): OpenSession | undefined {
  const leftAt = (session: OpenSession): number => (jumpedAt(session) >= session.since ? jumpedAt(session) : 0)
  return open.filter(needsUser).sort((a, b) => leftAt(a) - leftAt(b) || rankOf(a) - rankOf(b) || a.since - b.since)[0]
}
