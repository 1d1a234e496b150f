// What the text of a `user` message is. The client files much of its own under that type, and no field says so.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, parseObject, string } from '../../model/json.ts'
import { answerEvents, questionsOf } from '../shared/gemini-typed.ts'

const startingWith = (...starts: RegExp[]): RegExp => new RegExp(`^(?:${starts.map(({ source }) => source).join('|')})`)

export const OPENING = startingWith(/<session_context>/, /This is the (?:Gemini CLI|Qwen Code)\. We are setting up/)
export const SUMMARY = startingWith(
  /<(?:state_snapshot|scratchpad|intent_summary)>/,
  /### \[System Note: Conversation History Truncated\]/,
)
/** Tells the model something, and asks for no reply. */
export const CONTEXT = startingWith(
  /\[Function (?:Response|Call):/,
  /Here is (?:a summary of changes in )?the user's editor context/,
  /- \*\*Workspace Directories:\*\*\n/,
  /I'm currently working in the (?:directory:|following directories:)/,
  /User has manually exited Plan Mode\. Switching to/,
)
/** Sends the model on. */
export const NUDGE = startingWith(
  /System: (?:Please continue\.$|Potential loop detected\.)/,
  /\[System: You (?:previously|successfully) /,
)
const SHELL_LINE = /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```/
const [STEERING, STEERING_END] = ['User steering update:\n<user_input>\n', '\n</user_input>']
/** It is sent as steering too. */
const BACKGROUND_NOTICE = '[Background command completed '
const FEEDBACK = 'Feedback: '

export function shellLine(text: string): string | undefined {
  return SHELL_LINE.exec(text)?.[1]?.replace(/\\([\\`])/g, '$1')
}

/** The words that were typed during a turn, which may be none. Undefined for a text that is not steering. */
export function steeringWords(text: string): string | undefined {
  if (!text.startsWith(STEERING)) return undefined
  const end = text.lastIndexOf(STEERING_END)
  return text
    .slice(STEERING.length, end < 0 ? undefined : end)
    .split(BACKGROUND_NOTICE, 1)[0]
    ?.trim()
}

/** What the person answered in the dialog of a call that has ended. */
export function dialogWords({ name, args, result, resultDisplay }: Json): SessionEvent[] {
  if (name === 'exit_plan_mode') {
    const shown = string(resultDisplay)
    return shown?.startsWith(FEEDBACK) ? [{ type: 'prompt', text: shown.slice(FEEDBACK.length), inDialog: true }] : []
  }
  if (name !== 'ask_user') return []
  const output = string(object(object(objects(result)[0]?.functionResponse).response).output)
  // A hook's context may follow, on a line of its own.
  const answers = object(parseObject(output?.split('\n', 1)[0])?.answers)
  const questions = questionsOf(object(args))
  return Object.entries(answers).flatMap(([at, answer]) => answerEvents(questions[Number(at)], string(answer) ?? ''))
}

/** How the built-in subagents are given their tasks, in raw JSON. */
export const BUILT_IN_TASK =
  /"Your task is to (?:do a deep investigation of the codebase|answer the following question about Gemini CLI:)/
