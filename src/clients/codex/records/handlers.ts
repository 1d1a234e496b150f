// Every type of record that Codex has written, and what is done with it.
import { callEnded, callStarted, patchEnded } from './calls.ts'
import { commandEnded } from './commands.ts'
import { errorMet, limitsRead } from './failures.ts'
import { settingsApplied, turnContext } from './options.ts'
import { agentMessage, delivered, goalUpdated, reviewEntered, spoken, userMessage } from './prompts.ts'
import type { Handler } from './state.ts'
import { named, planProposed, reply, reviewExited, rolledBack, turnEnded, turnStarted } from './turns.ts'

/** Null for a type that is known to mean nothing here. */
type Rules = Map<unknown, Handler | null>

function rules(handlers: Record<string, Handler>, ignoredTypes: string): Rules {
  const ignored = ignoredTypes.split(/\s+/).map((type) => [type, null] as const)
  return new Map<unknown, Handler | null>([...Object.entries(handlers), ...ignored])
}

/** By the `type` of an `event_msg`'s payload or, for `item_completed`, of its item. */
const EVENTS = rules(
  {
    task_started: turnStarted,
    turn_started: turnStarted,
    task_complete: turnEnded,
    turn_complete: turnEnded,
    turn_aborted: turnEnded,
    error: errorMet,
    token_count: limitsRead,
    thread_settings_applied: settingsApplied,
    thread_rolled_back: rolledBack,
    thread_name_updated: named,
    thread_goal_updated: goalUpdated,
    UserMessage: userMessage,
    user_message: userMessage,
    AgentMessage: reply,
    agent_message: reply,
    Plan: planProposed,
    EnteredReviewMode: reviewEntered,
    entered_review_mode: reviewEntered,
    ExitedReviewMode: reviewExited,
    exited_review_mode: reviewExited,
    CommandExecution: commandEnded,
    exec_command_end: commandEnded,
    FileChange: patchEnded,
    patch_apply_end: patchEnded,
  },
  `agent_reasoning agent_reasoning_raw_content context_compacted thread_queue_changed
  undo_completed guardian_assessment hook_started hook_completed item_started mcp_tool_call_end web_search_end
  raw_response_completed image_generation_end view_image_tool_call dynamic_tool_call_request dynamic_tool_call_response sub_agent_activity
  collab_agent_spawn_end collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end
  Reasoning ContextCompaction HookPrompt FunctionCallOutput McpToolCall DynamicToolCall CollabAgentToolCall
  SubAgentActivity WebSearch ImageView ImageGeneration Sleep Extension`,
)

const result: Handler = (payload, ...rest) => (payload.call_id ? callEnded : delivered)(payload, ...rest)

/** Messages are left out: they repeat the events, mixed with text that Codex itself sends as the user. */
const RESPONSES = rules(
  {
    function_call: callStarted,
    custom_tool_call: callStarted,
    local_shell_call: callStarted,
    function_call_output: result,
    custom_tool_call_output: callEnded,
    local_shell_call_output: callEnded,
    agent_message: agentMessage,
  },
  `message reasoning web_search_call image_generation_call tool_search_call tool_search_output additional_tools
  ghost_snapshot compaction compaction_summary compaction_trigger context_compaction configuration_update other`,
)

const VOICE = rules(
  { transcript_segment: spoken },
  'realtime_session_started realtime_session_closed bem_item_promoted turn_input_accepted session_input_saved frame',
)

/** By the record's own `type`. */
const RECORDS = rules(
  { turn_context: turnContext, inter_agent_communication: agentMessage },
  `compacted world_state token_usage_record retained_context inter_agent_communication_metadata dynamic_tools_updated
  security_risk_score id_allocation`,
)

const BY_KIND = new Map<unknown, Rules>([
  ['event_msg', EVENTS],
  ['response_item', RESPONSES],
  ['realtime_item', VOICE],
])

/** Undefined for a type that is not known. */
export function handlerFor(type: unknown, kind: unknown): Handler | null | undefined {
  const byKind = BY_KIND.get(type)
  return byKind ? byKind.get(kind) : RECORDS.get(type)
}
