// Why a turn failed.
import { LIMITS } from './limits.ts'
import { storable } from './secrets.ts'
import { oneLine } from './text.ts'

export type FailureKind = 'usageLimit' | 'overloaded' | 'auth' | 'context' | 'other'

export interface TurnFailure {
  kind: FailureKind
  /** The client's own. */
  message: string | null
  resetsAt: number | null
}

/** What a record says. `kind` is for a client that has a code of its own: otherwise the message decides. */
export interface FailureReport {
  message?: string | undefined
  kind?: FailureKind | undefined
  /** Of the HTTP response. */
  status?: number | undefined
  resetsAt?: number | undefined
}

export const UNEXPLAINED: TurnFailure = { kind: 'other', message: null, resetsAt: null }

const KINDS: [FailureKind, RegExp][] = [
  ['context', /prompt is too long|context[ _](?:window|length)/i],
  ['usageLimit', /usage[ _]limit|rate[ _]limit|quota|\b429\b/i],
  ['overloaded', /overloaded|\b5(?:03|29)\b/i],
  ['auth', /\/login|unauthori[sz]ed|authenticat|api key|\b401\b/i],
]

export function failureOf({ message = '', kind, status, resetsAt }: FailureReport): TurnFailure {
  const text = oneLine(storable(message, LIMITS.recapChars))
  return {
    kind: kind ?? KINDS.find(([, pattern]) => pattern.test(`${status ?? ''} ${text}`))?.[0] ?? 'other',
    message: text || null,
    resetsAt: resetsAt ?? null,
  }
}
