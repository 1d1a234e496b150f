// What calls of tools mean. pi's own never ask: questions come from extensions, which put the answer in `details`.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'

const ASKING_TOOL = /(?:^|_)ask(?:_|$)|question/i

export function commandRun(value: unknown): SessionEvent[] {
  const command = string(value)
  return command ? [{ type: 'commandRun', command }] : []
}

export function commandOf({ name, arguments: input }: Json): SessionEvent[] {
  return name === 'bash' || name === 'powershell' ? commandRun(object(input).command) : []
}

/** The file that the call writes if it succeeds. */
export function pathOf({ name, arguments: input }: Json): string | undefined {
  return name === 'edit' || name === 'write' ? string(object(input).path) : undefined
}

/** pi drops a leading @ and expands ~. */
export function fileWritten(path: string | undefined): SessionEvent[] {
  if (!path) return []
  const home = process.env.HOME ?? process.env.USERPROFILE ?? '~'
  return [{ type: 'fileWritten', path: path.replace(/^@/, '').replace(/^~(?=[/\\])/, () => home) }]
}

/** A tool such as `codemode` calls others, and only its result lists them. */
export function nestedWork({ nestedCalls }: Json): SessionEvent[] {
  return objects(object(nestedCalls).calls).flatMap((call) => [
    ...commandOf(call),
    ...fileWritten(call.status === 'ok' ? pathOf(call) : undefined),
  ])
}

export function answersIn({ toolName, details }: Json): SessionEvent[] {
  if (!details || !ASKING_TOOL.test(string(toolName) ?? '')) return []
  const { answers, response } = object(details)
  return [object(details), object(response), ...objects(answers)].flatMap(wordsOf)
}

/** pi's examples mark a typed answer with `wasCustom`, and the packages with a `kind`. */
function wordsOf(each: Json): SessionEvent[] {
  const answer = each.answer ?? each.text ?? each.label
  const isTyped = each.wasCustom === true || each.kind === 'custom' || each.kind === 'freeform'
  const picked = [isTyped ? [] : answer, each.selections, each.selected].flat().flatMap((text) => string(text) ?? [])
  const typed = [isTyped && answer, each.comment, each.notes].flatMap((text) => string(text) ?? [])
  return [
    ...picked.map((text): SessionEvent => ({ type: 'note', text })),
    ...typed.map((text): SessionEvent => ({ type: 'prompt', text, inDialog: true })),
  ]
}
