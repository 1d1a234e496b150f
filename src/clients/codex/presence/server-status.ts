// A session's state in an editor's or an app's own server, which only that program can ask. The rollout looks the same
// whether a call runs or waits for approval, so hooks, the server's children and its log tell them apart.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import type { ClientStatus, Evidence } from '../../../model/state.ts'
import { statOf } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import type { LogReader } from '../log.ts'
import { COMMAND_START_MS, type Command, commandsOf } from './children.ts'
import { hookedRequest, isAskedCommand } from './hooked-request.ts'
import { START_SLACK_MS } from './loaded.ts'
import { endsMidTurn, PROMPT_TOOLS, type Thread } from './open-thread.ts'
import { type Request, type Requests, requestsSince } from './requests.ts'
import { usesSeveralTools } from './scripts.ts'

export interface ServedSession {
  thread: Thread
  subagents: Thread[]
  machine: Machine
  withLog: LogReader
}

interface Signs {
  /** Those that may need approval. */
  calls: ToolCall[]
  /** One of them is a script that may run several commands, and ask more than once. */
  isScript: boolean
  threads: string[]
  /** Undefined while the server's process is not known. */
  commands: Command[] | undefined
  log: Requests | undefined
  hooks: Activity | undefined
  /** When the guardian, which approves in the user's place, last wrote. */
  reviewedAt: number
}

const NEVER_ASKS = /^(\w+_agents?|send_(message|input)|followup_task|update_plan|sleep|request_user_input_async)$/
/** A hook and the rollout's record of the same call are written about this far apart. */
const HOOK_SLACK_MS = 250
/** An item starts this soon after its call. */
const ITEM_START_MS = 5000
/** An MCP tool seldom runs this long. By then the log may have lost its request. */
const LONGEST_TOOL_MS = 120_000

/** Null where the rollout tells all. */
export function serverStatus(
  { thread, subagents, machine, withLog }: ServedSession,
  activity: Activity,
  now: number,
  hooks: Activity | undefined,
): ClientStatus | null {
  const open = activity.openTools.filter(({ at }) => at >= thread.loadedAt)
  if (open[0]?.asks) return null
  const writtenAt = ({ rollout }: Thread): number => (rollout && statOf(rollout)?.mtimeMs) || 0
  const busy = subagents.filter(
    (each) => !each.isGuardian && each.rollout && writtenAt(each) >= each.loadedAt && endsMidTurn(each.rollout),
  )
  const calls = open.filter(({ name }) => !NEVER_ASKS.test(name))
  if (calls.length === 0 && busy.length === 0) return null

  const threads = [thread, ...busy].map(({ id }) => id)
  // A subagent's call from before the session's last turn is not in `activity`.
  const since = Math.min(...calls.map(({ at }) => at), ...busy.map(writtenAt))
  // Only hooks name a script's later commands.
  const named = [...calls, ...(hooks?.openTools.filter(({ at }) => at >= since) ?? [])]
  const status = statusFrom(
    {
      ...{ calls, threads, hooks },
      isScript: calls.some((call) => thread.rollout && usesSeveralTools(thread.rollout, call)),
      commands: thread.host && calls.length > 0 ? commandsOf(machine, thread.host, threads, named) : undefined,
      log: withLog((log) => threads.map((id) => requestsSince(log, id, since)).find(Boolean)),
      reviewedAt: Math.max(0, ...subagents.filter(({ isGuardian }) => isGuardian).map(writtenAt)),
    },
    since,
    now,
  )
  return { ...status, knowsHooks: true }
}

const guess = (source: string, says: string): Evidence => ({ source, says, unsure: true })
const working = (evidence: Evidence): ClientStatus => ({ state: 'working', evidence })
const waiting = (since: number, evidence: Evidence, asks?: string): ClientStatus => ({
  state: 'waiting',
  asks,
  reason: 'permission',
  since,
  evidence,
})

