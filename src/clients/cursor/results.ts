// The results of calls, which only the chat store has.
import { type Json, object, objects, string } from '../../model/json.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'
import { textOf } from '../shared/records.ts'

export interface CallResult {
  /** It is known to have changed nothing. */
  failed: boolean
  text: string
}

const FAILURE = /^(?:Error\b|Rejected\b|No changes to the file were made)/
const EXITED = /^(?:Exit code: |Finished with exit code )(-?\d+)\.?\s*/
const [FENCED, FENCE_END] = [/^Command output[^\n]*:\n\n```\n?/, '\n```']

/** By their calls' ids. */
export function resultsIn({ role, content, providerOptions }: Json): [string, CallResult][] {
  const isError = object(object(object(providerOptions).cursor).highLevelToolCallResult).isError === true
  return (role === 'tool' ? objects(content) : []).flatMap((block): [string, CallResult][] => {
    const [id, text] = [string(block.toolCallId), textOf(block.result)]
    return id ? [[id, { failed: isError || block.isError === true || FAILURE.test(text), text }]] : []
  })
}

export function commandEnd({ text }: CallResult): CommandEnd {
  const [head, code] = EXITED.exec(text) ?? []
  if (!head) return text.startsWith('Rejected') ? { result: 'refused' } : { result: undefined, output: text }
  const rest = text.slice(head.length)
  const start = FENCED.exec(rest)?.[0].length
  if (!start) return exited(Number(code), rest.replace(/^stdout: ?/, '').replace(/\n\nstderr: ?/, '\n'))
  const end = rest.lastIndexOf(FENCE_END)
  return exited(Number(code), rest.slice(start, end < 0 ? undefined : end))
}
