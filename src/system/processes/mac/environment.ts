// `ps -E` prints the environment straight after the arguments, with spaces between, and an argument or a value may look
// like `NAME=value` too. xnu leaves it out for the system's own programs, and a changed title hides it.
import { statOf } from '../../files.ts'

/** Where the environment begins in such a text: no earlier than `from`, and no later than `to`. */
export interface Boundary {
  from: number
  to: number
}

const ENTRY = / (?=[A-Za-z_][^\s=/]*=)/
/** Every login has these. So one that is there just once is in the environment, if the others are there too. */
const ALWAYS_SET = ['HOME', 'PATH', 'USER', 'SHELL']

export function boundaryOf(text: string): Boundary {
  const from = text.search(ENTRY)
  if (from < 0) return { from: text.length, to: text.length }
  const places = ALWAYS_SET.map((name) => [text.indexOf(` ${name}=`), text.lastIndexOf(` ${name}=`)] as const)
  const isShown = places.every(([first]) => first >= 0)
  return { from, to: isShown ? Math.min(...places.map(([, last]) => last)) : text.length }
}

/** Whether some process surely has this `NAME=value` in its environment. */
export type IsSet = (entry: string) => boolean

/**
 * Where the arguments end, if the entries in doubt show it. A setting in small letters straight after a flag is that
 * flag's, as in `-c model=o3`. A single word in capitals is a variable, or else the harmless end of a prompt.
 */
export function endOfArguments(text: string, { from, to }: Boundary, isSet: IsSet): number | undefined {
  let end = from
  const entries = text.slice(from, to).split(ENTRY).slice(1)
  while (entries[0] && /^[\w.-]*[a-z][\w.-]*=/.test(entries[0]) && / -[\w-]+$/.test(text.slice(0, end))) {
    if (isSet(entries[0])) break
    end += ` ${entries.shift()}`.length
  }
  const isVariable = (entry: string): boolean => {
    const name = ` ${entry.slice(0, entry.indexOf('=') + 1)}`
    return text.indexOf(name) === text.lastIndexOf(name) && (/^[A-Z_][A-Z\d_]*=\S*$/.test(entry) || isSet(entry))
  }
  return entries.length === 0 || (to < text.length && entries.every(isVariable)) ? end : undefined
}

/** Whether an argument may pass for one of these variables. */
export function isInDoubt(text: string, { from, to }: Boundary, names: string[], isSet: IsSet): boolean {
  const entries = text.slice(from, to).split(ENTRY)
  return entries.some((entry) => names.some((name) => entry.startsWith(`${name}=`)) && !isSet(entry))
}

/** None at all if one of them is there twice, as inside another's value: half an answer would mislead. */
export function variablesIn(environment: string, names: string[]): Record<string, string> {
  const entries = environment.split(ENTRY)
  const found: Record<string, string> = {}
  for (const name of names) {
    const values = entries.flatMap((entry, index) => {
      if (!entry.startsWith(`${name}=`)) return []
      const value = entry.slice(name.length + 1)
      // A folder may be called `a b=c`.
      const next = entries[index + 1] ?? ''
      const goesOn = value.startsWith('/') && /^[^=]*[a-z]/.test(next) && !statOf(value) && statOf(`${value} ${next}`)
      return goesOn ? `${value} ${next}` : value
    })
    if (new Set(values).size > 1) return {}
    if (values[0] !== undefined) found[name] = values[0]
  }
  return found
}
