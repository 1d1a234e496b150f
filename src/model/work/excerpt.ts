// What is kept of a failed command's output.
import { LIMITS } from '../limits.ts'
import { storable } from '../secrets.ts'
import { inert } from '../text.ts'

export function excerptOf(output: string): string {
  return storable(inert(output).trim(), LIMITS.outputChars)
}
