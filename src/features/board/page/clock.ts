import { useEffect, useMemo, useState } from 'preact/hooks'
import { LIVE_MS, type Model } from '../model/model.ts'

/** The server's time. It ticks only while seconds are on show; at rest, the stream's heartbeat is enough. */
export function useNow(model: Model): number {
  const offset = useMemo(() => model.now - Date.now(), [model.now])
  const [, setTicks] = useState(0)
  const now = Date.now() + offset
  const latest = Math.max(model.activity?.at ?? 0, ...model.runs.flatMap((run) => [run.since, run.lastEventAt]))
  const isMoving = now - latest <= LIVE_MS
  useEffect(() => {
    if (!isMoving) return
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000)
    return () => clearInterval(timer)
  }, [isMoving])
  return now
}
