// A request for approval that a hook told of. No hook tells of its answer, and a script may run other commands meanwhile.
import type { Activity, ToolCall } from '../../../model/activity.ts'
import { type Command, likeness } from './children.ts'
import { START_SLACK_MS } from './loaded.ts'

/** A command that needs no approval has started this long after its hook, even on a busy machine. */
const LATEST_START_MS = 5000

/** The call that asked last, with the time of its request. */
export function hookedRequest({ waiting, openTools }: Activity): ToolCall | undefined {
  if (waiting?.reason !== 'permission') return undefined
  return { id: '', name: '', detail: '', ...openTools.find(({ id }) => id === waiting.tool), at: waiting.at }
}

/** Whether a process is the command that was asked about, and not that of another call. */
export function isAskedCommand({ line, startedBy }: Command, asked: ToolCall, hooks: Activity): boolean {
  if (startedBy < asked.at) return false
  const own = likeness(line, asked.detail)
  return ![...hooks.openTools, ...hooks.recentTools].some(({ id, at, detail }) => {
    if (id === asked.id || at > startedBy) return false
    const theirs = likeness(line, detail)
    // Where the line does not tell, as after a program has renamed itself, the time does.
    return theirs > own || (theirs === own && startedBy - START_SLACK_MS < at + LATEST_START_MS)
  })
}
