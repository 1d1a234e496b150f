// Styled text on a terminal: wrapped into rows, and painted. This file loads no parser.
import type { Range } from '../../model/search/snippet.ts'
import { linesOfRuns, plainRuns, type Run, runsWithin, type Style, textOfRuns } from '../markdown/blocks.ts'
import { widthOf } from './columns.ts'
import type { Paint, Palette } from './palette.ts'
import { type Span, wrapped } from './spans.ts'

/** A longer line is taken as several, broken at a space where there is one: measuring it takes time by the square. */
const PIECES = /[^\n]{1,2000}(?= |$)|[^\n]{1,2000}/gmu

/** Its lines that are not empty, and the pieces of a very long one. */
export const piecesOf = (text: string): Range[] =>
  Array.from(text.matchAll(PIECES), ({ 0: piece, index }) => [index, index + piece.length])

export const spaces = (count: number): Run[] => (count > 0 ? plainRuns(' '.repeat(count)) : [])

export const withoutTabs = (runs: Run[]): Run[] =>
  runs.map((run) => (run.text.includes('\t') ? { ...run, text: run.text.replaceAll('\t', '    ') } : run))

export const widthOfRuns = (runs: Run[]): number =>
  (textOfRuns(runs).match(PIECES) ?? []).reduce((sum, piece) => sum + widthOf(piece), 0)

/** A row for each line, or several. With `keepsAddresses`, a row that would end inside one goes on past `width`. */
export function wrappedRuns(runs: Run[], width: number, keepsAddresses = false): Run[][] {
  return linesOfRuns(runs).flatMap((line) => {
    const text = textOfRuns(line)
    if (2 * text.length <= width) return [line]
    const rows = piecesOf(text).flatMap(([start, end]): Range[] =>
      widthOf(text.slice(start, end)) <= width
        ? [[start, end]]
        : wrapped(text.slice(start, end), width).map(([from, to]) => [start + from, start + to]),
    )
    const kept = keepsAddresses ? joinedAtAddresses(rows, text) : rows
    return runsWithin(
      line,
      kept.map(([from, to]) => [from, from + text.slice(from, to).trimEnd().length]),
    )
  })
}

/** The terminal wraps those by itself, and so they can still be clicked and copied. */
function joinedAtAddresses(rows: Range[], text: string): Range[] {
  const addresses = text.matchAll(/https?:\/\/[!-~]+/g)
  let address = addresses.next().value
  const joined: Range[] = []
  for (const [from, to] of rows) {
    while (address && address.index + address[0].length <= from) address = addresses.next().value
    const last = joined.at(-1)
    if (last && address && address.index < from) last[1] = to
    else joined.push([from, to])
  }
  return joined
}

const PAINTS: Record<Style, keyof Palette> = {
  ...{ strong: 'bold', emphasis: 'italic', delete: 'dim', code: 'cyan', footnote: 'dim', faint: 'dim' },
  ...{ keyword: 'magenta', string: 'green', number: 'yellow', comment: 'dim', name: 'blue', type: 'cyan' },
  ...{ added: 'green', removed: 'red' },
}

/** `plain` paints those that have no style. */
export function spansOfRuns(runs: Run[], palette: Palette, plain?: Paint): Span[] {
  return runs.map(({ text, styles, link, match }) => {
    if (match) return [text, palette.match]
    const paints = [...styles.map((style) => palette[PAINTS[style]]), ...(link ? [palette.underline] : [])]
    return [text, paints.length > 0 ? (given) => paints.reduce((painted, paint) => paint(painted), given) : plain]
  })
}

/** As a line to print. Runs are inert already, and code keeps its tabs. */
export const lineOfRuns = (runs: Run[], palette: Palette): string =>
  spansOfRuns(runs, palette)
    .map(([text, paint = String]) => paint(text))
    .join('')
