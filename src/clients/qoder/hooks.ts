// The payloads are Claude Code's. Only the transcript's place tells Qoder's from QoderWork's.
import { string } from '../../model/json.ts'
import { describeCall } from '../claude/hooks.ts'
import { sessionSources, transcriptPath } from '../claude/sources.ts'
import type { Hooks } from '../client.ts'
import { readCommonHook } from '../shared/hook-events.ts'
import { isPlainId } from '../shared/records.ts'
import { toolName } from './records.ts'

export function hooksExcept(foreignTranscript: RegExp): Hooks {
  return {
    read(payload, context) {
      if ('cursor_version' in payload || foreignTranscript.test(string(payload.transcript_path) ?? '')) return null
      return readCommonHook(payload, context, (name, ...rest) => describeCall(toolName(name), ...rest))
    },
    follow({ id, cwd, transcript }, root) {
      const filed = (): string | undefined => (isPlainId(id) ? transcriptPath(root, id, cwd) : undefined)
      return { sources: sessionSources(transcript?.endsWith('.jsonl') ? transcript : filed()) }
    },
  }
}

export const hooks = hooksExcept(/[/\\]\.(?:claude|qoderwork(?:cn)?)[/\\]/)
