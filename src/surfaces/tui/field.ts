// One line of text being typed.
import { LIMITS } from '../../model/limits.ts'
import { graphemes } from '../../ui/terminal/columns.ts'

/** The cursor stands between the two. */
export interface Field {
  before: string
  after: string
}

export const EMPTY: Field = { before: '', after: '' }

export const textOf = ({ before, after }: Field): string => before + after

/** Undefined when the text would be too long. */
export function typed(field: Field, text: string): Field | undefined {
  if (textOf(field).length + text.length > LIMITS.queryChars) return undefined
  return { ...field, before: field.before + text }
}

/** Undefined for a key that does not edit. */
export function edited({ before, after }: Field, key: string): Field | undefined {
  const text = before + after
  const cursorAt = (at: number): Field => ({ before: text.slice(0, at), after: text.slice(at) })
  const left = before.length - (graphemes(before).at(-1)?.length ?? 0)
  const right = before.length + (graphemes(after)[0]?.length ?? 0)
  const wordLeft = before.trimEnd().search(/\S*$/)
  switch (key) {
    case 'left':
      return cursorAt(left)
    case 'right':
      return cursorAt(right)
    case 'ctrl-left':
    case 'alt-left':
    case 'alt-b':
      return cursorAt(wordLeft)
    case 'ctrl-right':
    case 'alt-right':
    case 'alt-f':
      return cursorAt(text.length - after.replace(/^\s*\S*/, '').length)
    case 'home':
    case 'ctrl-a':
      return cursorAt(0)
    case 'end':
    case 'ctrl-e':
      return cursorAt(text.length)
    case 'backspace':
      return { before: text.slice(0, left), after }
    case 'delete':
    case 'ctrl-d':
      return { before, after: text.slice(right) }
    case 'ctrl-w':
    case 'alt-backspace':
      return { before: text.slice(0, wordLeft), after }
    case 'ctrl-u':
      return { before: '', after }
    default:
      return undefined
  }
}
