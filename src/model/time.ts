// Which times can be believed, and how times are shown.

/** No coding agent is older than this, so an earlier time is from a clock that was never set. */
const EARLIEST = Date.UTC(2020, 0)
/** This code was written after this date. A clock that shows less is wrong, and cannot tell what is in the future. */
const CLOCK_IS_SET_FROM = Date.UTC(2026, 0)
/** How far two correct clocks may differ. */
export const SKEW_MS = 60_000

/** Any later time is in the future. */
export function latestPossible(now: number): number {
  return now < CLOCK_IS_SET_FROM ? Number.MAX_SAFE_INTEGER : now + SKEW_MS
}

/** A time from a wrong clock would keep its session at the top of every list. */
export function isPossible(at: number, now: number): boolean {
  return at >= EARLIEST && at <= latestPossible(now)
}

// These do not use Intl, which takes longer to load than a command takes to run.
const pad = (value: number): string => String(value).padStart(2, '0')

/** The local date, as YYYY-MM-DD. */
export function dayOf(at: number): string {
  const date = new Date(at)
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`
}

export function clockOf(at: number): string {
  const date = new Date(at)
  return `${pad(date.getHours())}:${pad(date.getMinutes())}`
}

export function momentOf(at: number): string {
  return `${dayOf(at)} ${clockOf(at)}`
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)]
  if (seconds < 60) return `${seconds}s`
  if (minutes < 60) return `${minutes}m`
  return hours < 24 ? `${hours}h ${pad(minutes % 60)}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`
}
