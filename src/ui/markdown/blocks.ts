// Markdown as the page and the terminal both draw it. This file loads no parser, so anything may import it.
import type { Range } from '../../model/search/snippet.ts'
import { inert } from '../../model/text.ts'

/** The kinds of text that highlighted code has. */
export type Token = 'keyword' | 'string' | 'number' | 'comment' | 'name' | 'type' | 'added' | 'removed'

/** `faint` is for what stands beside the words, such as a link's path. */
export type Style = 'strong' | 'emphasis' | 'delete' | 'code' | 'footnote' | 'faint' | Token

/** A stretch of inert text in one style. Styles do not nest, so a match can be cut across them. */
export interface Run {
  text: string
  styles: Style[]
  /** An http, https or mailto address. */
  link?: string
  /** A match that crosses styles is several runs, of which only the first is its `start`. */
  match?: 'start' | 'rest'
}

export interface Item {
  /** Null in a list of bullets. */
  number: number | null
  /** Null unless it is a task. */
  checked: boolean | null
  blocks: Block[]
}

export type Align = 'left' | 'center' | 'right' | null

export type Block =
  | { type: 'paragraph'; runs: Run[] }
  | { type: 'heading'; depth: number; runs: Run[] }
  /** `label` is all that follows the opening fence. */
  | { type: 'code'; language: string; label: string; text: string }
  | { type: 'quote'; blocks: Block[] }
  | { type: 'list'; isLoose: boolean; items: Item[] }
  /** The first row is the head. Rows may differ in length. */
  | { type: 'table'; align: Align[]; rows: Run[][][] }
  | { type: 'footnote'; label: string; blocks: Block[] }
  | { type: 'rule' }

/** Gives what to mark in a text: in order, and not overlapping. */
export type Find = (text: string) => Range[]

export const plainRuns = (text: string, ...styles: Style[]): Run[] => [{ text, styles }]

export const plainBlocks = (text: string): Block[] => [{ type: 'paragraph', runs: plainRuns(inert(text)) }]

export const textOfRuns = (runs: Run[]): string => runs.map(({ text }) => text).join('')

/** Each text that a `Find` is given, in reading order. With `find`, they are `withFoundAddresses`. */
export function textsOfBlocks(blocks: Block[], find?: Find): string[] {
  const textOf = (runs: Run[]): string => textOfRuns(withFoundAddresses(runs, find))
  return blocks.flatMap((block) => {
    if (block.type === 'rule') return []
    if (block.type === 'code') return block.text
    if (block.type === 'list') return block.items.flatMap((item) => textsOfBlocks(item.blocks, find))
    if (block.type === 'table') return block.rows.flat().map(textOf)
    return 'runs' in block ? textOf(block.runs) : textsOfBlocks(block.blocks, find)
  })
}

/** A link that matches only by its address has that written out after its words. */
export function withFoundAddresses(runs: Run[], find: Find | undefined): Run[] {
  if (!find) return runs
  let words = ''
  return runs.flatMap((run, index): Run | Run[] => {
    const { link, text } = run
    words = link === runs[index - 1]?.link ? words + text : text
    const isHidden = link && link !== runs[index + 1]?.link && find(link).length > 0 && find(words).length === 0
    return isHidden ? [run, { text: ` (${link})`, styles: ['faint'], link }] : run
  })
}

/** The runs within each of the ranges, which are in order and do not overlap. */
export function runsWithin(runs: Run[], ranges: Range[]): Run[][] {
  let [index, offset] = [0, 0]
  return ranges.map(([from, to]) => {
    const within: Run[] = []
    for (let run = runs[index]; run && offset < to; run = runs[++index]) {
      const text = run.text.slice(Math.max(0, from - offset), to - offset)
      if (text) within.push({ ...run, text, ...(run.match && from > offset && { match: 'rest' }) })
      if (offset + run.text.length > to) break
      offset += run.text.length
    }
    return within
  })
}

/** Looks in the text of all the runs together, and cuts them where a match starts or ends. */
export function withMatches(runs: Run[], find: Find | undefined): Run[] {
  const matches = find?.(textOfRuns(runs)) ?? []
  if (matches.length === 0) return runs
  const cuts = [0, ...matches.flat(), Number.POSITIVE_INFINITY]
  const stretches = cuts.slice(1).map((to, index): Range => [cuts[index] ?? 0, to])
  return runsWithin(runs, stretches).flatMap((within, index) =>
    index % 2 === 0 ? within : within.map((run, at): Run => ({ ...run, match: at === 0 ? 'start' : 'rest' })),
  )
}

/** The runs of each line, without the line feeds. */
export function linesOfRuns(runs: Run[]): Run[][] {
  let start = 0
  const ranges = textOfRuns(runs)
    .split('\n')
    .map(({ length }): Range => {
      start += length + 1
      return [start - length - 1, start - 1]
    })
  return runsWithin(runs, ranges)
}
