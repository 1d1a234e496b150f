// A session's state in an editor's or an app's own server, which only that program can ask. The rollout looks the same
// whether a call runs or waits for approval, so hooks, the server's children and its log tell them apart.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import type { ClientStatus, Evidence } from '../../../model/state.ts'
import { statOf } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import type { LogReader } from '../log.ts'
import { COMMAND_START_MS, type Command, commandsOf } from './children.ts'
import { endsMidTurn, PROMPT_TOOLS, type Thread } from './open-thread.ts'
import { type Requests, requestsSince } from './requests.ts'

export interface ServedSession {
  thread: Thread
  subagents: Thread[]
  machine: Machine
  withLog: LogReader
}

interface Signs {
  /** Those that may need approval. */
  calls: ToolCall[]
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
  const status = statusFrom(
    {
      ...{ calls, threads, hooks },
      commands: thread.host && calls.length > 0 ? commandsOf(machine, thread.host, threads, calls) : undefined,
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
const waiting = (since: number, evidence: Evidence): ClientStatus => ({
  state: 'waiting',
  reason: 'permission',
  since,
  evidence,
})

function statusFrom(signs: Signs, since: number, now: number): ClientStatus {
  const { calls, threads, commands = [], log, hooks, reviewedAt } = signs
  const startedSince = (at: number): Command[] => commands.filter(({ startedBy }) => startedBy >= at)
  const isAnswered = (at: number): boolean =>
    !!log?.answers.some((each) => threads.includes(each.thread) && each.at >= at)
  const logged = log?.open.find(
    ({ thread, at }) =>
      threads.includes(thread) && at >= since && !startedSince(at).some((each) => (each.thread ?? thread) === thread),
  )

  // No hook tells of an answer.
  const askedAt = hooks?.waiting?.reason === 'permission' ? hooks.waiting.at : undefined
  if (askedAt !== undefined && askedAt >= since - HOOK_SLACK_MS && reviewedAt < askedAt && !isAnswered(askedAt)) {
    // Of two threads, the one may run a command while the other asks.
    if (logged || startedSince(askedAt).length === 0) {
      return waiting(askedAt, { source: 'hooks', says: 'it asked for approval, and nothing shows an answer' })
    }
  }
  if (logged) return waiting(logged.at, guess('log', 'its server has made a request, and has had no answer'))

  const isHooked = ({ at }: ToolCall): boolean => !!hooks?.openTools.some((each) => each.at >= at - HOOK_SLACK_MS)
  const [call] = calls
  if (!call) return working(guess('transcript', 'a subagent is mid-turn'))
  if (commands.length > 0) {
    // Without hooks, a command that asks for the network looks the same.
    const isSure = calls.length === 1 && isHooked(call) && commands.some(({ thread }) => thread)
    return working({ source: 'process', says: 'a command of it is running', ...(!isSure && { unsure: true }) })
  }
  if (reviewedAt >= call.at) return working(guess('transcript', 'Codex reviews its requests itself'))
  const stuck =
    signs.commands && calls.find((each) => !isHooked(each) && !isAnswered(each.at) && seemsStuck(each, log, now))
  if (stuck) return waiting(stuck.at, guess('process', `${stuck.name} was called, but nothing shows it running`))
  return working(guess('transcript', `${call.name} may be running, or waiting for approval`))
}

function seemsStuck({ name, at }: ToolCall, log: Requests | undefined, now: number): boolean {
  const hasStarted = log?.starts.some((startedAt) => startedAt >= at && startedAt < at + ITEM_START_MS)
  if (hasStarted && log?.open.length === 0) return false
  if (PROMPT_TOOLS.test(name)) return now - at >= COMMAND_START_MS
  return name.startsWith('mcp__') && !hasStarted && now - at >= LONGEST_TOOL_MS
}
