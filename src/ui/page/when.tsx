import { dayOf, duration, momentOf } from '../../model/when.ts'

const DAY_MS = 86_400_000
const WEEK_MS = 7 * DAY_MS

export function Ago({ at, now }: { at: number; now: number }) {
  return <time title={momentOf(at)}>{agoText(at, now)}</time>
}

function agoText(at: number, now: number): string {
  if (now - at < 2000) return 'now'
  return now - at < WEEK_MS ? `${duration(now - at).split(' ')[0]} ago` : dayOf(at)
}
