// A call's result, in any engine. A command that fails is a call that succeeds: its exit code is in the content.
import { isObject, type Json, objects, string } from '../../model/json.ts'
import { type CommandEnd, exited } from '../shared/commands.ts'

export interface CallResult {
  failed: boolean
  /** The record itself says that the call was not allowed. */
  isDenied?: boolean
  /** Texts, and the objects of tools that answer in JSON. */
  content: unknown[]
}

/** v1 has the number alone. */
const EXIT_STATUS = /^(?:exit (?:status|code): )?(-?\d+)$/
const V3_END = /\n+Exit Code: (-?\d+)\s*$/
const DENIED = /^Tool use was (?:denied|rejected)/
const CANCELLED = /^Tool use was cancelled/
const END_CHARS = 64

export function outputOf({ content }: CallResult): string {
  return content
    .flatMap((each) => (isObject(each) ? (printedBy(each) ?? JSON.stringify(each)) : (string(each) ?? [])))
    .join('\n')
}

function printedBy({ exit_status, stdout, stderr }: Json): string | undefined {
  return exit_status === undefined ? undefined : [stdout, stderr].filter(string).join('\n')
}

export function commandEnd(result: CallResult): CommandEnd {
  const text = outputOf(result)
  const status = string(objects(result.content)[0]?.exit_status)
  if (status) {
    const code = EXIT_STATUS.exec(status)?.[1]
    return code
      ? exited(Number(code), text)
      : { result: status.startsWith('signal') ? 'unfinished' : undefined, output: text }
  }
  const [end, code] = V3_END.exec(text.slice(-END_CHARS)) ?? []
  if (end) return exited(Number(code), text.slice(0, -end.length).replace(/^Output:\n?/, ''))
  if (result.isDenied || (result.failed && DENIED.test(text))) return { result: 'refused' }
  return { result: result.failed && CANCELLED.test(text) ? 'unfinished' : undefined, output: text }
}
