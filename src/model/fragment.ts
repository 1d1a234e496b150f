// A fragment is what one source says about one session. Its events fold into a small summary, plus text to index.

import { type Activity, advance, noActivity, type ToolCall } from './activity.ts'
import type { Context, SessionEvent, Subkind, Summarised } from './events.ts'
import { LIMITS } from './limits.ts'
import { type Options, storableOptions } from './options.ts'
import { absolute, shortened, storablePath } from './paths.ts'
import { storable } from './secrets.ts'
import { clip, oneLine } from './text.ts'
import { latestPossible } from './time.ts'
import { extendTimeline, type TimeSpan } from './timeline.ts'
import { foldWork, noWork, type PendingWork, type WorkSummary, wasRewritten } from './work/fold.ts'
import { storableCommand } from './work/secret-files.ts'
import type { OtherSide } from './wsl.ts'

export interface FragmentSummary extends Context {
  title?: string
  titleByUser?: boolean
  aliases?: string[]
  /** Those that it was on before `branch`, the latest last. */
  earlierBranches?: string[]
  options?: Options
  otherSide?: OtherSide | undefined
  prompts: number
  /** When `firstPrompt` was typed, if that was after `startedAt`. */
  askedAt?: number | undefined
  /** The times of the latest notes that began a turn in place of a prompt: a plan's, a schedule's or a teammate's. */
  tasksAt?: number[]
  /** 0 while no record has had a time. */
  startedAt: number
  updatedAt: number
  activity: Activity
  work?: NonNullable<WorkSummary['work']>
  hooks?: HookState
  /** The latest summary by a note taker. */
  summarised?: Summarised & { at: number }
  /** The entries that are gone from its source, as ranges of indexes, and the time of the latest of them. */
  absent?: { ranges: [start: number, end: number][]; until: number } | undefined
  /** Set while a newer reader replaces it: absent entries after this time were misread, not lost by the file. */
  lostUntil?: number
  /**
   * The latest time that was rejected for being in the future, though it may be this machine's clock that was behind.
   */
  doubtedAt?: number | undefined
  /** For a log: the prompts in it that no transcript has. */
  unrecorded?: { prompts: number; first: string; from: number; until: number } | undefined
}

export interface HookProcess {
  pid: number
  startTicks?: string | undefined
}

/** What a fragment of the role `hooks` remembers between payloads. */
export interface HookState {
  last: { at: number; digest: string }
  process?: HookProcess | undefined
  transcript?: string | undefined
  openedAt?: number | undefined
  closed?: boolean
  compacting?: boolean
  /**
   * A hook reported the start of a turn. A subagent whose start no hook reports will have no hook for its end either.
   */
  announced?: boolean
  endedTurn?: string | undefined
  /** All the hooks of this run came from POST /hook. */
  posted?: boolean | undefined
  /** Those that posts told of, oldest first. They have no fragments of their own. */
  subagents?: { name: string; callId?: string | undefined; startedAt: number; endedAt?: number }[]
}

/** `output` is an excerpt of what a failed command printed. */
export type EntryKind = 'prompt' | 'reply' | 'command' | 'output' | 'file' | 'note'

/**
 * One piece of a conversation. A tuple, since a store holds millions. Its `subkind` is no part of what identifies it,
 * since an older reader gave it none.
 */
export type Entry = [kind: EntryKind, at: number, text: string, estimated?: true | undefined, subkind?: Subkind]

export function entryOf(kind: EntryKind, at: number, text: string, estimated?: true, subkind?: Subkind): Entry {
  if (subkind) return [kind, at, text, estimated, subkind]
  return estimated ? [kind, at, text, estimated] : [kind, at, text]
}

export const isPrompt = ([kind]: Entry): boolean => kind === 'prompt'

/** A fragment while it is being read. All but `summary` holds only what this read added. */
export interface PendingFragment {
  summary: FragmentSummary
  entries: Entry[]
  writes: Map<string, number>
  work: PendingWork
  spans: TimeSpan[]
}

const APP_NAME_CHARS = 40
const ALIASES_KEPT = 8
const BRANCHES_KEPT = 32
const TASKS_KEPT = 500
const PROMPT_START_CHARS = 60

export function newFragment(summary?: FragmentSummary): PendingFragment {
  return {
    summary: summary ?? { prompts: 0, startedAt: 0, updatedAt: 0, activity: noActivity() },
    entries: [],
    writes: new Map(),
    work: noWork(),
    spans: [],
  }
}

/**
 * The summary of a fragment that was read again, plus what only `earlier` (its old summary, or a copy's) still knows.
 */
