// The answers to `ask_user_question`, which come in a later row than the questions.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, string } from '../../model/json.ts'
import { storable } from '../../model/storable.ts'
import { answerEvents, type Question, questionsOf } from '../shared/gemini-answers.ts'

const ANSWERED = 'User has provided the following answers:'
/** The client allows four questions, each with four short options. */
const MOST = 8
const LABEL_CHARS = 500

export function keptQuestions(args: Json): Question[] {
  const kept = (text: string): string => storable(text, LABEL_CHARS)
  return questionsOf(args)
    .slice(0, MOST)
    .map(({ header, labels, multiple }) => ({
      header: kept(header),
      labels: labels.slice(0, MOST).map(kept),
      multiple,
    }))
}

/** Each answer begins a line with its question's header, and one that was skipped has no line. */
export function answersIn(display: unknown, questions: Question[]): SessionEvent[] {
  const text = string(display) ?? string(object(display).text)
  if (!text?.startsWith(ANSWERED)) return []
  let from = 0
  const found = questions.flatMap((question, index) => {
    const mark = `\n**${question.header || `Question ${index + 1}`}**: `
    const at = text.indexOf(mark, from)
    if (at < 0) return []
    from = at + mark.length
    return { question, at, from }
  })
  return found.flatMap(({ question, from }, index) => answerEvents(question, text.slice(from, found[index + 1]?.at)))
}
