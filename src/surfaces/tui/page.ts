// A conversation as rows to scroll through. Only the messages that are looked at are drawn and wrapped, so its length
// does not matter.

import { highlightsIn, type Range } from '../../model/search/snippet.ts'
import type { Message, Session } from '../../model/session.ts'
import { isStep } from '../../model/speaker.ts'
import { widthOfRuns } from '../../ui/terminal/runs.ts'
import { wrapped } from '../../ui/terminal/spans.ts'
import { blankLine, type Line, linesOf, type Markdown } from './transcript.ts'

/** A place in the text, which holds at any width, give or take the rows of a table. */
export interface Place {
  message: number
  line: number
  at: number
}

/** A conversation, as a pane of some width shows it. */
export interface Page {
  messages: Message[]
  session: Pick<Session, 'client' | 'cwd'>
  width: number
  /** What is looked for. A failed command's output is shown only if it has one of them. */
  needles: string[]
  markdown?: Markdown | undefined
}

export const START: Place = { message: 0, line: 0, at: 0 }

export const compare = (a: Place, b: Place): number => a.message - b.message || a.line - b.line || a.at - b.at

const drawn = new WeakMap<Message, { width: number; sought: string; lines: Line[] }>()

/** At least one, if there is such a message. */
export function linesAt(page: Page, index: number): Line[] {
  const { messages, session, width, needles } = page
  const [before, message] = [messages[index - 1], messages[index]]
  if (!message) return []
  const { kind, at, subagent, output } = message
  const [known, sought] = [drawn.get(message), output ? needles.join('\n') : '']
  if (known?.width === width && known.sought === sought) return known.lines
  // The gap above a message depends on the kind of the one before it.
  const context = before ? [{ kind: before.kind, at: before.at, subagent: before.subagent, text: '' }] : []
  const lines = linesOf([...context, message], session, page).filter((line) => line.message === context.length)
  if (output && highlightsIn(output.normalize(), needles).length > 0) {
    const printed = linesOf([{ kind, at, subagent, text: output }], session)
    lines.push(...printed.map((line) => ({ ...line, speaker: line.speaker && 'output' })))
  }
  if (lines.length === 0) lines.push(blankLine(kind, context.length))
  drawn.set(message, { width, sought, lines })
  return lines
}

/** A message that has not changed stays the same object, so that it is not drawn or searched again. */
export function withUnchanged(messages: Message[], earlier: Message[]): Message[] {
  return messages.map((message, index) => {
    const old = earlier[index]
    const isSame = old && old.text === message.text && old.at === message.at && old.kind === message.kind
    return isSame && (!isStep(message) || JSON.stringify(old) === JSON.stringify(message)) ? old : message
  })
}

export function rowsAt(page: Page, { message, line }: Omit<Place, 'at'>): Range[] {
  const { text = '', lead = [] } = linesAt(page, message)[line] ?? {}
  return wrapped(text, page.width - widthOfRuns(lead))
}

/** Undefined past either end. */
export function lineBeside(page: Page, { message, line }: Place, by: 1 | -1): Place | undefined {
  if (linesAt(page, message)[line + by]) return { message, line: line + by, at: 0 }
  const { length } = linesAt(page, message + by)
  return length > 0 ? { message: message + by, line: by > 0 ? 0 : length - 1, at: 0 } : undefined
}

/** The start of the row that is `by` rows from the one with `from`. */
export function moved(page: Page, from: Place, by: number): Place {
  // A table has fewer lines in a wider pane.
  let place = { ...from, line: Math.max(0, Math.min(from.line, linesAt(page, from.message).length - 1)) }
  let rows = rowsAt(page, place)
  let row = by + rows.findLastIndex(([start]) => start <= from.at)
  while (row < 0 || row >= rows.length) {
    const next = lineBeside(page, place, row < 0 ? -1 : 1)
    if (!next) break
    const nextRows = rowsAt(page, next)
    row += row < 0 ? nextRows.length : -rows.length
    ;[place, rows] = [next, nextRows]
  }
  return { ...place, at: rows[Math.max(0, Math.min(row, rows.length - 1))]?.[0] ?? 0 }
}

/** The place from which `height` rows reach the end. */
export function lastPlace(page: Page, height: number): Place {
  const message = Math.max(0, page.messages.length - 1)
  const line = Math.max(0, linesAt(page, message).length - 1)
  return moved(page, { message, line, at: Number.POSITIVE_INFINITY }, 1 - Math.max(1, height))
}
