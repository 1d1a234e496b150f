// The types of event that mean nothing to perch. Copilot's package lists all types in schemas/session-events.schema.json.

const BY_FAMILY = {
  assistant: 'fusion_phase_completed fusion_phase_failed intent reasoning usage',
  custom_agent: 'selected started',
  external_tool: 'completed requested',
  hook: 'start',
  mcp: 'oauth_recovery_completed',
  permission: `assentDetected carriedForward contextualAuthorization messageAuthorization
    messageAuthorizationDegraded messageAuthorizationRead`,
  session: `auto_mode_resolved autopilot_objective_changed binary_asset canvas.recorded canvas.removed compaction_start
    completion_receipt context_cleared fusion_change_checkpoint fusion_commit_started fusion_completed fusion_handoff
    fusion_resolved fusion_route_failed handoff idle mode_changed mode_notice_delivered model_change model_deselected
    permission_recovery permissions_changed plan_changed remote_steerable_changed request_body_compression_disabled
    schedule_cancelled schedule_rearmed session_limits_changed shutdown snapshot_rewind truncation usage_checkpoint
    usage_info usage_record warning workspace_file_changed`,
  skill: 'context_delivered context_delivered_ref invoked invoked_ref',
  subagent: 'configured deselected selected started',
  system: 'notification',
  tool_search: 'activated',
}

const TYPES = new Set(
  Object.entries(BY_FAMILY).flatMap(([family, names]) => names.split(/\s+/).map((name) => `${family}.${name}`)),
)

/** `model.*` is the trace of a compaction, which repeats the conversation. The schema leaves it out. */
export function isPassedOver(type: string): boolean {
  return TYPES.has(type) || type.startsWith('model.')
}
