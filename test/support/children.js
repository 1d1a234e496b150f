import { once } from 'node:events'
import { onTestFinished } from 'vitest'

/** Stops `child` when the test ends, and waits for it: until it is gone, it can write to a folder that is removed next. */
export function stopAtEnd(child, signal = 'SIGTERM') {
  onTestFinished(async () => {
    if (child.kill(signal)) await once(child, 'exit')
  })
}
