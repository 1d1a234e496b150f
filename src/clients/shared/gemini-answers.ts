// Gemini CLI and Qwen Code record an answer in the same way whether it was picked or typed. Only the options tell.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, objects, string } from '../../model/json.ts'

export interface Question {
  header: string
  labels: string[]
  multiple: boolean
}

const BETWEEN_PICKS = ', '

export function questionsOf(args: Json): Question[] {
  return objects(args.questions).map(({ header, type, options, multiSelect }) => ({
    header: string(header) ?? '',
    labels: type === 'yesno' ? ['Yes', 'No'] : objects(options).flatMap(({ label }) => string(label) ?? []),
    multiple: multiSelect === true,
  }))
}

/** Where several may be picked, the answer lists them, with any typed words last. */
export function answerEvents(question: Question | undefined, answer: string): SessionEvent[] {
  const labels = question?.labels.toSorted((a, b) => b.length - a.length) ?? []
  const picked: string[] = []
  let typed = answer.trim()
  const comesNext = (label: string): boolean =>
    !picked.includes(label) && (typed === label || (!!question?.multiple && typed.startsWith(label + BETWEEN_PICKS)))
  for (let label = labels.find(comesNext); label; label = labels.find(comesNext)) {
    picked.push(label)
    typed = typed.slice(label.length + BETWEEN_PICKS.length)
  }
  return [
    ...(picked.length > 0 ? [{ type: 'note', text: picked.join(BETWEEN_PICKS) } as const] : []),
    ...(typed ? [{ type: 'prompt', text: typed, inDialog: true } as const] : []),
  ]
}
