// What the person said in a dialog. Newer versions record it in fields, and all of them in the call's result.
import type { SessionEvent } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { LIMITS } from '../../model/limits.ts'
import { storable } from '../../model/secrets.ts'

/** The fields of a form, each with the values that need no typing. */
export type Form = [name: string, offered: string[]][]

const FORM_VALUES = 32
const REFUSED = 'The user rejected this tool call. User feedback: '
const SELECTED = 'User selected: '
const RESPONDED = 'User responded:'
const PLAN_REFUSED = 'Plan not approved. User feedback:'
const PLAN_ADVICE = '\n\nPlease update the plan based on this feedback'
/** Autopilot's answer, and Copilot's for a plan refused with no words. */
const STOCK_ANSWER = /^(?:The user is not available to respond|User requested changes but did not provide specific)/

export function formOf(schema: unknown): Form {
  const fields = Object.entries(object(object(schema).properties)).slice(0, FORM_VALUES)
  return fields.map(([name, field]) => [short(name), offeredBy(object(field)).slice(0, FORM_VALUES).map(short)])
}

/** From `permission.completed`. */
export function wordsOfDecision({ result, decisionSource = 'human_response' }: Json): SessionEvent[] {
  return decisionSource === 'human_response' ? typed(object(result).feedback) : []
}

/** From `human_response.recorded`, which a program that hosts Copilot can cause too. */
export function wordsOfResponse({ actor, response }: Json): SessionEvent[] {
  const { content, requestedSchema, answer, wasFreeform, feedback } = object(response)
  if (actor === 'host_automation') return []
  const form = formOf(requestedSchema)
  const values = Object.entries(object(content)).flatMap(([name, value]) =>
    [value].flat().flatMap((each) => filledIn(form, name, String(each))),
  )
  return [...values, ...(wasFreeform === false ? picked(answer) : typed(answer)), ...typed(feedback)]
}

/** From the error of any call. */
export function wordsOfRefusal(message: string): SessionEvent[] {
  return message.startsWith(REFUSED) ? typed(message.slice(REFUSED.length)) : []
}

/** From the result of `ask_user` or `exit_plan_mode`. */
export function wordsOfResult({ content, detailedContent }: Json, form: Form): SessionEvent[] {
  const text = string(content) ?? ''
  if (text.startsWith(SELECTED)) return picked(text.slice(SELECTED.length))
  if (text.startsWith(PLAN_REFUSED)) {
    const end = text.lastIndexOf(PLAN_ADVICE)
    return typed(text.slice(PLAN_REFUSED.length, end < 0 ? undefined : end))
  }
  if (!text.startsWith(RESPONDED)) return []
  if (form.length === 0) return typed(text.slice(RESPONDED.length))
  const values = valuesIn(string(detailedContent) ?? '', form)
  if (values.length === 0) values.push([form[0]?.[0] ?? '', text.slice(RESPONDED.length).trim()])
  return values.flatMap(([name, value]) => filledIn(form, name, value))
}

/** Each field begins a line with its name, and its value may go on for more. */
function valuesIn(text: string, form: Form): [name: string, value: string][] {
  const values: [string, string][] = []
  for (const line of text.split('\n')) {
    const [name] = form.find(([each]) => line.startsWith(`${each}: `)) ?? []
    const last = values.at(-1)
    if (name !== undefined) values.push([name, line.slice(name.length + 2)])
    else if (last) last[1] += `\n${line}`
  }
  return values
}

function filledIn(form: Form, name: string, value: string): SessionEvent[] {
  const [, offered = []] = form.find(([each]) => each === short(name)) ?? []
  const isOffered = (text: string): boolean => offered.includes(short(text))
  return isOffered(value) || value.split(', ').every(isOffered) ? picked(value) : typed(value)
}

function offeredBy(field: Json): string[] {
  const choices = field.type === 'array' ? object(field.items) : field
  const named = [...objects(choices.oneOf), ...objects(choices.anyOf)].map((choice) => choice.const)
  const values = [field.type === 'boolean' ? [true, false] : [], field.default ?? [], choices.enum ?? [], named]
  return values.flat().flatMap((value) => (typeof value === 'object' ? [] : String(value)))
}

function short(text: string): string {
  return storable(text, LIMITS.detailChars)
}

function typed(value: unknown): SessionEvent[] {
  const text = string(value)?.trim()
  return text && !STOCK_ANSWER.test(text) ? [{ type: 'prompt', text, inDialog: true }] : []
}

function picked(value: unknown): SessionEvent[] {
  const text = string(value)
  return text ? [{ type: 'note', subkind: 'choice', text }] : []
}
