// Which terminal shows which thread. Codex records this nowhere, and keeps a thread loaded for a minute after
// its terminal has left, so it is worked out from titles, arguments, folders and times.
import type { Evidence } from '../../../model/state.ts'
import { START_SLACK_MS } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import { type CodexProcess, canonical } from './processes.ts'

export interface Viewer extends CodexProcess {
  title: string | null
}

export interface Viewing {
  viewer: Viewer
  evidence: Evidence
}

interface Pairing {
  viewer: Viewer
  /** The threads that its title and folder allow, oldest first. */
  candidates: Thread[]
  byTitle: boolean
  thread?: Thread | undefined
}

export const ASKING_TITLE = /^\[ . \] Action Required( \| )?/
export const BUSY_TITLE = /^[⠀-⣿] /

/** A terminal opens its first thread within this long of starting, unless it has to ask the user something. */
const LAUNCH_MS = 10_000

/** By thread. `turnoverAt` is when a Codex process last started or exited. */
export function matchViewers(viewers: Viewer[], loaded: Thread[], turnoverAt: number): Map<Thread, Viewing> {
  const threads = loaded.toSorted((a, b) => a.loadedAt - b.loadedAt)
  const pairings = viewers
    .map((viewer) => pairingOf(viewer, threads))
    .sort((a, b) => Number(b.byTitle) - Number(a.byTitle) || b.viewer.startedAt - a.viewer.startedAt)
  const isFree = (thread: Thread): boolean => !pairings.some((pairing) => pairing.thread === thread)

  for (const pairing of pairings) pairing.thread = pairing.candidates.find(({ id }) => id === pairing.viewer.resumes)
  for (const pairing of pairings) {
    const free = pairing.candidates.filter(isFree)
    pairing.thread ??= free.find((thread) => openedSince(pairing.viewer, thread))
    if (pairing.byTitle) pairing.thread ??= free.at(-1) ?? pairing.candidates.at(-1)
  }
  // Left over: a terminal that joined a running thread, or took its work to another folder.
  for (const pairing of pairings) {
    const free = threads.filter(isFree)
    pairing.thread ??=
      free.findLast((thread) => inFolder(pairing.viewer, thread)) ??
      free.findLast((thread) => openedSince(pairing.viewer, thread))
  }

  const viewings = new Map<Thread, Viewing>()
  for (const thread of threads.filter(isFree)) {
    // Either a terminal moved on to it, with /new or the like, or its own terminal has gone.
    const movers = pairings.filter((pairing) => couldMoveTo(pairing, thread))
    const [mover] = movers
    if (!mover) continue
    const settledAt = Math.max(mover.thread?.loadedAt ?? 0, mover.viewer.startedAt + 2 * START_SLACK_MS)
    const hadOwnTerminal = turnoverAt > Math.max(settledAt, thread.loadedAt - LAUNCH_MS)
    if (!hadOwnTerminal && movers.length === 1) mover.thread = thread
    // In doubt it counts as open: a closed session that lingers does less harm than an open one that is hidden.
    else if (!hadOwnTerminal || !movers.every(restsOnFirstThread)) viewings.set(thread, guess(mover.viewer))
  }
  for (const pairing of pairings) if (pairing.thread) viewings.set(pairing.thread, explain(pairing, pairing.thread))
  return viewings
}

function pairingOf(viewer: Viewer, threads: Thread[]): Pairing {
  // A title reads `⠋ name | project`, without the name until the thread has one.
  const title = viewer.title?.replace(ASKING_TITLE, '').replace(BUSY_TITLE, '') ?? ''
  const named = threads.filter(({ name }) => name && showsName(title, name))
  const nearby = named.filter((thread) => inFolder(viewer, thread))
  if (named.length > 0) return { viewer, candidates: nearby.length > 0 ? nearby : named, byTitle: true }

  const isNameless = title !== '' && viewer.folder?.split(/[/\\]/).includes(title)
  const candidates = threads.filter(
    (thread) => (thread.id === viewer.resumes || inFolder(viewer, thread)) && !(isNameless && thread.name),
  )
  return { viewer, candidates, byTitle: false }
}

function showsName(title: string, name: string): boolean {
  const shortened = /^(.+?)(\.\.\.|…) \| /.exec(title)?.[1]
  return title.startsWith(`${name} | `) || (shortened !== undefined && name.startsWith(shortened))
}

function inFolder({ folder }: Viewer, { cwd }: Thread): boolean {
  return !folder || !cwd || folder === cwd || canonical(folder) === canonical(cwd)
}

function openedSince(viewer: Viewer, thread: Thread): boolean {
  return thread.loadedAt >= viewer.startedAt - START_SLACK_MS
}

function couldMoveTo({ viewer, candidates, thread: current }: Pairing, thread: Thread): boolean {
  return candidates.includes(thread) && openedSince(viewer, thread) && thread.loadedAt > (current?.loadedAt ?? 0)
}

/** A busy thread proves nothing, since it stays loaded with no terminal. */
function restsOnFirstThread({ viewer, thread }: Pairing): boolean {
  if (!thread || (thread.status !== 'idle' && thread.status !== 'failed')) return false
  return thread.id === viewer.resumes || thread.loadedAt - viewer.startedAt < LAUNCH_MS
}

function explain({ viewer, candidates, byTitle }: Pairing, thread: Thread): Viewing {
  const sure = (says: string): Viewing => ({ viewer, evidence: { source: 'terminal', says } })
  if (candidates.length !== 1 || candidates[0] !== thread) return guess(viewer)
  if (byTitle) return sure(`the terminal of process ${viewer.pid} has its name as title`)
  if (thread.id === viewer.resumes) return sure(`process ${viewer.pid} was started to resume it`)
  return sure(`process ${viewer.pid} has a terminal open in its folder`)
}

function guess(viewer: Viewer): Viewing {
  const says = `process ${viewer.pid} probably shows it, going by folders and start times`
  return { viewer, evidence: { source: 'terminal', says, unsure: true } }
}