export function inherited(summary: FragmentSummary, earlier: FragmentSummary): FragmentSummary {
  const { cwd, cwdHash, branch, repository, headless, app, firstPrompt, unprompted, summarised, work } = earlier
  const known = Object.entries({
    cwd,
    cwdHash,
    branch,
    repository,
    headless,
    app,
    firstPrompt,
    unprompted,
    summarised,
    work,
  })
  const keepsTitle = earlier.title && (!summary.title || (earlier.titleByUser && !summary.titleByUser))
  const aliases = [...new Set([...(earlier.aliases ?? []), ...(summary.aliases ?? [])])].slice(-ALIASES_KEPT)
  const tasksAt = [...new Set([...(earlier.tasksAt ?? []), ...(summary.tasksAt ?? [])])].slice(-TASKS_KEPT)
  const earlierBranches = branchesBefore(summary.branch ?? branch, [earlier, summary])
  return {
    ...Object.fromEntries(known.filter(([, value]) => value !== undefined)),
    ...(!summary.cwd && earlier.otherSide && { otherSide: earlier.otherSide }),
    ...summary,
    ...(keepsTitle && { title: earlier.title, ...(earlier.titleByUser && { titleByUser: true }) }),
    ...(earlier.options && { options: { ...earlier.options, ...summary.options } }),
    ...(aliases.length > 0 && { aliases }),
    ...(earlierBranches.length > 0 && { earlierBranches }),
    ...(tasksAt.length > 0 && { tasksAt }),
    startedAt: Math.min(summary.startedAt || earlier.startedAt, earlier.startedAt || summary.startedAt),
    updatedAt: Math.max(summary.updatedAt, earlier.updatedAt),
    // A file that was emptied says nothing of how the last turn ended.
    activity: summary.activity.turn === null && earlier.activity.turn !== null ? earlier.activity : summary.activity,
  }
}

function branchesBefore(current: string | undefined, summaries: FragmentSummary[]): string[] {
  const all = summaries.flatMap(({ earlierBranches = [], branch }) => earlierBranches.concat(branch ?? []))
  return all.filter((name, index) => name !== current && all.lastIndexOf(name) === index).slice(-BRANCHES_KEPT)
}

export function applyEvent(pending: PendingFragment, event: SessionEvent): void {
  const { summary } = pending
  // It is no activity: a client records its options when it merely opens a session.
  if (event.type === 'options') {
    summary.options = { ...summary.options, ...storableOptions(event.options) }
    return
  }
  const at = event.at ?? summary.updatedAt
  if (at > 0 && event.type !== 'renamed' && event.type !== 'alias' && event.type !== 'summarised') {
    summary.startedAt = Math.min(summary.startedAt || at, at)
    summary.updatedAt = Math.max(summary.updatedAt, at)
  }
  const [entries, records] = [pending.entries.length, pending.work.records.length]
  keepText(pending, event, at)
  const excerpt = foldWork(pending.work, summary, event, at)
  if (excerpt) pending.entries.push(['output', at, excerpt])
  if (event.estimated || event.at === undefined) {
    const added = pending.entries[entries]
    if (added) added[3] = true
    for (const record of pending.work.records.slice(records)) record.isUntimed = true
  }
  if (event.type === 'prompt' && event.inDialog) return
  extendTimeline(pending.spans, summary.activity, event, at)
  advance(summary.activity, withStorableText(event), at)
}

function keepText({ summary, entries, writes }: PendingFragment, event: SessionEvent, at: number): void {
  switch (event.type) {
    case 'context':
      applyContext(summary, event)
      break
    case 'renamed': {
      const title = oneLine(storable(event.title, LIMITS.titleChars))
      if (!title || (summary.titleByUser && !event.byUser)) break
      summary.title = title
      if (event.byUser) summary.titleByUser = true
      break
    }
    case 'alias':
      summary.aliases = [...(summary.aliases ?? []), event.alias].slice(-ALIASES_KEPT)
      break
    case 'prompt':
      summary.prompts++
      // It was resumed after all, so it has turns that the session it continued in lacks.
      if (summary.continuedIn) summary.continuedIn = undefined
      if (!summary.firstPrompt && at > summary.startedAt) summary.askedAt = at
      if (event.text) summary.firstPrompt ??= storable(event.text, LIMITS.firstPromptChars)
      entries.push(['prompt', at, storable(event.text, LIMITS.messageChars)])
      break
    case 'reply': {
      if (!event.text) break
      const text = storable(event.text, LIMITS.messageChars)
      entries.push(entryOf('reply', at, text, undefined, event.subkind))
      // Here and not in `advance`, so that it is masked only once.
      summary.activity.reply = clip(text.trimStart(), LIMITS.detailChars)
      break
    }
    case 'asked':
      entries.push(entryOf('reply', at, storable(event.text, LIMITS.messageChars), undefined, event.subkind))
      break
    case 'note':
      if (event.at !== undefined && !event.estimated && !isAtWork(summary.activity))
        summary.tasksAt = [...(summary.tasksAt ?? []), Math.round(at)].slice(-TASKS_KEPT)
      entries.push(entryOf('note', at, storable(event.text, LIMITS.messageChars), undefined, event.subkind))
      break
    case 'summarised': {
      const [request, outcome, next] = [event.request, event.outcome, event.next].map(
        (text) => text && storable(text.trim(), LIMITS.recapChars),
      )
      if (!(request || outcome || next) || at < (summary.summarised?.at ?? 0)) break
      summary.summarised = { request, outcome, next, at }
      break
    }
    case 'commandRun': {
      const command = storableCommand(event.command, LIMITS.commandChars)
      entries.push(entryOf('command', at, command, undefined, event.byUser ? 'typed' : undefined))
      break
    }
    case 'fileWritten': {
      const path = storablePath(absolute(summary.cwd, event.path))
      if (!wasRewritten(summary, event)) writes.set(path, at)
      entries.push(['file', at, shortened(summary.cwd, path)])
      break
    }
    case 'fileDeleted':
      // What a command deletes is told with the command.
      if (event.byShell) break
      entries.push(['file', at, shortened(summary.cwd, storablePath(absolute(summary.cwd, event.path)))])
      break
  }
}

