// The result of `run_shell_command`, out of the text that the model is sent. Its status says `success` for a command
// that failed, timed out or went to the background.
import { type Json, number, object, objects, string } from '../../model/json.ts'
import { type CommandEnd, exited } from './commands.ts'

export interface CallResult {
  /** `success`, `error` or `cancelled`. */
  status: unknown
  /** What the model was sent. */
  text: string | undefined
  /** What the user was shown. */
  display: unknown
}

const [UNTRUSTED, UNTRUSTED_END] = ['<untrusted_context>\n', '\n</untrusted_context>']
const DENIED = /^\[Operation Cancelled\] Reason: User (?:denied|did not allow|cancelled the operation)/
const STOPPED =
  /^Command (?:was (?:automatically )?cancelled|timed out)[^\n]*?(?:Below is the output before it[^\n]*\n|$)/
const BACKGROUND = /^(?:Command (?:moved to|is running in) background|Background (?:shell|command) started)/
const BLOCKED = /^Command (?:injection detected|rejected)/
/** The output comes after the command and its folder, or after a note that it was cut. */
const OUTPUT_START = /^(?:Output|Stdout): /m
/** Gemini CLI leaves out the fields that have no value, and Qwen Code may put advice after the last. */
const FIELDS =
  /(?:\nError: \(none\))?(?:\nExit Code: (-?\d+|\(none\)))?(?:\nSignal: (\S+))?(?:\nBackground PIDs: [^\n]*)?$/
const LAST_FIELD = '\nProcess Group PGID: '
const FIELDS_CHARS = 2000

export function shellEnd({ status, text: sent = '', display }: CallResult): CommandEnd {
  if (object(display).type === 'shell_result') return recordedEnd(object(display))
  const text = sent.startsWith(UNTRUSTED) ? sent.slice(UNTRUSTED.length).replace(UNTRUSTED_END, '') : sent
  const stopped = STOPPED.exec(text)?.[0]
  if (stopped) return { result: 'unfinished', output: text.slice(stopped.length) }
  if (status === 'cancelled') return { result: DENIED.test(text) ? 'refused' : 'unfinished' }
  if (BACKGROUND.test(text)) return { result: 'unfinished' }
  const ended = writtenEnd(text, display)
  if (ended) return ended
  // An error with no exit code is a rule's, a hook's or that of bad arguments. A setting can summarise any other text.
  return status === 'error' || BLOCKED.test(text) ? { result: 'refused' } : { result: undefined, output: text }
}

/** Newer versions of Qwen Code have fields for it. */
function recordedEnd({ exitCode, signal, outcome, output, error }: Json): CommandEnd {
  const [code, printed] = [number(exitCode), string(output)]
  if (signal || outcome === 'cancelled' || outcome === 'timed_out') return { result: 'unfinished', output: printed }
  if (code !== undefined) return exited(code, printed)
  return { result: outcome === 'failed' ? 'failed' : undefined, output: printed ?? string(error) }
}

function writtenEnd(text: string, display: unknown): CommandEnd | undefined {
  const start = OUTPUT_START.exec(text)
  const last = text.lastIndexOf(LAST_FIELD)
  if (last < 0 && start?.index !== 0) return undefined
  const body = text.slice(start ? start.index + start[0].length : 0, last < 0 ? undefined : last)
  const [fields = '', code, signal] = FIELDS.exec(body.slice(-FIELDS_CHARS)) ?? []
  const printed = body.slice(0, body.length - fields.length)
  // With exit code 0 there are no fields, so a command's own last line can pass for one.
  const line = `Exit Code: ${code}`
  const isPrinted = fields === `\n${line}` && timesAtEnd(line, textShown(display)) === timesAtEnd(line, body)
  if (isPrinted) return exited(0, body)
  const output = printed.replace(/^\(empty\)(?:\n|$)/, '').replace(/(^|\n)Stderr: (?:\(empty\))?/, '$1')
  if (code === '(none)' || (signal && signal !== '(none)' && signal !== '0')) return { result: 'unfinished', output }
  return exited(Number(code ?? 0), output)
}

/** Of a text, or of a terminal's rows of styled pieces. */
function textShown(shown: unknown): string {
  const rowOf = (pieces: unknown): string =>
    objects(pieces)
      .map(({ text }) => string(text) ?? '')
      .join('')
  return Array.isArray(shown) ? shown.map(rowOf).join('\n') : (string(shown) ?? '')
}

function timesAtEnd(line: string, text: string): number {
  const lines = text.trimEnd().slice(-FIELDS_CHARS).split('\n')
  return lines.length - 1 - lines.findLastIndex((each) => each.trimEnd() !== line)
}
