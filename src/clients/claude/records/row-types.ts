// The kinds of row and block that perch has a rule for, if only to ignore them. `perch doctor` counts the rest.
import { isObject, type Json, object, string } from '../../../model/json.ts'

const names = (list: string): Set<unknown> => new Set(list.split(/\s+/))

/** An `attachment` of any type is something that the client adds for the model. Only a queued prompt is read. */
const ROWS = names(
  `user assistant attachment summary ai-title custom-title worktree-state queue-operation continued-in
  agent-color agent-name agent-setting artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot
  bridge-session call-started content-replacement cost-state declined-call dev-mods ended-by-model fork-context-ref
  frame-link history-suppression isolation-latch last-prompt memory-mode mode observer-ref permission-mode pr-link
  progress relocated repl-mode session-owner speculation-accept tag tools-used`,
)
const ROW_FAMILIES = /^(?:api-request|file-history-|marble-origami-)/

const SYSTEM_ROWS = names(
  `turn_duration stop_hook_summary compact_boundary local_command scheduled_task_fire
  agents_killed api_error api_metrics api_retry away_summary bridge_status file_snapshot informational memory_saved
  microcompact_boundary model_consent_fallback model_fallback model_refusal_fallback model_refusal_no_fallback
  permission_retry thinking`,
)

const BLOCKS = names(
  `text tool_use tool_result thinking redacted_thinking image document fallback
  server_tool_use advisor_tool_result web_search_tool_result tool_search_tool_result`,
)

const isUnknownBlock = (block: unknown): boolean => isObject(block) && !BLOCKS.has(block.type)

/** The name of what perch has no rule for in this row, if there is any such thing. */
export function unknownIn(row: Json): string | undefined {
  const { type, subtype } = row
  if (type === 'user' || type === 'assistant') {
    const { content } = object(row.message)
    const block: Json | undefined = Array.isArray(content) ? content.find(isUnknownBlock) : undefined
    return block && `${type}/${string(block.type) ?? 'untyped'}`
  }
  // The earliest versions gave their notices no subtype.
  if (type === 'system')
    return subtype === undefined || SYSTEM_ROWS.has(subtype) ? undefined : `system/${string(subtype)}`
  const name = string(type) ?? 'untyped'
  return ROWS.has(name) || ROW_FAMILIES.test(name) ? undefined : name
}
