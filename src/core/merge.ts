// Makes one session out of its parts.
import { type Activity, noActivity } from './activity.ts'
import type { Role } from './events.ts'
import { withHooks } from './fusion.ts'
import { LIMITS } from './limits.ts'
import type { Summary } from './part.ts'
import { clip, oneLine } from './text.ts'

export interface Part {
  key: number
  role: Role
  agent: string
  summary: Summary
  source: { reader: string; readerVersion: number; path: string; root: string; gone: boolean }
}

export interface Merged {
  /** The client's own title. */
  title: string | null
  firstPrompt: string | null
  cwd: string | null
  branch: string | null
  repository: string | null
  headless: boolean
  startedAt: number
  updatedAt: number
  /** The transcript. */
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
export function copies(parts: Part[], role: Role, agent = ''): Part[] {
  return parts
    .filter((part) => part.role === role && part.agent === agent)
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

const hasTurn = ({ summary }: Part): boolean => summary.prompts > 0 || summary.activity.turn !== null

/** Whether `later` takes the conversation up where `earlier` left off. A copy under fresh times begins alike. */
function goesOnFrom({ summary: earlier }: Part, { summary: later }: Part): boolean {
  const leftOffAt = earlier.activity.lastEventAt
  return leftOffAt > 0 && (later.askedAt ?? later.startedAt) > leftOffAt && later.firstPrompt !== earlier.firstPrompt
}

/** Each part whose file has moved, with the copy that exists now. */
export function movedParts(parts: Part[]): [from: Part, to: Part][] {
  return parts.flatMap((part): [Part, Part][] => {
    const { role, agent, source } = part
    if (!source.gone || (role !== 'transcript' && role !== 'subagent')) return []
    const existing = copies(parts, role, agent).filter(
      (each) => !each.source.gone && each.summary.activity.turn !== null,
    )
    const copy = existing.find(({ summary }) => summary.startedAt === part.summary.startedAt) ?? existing[0]
    return copy ? [[part, copy]] : []
  })
}

export function isLog({ role }: { role: Role }): boolean {
  return role === 'history' || role === 'hooks'
}

function transcriptPart(parts: Part[]): Part | undefined {
  return copies(parts, 'transcript')[0]
}

/** What the session's own hooks said, without its subagents'. */
export function hooksPart(parts: Part[]): Part | undefined {
  return parts.find(({ role, agent }) => role === 'hooks' && agent === '')
}

/** The part that holds the last thing that the user typed. */
export function latestPart(parts: Part[]): Part | undefined {
  const candidates = [...copies(parts, 'transcript'), ...promptLogs(parts)]
  const first = candidates.find(({ summary }) => summary.prompts > 0) ?? candidates[0]
  const lastAt = ({ summary }: Part): number => summary.unrecorded?.until ?? 0
  const later = promptLogs(parts).filter((log) => first && lastAt(log) > first.summary.updatedAt)
  return later.sort((a, b) => lastAt(b) - lastAt(a))[0] ?? first
}

/** At least so many were typed. */
export function promptCount(parts: Part[]): number {
  const recorded = recordedPrompts(parts)
  const isCompared = recorded > 0 || isUnprompted(parts)
  const logged = promptLogs(parts).map(({ summary }) =>
    isCompared ? (summary.unrecorded?.prompts ?? 0) : summary.prompts,
  )
  return recorded + Math.max(0, ...logged)
}

const isUnprompted = (parts: Part[]): boolean => parts.some(({ summary }) => summary.unprompted)

/** Copies count once, and files that follow one another add up. */
function recordedPrompts(parts: Part[]): number {
  const totals = new Map<Part, number>()
  for (const part of copies(parts, 'transcript').reverse()) {
    const before = [...totals].flatMap(([earlier, total]) => (goesOnFrom(earlier, part) ? total : []))
    totals.set(part, part.summary.prompts + Math.max(0, ...before))
  }
  return Math.max(0, ...totals.values())
}

/** Hooks have replies and edits too, but may have been installed in the middle of the session. */
function promptLogs(parts: Part[]): Part[] {
  const logs = [...copies(parts, 'hooks'), ...copies(parts, 'history')]
  return logs.sort((a, b) => b.summary.prompts - a.summary.prompts)
}

export function subagentParts(parts: Part[]): Part[] {
  const agents = new Set(parts.filter(({ role }) => role === 'subagent').map(({ agent }) => agent))
  return [...agents]
    .flatMap((agent) => copies(parts, 'subagent', agent).slice(0, 1))
    .sort((a, b) => a.summary.startedAt - b.summary.startedAt)
}

export function mergeParts(parts: Part[], lentTitle: string | undefined): Merged {
  const transcripts = copies(parts, 'transcript').filter(
    ({ summary }) => summary.prompts > 0 || summary.cwd || summary.unprompted,
  )
  // One that was handed over is no stand-in for the file that took over.
  const current = transcripts.filter(({ summary }) => summary.continuedIn === transcripts[0]?.summary.continuedIn)
  const transcript = current.find(({ source }) => !source.gone) ?? current[0]
  const ranked = [...transcripts, ...copies(parts, 'catalog'), ...promptLogs(parts)]
  const summaries = ranked.map(({ summary }) => summary)
  const first = <Key extends keyof Summary>(key: Key): NonNullable<Summary[Key]> | null =>
    summaries.find((summary) => summary[key] !== undefined)?.[key] ?? null
  // A catalog's times move when a session is only opened or renamed.
  const silent: Role[] = transcript?.summary.updatedAt ? ['catalog', 'hooks', 'history'] : ['catalog']
  const spoken = parts.filter(({ role, summary }) => !silent.includes(role) && summary.updatedAt > 0)
  const timed = (spoken.length > 0 ? spoken : parts).map(({ summary }) => summary).filter(({ startedAt }) => startedAt)
  const logged = promptLogs(parts).flatMap(({ summary }) => summary.unrecorded ?? [])
  const spans = [...timed.map(({ startedAt, updatedAt }) => ({ from: startedAt, until: updatedAt })), ...logged]
  const updatedAt = spans.reduce((latest, { until }) => Math.max(latest, until), 0)
  const hooks = hooksPart(parts)?.summary
  const listed =
    summaries.some(({ prompts, firstPrompt, unprompted }) => prompts > 0 || firstPrompt || unprompted) ||
    !!hooks?.activity.turn
  return {
    title: summaries.find(({ titleByUser }) => titleByUser)?.title ?? first('title') ?? lentTitle ?? null,
    firstPrompt: earliestPrompt(transcripts, logged) ?? (isUnprompted(transcripts) ? null : first('firstPrompt')),
    cwd: first('cwd'),
    branch: first('branch'),
    repository: first('repository'),
    headless: first('headless') ?? false,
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
function earliestPrompt(transcripts: Part[], logged: { first: string; from: number }[]): string | undefined {
  const recorded = transcripts.map(({ summary }) => ({
    first: summary.firstPrompt,
    from: summary.askedAt ?? summary.startedAt,
  }))
  const beginnings = recorded.length > 0 ? [...recorded, ...logged] : []
  return beginnings.filter(({ first }) => first).sort((a, b) => a.from - b.from)[0]?.first
}

/** Where the conversation stands by all that is known. */
export function mergedActivity(parts: Part[]): Activity {
  return withHooks(recordedActivity(parts), hookedActivity(parts))
}

/** The same by the client's files alone. */
export function recordedActivity(parts: Part[]): Activity {
  const own = transcriptPart(parts)?.summary.activity ?? noActivity()
  // Some clients keep their todos beside the transcript.
  const apart = parts.find(({ role, summary }) => role === 'catalog' && summary.activity.todos.length > 0)
  return withSubagents(apart ? { ...own, todos: apart.summary.activity.todos } : own, subagentParts(parts))
}

/** The same by its hooks alone. */
export function hookedActivity(parts: Part[]): Activity | undefined {
  const { activity: own, hooks } = hooksPart(parts)?.summary ?? {}
  if (!own) return undefined
  const isCurrent = ({ updatedAt, hooks: theirs }: Summary): boolean =>
    updatedAt > (hooks?.openedAt ?? 0) && (own.turn === 'running' || theirs?.announced === true)
  const subagents = parts.filter(({ role, agent, summary }) => role === 'hooks' && agent !== '' && isCurrent(summary))
  const activity = withSubagents(own, subagents)
  const running = runningSubagents(own, subagents)
  if (running.length === 0 || (own.turn !== 'running' && own.turn !== 'completed')) return activity
  const waiting = own.waiting ?? running.find((each) => each.waiting)?.waiting ?? null
  if (own.turn === 'running') return { ...activity, waiting }
  return { ...activity, waiting, turn: 'running', since: own.beganAt, delegating: true }
}

function runningSubagents(own: Activity, subagents: Part[]): Activity[] {
  // A subagent that was cut short leaves its last call open for good.
  const cutShortAt = own.turn === 'interrupted' || own.turn === 'running' ? own.since : 0
  return subagents
    .map(({ summary }) => summary.activity)
    .filter(({ turn, lastEventAt }) => turn === 'running' && lastEventAt > cutShortAt)
}

/** Adds what the subagents are doing in this turn. */
function withSubagents(own: Activity, subagents: Part[]): Activity {
  if (subagents.length === 0) return own
  const helpers = subagents.map(({ summary }) => summary.activity)
  const running = runningSubagents(own, subagents)
  return {
    ...own,
    lastEventAt: Math.max(own.lastEventAt, ...running.map(({ lastEventAt }) => lastEventAt)),
    openTools: [own, ...running].flatMap(({ openTools }) => openTools).slice(-LIMITS.openTools),
    recentTools: [own, ...helpers]
      .flatMap(({ recentTools }) => recentTools)
      .sort((a, b) => b.at + b.ms - (a.at + a.ms))
      .slice(0, LIMITS.recentTools),
  }
}
