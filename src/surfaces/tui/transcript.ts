// A conversation as lines to scroll through. Only what is on screen is wrapped, so its length does not matter.

import { shortened } from '../../model/paths.ts'
import { highlightsIn, type Range } from '../../model/search/snippet.ts'
import { folded } from '../../model/search/words.ts'
import type { Message, Session } from '../../model/session.ts'
import { inert } from '../../model/text.ts'
import { wrapped } from '../../ui/terminal/spans.ts'

export interface Line {
  /** In the margin, on the first line of a message. */
  speaker: string
  kind: Message['kind']
  /** The index of the message that it is from. */
  message: number
  text: string
}

/** A line, and one of the rows that it wraps to. */
export interface Place {
  line: number
  row: number
}

/** Lines, as a pane of some width shows them. */
export interface Page {
  lines: Line[]
  width: number
}

export const START: Place = { line: 0, row: 0 }
/** A longer line is taken as several, broken at a space where there is one. */
const PIECES = /[^\n]{1,2000}(?= |$)|[^\n]{1,2000}/gmu

export function linesOf(messages: Message[], { client, cwd }: Pick<Session, 'client' | 'cwd'>): Line[] {
  return messages.flatMap(({ kind, text, subagent, result }, index) => {
    const speakers = {
      prompt: subagent ? 'task' : 'you',
      reply: subagent ? 'agent' : client,
      command: result === 'failed' ? '$ ✗' : '$',
      file: 'wrote',
      note: 'note',
    }
    const plain = inert(kind === 'file' ? shortened(cwd, text) : text).replaceAll('\t', '  ')
    const lines = (plain.normalize().match(PIECES) ?? []).map(
      (piece, at): Line => ({ speaker: at === 0 ? speakers[kind] : '', kind, message: index, text: piece }),
    )
    return kind === 'prompt' && !subagent && index > 0
      ? [{ speaker: '', kind, message: index, text: '' }, ...lines]
      : lines
  })
}

const rowsOf = ({ lines, width }: Page, line: number): Range[] => wrapped(lines[line]?.text ?? '', width)

export function moved(page: Page, from: Place, by: number): Place {
  let { line, row } = { line: from.line, row: from.row + by }
  while (row < 0 && line > 0) row += rowsOf(page, --line).length
  while (line < page.lines.length - 1 && row >= rowsOf(page, line).length) row -= rowsOf(page, line++).length
  return { line, row: Math.max(0, Math.min(row, rowsOf(page, line).length - 1)) }
}

/** The place from which `height` rows reach the end. */
export function lastPlace(page: Page, height: number): Place {
  const line = Math.max(0, page.lines.length - 1)
  return moved(page, { line, row: rowsOf(page, line).length - 1 }, 1 - Math.max(1, height))
}

export const compare = (a: Place, b: Place): number => a.line - b.line || a.row - b.row

function matchesIn(page: Page, line: number, needles: string[]): Place[] {
  const starts = highlightsIn(page.lines[line]?.text ?? '', needles).map(([start]) => start)
  if (starts.length === 0) return []
  return rowsOf(page, line).flatMap(([from, to], row) =>
    starts.some((at) => at >= from && at < to) ? { line, row } : [],
  )
}

/** The first of the lines that have the most of the needles. */
export function bestMatch(page: Page, needles: string[]): Place | undefined {
  let [best, most] = [undefined as Place | undefined, 0]
  for (let line = 0; line < page.lines.length && most < needles.length; line++) {
    const text = folded(page.lines[line]?.text ?? '')
    const present = needles.filter((needle) => text.includes(needle))
    const [place] = present.length > most ? matchesIn(page, line, present) : []
    if (place) [best, most] = [place, present.length]
  }
  return best
}

/** Goes round at either end. */
export function nextMatch(page: Page, needles: string[], from: Place, by: 1 | -1): Place | undefined {
  const count = page.lines.length
  for (let step = 0; step <= count && count > 0; step++) {
    const places = matchesIn(page, (from.line + by * step + count) % count, needles)
    const ahead = step === 0 ? places.filter((place) => compare(place, from) * by > 0) : places
    if (ahead.length > 0) return ahead.at(by > 0 ? 0 : -1)
  }
  return undefined
}
