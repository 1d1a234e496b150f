// A session whose process may run where perch cannot see it: in a container, outside one, or on another machine.
import type { Evidence } from '../model/state.ts'
import type { Presence } from './client.ts'

export interface OutOfSight extends Presence {
  /** When its process last showed that it had the session. */
  aliveAt: number
}

const EVIDENCE: Evidence = {
  source: 'process',
  says: 'it may run in another container or on another machine, where perch cannot tell whether it lives',
  unsure: true,
}

export function outOfSight(
  known: Pick<OutOfSight, 'id' | 'cwd' | 'openedAt' | 'sources' | 'aliveAt'> & Partial<Presence>,
): OutOfSight {
  return { attached: true, signal: () => null, ...known, pid: null, evidence: [EVIDENCE] }
}

/** Undefined for a session whose process is known to live. */
export function lastSignOf(presence: Presence | OutOfSight): number | undefined {
  return 'aliveAt' in presence ? presence.aliveAt : undefined
}