/** A note within a turn, such as the pick in a dialog, did not begin it. */
function isAtWork({ turn, beganAt, openTools, recentTools: [last] }: Activity): boolean {
  return turn === 'running' && (openTools.length > 0 || (last !== undefined && last.at >= beganAt))
}

function applyContext(summary: FragmentSummary, context: Context): void {
  const { cwd, cwdHash, branch, repository, headless, app, deleted, firstPrompt, unprompted, continuedIn } = context
  if (cwd) summary.cwd ??= storablePath(cwd)
  if (cwdHash) summary.cwdHash = cwdHash.slice(0, LIMITS.idChars)
  if (branch) {
    const name = branch.slice(0, LIMITS.titleChars).toWellFormed()
    if (summary.branch && summary.branch !== name) summary.earlierBranches = branchesBefore(name, [summary])
    summary.branch = name
  }
  if (repository) summary.repository = storablePath(repository)
  if (headless !== undefined) summary.headless = headless
  if (app) summary.app = { kind: app.kind, name: app.name && storable(oneLine(app.name), APP_NAME_CHARS) }
  if (deleted) summary.deleted = true
  if (unprompted) summary.unprompted = true
  if (continuedIn) summary.continuedIn = continuedIn.slice(0, LIMITS.idChars)
  if (firstPrompt) summary.firstPrompt ??= storable(firstPrompt, LIMITS.firstPromptChars)
}

function withStorableText(event: SessionEvent): SessionEvent {
  const line = (text: string): string => oneLine(storableCommand(text, LIMITS.detailChars))
  switch (event.type) {
    case 'prompt':
      return { ...event, text: storable(event.text.trim(), PROMPT_START_CHARS) }
    case 'toolStarted': {
      // Field by field, which is several times quicker than a spread.
      const { type, id, name, detail, asks } = event
      return { type, id, name: name.slice(0, LIMITS.detailChars), detail: line(detail), asks }
    }
    case 'waiting':
      return { ...event, detail: line(event.detail) }
    case 'todos':
      return { ...event, todos: event.todos.map((todo) => ({ ...todo, content: line(todo.content) })) }
    case 'todoChanged':
      return event.content ? { ...event, content: line(event.content) } : event
    default:
      return event
  }
}

/** For a summary that was stored while the clock was ahead: its times in the future become `instead`. */
export function withoutFutureTimes(summary: FragmentSummary, now: number, instead: number): FragmentSummary {
  const fix = (at: number): number => (at > latestPossible(now) ? instead : at)
  const fixed = <Timed extends Pick<ToolCall, 'at'>>(timed: Timed): Timed => ({ ...timed, at: fix(timed.at) })
  const { activity: before, hooks, summarised, unrecorded } = summary
  const activity: Activity = {
    ...before,
    ...{ since: fix(before.since), beganAt: fix(before.beganAt), lastEventAt: fix(before.lastEventAt) },
    waiting: before.waiting && fixed(before.waiting),
    openTools: before.openTools.map(fixed),
    recentTools: before.recentTools.map((call) => ({
      ...fixed(call),
      ms: Math.max(0, fix(call.at + call.ms) - call.at),
    })),
  }
  return {
    ...summary,
    ...{ activity, startedAt: fix(summary.startedAt), updatedAt: fix(summary.updatedAt) },
    ...(summary.updatedAt > latestPossible(now) && { doubtedAt: summary.updatedAt }),
    ...(hooks && { hooks: { ...hooks, last: fixed(hooks.last), openedAt: hooks.openedAt && fix(hooks.openedAt) } }),
    ...(summarised && { summarised: fixed(summarised) }),
    ...(unrecorded && { unrecorded: { ...unrecorded, from: fix(unrecorded.from), until: fix(unrecorded.until) } }),
  }
}

/** One summary for two reads of a file, with the folder of the one that begins first. */
export function joinedSummary(latest: FragmentSummary, other: FragmentSummary): FragmentSummary {
  const cwd = other.startedAt > 0 && other.startedAt < latest.startedAt && other.cwd
  const isMoved = cwd && cwd !== latest.cwd
  return { ...inherited(latest, other), ...(isMoved && { cwd, otherSide: other.otherSide }) }
}
