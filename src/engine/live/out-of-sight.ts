// Weighs the sessions whose processes perch cannot see. None counts as gone without proof.
import { LIMITS } from '../../model/limits.ts'
import type { Machine } from '../../system/machine.ts'
import type { Perch } from '../perch.ts'
import { sessionNamed } from '../store/sessions.ts'
import { terminalBindings } from '../store/terminal-bindings.ts'
import type { Loaded } from './hooked.ts'
import type { Live } from './live-session.ts'
import { isNotedElsewhere } from './terminal-bindings.ts'

/** Drops those whose process is seen, or was seen from here during this run and so is known to have gone. */
export function withoutSettled(perch: Perch, machine: Machine, loaded: Loaded[]): Loaded[] {
  const inSight = loaded.filter(({ presence }) => presence.aliveAt === undefined)
  if (inSight.length === loaded.length) return loaded
  const since = perch.now() - LIMITS.restoreMs
  const seen = terminalBindings(perch.store, since).filter(
    (each) => each.pid && !isNotedElsewhere(perch, machine, each),
  )
  return loaded.filter(({ client, presence }) => {
    const aliveAt = presence.aliveAt
    if (aliveAt === undefined) return true
    if (aliveAt < since) return false
    if (inSight.some((other) => other.client === client && other.presence.id === presence.id)) return false
    const key = sessionNamed(perch.store, client, presence.id)?.key
    return !seen.some(({ session, seenAt }) => session === key && seenAt >= (presence.openedAt ?? aliveAt))
  })
}

/** A file that a killed process left behind must not keep a session among the open ones for good. */
export function isSilent({ presence }: Loaded, { activity }: Live, now: number): boolean {
  const aliveAt = presence.aliveAt
  return aliveAt !== undefined && now - Math.max(aliveAt, activity.lastEventAt) >= LIMITS.hookSilenceMs
}
