// Keeps one answer current. One request runs at a time, so answers come in order, and frequent changes starve none.

export interface Asking {
  /** The answer may have changed. */
  again(): void
  stop(): void
}

const RETRY_MS = [500, 1000, 2000]
const SLOWEST_RETRY_MS = 4000
/** An answer that is slow to make is asked for less often, which leaves the daemon free for the rest. */
const REST_FACTOR = 2

export const retryMs = (failures: number): number => RETRY_MS[failures] ?? SLOWEST_RETRY_MS

/** Calls `ask` after `delayMs`, and after each `again`. While it gives false, it is tried again. */
export function keepAsking(ask: (signal: AbortSignal) => Promise<boolean>, delayMs: number): Asking {
  const stopped = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(run, delayMs)
  let [isRunning, isOutdated] = [false, false]
  let [failures, restUntil] = [0, 0]

  async function run(): Promise<void> {
    ;[timer, isRunning, isOutdated] = [undefined, true, false]
    const startedAt = performance.now()
    const isAnswered = await ask(stopped.signal)
    isRunning = false
    if (stopped.signal.aborted) return
    const restMs = Math.min((performance.now() - startedAt) * REST_FACTOR, SLOWEST_RETRY_MS)
    restUntil = performance.now() + restMs
    if (!isAnswered) timer = setTimeout(run, retryMs(failures))
    else if (isOutdated) timer = setTimeout(run, restMs)
    failures = isAnswered ? 0 : failures + 1
  }
  return {
    again() {
      if (isRunning) isOutdated = true
      else if (!stopped.signal.aborted) timer ??= setTimeout(run, restUntil - performance.now())
    },
    stop() {
      stopped.abort()
      clearTimeout(timer)
    },
  }
}
