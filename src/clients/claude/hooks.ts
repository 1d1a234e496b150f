// Claude Code's hooks. They matter most for the versions that write no state of their own.
import type { SessionEvent } from '../../model/events.ts'
import { object, string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { callId, type DescribeCall, type HookedCall, readCommonHook } from '../shared/hook-events.ts'
import type { ParserState } from './records/state.ts'
import { readResults, startCall } from './records/tools.ts'
import { APPROVED_PLAN, messageIn, withoutContext, withoutPasteTags } from './records/typed.ts'

/** Other clients run the hooks in Claude Code's settings too, or copy them. */
const FOREIGN_TRANSCRIPT = /[/\\]\.(?:cursor|copilot|qoder(?:work)?(?:-?cn)?|qwen)[/\\]/

export const readHook: HookParser = (payload, context) => {
  const isForeign = ['cursor_version', 'conversation_id', 'sessionId'].some((field) => field in payload)
  if (isForeign || FOREIGN_TRANSCRIPT.test(string(payload.transcript_path) ?? '')) return null
  const hook = readCommonHook(payload, context, describeCall)
  return { ...hook, events: hook.events.flatMap(asInTranscript) }
}

/** A prompt counts twice unless it is spelled as the transcript's. */
function asInTranscript(event: SessionEvent): SessionEvent[] {
  if (event.type !== 'prompt') return [event]
  const text = withoutPasteTags(withoutContext(event.text))
  return !text || messageIn(text) || text.startsWith(APPROVED_PLAN) ? [] : [{ ...event, text }]
}

/** A call means what it would in a transcript. */
export const describeCall: DescribeCall = (name, input, payload) => {
  const call: HookedCall = { detail: '', effects: [] }
  const state: ParserState = { part: null, effects: [], lacksDetails: true }
  const say = (event: SessionEvent): void => {
    if (event.type === 'toolStarted') Object.assign(call, { detail: event.detail, asks: event.asks })
    else if (!['toolEnded', 'prompt', 'note', 'asked'].includes(event.type)) call.effects.push(event)
  }
  const id = callId(payload)
  startCall({ id, name, input }, payload, state, say)
  const { tool_response: response, error, is_interrupt } = payload
  const failed = payload.hook_event_name === 'PostToolUseFailure'
  const content = [
    { type: 'tool_result', tool_use_id: id, is_error: failed, content: string(failed ? error : response) },
  ]
  const toolCallEnded = is_interrupt === true ? 'stopped_during_run' : undefined
  readResults({ message: { content }, toolUseResult: object(response), toolCallEnded }, state, say)
  if (failed) call.whenFailed = call.effects.filter(({ type }) => type === 'commandRun' || type === 'commandEnded')
  return call
}