function statusFrom(signs: Signs, since: number, now: number): ClientStatus {
  const { calls, isScript, threads, commands = [], log, hooks, reviewedAt } = signs
  const answersSince = (at: number): number =>
    log?.answers.filter((each) => threads.includes(each.thread) && each.at >= at).length ?? 0
  const isAnswered = (at: number): boolean => answersSince(at) > 0
  const isHooked = ({ at }: ToolCall): boolean => !!hooks?.openTools.some((each) => each.at >= at - HOOK_SLACK_MS)

  const asked = hooks && hookedRequest(hooks)
  if (asked && asked.at >= since - HOOK_SLACK_MS && reviewedAt < asked.at && !isAnswered(asked.at)) {
    if (!commands.some((command) => isAskedCommand(command, asked, hooks))) {
      const asks = hooks.waiting?.detail
      return waiting(asked.at, { source: 'hooks', says: 'it asked for approval, and nothing shows an answer' }, asks)
    }
  }

  // The rollout names only a script's first command. The number tells one request from the next.
  const asks = isScript ? `request ${answersSince(since) + 1} of a script` : undefined
  // A hook tells of every request about a command or a patch, and better than the log whose it is.
  const hooksTellAll = calls.length > 0 && calls.every((each) => isHooked(each) && PROMPT_TOOLS.test(each.name))
  const logged = hooksTellAll ? undefined : log?.open.find((request) => isOwn(request, signs, since))
  if (logged) return waiting(logged.at, guess('log', 'its server has made a request, and has had no answer'), asks)

  const [call] = calls
  if (!call) return working(guess('transcript', 'a subagent is mid-turn'))
  if (commands.length > 0) {
    // Without hooks, a command that asks for the network looks the same.
    const hooked = new Set(hooks?.openTools.filter(({ at }) => at >= call.at - HOOK_SLACK_MS).map(({ id }) => id))
    const isSure = calls.length === 1 && hooked.size === 1 && commands.some(({ thread }) => thread)
    return working({ source: 'process', says: 'a command of it is running', ...(!isSure && { unsure: true }) })
  }
  if (reviewedAt >= call.at) return working(guess('transcript', 'Codex reviews its requests itself'))
  const stuck =
    signs.commands && calls.find((each) => !isHooked(each) && !isAnswered(each.at) && seemsStuck(each, log, now))
  if (stuck) return waiting(stuck.at, guess('process', `${stuck.name} was called, but nothing shows it running`), asks)
  return working(guess('transcript', `${call.name} may be running, or waiting for approval`))
}

/** Whether a request in the log is the session's, and no command shows that it has been approved since. */
function isOwn({ thread, at, isFurther }: Request, signs: Signs, since: number): boolean {
  const { calls, isScript, threads, commands = [], log } = signs
  const hadAnswer = log?.answers.some((each) => each.thread === threads[0] && each.at >= since && each.at <= at)
  // Of the threads that have just had answers, only one in a script can ask again.
  if (isFurther && thread === threads[0] && calls.length === 1 && !isScript) return false
  const mayBeOwn = isFurther && isScript && hadAnswer && commands.length === 0
  if (at < since || !(threads.includes(thread) || mayBeOwn)) return false
  // What starts together with a script's request is another of its commands.
  const approvedFrom = isScript ? at + START_SLACK_MS + COMMAND_START_MS : at
  return !commands.some((each) => each.startedBy >= approvedFrom && (each.thread ?? thread) === thread)
}

function seemsStuck({ name, at }: ToolCall, log: Requests | undefined, now: number): boolean {
  const hasStarted = log?.starts.some((startedAt) => startedAt >= at && startedAt < at + ITEM_START_MS)
  if (hasStarted && log?.open.length === 0) return false
  if (PROMPT_TOOLS.test(name)) return now - at >= COMMAND_START_MS
  return name.startsWith('mcp__') && !hasStarted && now - at >= LONGEST_TOOL_MS
}
