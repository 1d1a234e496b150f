// Claude Code's codes for a failed request, which the clients that follow it use too.
import type { FailureKind, FailureReport } from '../../model/failure.ts'
import { type Json, number, string, time } from '../../model/json.ts'

const KINDS = new Map<unknown, FailureKind>([
  ['authentication_failed', 'auth'],
  ['oauth_org_not_allowed', 'auth'],
  ['billing_error', 'usageLimit'],
  ['rate_limit', 'usageLimit'],
  ['overloaded', 'overloaded'],
])
/** It has the code of a usage limit. */
const THROTTLED = 'not your usage limit'
/** Early versions end the message with the time of the reset, in seconds. */
const RESET = /\|(\d{10})$/

export function apiFailure(
  code: unknown,
  text: string | undefined,
  status?: unknown,
  resetsAt?: unknown,
): FailureReport {
  const seconds = number(resetsAt) ?? Number(RESET.exec(text ?? '')?.[1])
  return {
    message: text?.replace(RESET, ''),
    kind: text?.includes(THROTTLED) ? 'overloaded' : KINDS.get(code),
    status: number(status),
    resetsAt: time(seconds * 1000),
  }
}

/** From the payload of a `StopFailure` hook. */
export function hookedFailure({ error, error_details, last_assistant_message }: Json): FailureReport {
  return apiFailure(error, string(last_assistant_message) ?? string(error_details) ?? string(error))
}
