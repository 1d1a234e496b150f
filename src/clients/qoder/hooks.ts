// The payloads are Claude Code's. Only the transcript's place tells Qoder's from QoderWork's.
import { string } from '../../model/json.ts'
import { describeCall } from '../claude/hooks.ts'
import type { HookParser } from '../client.ts'
import { readCommonHook } from '../shared/hook-events.ts'
import { toolName } from './transcript.ts'

export function hookParser(foreignTranscript: RegExp): HookParser {
  return (payload, context) => {
    if ('cursor_version' in payload || foreignTranscript.test(string(payload.transcript_path) ?? '')) return null
    return readCommonHook(payload, context, (name, ...rest) => describeCall(toolName(name), ...rest))
  }
}
