// Whether a person has been at a finished session's pane. No terminal keeps a log of that, so it is worked out from
// what each check finds: whether the pane is in view, and when a person last gave input there.

/** What one check leaves for the next. */
interface VisitState {
  /** Only later input counts: the turn had not ended, or the input went to another pane. */
  inputAfter: number
  /** The first of the latest checks that found the pane in view and in use. */
  usedSince?: number | undefined
}

/** The pane of a turn that has ended, and has had no visit yet. */
export interface DonePane {
  pid: number
  endedAt: number
  tty: string
  /** Of its tmux server, if it has one. */
  socket: string | undefined
  noticedAt: number
  checkedAt: number
  state: VisitState
  /** Outside tmux: a check has found something else in front. */
  wasBehind?: boolean
}

/** tmux gives whole seconds. */
const INPUT_SLACK_MS = 1000
/** Less than this is passing by. */
const STAY_MS = 1500
/** By this long after an input, it is known whether the user stayed. */
export const DECIDED_MS = STAY_MS + INPUT_SLACK_MS
/** Checks that are further apart say nothing of the time between them. */
const LONGEST_GAP_MS = 4000
/** A key may run a command that switches panes. */
const SWITCH_MS = 1000

/** `inputs` has the time of the last input for each terminal that shows the pane and sends it its keys. */
export function checkVisit(state: VisitState, inputs: number[], now: number): VisitState | 'visited' {
  const { inputAfter, usedSince = now } = state
  // If it comes into view with no later key, as when another pane closes, nobody went there.
  if (inputs.length === 0) return { inputAfter: Math.max(inputAfter, now - INPUT_SLACK_MS - SWITCH_MS) }
  // A time in the future is from before the clock was set back.
  const fresh = inputs.filter((at) => at > inputAfter && at <= now)
  if (fresh.length === 0) return { inputAfter }
  if (fresh.some((at) => now - at >= DECIDED_MS)) return 'visited'
  // The keys have not paused, so only a second check can tell that the user stayed.
  if (now - usedSince > LONGEST_GAP_MS) return { inputAfter, usedSince: now }
  return now - usedSince >= STAY_MS ? 'visited' : { inputAfter, usedSince }
}

/** Whether there has been input that no check has decided on. `inputs` gives the time of the latest. */
export function isCheckDue(
  { tty, socket, endedAt, noticedAt, checkedAt }: DonePane,
  inputs: { on(tty: string): number; anywhere(): number },
  isWatching: boolean,
): boolean {
  // tmux keeps the keys that switch panes to itself, and only it knows which terminals are its clients.
  const inputAt = socket ? inputs.anywhere() : inputs.on(tty)
  // A watcher notes whether the window is in front to begin with.
  if (inputAt <= endedAt) return isWatching && !socket && checkedAt === 0
  return checkedAt < Math.max(inputAt, isWatching ? noticedAt : 0) + DECIDED_MS
}
