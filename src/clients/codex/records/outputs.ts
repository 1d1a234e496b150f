// What a command's result says, in each wrapping that Codex has put around the output.
import { type Json, number, object, parseObject } from '../../../model/json.ts'
import type { CommandResult } from '../../../model/work/work.ts'
import { resultOfExit } from '../../shared/exit-codes.ts'

export interface Printed {
  /** Absent where the text does not tell. */
  result?: CommandResult
  exitCode?: number | undefined
  output: string
  /** It still runs, and `write_stdin` polls it by this number. */
  session?: number | undefined
}

const HEADER =
  /^(?:Command: [\s\S]*?\n(?=Chunk ID: |Wall time: ))?((?:(?:Chunk ID|Exit code|Wall time|Original token count|Total output lines): .*\n|(?:Process|Warning:) .*\n)+)Output:\n?/
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m
const SESSION = /^Process running with session ID (\d+)/m
const TIMED_OUT = /^command timed out/
const ABORTED = /^(?:Wall time: .*\n)?aborted/
const REJECTED = /^.{0,40}rejected(?: by|:)|^(?:approval policy is|Command blocked by|failed to parse function arg)/i
const NOT_STARTED = /^exec_command failed\b/
const SANDBOXED = /^failed in sandbox[^:]*: /

export function printedIn(text: string): Printed {
  const [whole, header] = HEADER.exec(text) ?? []
  if (whole && header) {
    const [code, session] = [EXIT_CODE, SESSION].map((pattern) => pattern.exec(header)?.[1])
    if (code || session) return exited(code ? Number(code) : undefined, text.slice(whole.length), Number(session))
  }
  const envelope = text.startsWith('{"') ? parseObject(text) : undefined
  if (typeof envelope?.output === 'string') {
    const { output, exit_code, metadata, session_id } = envelope
    return exited(number(exit_code ?? object(metadata).exit_code), output, session_id)
  }
  if (ABORTED.test(text) || TIMED_OUT.test(text)) return { result: 'unfinished', output: text }
  if (NOT_STARTED.test(text)) return notStarted(text)
  if (REJECTED.test(text)) return { result: 'refused', output: text }
  if (SANDBOXED.test(text) || text.startsWith('execution error: '))
    return { result: 'failed', output: text.replace(SANDBOXED, '') }
  return { output: text.slice(whole?.length) }
}

export function exited(exitCode: number | undefined, output: string, session?: unknown): Printed {
  if (exitCode === undefined) return number(session) === undefined ? { output } : running(output, Number(session))
  return { result: exitCode !== 0 && TIMED_OUT.test(output) ? 'unfinished' : resultOfExit(exitCode), exitCode, output }
}

const running = (output: string, session: number): Printed => ({ result: 'unfinished', output, session })

/** The error is Rust's debug form. A command that the sandbox stopped did run, and its output is quoted in it. */
function notStarted(text: string): Printed {
  const error = text.slice(Math.max(0, text.search(/: (?:CreateProcess|SandboxDenied) \{/)))
  if (/^: CreateProcess \{ message: "Rejected\(|rejected by user/.test(error.slice(0, 80)))
    return { result: 'refused', output: text }
  const inner = error.startsWith(': CreateProcess') ? (quotedAfter('message: ', error) ?? error) : error
  const code = /\bexit_code: (-?\d+)/.exec(inner)?.[1]
  const output = quotedAfter('aggregated_output: StreamOutput { text: ', inner) ?? text
  return code ? exited(Number(code), output) : { result: 'failed', output }
}

const ESCAPES: Json = { n: '\n', r: '\r', t: '\t', 0: '\0' }

function quotedAfter(label: string, text: string): string | undefined {
  const start = text.indexOf(`${label}"`) + label.length + 1
  if (start <= label.length) return undefined
  let end = start
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1
  return text
    .slice(start, end)
    .replace(/\\(?:u\{([\da-f]{1,5})\}|(.))/g, (_, point: string | undefined, char: string) =>
      point ? String.fromCodePoint(Number.parseInt(point, 16)) : String(ESCAPES[char] ?? char),
    )
}
