// Codex's hooks. They are children of its daemon or of an app's server, which outlives every session, so their pid never shows what is open.

import { normalize } from 'node:path'
import type { SessionEvent } from '../../model/events.ts'
import { type Json, string } from '../../model/json.ts'
import { isWithin, lastName } from '../../model/paths.ts'
import type { HookParser } from '../client.ts'
import { editEvent, fromPatch } from '../shared/changes.ts'
import { callId, type DescribeCall, readCommonHook } from '../shared/hook-events.ts'
import { headerOf } from './presence/open-thread.ts'
import { patchedBelow } from './records/calls.ts'
import { describeCall } from './records/tools.ts'
import { typedText } from './records/typed.ts'
import { THREAD_ID } from './thread.ts'

/** The hooks of calls that are made together run within this time, and nobody answers sooner. */
const TOGETHER_MS = 500

export const readHook: HookParser = (payload, context) => {
  if (isOfHelper(payload, context.root)) return null
  const prompt = string(payload.prompt)
  const hook = readCommonHook(
    {
      ...payload,
      ...(prompt && { prompt: isOfReview(payload) ? '' : typedText(prompt) }),
      // Hooks give this tool Claude Code's name, and the rollout its own.
      ...(payload.tool_name === 'Bash' && { tool_name: 'exec_command' }),
    },
    context,
    describeHookedCall,
  )
  // A call ends a wait, since it follows the answer. One that a script made together with the asking one does not.
  const { waiting } = context.activityOf(hook.session, hook.agent)
  if (payload.hook_event_name === 'PreToolUse' && waiting && context.at - waiting.at < TOGETHER_MS) {
    hook.events.push({ type: 'waiting', reason: waiting.reason, detail: waiting.detail, tool: waiting.tool })
  }
  return hook
}

/** Hooks also fire in the threads where apps have titles made up. Most of those are ephemeral, and have no rollout. */
function isOfHelper({ session_id, agent_id, transcript_path }: Json, root: string): boolean {
  if (agent_id) return false
  const path = string(transcript_path)
  if (!path) return transcript_path === null
  // A payload must not have perch read a file outside Codex's folder.
  const isOwn = path.endsWith(`-${string(session_id)}.jsonl`) && isWithin(root, normalize(path))
  return isOwn && headerOf(path).isHelper === true
}

/** A review runs in a thread of its own, whose hooks name the session but no agent. */
function isOfReview({ session_id, agent_id, transcript_path }: Json): boolean {
  const thread = THREAD_ID.exec(lastName(string(transcript_path) ?? ''))?.[0]
  return !agent_id && thread !== undefined && thread !== session_id
}

const describeHookedCall: DescribeCall = (name, input, payload) => {
  const command = string(input.command)
  if (name === 'apply_patch') {
    const id = callId(payload)
    return {
      detail: fromPatch(command ?? '')[0]?.path ?? '',
      effects: patchedBelow(string(payload.cwd), command ?? '').map((file) => editEvent(id, file)),
    }
  }
  // The payload has the output and no exit code, so the result stays unknown.
  if (name === 'exec_command' && command) return { detail: command, effects: [{ type: 'commandRun', command }] }
  const { detail, asks, todos } = describeCall({ name, action: input })
  const effects: SessionEvent[] = todos ? [{ type: 'todos', todos }] : []
  return { detail, asks, effects }
}
