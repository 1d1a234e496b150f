// The results of calls, which only the chat store has.
import { type Json, object, objects, string } from '../../model/json.ts'
import type { Say } from '../client.ts'
import { textOf } from '../shared/records.ts'

export const ANSWERS = 'User questions responses:'
const FAILURE = /^(?:Error\b|Rejected\b|No changes to the file were made)/
const PICKED = /^Selected option\(s\) ([^\n]*?)(?:, freeform: |$)/

const resultsOf = ({ role, content }: Json): Json[] => (role === 'tool' ? objects(content) : [])

export function failedCalls(message: Json): unknown[] {
  const isError = object(object(object(message.providerOptions).cursor).highLevelToolCallResult).isError === true
  return resultsOf(message).flatMap((block) =>
    isError || block.isError === true || FAILURE.test(textOf(block.result)) ? (string(block.toolCallId) ?? []) : [],
  )
}

/** The typed ones. An option that was picked is named only by its id. */
export function readAnswers(message: Json, say: Say): void {
  for (const { toolName, result } of resultsOf(message)) {
    const [lead, ...answers] = toolName === 'AskQuestion' ? textOf(result).split(/\nQuestion [^\n:]{1,200}: /) : []
    for (const answer of lead === ANSWERS ? answers : []) {
      const text = answer.trim().replace(PICKED, '')
      if (text && text !== 'No answer provided') say({ type: 'prompt', text, inDialog: true })
    }
  }
}
