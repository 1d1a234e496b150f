// Merges a session's fragments into one record, and into one activity.

import { type Activity, noActivity } from './activity.ts'
import type { App } from './app.ts'
import type { Role } from './events.ts'
import type { FragmentSummary } from './fragment.ts'
import { withHooks } from './hook-activity.ts'
import { LIMITS } from './limits.ts'
import type { Options } from './options.ts'
import { clip, oneLine } from './text.ts'
import type { WorkState } from './work/concerns.ts'

export interface Fragment {
  key: number
  role: Role
  agent: string
  summary: FragmentSummary
  source: { reader: string; readerVersion: number; path: string; root: string; gone: boolean }
}

export interface Merged {
  /** The client's own title. */
  title: string | null
  firstPrompt: string | null
  cwd: string | null
  otherSide: FragmentSummary['otherSide']
  branch: string | null
  repository: string | null
  headless: boolean
  app: App | null
  options: Options | null
  startedAt: number
  updatedAt: number
  /** The transcript's path. */
  source: string | null
  sourceGone: boolean
  root: string | null
  /** A file with nothing asked in it is not a session. */
  listed: boolean
}

/**
 * Copies of one conversation, and files in which it went on: the one that goes furthest first, and of equals one that
 * still exists.
 */
export function copies(fragments: Fragment[], role: Role, agent = ''): Fragment[] {
  return fragments
    .filter((fragment) => fragment.role === role && fragment.agent === agent)
    .sort(
      (a, b) =>
        Number(hasTurn(b)) - Number(hasTurn(a)) ||
        Number(!b.summary.continuedIn) - Number(!a.summary.continuedIn) ||
        b.summary.updatedAt - a.summary.updatedAt ||
        b.summary.prompts - a.summary.prompts ||
        Number(a.source.gone) - Number(b.source.gone) ||
        (a.source.path < b.source.path ? 1 : -1),
    )
}

const hasTurn = ({ summary }: Fragment): boolean => summary.prompts > 0 || summary.activity.turn !== null

/** Whether `later` takes the conversation up where `earlier` left off. A copy under fresh times begins alike. */
function goesOnFrom({ summary: earlier }: Fragment, { summary: later }: Fragment): boolean {
  const leftOffAt = earlier.activity.lastEventAt
  return leftOffAt > 0 && (later.askedAt ?? later.startedAt) > leftOffAt && later.firstPrompt !== earlier.firstPrompt
}

/** Each fragment whose file has moved, with the copy that exists now. */
export function movedFragments(fragments: Fragment[]): [from: Fragment, to: Fragment][] {
  return fragments.flatMap((fragment): [Fragment, Fragment][] => {
    const { role, agent, source } = fragment
    if (!source.gone || (role !== 'transcript' && role !== 'subagent')) return []
    const existing = copies(fragments, role, agent).filter(
      (each) => !each.source.gone && each.summary.activity.turn !== null,
    )
    const copy = existing.find(({ summary }) => summary.startedAt === fragment.summary.startedAt) ?? existing[0]
    return copy ? [[fragment, copy]] : []
  })
}

export function isLog({ role }: { role: Role }): boolean {
  return role === 'history' || role === 'hooks'
}

function transcriptFragment(fragments: Fragment[]): Fragment | undefined {
  return copies(fragments, 'transcript')[0]
}

/** What the session's own hooks said, without its subagents'. */
export function hooksFragment(fragments: Fragment[]): Fragment | undefined {
  return fragments.find(({ role, agent }) => role === 'hooks' && agent === '')
}

/** The fragment that holds the last thing that the user typed. */
export function latestFragment(fragments: Fragment[]): Fragment | undefined {
  const candidates = [...copies(fragments, 'transcript'), ...promptLogs(fragments)]
  const first = candidates.find(({ summary }) => summary.prompts > 0) ?? candidates[0]
  const lastAt = ({ summary }: Fragment): number => summary.unrecorded?.until ?? 0
  const later = promptLogs(fragments).filter((log) => first && lastAt(log) > first.summary.updatedAt)
  return later.sort((a, b) => lastAt(b) - lastAt(a))[0] ?? first
}

