// Why a turn failed.
import { LIMITS } from './limits.ts'
import { resetTimeIn } from './reset-time.ts'
import { storable } from './secrets.ts'
import { inert, oneLine } from './text.ts'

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

/** Words outrank the HTTP status: providers answer 429 when they are busy, and 400 or 403 when the money is gone. */
const BY_WORDS: [FailureKind, RegExp][] = [
  ['overloaded', /not your usage limit|temporarily limiting requests|no capacity available|model.capacity.exhausted/i],
  [
    'usageLimit',
    /(?:usage|rate|spend(?:ing)?|session|weekly|daily|monthly|hour)[ _-]?limit|hit your [\w -]{0,30}limit|^limit reached|quota|spend cap|out of (?:extra usage|credits|usage)|credit balance|insufficient[ _](?:credits?|balance|funds)|more credits|exhausted your|resource.{0,10}exhausted|too many requests|tokens per (?:min|day)|premium requests?/i,
  ],
  [
    'context',
    /(?:prompt|input|conversation) (?:is )?too long|context[ _-]?(?:window|length|limit|size|overflow)|(?:input|prompt) token count.{0,40}exceeds|maximum prompt length|reduce the length of the messages|model token limit|max_prompt_tokens/i,
  ],
  [
    'overloaded',
    /overloaded|high (?:demand|load|traffic)|(?:at|over) capacity|(?:service|temporarily) unavailable|server is busy/i,
  ],
  [
    'auth',
    /\/login|\blog ?in\b|\bsign in\b|not (?:logged|signed) in|unauthori[sz]ed|authenticat|api[ _-]?key|(?:oauth|access|refresh|bearer) token|token (?:has |is )?(?:expired|revoked)|credentials|invalid_grant/i,
  ],
]
const BY_STATUS: Record<number, FailureKind> = {
  401: 'auth',
  402: 'usageLimit',
  429: 'usageLimit',
  503: 'overloaded',
  529: 'overloaded',
}
const STATUS = /(?:^|\b(?:error|status|code|http)\W{1,4})([45]\d\d)\b/i
const MESSAGE_CHARS = 4000

/** `at` is when it failed, from which a message may count the time to a reset. */
export function failureOf({ message = '', kind, status, resetsAt }: FailureReport, at?: number): TurnFailure {
  const text = oneLine(storable(inert(message.slice(0, 2 * MESSAGE_CHARS)), MESSAGE_CHARS))
  // An address, such as that of a page on rate limits, is no part of the reason.
  const words = text.replace(/https?:\/\/\S+/g, '')
  const told = BY_WORDS.find(([, pattern]) => pattern.test(words))?.[0]
  const found = (kind !== 'other' && kind) || told || BY_STATUS[status ?? Number(STATUS.exec(words)?.[1])] || 'other'
  return {
    kind: found,
    message: storable(text, LIMITS.recapChars) || null,
    resetsAt: resetsAt ?? (found === 'usageLimit' ? resetTimeIn(words, at) : null),
  }
}
