// A script is one call in the rollout, named after the first tool that it uses, however many it goes on to use.
import type { ToolCall } from '../../../model/activity.ts'
import { object, parseObject, string } from '../../../model/json.ts'
import { readEnd } from '../../../system/files.ts'

const TAIL_BYTES = 256 * 1024
const TOOL_USE = /\btools\.(?!update_plan)\w+\(/g
const LOOP = /\b(for|while)\s*\(|\.(map|flatMap|forEach)\(/

/** Whether an open call is a script that may use more than one tool. */
export function usesSeveralTools(rollout: string, { id }: ToolCall): boolean {
  const lines = readEnd(rollout, 'tail', TAIL_BYTES).split('\n')
  const line = lines.find((each) => each.includes(`"call_id":${JSON.stringify(id)}`))
  const { name, input } = object(parseObject(line)?.payload)
  // The text of a command or a patch may look like code.
  const code = (name === 'exec' && string(input)?.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g, '')) || ''
  return (code.match(TOOL_USE)?.length ?? 0) > 1 || LOOP.test(code)
}
