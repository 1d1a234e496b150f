// An app server's requests for approval, as its log shows them. A request leaves no row of its own: an item starts, and
// at once the status of some thread changes. The answer's row names its thread.
import { quoted } from '../../../system/client-database.ts'
import { type Log, type LogRow, lastRowOf } from '../log.ts'

export interface Request {
  /** A guess: of those with no request open, the one that last called a tool or had an answer. */
  thread: string
  at: number
  /** That thread last had an answer, so this is a further request of some script. */
  isFurther?: boolean
}

export interface Requests {
  /** Those of the whole server that have had no answer. */
  open: Request[]
  answers: Request[]
  /** When each item started. An item that asked for nothing at once did not need approval. */
  starts: number[]
}

/** The rollout's record of a call and the log's are written about this far apart, at most. */
const SLACK_MS = 1000
const EVENT = /^app-server event: (\S+)/
const ANSWER = / op=(ExecApproval|PatchApproval|ResolveElicitation|RequestPermissionsResponse|UserInputAnswer)\b/
const NO_REQUEST_AFTER = /^(serverRequest\/resolved|thread\/(started|closed|readState\/changed))$/

/** Of the server that has run `thread` since that time. */
export function requestsSince(log: Log, thread: string, since: number): Requests | undefined {
  const last = lastRowOf(log, thread)
  if (!last || last.at < since - SLACK_MS) return undefined
  const rows: LogRow[] = []
  const wanted = ['app-server event: %', '%: ToolCall: %', '% op=%'].map((text) => `feedback_log_body like '${text}'`)
  const from = Math.floor((since - SLACK_MS) / 1000)
  log(`ts >= ${from} and +process_uuid = ${quoted(last.process)} and (${wanted.join(' or ')})`, (row) => rows.push(row))
  return requestsIn(rows.sort((a, b) => a.at - b.at || a.id - b.id))
}

function requestsIn(rows: LogRow[]): Requests {
  const requests: Requests = { open: [], answers: [], starts: [] }
  const { open, answers, starts } = requests
  const movers: Omit<Request, 'at'>[] = []
  let previous = ''
  let latest: Request | undefined
  for (const { at, thread, body } of rows) {
    const event = EVENT.exec(body)?.[1]
    if (!event) {
      if (body.includes(': ToolCall: ')) movers.push({ thread })
      else if (ANSWER.test(body)) {
        answers.push({ thread, at })
        // With none of its own, its request was put down to no thread or to another, or is older than these rows.
        const isKnown = movers.some((each) => each.thread === thread)
        const answered =
          open.find((each) => each.thread === thread) ??
          open.find((each) => !each.thread) ??
          (isKnown ? open.at(-1) : undefined)
        if (answered) open.splice(open.indexOf(answered), 1)
        movers.push({ thread, isFurther: true })
      }
      continue
    }
    if (event === 'item/started') starts.push(at)
    // A turn's start and end, and an answer, change the status too.
    if (/^turn\/(started|completed)$/.test(event) && latest && latest === open.at(-1) && at - latest.at < SLACK_MS)
      open.pop()
    const followsItem = at - (starts.at(-1) ?? 0) < SLACK_MS && !NO_REQUEST_AFTER.test(previous)
    // The status of a thread that already waits would not change.
    const isFree = (mover: { thread: string }): boolean => !open.some((each) => each.thread === mover.thread)
    const isRequest = event === 'thread/status/changed' && followsItem
    latest = isRequest ? { thread: '', ...movers.findLast(isFree), at } : undefined
    if (latest) open.push(latest)
    previous = event
  }
  return requests
}
