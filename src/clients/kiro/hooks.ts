// The v3 engine's hooks. They name the session that a process has open, which nothing else of that engine does.

import { string } from '../../model/json.ts'
import type { HookParser } from '../client.ts'
import { readCommonHook } from '../shared/hook-events.ts'
import { isClientMessage, isSteering, unwrapped } from './typed.ts'

export const readHook: HookParser = (payload, context) => {
  // Kiro's payloads name no transcript.
  if ('transcript_path' in payload) return null
  const text = unwrapped(string(payload.prompt) ?? '')
  const prompt = isClientMessage(text) || isSteering(text) ? '' : text
  return readCommonHook({ ...payload, prompt }, context, () => ({ detail: '', effects: [] }))
}
