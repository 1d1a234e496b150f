// What an open session asks, is doing or has finished, each in a line.
import type { Activity, ToolCall } from './activity.ts'
import { plainLine } from './plain-line.ts'
import type { Verdict } from './state.ts'

const callText = ({ name, detail }: ToolCall): string => [name, detail].filter(Boolean).join(': ')

/** Dialogs come in the order of the calls. */
export function askedFor({ waiting, openTools, currentTool }: Activity, { detail }: Verdict): string | null {
  const named = openTools.find(({ id }) => id === waiting?.tool)
  const tool = named ?? openTools.find(({ asks }) => asks === detail) ?? currentTool ?? openTools[0]
  if (waiting?.detail) return waiting.detail
  if (!tool) return null
  return tool.asks ? tool.detail || null : callText(tool)
}

export function doingOf(activity: Activity, { state, detail }: Pick<Verdict, 'state' | 'detail'>): string | null {
  if (state === 'idle') return detail === 'completed' ? replyLine(activity.reply) : null
  // A client can say that it works before its records have the new turn.
  if (state !== 'working' || activity.turn !== 'running') return null
  const { openTools, currentTool, recentTools, todos, beganAt, reply } = activity
  const running = currentTool ?? openTools[0]
  if (running) return callText(running)
  const last = recentTools.find(({ at }) => at >= beganAt)
  if (!last) return replyLine(reply)
  return todos.find(({ status }) => status === 'in_progress')?.content ?? callText(last)
}

const replyLine = (reply = ''): string | null => plainLine(reply) || null
