// Markdown as lines of a terminal, for the caller to wrap. The layout is the same with colour and without.
// It loads the parser and the highlighter, so import it only when it is needed.
import { type Block, type Item, linesOfRuns, plainRuns, type Run } from '../markdown/blocks.ts'
import { highlighted } from '../markdown/highlight.ts'
import { tableRows } from './markdown-table.ts'
import { spaces, widthOfRuns, withoutTabs } from './runs.ts'

export { parseMarkdown } from '../markdown/parse.ts'

export interface Layout {
  width: number
  /** For printing: code is left bare, so that it can be copied. */
  isPrinted: boolean
  /** False spares the time that highlighting takes. */
  hasColour: boolean
}

export interface MarkdownLine {
  runs: Run[]
  /** What stands before its first row, such as a bullet, and before the rows that it wraps to. They are as wide. */
  lead: Run[]
  hang: Run[]
  /** Printed code, which must be neither indented nor wrapped. */
  isBare?: boolean
}

const LEAST_TEXT = 8
const WIDEST_MARKER = 24
const RULE_COLUMNS = 40

const lineOf = (runs: Run[]): MarkdownLine => ({ runs, lead: [], hang: [] })
const BLANK = lineOf([])

const faint = (text: string): Run[] => plainRuns(text, 'faint')
const strong = (runs: Run[]): Run[] => runs.map((run) => ({ ...run, styles: [...run.styles, 'strong'] }))
const inline = (runs: Run[]): Run[] => withoutTabs(spelledOut(runs))
const needsRoom = (block: Block | undefined): boolean => block?.type === 'code' || block?.type === 'table'

export function markdownLines(blocks: Block[], layout: Layout, isTight = false): MarkdownLine[] {
  return blocks.flatMap((block, index) => {
    const isApart = index > 0 && (!isTight || needsRoom(block) || needsRoom(blocks[index - 1]))
    return [...(isApart ? [BLANK] : []), ...blockLines(block, layout)]
  })
}

function blockLines(block: Block, layout: Layout): MarkdownLine[] {
  const rule = (stroke: string, length: number): Run[] => faint(stroke.repeat(Math.min(layout.width, length)))
  switch (block.type) {
    case 'paragraph':
      return linesOfRuns(inline(block.runs)).map(lineOf)
    case 'heading': {
      const lines = linesOfRuns(strong(inline(block.runs)))
      const under = rule(block.depth === 1 ? '═' : '─', Math.max(...lines.map(widthOfRuns)))
      return (block.depth <= 2 ? [...lines, under] : lines).map(lineOf)
    }
    case 'code':
      return codeLines(block, layout)
    case 'quote':
      return beside(faint('▎ '), faint('▎ '), layout, (inner) => markdownLines(block.blocks, inner))
    case 'list':
      return listLines(block.items, block.isLoose, layout)
    case 'table': {
      const cells = block.rows.map((row, index) => row.map((cell) => inline(index === 0 ? strong(cell) : cell)))
      return tableRows(cells, block.align, layout.width).map(lineOf)
    }
    case 'footnote':
      return hanging(`[${block.label}] `, layout, (inner) => markdownLines(block.blocks, inner))
    case 'rule':
      return [lineOf(rule('─', RULE_COLUMNS))]
  }
}

/** Adds what a terminal cannot show by style alone: a link's address, and that words were struck out. */
function spelledOut(runs: Run[]): Run[] {
  const isStruck = (run: Run | undefined): boolean => run?.styles.includes('delete') ?? false
  let words = ''
  return runs.flatMap((run, index) => {
    const [before, after] = [runs[index - 1], runs[index + 1]]
    words = run.link && run.link === before?.link ? words + run.text : run.text
    const isOwnAddress = ['', 'http://', 'mailto:'].some((scheme) => scheme + words === run.link)
    return [
      ...(isStruck(run) && !isStruck(before) ? faint('~~') : []),
      run,
      ...(run.link && run.link !== after?.link && !isOwnAddress ? faint(` (${run.link})`) : []),
      ...(isStruck(run) && !isStruck(after) ? faint('~~') : []),
    ]
  })
}

function codeLines({ text, language, label }: Extract<Block, { type: 'code' }>, layout: Layout): MarkdownLine[] {
  const runs = (layout.hasColour && highlighted(text, language)) || plainRuns(text, 'code')
  const name = label ? [lineOf(faint(label))] : []
  if (layout.isPrinted) return [...name, ...linesOfRuns(runs).map((line) => ({ ...lineOf(line), isBare: true }))]
  return [...name, ...beside(faint('│ '), faint('│ '), layout, () => linesOfRuns(withoutTabs(runs)).map(lineOf))]
}

function listLines(items: Item[], isLoose: boolean, layout: Layout): MarkdownLine[] {
  const digits = Math.max(...items.map(({ number }) => `${number ?? ''}`.length))
  return items.flatMap(({ number, checked, blocks }, index) => {
    const box = checked === null ? '' : checked ? '[x] ' : '[ ] '
    const marker = number === null ? box || '• ' : `${`${number}`.padStart(digits)}. ${box}`
    const lines = hanging(marker, layout, (inner) => markdownLines(blocks, inner, !isLoose))
    return index > 0 && (isLoose || needsRoom(items[index - 1]?.blocks.at(-1))) ? [BLANK, ...lines] : lines
  })
}

type Draw = (layout: Layout) => MarkdownLine[]

function hanging(marker: string, layout: Layout, draw: Draw): MarkdownLine[] {
  const first = plainRuns(marker)
  return beside(first, spaces(widthOfRuns(first)), layout, draw)
}

/** What `draw` gives, with `first` before its first row and `rest` before the others. */
function beside(first: Run[], rest: Run[], layout: Layout, draw: Draw): MarkdownLine[] {
  const indent = widthOfRuns(first)
  // With no room to indent, the marker takes a line of its own.
  if (indent > WIDEST_MARKER || layout.width - indent < LEAST_TEXT) return [lineOf(first), ...draw(layout)]
  const lines = draw({ ...layout, width: layout.width - indent })
  return (lines[0] && !lines[0].isBare ? lines : [BLANK, ...lines]).map((line, index) =>
    line.isBare
      ? line
      : { ...line, lead: [...(index === 0 ? first : rest), ...line.lead], hang: [...rest, ...line.hang] },
  )
}
