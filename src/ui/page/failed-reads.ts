// The reads that have failed and are being tried again, so that the frame can say so for every view.
import { useLayoutEffect, useState } from 'preact/hooks'

const reasons = new Map<unknown, string>()
const changes = new EventTarget()

/** With no `reason`, the reader is well again, or gone. */
export function noteFailure(reader: unknown, reason?: string): void {
  if (reasons.get(reader) === reason) return
  if (reason === undefined) reasons.delete(reader)
  else reasons.set(reader, reason)
  changes.dispatchEvent(new Event('change'))
}

/** Why one of them failed, if any did. */
export function useFailure(): string | undefined {
  const [reason, setReason] = useState<string>()
  useLayoutEffect(() => {
    const update = (): void => setReason(reasons.values().next().value)
    update()
    changes.addEventListener('change', update)
    return () => changes.removeEventListener('change', update)
  }, [])
  return reason
}
