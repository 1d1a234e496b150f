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

/** Whether all that may be on either side is single words that set variables which `own` has too, and only there. */
export function isAllEnvironment(text: string, { from, to }: Boundary, own: NodeJS.ProcessEnv): boolean {
  const isVariable = (word: string): boolean => {
    const name = /^(\w+)=/.exec(word)?.[1]
    return !!name && name in own && text.indexOf(` ${name}=`) === text.lastIndexOf(` ${name}=`)
  }
  return (
    from === to ||
    (to < text.length &&
      text
        .slice(from + 1, to)
        .split(' ')
        .every(isVariable))
  )
}

/** None at all if one of them is there twice, as inside another's value: half an answer would mislead. */
export function variablesIn(environment: string, names: string[]): Record<string, string> {
  const entries = environment.split(ENTRY)
  const found: Record<string, string> = {}
  for (const name of names) {
    const values = entries.flatMap((entry, index) => {
      if (!entry.startsWith(`${name}=`)) return []
      const value = entry.slice(name.length + 1)
      const longer = `${value} ${entries[index + 1]}`
      return value.startsWith('/') && index + 1 < entries.length && !statOf(value) && statOf(longer) ? longer : value
    })
    if (new Set(values).size > 1) return {}
    if (values[0] !== undefined) found[name] = values[0]
  }
  return found
}
