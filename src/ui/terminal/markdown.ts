// Markdown as rows of a terminal. It loads the parser and the highlighter, so import it only when it is needed.
// The layout is the same with colour and without.
import {
  type Block,
  type Find,
  type Item,
  linesOfRuns,
  plainRuns,
  type Run,
  textOfRuns,
  withMatches,
} from '../markdown/blocks.ts'
import { highlighted } from '../markdown/highlight.ts'
import { tableRows } from './markdown-table.ts'
import { spaces, widthOfRuns, withoutTabs, wrappedRuns } from './runs.ts'

export { parseMarkdown } from '../markdown/parse.ts'

export interface Layout {
  width: number
  /** For printing: code and addresses are left whole, so that they can be copied. Otherwise every row fits. */
  isPrinted: boolean
  /** False spares the time that highlighting takes. */
  hasColour: boolean
  find?: Find | undefined
}

export interface MarkdownRow {
  runs: Run[]
  /** A line of printed code, before which nothing may stand. */
  isBare?: boolean
}

const LEAST_TEXT = 8
const RULE_COLUMNS = 40
const BLANK: MarkdownRow = { runs: [] }

const faint = (text: string): Run[] => plainRuns(text, 'faint')
const strong = (runs: Run[]): Run[] => runs.map((run) => ({ ...run, styles: [...run.styles, 'strong'] }))
const rowsOf = (rows: Run[][]): MarkdownRow[] => rows.map((runs) => ({ runs }))

export function markdownRows(blocks: Block[], layout: Layout, isTight = false): MarkdownRow[] {
  return blocks.flatMap((block, index) => {
    const isApart = !isTight || [block, blocks[index - 1]].some((each) => each?.type === 'code' || each?.type === 'table')
    return [...(index > 0 && isApart ? [BLANK] : []), ...blockRows(block, layout)]
  })
}

function blockRows(block: Block, layout: Layout): MarkdownRow[] {
  const { width, isPrinted, find } = layout
  const inline = (runs: Run[]): Run[] => withMatches(withoutTabs(spelledOut(runs)), find)
  switch (block.type) {
    case 'paragraph':
      return rowsOf(wrappedRuns(inline(block.runs), width, isPrinted))
    case 'heading': {
      const rows = wrappedRuns(strong(inline(block.runs)), width)
      const line = (block.depth === 1 ? '═' : '─').repeat(Math.max(...rows.map(widthOfRuns)))
      return rowsOf(block.depth <= 2 ? [...rows, faint(line)] : rows)
    }
    case 'code':
      return codeRows(block, layout)
    case 'quote':
      return beside(faint('▎ '), faint('▎ '), layout, (inner) => markdownRows(block.blocks, inner))
    case 'list':
      return listRows(block.items, block.isLoose, layout)
    case 'table': {
      const cells = block.rows.map((row, index) => row.map((cell) => inline(index === 0 ? strong(cell) : cell)))
      return rowsOf(tableRows(cells, block.align, width))
    }
    case 'footnote':
      return hanging(`[${block.label}] `, layout, (inner) => markdownRows(block.blocks, inner))
    case 'rule':
      return rowsOf([faint('─'.repeat(Math.min(width, RULE_COLUMNS)))])
  }
}

/** Adds what a terminal cannot show by style alone: a link's address, and that words were struck out. */
function spelledOut(runs: Run[]): Run[] {
  const isStruck = (run: Run | undefined): boolean => run?.styles.includes('delete') ?? false
  let words = ''
  return runs.flatMap((run, index) => {
    const [before, after] = [runs[index - 1], runs[index + 1]]
    words = run.link === before?.link ? words + run.text : run.text
    const isNamed = run.link && run.link !== after?.link && !['', 'http://', 'mailto:'].some((lead) => lead + words === run.link)
    return [
      ...(isStruck(run) && !isStruck(before) ? faint('~~') : []),
      run,
      ...(isNamed ? faint(` (${run.link})`) : []),
      ...(isStruck(run) && !isStruck(after) ? faint('~~') : []),
    ]
  })
}

/** The picker lays a block out again at each key. */
const colours = new WeakMap<Block, Run[]>()

function codeRows(block: Extract<Block, { type: 'code' }>, layout: Layout): MarkdownRow[] {
  const { text, language, label } = block
  let runs = plainRuns(text)
  if (layout.hasColour) {
    runs = colours.get(block) ?? highlighted(text, language) ?? plainRuns(text, 'code')
    colours.set(block, runs)
  }
  const name = label ? rowsOf(wrappedRuns(faint(label), layout.width)) : []
  if (layout.isPrinted) return [...name, ...linesOfRuns(runs).map((line) => ({ runs: line, isBare: true }))]
  const marked = withMatches(withoutTabs(runs), layout.find)
  return [...name, ...beside(faint('│ '), faint('│ '), layout, ({ width }) => rowsOf(wrappedRuns(marked, width)))]
}

function listRows(items: Item[], isLoose: boolean, layout: Layout): MarkdownRow[] {
  const digits = Math.max(...items.map(({ number }) => `${number ?? ''}`.length))
  return items.flatMap(({ number, checked, blocks }, index) => {
    const box = checked === null ? '' : checked ? '[x] ' : '[ ] '
    const marker = number === null ? box || '• ' : `${`${number}`.padStart(digits)}. ${box}`
    const rows = hanging(marker, layout, (inner) => markdownRows(blocks, inner, !isLoose))
    // Code that ends an item is set apart from the next.
    const isApart = isLoose || items[index - 1]?.blocks.at(-1)?.type === 'code'
    return index > 0 && isApart ? [BLANK, ...rows] : rows
  })
}

type Draw = (layout: Layout) => MarkdownRow[]

function hanging(marker: string, layout: Layout, draw: Draw): MarkdownRow[] {
  const first = plainRuns(marker)
  return beside(first, spaces(widthOfRuns(first)), layout, draw)
}

/** What `draw` gives, with `first` before its first row and `rest` before the others. */
function beside(first: Run[], rest: Run[], layout: Layout, draw: Draw): MarkdownRow[] {
  const width = layout.width - widthOfRuns(first)
  const trimmed = (lead: Run[]): Run[] => lead.map((run) => ({ ...run, text: run.text.trimEnd() }))
  // With no room left to indent, the marker takes a row of its own.
  if (width < LEAST_TEXT) return [...rowsOf(wrappedRuns(trimmed(first), layout.width)), ...draw(layout)]
  const rows = draw({ ...layout, width })
  return (rows[0] && !rows[0].isBare ? rows : [BLANK, ...rows]).map((row, index) => {
    const lead = index === 0 ? first : rest
    return row.isBare ? row : { runs: textOfRuns(row.runs) ? [...lead, ...row.runs] : trimmed(lead) }
  })
}
