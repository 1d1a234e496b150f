// Rough signs that hold across clients. `perch doctor` checks the readers against them.

/** What a model said, in raw JSON. Inside a text the quotes would be escaped. */
export const REPLY =
  /[{,]\s*"(?:role|type|kind)"\s*:\s*"(?:assistant(?:[._]?message)?|agent_?message|model|gemini)"|"(?:assistant|Response)"\s*:\s*\{/i
/** A tool's result, likewise. */
export const RESULT =
  /[{,]\s*"(?:role|type)"\s*:\s*"(?:tool_?result|function_call_output|tool\.execution_complete)"|"functionResponse"\s*:/i
export const WRITING_TOOL = /^(?:write|edit|multiedit|create|replace|write_file|apply_patch)$/i
