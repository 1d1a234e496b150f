// The model's questions. An option that was picked and words that were typed come back in the same list.
import { type Json, object, objects, parseObject, string } from '../../../model/json.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Say } from '../../client.ts'
import { markOf, type ParserState } from './reading.ts'
import { outputText } from './tools.ts'

const NOTE = 'user_note: '
const OWN_OPTION = 'None of the above'

export function questionsAsked(id: string, call: Json, reading: ParserState): void {
  const questions = objects(parseObject(string(call.arguments))?.questions)
  const labels = questions
    .flatMap(({ options }) => (Array.isArray(options) ? options : []))
    .flatMap((option) => string(object(option).label ?? option) ?? [])
  reading.options = [...(reading.options ?? []), ...labels.slice(-LIMITS.todos).map(markOf)].slice(-LIMITS.todos)
  if (call.name !== 'request_user_input') return
  const secret = questions.flatMap(({ id: name, isSecret }) => (isSecret === true && string(name)) || [])
  reading.asked = [...(reading.asked ?? []), { id, secret }].slice(-LIMITS.openTools)
}

export function questionsAnswered(id: string, output: unknown, reading: ParserState, say: Say): void {
  const asked = reading.asked?.find((each) => each.id === id)
  if (!asked) return
  reading.asked = reading.asked?.filter((each) => each !== asked)
  for (const [name, given] of Object.entries(object(parseObject(outputText(output))?.answers))) {
    const { answers } = object(given)
    if (!Array.isArray(answers) || asked.secret.includes(name)) continue
    for (const answer of answers) if (typeof answer === 'string') sayAnswer(answer, reading.options, say)
  }
}

export function sayAnswer(answer: string, options: string[] | undefined, say: Say): void {
  const isNote = answer.startsWith(NOTE)
  const text = (isNote ? answer.slice(NOTE.length) : answer).trim()
  if (!text || answer === OWN_OPTION) return
  say(!isNote && options?.includes(markOf(text)) ? { type: 'note', text } : { type: 'prompt', text, inDialog: true })
}
