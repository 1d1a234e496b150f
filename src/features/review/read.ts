// A session's review, from the session API and from git.
import type { SessionApi, SessionName } from '../../engine/api.ts'
import { isSameSession } from '../../model/session.ts'
import type { Environment } from '../../system/environment.ts'
import type { Review } from './review.ts'
import { uncommittedAmong } from './uncommitted.ts'

interface ReviewOptions {
  diffs?: boolean
  /** As for `show`: without reading the clients' files first. */
  cached?: boolean
}

/** Undefined when there is no such session. Like `show`, it also answers for one that the config hides. */
export async function reviewOf(
  { sessions, env }: { sessions: SessionApi; env: Environment },
  { client, id, host = null }: SessionName,
  { diffs = false, cached = false }: ReviewOptions = {},
): Promise<Review | undefined> {
  const { session, conversation, work, edits } = await sessions.show({
    session: { host, client, id },
    include: diffs ? ['conversation', 'work', 'edits'] : ['conversation', 'work'],
    cached,
  })
  if (!session || !conversation || !work) return undefined
  const { sessions: open } = await sessions.status({ all: true, cached: true })
  const { opening, messages, todos } = conversation
  const prompts = opening ? [opening, ...conversation.prompts] : conversation.prompts
  const last = messages.findLast(({ kind, subagent }) => !subagent && (kind === 'prompt' || kind === 'reply'))
  const lastRuns = new Map(work.checks.map((check) => [check.name, check]))
  const paths = work.files.map(({ path }) => path)
  return {
    ...session,
    unseen: open.some((each) => each.unseen && isSameSession(each, session)),
    asked: [...new Set([...prompts.slice(0, 1), ...prompts.slice(-1)])],
    promptCount: prompts.length,
    says: last?.kind === 'reply' ? last.text : null,
    isPartial: work.isPartial,
    edits: work.files,
    checks: work.checks.filter((check) => lastRuns.get(check.name) === check),
    commits: work.commits,
    pullRequests: work.pullRequests,
    uncommitted: await uncommittedAmong(paths, session, env),
    todos: todos.filter(({ status }) => status !== 'completed'),
    ...(edits && { diffs: edits }),
  }
}
