// Gemini CLI's hooks: the common payloads under other names. A denial and Esc fire none.
import { dirname, join } from 'node:path'
import { type Json, object, string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { describeHookedCall } from '../shared/gemini-calls.ts'
import { ownText } from '../shared/gemini-typed.ts'
import { readCommonHook } from '../shared/hook-events.ts'
import { ifTyped } from './prompt-log.ts'
import { PROMPT_LOG } from './sources.ts'
import { NUDGE, steeringWords } from './typed.ts'

export const readHook: HookParser = (payload, context) => {
  const common = inCommonTerms(string(payload.hook_event_name) ?? context.event, payload)
  return readCommonHook({ ...payload, ...common }, context, describeHookedCall)
}

function promptOf({ prompt, transcript_path }: Json): string | undefined {
  const [text, transcript] = [ownText(prompt), string(transcript_path)]
  if (NUDGE.test(text)) return undefined
  return steeringWords(text) ?? (transcript ? ifTyped(text, join(dirname(dirname(transcript)), PROMPT_LOG)) : text)
}

function inCommonTerms(event: string | undefined, payload: Json): Json {
  switch (event) {
    case 'BeforeAgent':
      return { hook_event_name: 'UserPromptSubmit', prompt: promptOf(payload) }
    case 'AfterAgent': {
      // It follows an API error too, which only the transcript tells from a turn with no last words.
      const { prompt_response: reply } = payload
      return { hook_event_name: 'Stop', last_assistant_message: reply === '[no response text]' ? '' : reply }
    }
    case 'BeforeTool':
      return { hook_event_name: 'PreToolUse' }
    case 'AfterTool':
      return { hook_event_name: object(payload.tool_response).error ? 'PostToolUseFailure' : 'PostToolUse' }
    case 'Notification':
      return payload.notification_type === 'ToolPermission' ? { notification_type: 'permission_prompt' } : {}
    default:
      return {}
  }
}
