// What an agent puts to the user through a tool: its questions, or a plan.
import type { SessionEvent, WaitReason } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'

/** `input` is the call's. It holds a list of questions, or is one itself. */
export function askedIn(reason: WaitReason | undefined, input: Json): SessionEvent[] {
  if (reason === 'plan') return planEvents(input.plan ?? input.summary)
  if (reason !== 'question') return []
  const questions = Array.isArray(input.questions) ? objects(input.questions) : [input]
  const text = questions.flatMap(questionText).join('\n\n')
  return text ? [{ type: 'asked', subkind: 'question', text }] : []
}

export function planEvents(plan: unknown): SessionEvent[] {
  const text = string(plan)?.trim()
  return text ? [{ type: 'asked', subkind: 'plan', text }] : []
}

/** As Markdown, with its options in a list. */
function questionText({ question, prompt, message, options, choices }: Json): string | [] {
  const text = string(question ?? prompt ?? message)?.trim()
  const offered = [options ?? choices].flat().flatMap(optionText)
  return text ? [text, offered.join('\n')].filter(Boolean).join('\n\n') : []
}

function optionText(option: unknown): string | [] {
  const { label, title, name, description } = object(option)
  const [text, more] = [string(option) ?? string(label ?? title ?? name), string(description)]
  return text ? `- ${text}${more ? `: ${more}` : ''}` : []
}
