// The validators that the config is declared with. Each reads one value, or says what it should have been.
import { Failure } from './errors.ts'
import { isObject } from './json.ts'

export type Setting<Value> = (given: unknown, name: string) => Value

/** The values that a section's settings give. */
export type Values<Shape extends Record<string, Setting<unknown>>> = { [Key in keyof Shape]: ReturnType<Shape[Key]> }

/** `read` gives undefined for a value that is not `expected`. */
export function setting<Value>(expected: string, read: (given: unknown) => Value | undefined): Setting<Value> {
  return (given, name) => {
    const value = read(given)
    if (value !== undefined) return value
    const found = given === undefined ? 'is missing' : `cannot be ${JSON.stringify(given).slice(0, 60)}`
    throw new Failure(`"${name}" ${found}. Use ${expected}`)
  }
}

export const flag = setting('true or false', (given) => (typeof given === 'boolean' ? given : undefined))
export const text = setting('some text', (given) => (typeof given === 'string' && given.trim() ? given : undefined))

export function oneOf<const Name extends string>(names: readonly Name[]): Setting<Name> {
  return setting(`one of ${names.join(', ')}`, (given) => names.find((name) => name === given))
}

export function orElse<Value, const Fallback>(read: Setting<Value>, fallback: Fallback): Setting<Value | Fallback> {
  return (given, name) => (given === undefined || given === null ? fallback : read(given, name))
}

export function listOf<Item>(read: Setting<Item>): Setting<readonly Item[]> {
  const list = setting('a list in [brackets]', (given): unknown[] | undefined =>
    Array.isArray(given) ? given : undefined,
  )
  return (given, name) => list(given, name).map((item, index) => read(item, `${name}[${index}]`))
}

/** A key that is not known is refused: a misspelt one would otherwise do nothing, silently. */
export function section<Shape extends Record<string, Setting<unknown>>>(shape: Shape): Setting<Values<Shape>> {
  const object = setting('settings in {braces}', (given) => (isObject(given) ? given : undefined))
  return (given, name) => {
    const values = object(given ?? {}, name || 'the config')
    const within = (key: string): string => (name ? `${name}.${key}` : key)
    const unknown = Object.keys(values).find((key) => !Object.hasOwn(shape, key))
    if (unknown !== undefined) {
      throw new Failure(`there is no setting "${within(unknown)}". There are ${Object.keys(shape).join(', ')}`)
    }
    const entries = Object.entries(shape).map(([key, read]) => [key, read(values[key], within(key))])
    return Object.fromEntries(entries)
  }
}
