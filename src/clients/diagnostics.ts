// What `perch doctor` knows of clients in general: rough patterns to check the parsers against, and what hooks add.
import type { Capability, Support } from './client.ts'

/** What a model said, in raw JSON. Inside a text the quotes would be escaped. */
export const REPLY =
  /[{,]\s*"(?:role|type|kind)"\s*:\s*"(?:assistant(?:[._]?message)?|agent_?message|model|gemini)"|"(?:assistant|Response)"\s*:\s*\{/i
/** A tool's result, likewise. */
export const RESULT =
  /[{,]\s*"(?:role|type)"\s*:\s*"(?:tool_?result|function_call_output|tool\.execution_complete)"|"functionResponse"\s*:/i
export const WRITING_TOOL = /^(?:write|edit|multiedit|create|replace|write_file|apply_patch)$/i

const WORDS: Record<Capability, string> = {
  open: 'which sessions are open',
  working: 'when one works',
  waiting: 'when one waits for you',
  outcome: 'how a turn ended',
}

export function capabilitiesAddedByHooks({ withHooks, withoutHooks }: Support): Capability[] {
  return withHooks?.filter((capability) => !withoutHooks.includes(capability)) ?? []
}

export function inWords(capabilities: Capability[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
    capabilities.map((capability) => WORDS[capability]),
  )
}