/** A lower bound on the number of prompts that were typed. */
export function promptCount(fragments: Fragment[]): number {
  const recorded = recordedPrompts(fragments)
  const isCompared = recorded > 0 || isUnprompted(fragments)
  const inLogs = promptLogs(fragments).map(({ summary }) =>
    isCompared ? (summary.unrecorded?.prompts ?? 0) : summary.prompts,
  )
  return recorded + Math.max(0, ...inLogs)
}

const isUnprompted = (fragments: Fragment[]): boolean => fragments.some(({ summary }) => summary.unprompted)

/** Copies count once, and files that follow one another add up. */
function recordedPrompts(fragments: Fragment[]): number {
  const totals = new Map<Fragment, number>()
  for (const fragment of copies(fragments, 'transcript').reverse()) {
    const before = [...totals].flatMap(([earlier, total]) => (goesOnFrom(earlier, fragment) ? total : []))
    totals.set(fragment, fragment.summary.prompts + Math.max(0, ...before))
  }
  return Math.max(0, ...totals.values())
}

/** The log with the most prompts first: hooks have replies and edits too, but may have been installed mid-session. */
function promptLogs(fragments: Fragment[]): Fragment[] {
  const logs = [...copies(fragments, 'hooks'), ...copies(fragments, 'history')]
  return logs.sort((a, b) => b.summary.prompts - a.summary.prompts)
}

export function subagentFragments(fragments: Fragment[]): Fragment[] {
  const agents = new Set(fragments.filter(({ role }) => role === 'subagent').map(({ agent }) => agent))
  return [...agents]
    .flatMap((agent) => copies(fragments, 'subagent', agent).slice(0, 1))
    .sort((a, b) => a.summary.startedAt - b.summary.startedAt)
}

/** What the session and its subagents have done, by their records or else by its hooks. */
export function workStates(fragments: Fragment[]): WorkState[] {
  const statesOf = (some: Fragment[]): WorkState[] => some.flatMap(({ summary }) => summary.work ?? [])
  const recorded = statesOf([...copies(fragments, 'transcript'), ...subagentFragments(fragments)])
  return recorded.length > 0 ? recorded : statesOf(fragments.filter(({ role }) => role === 'hooks'))
}

export function mergeFragments(fragments: Fragment[], lentTitle: string | undefined): Merged {
  const transcripts = copies(fragments, 'transcript').filter(
    ({ summary }) => summary.prompts > 0 || summary.cwd || summary.unprompted,
  )
  // A transcript that was continued in another file cannot stand in for that file.
  const current = transcripts.filter(({ summary }) => summary.continuedIn === transcripts[0]?.summary.continuedIn)
  const transcript = current.find(({ source }) => !source.gone) ?? current[0]
  const ranked = [...transcripts, ...copies(fragments, 'catalog'), ...promptLogs(fragments)]
  const summaries = ranked.map(({ summary }) => summary)
  const first = <Key extends keyof FragmentSummary>(key: Key): NonNullable<FragmentSummary[Key]> | null =>
    summaries.find((summary) => summary[key] !== undefined)?.[key] ?? null
  // A catalog's times move when a session is only opened or renamed.
  const silent: Role[] = transcript?.summary.updatedAt ? ['catalog', 'hooks', 'history'] : ['catalog']
  const spoken = fragments.filter(({ role, summary }) => !silent.includes(role) && summary.updatedAt > 0)
  const timed = (spoken.length > 0 ? spoken : fragments)
    .map(({ summary }) => summary)
    .filter(({ startedAt }) => startedAt)
  const inLogs = promptLogs(fragments).flatMap(({ summary }) => summary.unrecorded ?? [])
  const spans = [...timed.map(({ startedAt, updatedAt }) => ({ from: startedAt, until: updatedAt })), ...inLogs]
  const updatedAt = spans.reduce((latest, { until }) => Math.max(latest, until), 0)
  const hooks = hooksFragment(fragments)?.summary
  const listed =
    summaries.some(({ prompts, firstPrompt, unprompted }) => prompts > 0 || firstPrompt || unprompted) ||
    !!hooks?.activity.turn
  return {
    title: summaries.find(({ titleByUser }) => titleByUser)?.title ?? first('title') ?? lentTitle ?? null,
    firstPrompt: earliestPrompt(transcripts, inLogs) ?? (isUnprompted(transcripts) ? null : first('firstPrompt')),
    cwd: first('cwd'),
    otherSide: summaries.find(({ cwd }) => cwd !== undefined)?.otherSide,
    branch: first('branch'),
    repository: first('repository'),
    headless: first('headless') ?? false,
    app: first('app'),
    options: first('options'),
    startedAt: spans.reduce((earliest, { from }) => Math.min(earliest, from || earliest), updatedAt),
    updatedAt,
    source: transcript?.source.path ?? null,
    sourceGone: transcript ? transcript.source.gone || first('deleted') === true : listed && !hooks,
    root: (transcript ?? ranked.find(({ role }) => role !== 'hooks'))?.source.root ?? null,
    listed,
  }
}

