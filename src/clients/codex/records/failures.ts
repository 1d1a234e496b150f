// Why a turn failed.
import type { FailureKind, FailureReport } from '../../../model/failure.ts'
import { number, object, parseObject, string, time } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import { storable } from '../../../model/secrets.ts'
import type { Handler, ParserState } from './state.ts'

const KINDS = new Map<unknown, FailureKind>([
  ['usage_limit_exceeded', 'usageLimit'],
  ['context_window_exceeded', 'context'],
  ['server_overloaded', 'overloaded'],
  ['unauthorized', 'auth'],
])

export function failureIn(error: unknown, state: ParserState): FailureReport {
  const { message, codex_error_info: info } = object(error)
  const text = string(message ?? error) ?? ''
  // Codex passes on the body of a response that it has no words for.
  const body = object(parseObject(text))
  const kind = KINDS.get(info)
  return {
    message: storable(string(object(body.error).message ?? body.detail) ?? text, LIMITS.recapChars),
    kind,
    status: number(object(Object.values(object(info))[0]).http_status_code),
    resetsAt: kind === 'usageLimit' ? state.resetsAt : undefined,
  }
}

export const errorMet: Handler = (payload, state) => {
  state.failure = failureIn(payload, state)
}

/** A limit's error has the time of the reset only in words. The reading before it has the number. */
export const limitsRead: Handler = ({ rate_limits }, state) => {
  if (!rate_limits) return
  const { primary, secondary } = object(rate_limits)
  const resets = [object(primary), object(secondary)]
    .filter(({ used_percent }) => (number(used_percent) ?? 0) >= 100)
    .map(({ resets_at }) => number(resets_at) ?? 0)
  state.resetsAt = time(Math.max(0, ...resets) * 1000)
}
