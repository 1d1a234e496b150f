// Repeats a check of a few files. On a remote mount each look starts a program, so a slow check is repeated less often.

/** It rests this many times as long as it works. */
const REST = 200
const LONGEST_MS = 30_000

/** Gives the function that ends it. It does not keep the process alive. */
export function repeatCheck(check: () => void, everyMs: number): () => void {
  const run = (): void => {
    const startedAt = performance.now()
    check()
    const rest = Math.min(LONGEST_MS, (performance.now() - startedAt) * REST)
    timer &&= setTimeout(run, Math.max(everyMs, rest)).unref()
  }
  let timer: NodeJS.Timeout | undefined = setTimeout(run, everyMs).unref()
  return () => {
    clearTimeout(timer)
    timer = undefined
  }
}