/** For a session that has no title of its own. */
export function titleFrom(firstPrompt: string): string {
  return clip(oneLine(firstPrompt), LIMITS.titleChars)
}

/** The copy that goes furthest may have lost its beginning. */
function earliestPrompt(transcripts: Fragment[], inLogs: { first: string; from: number }[]): string | undefined {
  const recorded = transcripts.map(({ summary }) => ({
    first: summary.firstPrompt,
    from: summary.askedAt ?? summary.startedAt,
  }))
  const beginnings = recorded.length > 0 ? [...recorded, ...inLogs] : []
  return beginnings.filter(({ first }) => first).sort((a, b) => a.from - b.from)[0]?.first
}

/** Where the conversation stands, by the client's records and its hooks together. */
export function mergedActivity(fragments: Fragment[]): Activity {
  return withHooks(recordedActivity(fragments), hookedActivity(fragments))
}

/** Where it stands by the client's records only. */
export function recordedActivity(fragments: Fragment[]): Activity {
  const own = transcriptFragment(fragments)?.summary.activity ?? noActivity()
  // Some clients keep their todos beside the transcript.
  const apart = fragments.find(({ role, summary }) => role === 'catalog' && summary.activity.todos.length > 0)
  return withSubagents(apart ? { ...own, todos: apart.summary.activity.todos } : own, subagentFragments(fragments))
}

/** Where it stands by its hooks only. */
export function hookedActivity(fragments: Fragment[]): Activity | undefined {
  const { activity: own, hooks } = hooksFragment(fragments)?.summary ?? {}
  if (!own) return undefined
  const isCurrent = ({ updatedAt, hooks: theirs }: FragmentSummary): boolean =>
    updatedAt > (hooks?.openedAt ?? 0) && (own.turn === 'running' || theirs?.announced === true)
  const subagents = fragments.filter(
    ({ role, agent, summary }) => role === 'hooks' && agent !== '' && isCurrent(summary),
  )
  const activity = withSubagents(own, subagents)
  const running = runningSubagents(own, subagents)
  if (running.length === 0 || (own.turn !== 'running' && own.turn !== 'completed')) return activity
  const waiting = own.waiting ?? running.find((each) => each.waiting)?.waiting ?? null
  if (own.turn === 'running') return { ...activity, waiting }
  return { ...activity, waiting, turn: 'running', since: own.beganAt, delegating: true }
}

function runningSubagents(own: Activity, subagents: Fragment[]): Activity[] {
  // A subagent that was cut short leaves its last call open for good.
  const cutShortAt = own.turn === 'interrupted' || own.turn === 'running' ? own.since : 0
  return subagents
    .map(({ summary }) => summary.activity)
    .filter(({ turn, lastEventAt }) => turn === 'running' && lastEventAt > cutShortAt)
}

/** Adds what the subagents are doing in this turn. */
function withSubagents(own: Activity, subagents: Fragment[]): Activity {
  if (subagents.length === 0) return own
  const helpers = subagents.map(({ summary }) => summary.activity)
  const running = runningSubagents(own, subagents)
  return {
    ...own,
    ...(running.some(({ mayBeOver }) => !mayBeOver) && { subagentAtWork: true }),
    lastEventAt: Math.max(own.lastEventAt, ...running.map(({ lastEventAt }) => lastEventAt)),
    openTools: [own, ...running].flatMap(({ openTools }) => openTools).slice(-LIMITS.openTools),
    currentTool: [own, ...running]
      .flatMap(({ openTools }) => openTools[0] ?? [])
      .sort((a, b) => a.at - b.at)
      .at(-1),
    recentTools: [own, ...helpers]
      .flatMap(({ recentTools }) => recentTools)
      .sort((a, b) => b.at + b.ms - (a.at + a.ms))
      .slice(0, LIMITS.recentTools),
  }
}
