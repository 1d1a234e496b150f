import type { Outcome, SessionEvent, Todo, WaitReason } from './events.ts'
import { failureOf, type TurnFailure } from './failure.ts'
import { LIMITS } from './limits.ts'

export interface ToolCall {
  id: string
  name: string
  detail: string
  at: number
  asks?: WaitReason | undefined
}

export interface FinishedToolCall extends ToolCall {
  ms: number
  failed: boolean
}

/** Where a conversation stands according to its records or its hooks. */
export interface Activity {
  /** Null before the first turn. */
  turn: 'running' | Outcome | null
  /** Why, if `turn` is `failed` and the record says. */
  failure?: TurnFailure | undefined
  /** When `turn` last changed. */
  since: number
  /** When the last turn began. */
  beganAt: number
  /** The start of the last prompt, by which two sources can tell that they speak of the same turn. */
  prompt?: string
  /** The start of the last reply, if the last turn has one. */
  reply?: string | undefined
  lastEventAt: number
  /** The last record was a reply that may have been the turn's last. */
  mayBeOver: boolean
  waiting: { reason: WaitReason; detail: string; at: number; tool?: string | undefined } | null
  /** Calls with no result yet, oldest first. */
  openTools: ToolCall[]
  /** With subagents: each agent makes its calls in order, and this is the latest that one of them has got to. */
  currentTool?: ToolCall | undefined
  /** Newest first. */
  recentTools: FinishedToolCall[]
  todos: Todo[]
  /** Set when hooks, and not only the client's records, decided it. */
  byHooks?: 'partly' | 'wholly'
  /** Only its subagents keep the turn running. */
  delegating?: boolean
  /** The records of one of its subagents have no end yet. */
  subagentAtWork?: boolean
}

export function noActivity(): Activity {
  return {
    turn: null,
    since: 0,
    beganAt: 0,
    lastEventAt: 0,
    mayBeOver: false,
    waiting: null,
    openTools: [],
    recentTools: [],
    todos: [],
  }
}

/** Applies one event to `activity`, in place: a first index does this millions of times. */
export function advance(activity: Activity, event: SessionEvent, at: number): void {
  switch (event.type) {
    case 'prompt':
      // A prompt typed while a tool runs joins that turn; any other begins one.
      if (activity.openTools.length === 0) beginTurn(activity, at)
      activity.prompt = event.text
      keepRunning(activity, at)
      break
    case 'turnStarted':
      activity.openTools = []
      beginTurn(activity, at)
      keepRunning(activity, at)
      break
    case 'toolStarted':
      keepRunning(activity, at)
      activity.openTools.push({ id: event.id, name: event.name, detail: event.detail, at, asks: event.asks })
      if (activity.openTools.length > LIMITS.openTools) activity.openTools.shift()
      break
    case 'toolEnded':
      finishTool(activity, event.id, event.failed ?? false, at)
      break
    case 'reply':
      activity.mayBeOver = event.mayEndTurn ?? false
      break
    case 'waiting':
      activity.waiting = { reason: event.reason, detail: event.detail, at, tool: event.tool }
      break
    case 'answered':
      activity.waiting = null
      break
    case 'turnEnded':
      endTurn(activity, event.outcome, at)
      if (event.failure && activity.turn === 'failed')
        activity.failure ??= failureOf(event.failure, event.estimated ? undefined : event.at)
      break
    case 'todos':
      activity.todos = event.todos.slice(0, LIMITS.todos)
      break
    case 'todoChanged':
      activity.todos = changeTodo(activity.todos, event).slice(0, LIMITS.todos)
      break
    default:
      return
  }
  activity.lastEventAt = Math.max(activity.lastEventAt, at)
}

function beginTurn(activity: Activity, at: number): void {
  activity.since = activity.beganAt = at
  if (activity.reply) activity.reply = undefined
}

function keepRunning(activity: Activity, at: number): void {
  if (activity.turn !== 'running') beginTurn(activity, at)
  activity.turn = 'running'
  if (activity.failure) activity.failure = undefined
  activity.mayBeOver = false
  activity.waiting = null
}

function finishTool(activity: Activity, id: string, failed: boolean, at: number): void {
  const index = activity.openTools.findIndex((tool) => tool.id === id)
  const [tool] = index < 0 ? [] : activity.openTools.splice(index, 1)
  if (!tool) return
  if ((activity.waiting?.tool ?? id) === id) activity.waiting = null
  // Field by field, because an object spread here costs a twentieth of a first index.
  const { name, detail, asks } = tool
  activity.recentTools.unshift({ id, name, detail, at: tool.at, asks, ms: Math.max(0, at - tool.at), failed })
  if (activity.recentTools.length > LIMITS.recentTools) activity.recentTools.pop()
}

/** Clients mark an end more than once, and follow a failure with an ordinary stop, so the first outcome is kept. */
function endTurn(activity: Activity, outcome: Outcome, at: number): void {
  if (activity.turn !== 'running') return
  activity.turn = outcome
  activity.since = at
  activity.mayBeOver = false
  activity.openTools = []
  // Only a proposed plan still needs an answer once its turn is over.
  if (outcome !== 'completed' || activity.waiting?.reason !== 'plan') activity.waiting = null
}

function changeTodo(todos: Todo[], { id, content, status }: SessionEvent & { type: 'todoChanged' }): Todo[] {
  if (status === 'deleted') return todos.filter((todo) => todo.id !== id)
  if (!todos.some((todo) => todo.id === id)) {
    return content ? [...todos, { id, content, status: status ?? 'pending' }] : todos
  }
  return todos.map((todo) =>
    todo.id === id ? { id, content: content ?? todo.content, status: status ?? todo.status } : todo,
  )
}
