// Clients' records drift between versions, so every field is read through these and none is trusted.
import { LIMITS } from './limits.ts'

export type Json = { readonly [key: string]: unknown }

const NOTHING: Json = Object.freeze({})

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function object(value: unknown): Json {
  return isObject(value) ? value : NOTHING
}

export function objects(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

/** A string that is not empty. */
export function string(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

export function number(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined
}

/** The year 2100. A later time is damage, and would keep its session the newest for good. */
const LATEST_TIME = 4_102_444_800_000

/** Epoch milliseconds from an ISO date or a number of milliseconds. */
export function time(value: unknown): number | undefined {
  const at = typeof value === 'string' ? Date.parse(value) : typeof value === 'number' ? new Date(value).getTime() : 0
  return at > 0 && at < LATEST_TIME ? at : undefined
}

export function parseObject(text: string | undefined): Json | undefined {
  if (text && text.length > 2 * LIMITS.containers && isTooIntricate(text)) return undefined
  try {
    const value: unknown = JSON.parse(text ?? '')
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Two brackets take up to a hundred bytes once parsed, so a line within its limit could still take gigabytes. */
function isTooIntricate(text: string): boolean {
  for (let [at, containers] = [0, 0]; at < text.length; at++) {
    const char = text[at]
    if (char === '"') at = endOfString(text, at)
    else if ((char === '[' || char === '{') && ++containers > LIMITS.containers) return true
  }
  return false
}

function endOfString(text: string, start: number): number {
  let end = text.indexOf('"', start + 1)
  while (end > 0 && isEscaped(text, end)) end = text.indexOf('"', end + 1)
  return end < 0 ? text.length : end
}

function isEscaped(text: string, at: number): boolean {
  let slashes = 0
  while (text[at - slashes - 1] === '\\') slashes++
  return slashes % 2 === 1
}

/** For a key that may be any word, such as `constructor`, which must not find what every object inherits. */
export function ownValue<Value>(byKey: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(byKey, key) ? byKey[key] : undefined
}
