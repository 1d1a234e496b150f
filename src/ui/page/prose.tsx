// What people and agents wrote, with the words that were searched for marked. It builds elements, and never parses HTML.
import { useMemo } from 'preact/hooks'
import { type Block, type Find, type Item, plainBlocks } from '../markdown/blocks.ts'
import { CodeBlock } from './code.tsx'
import { onDemand } from './on-demand.ts'
import { Runs } from './runs.tsx'
import { Marked } from './text.tsx'

interface TextProps {
  text: string
  find?: Find | undefined
}

const parser = onDemand(() => import('../markdown/parse.ts'))

/** Until this is true, `Prose` draws plain text. A view that measures its rows waits for it, as for its data. */
export const useProseReady = (): boolean => parser.use() !== undefined

/**
 * What `Prose` draws: each match in their `textsOfBlocks` is one `mark:not(.rest)`.
 * It parses, which takes about a millisecond a reply.
 */
export const blocksOf = (text: string): Block[] => parser.current?.parseMarkdown(text) ?? plainBlocks(text)

export function WithMatches({ text, find }: TextProps) {
  return <Marked text={text} ranges={find?.(text) ?? []} />
}

export function Prose({ text, find }: TextProps) {
  const isReady = useProseReady()
  const blocks = useMemo(() => blocksOf(text), [text, isReady])
  return (
    <div class="prose">
      <Blocks blocks={blocks} find={find} />
    </div>
  )
}

function Blocks({ blocks, find }: { blocks: Block[]; find: Find | undefined }) {
  return (
    <>
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} find={find} />
      ))}
    </>
  )
}

/** The page's own title and sections have the first two levels. */
const HEADINGS = ['h3', 'h4', 'h5'] as const

function BlockView({ block, find }: { block: Block; find: Find | undefined }) {
  switch (block.type) {
    case 'paragraph':
      return (
        <p>
          <Runs runs={block.runs} find={find} />
        </p>
      )
    case 'heading': {
      const Heading = HEADINGS[block.depth - 1] ?? 'h6'
      return (
        <Heading>
          <Runs runs={block.runs} find={find} />
        </Heading>
      )
    }
    case 'code':
      return <CodeBlock text={block.text} language={block.language} label={block.label} find={find} />
    case 'quote':
      return (
        <blockquote>
          <Blocks blocks={block.blocks} find={find} />
        </blockquote>
      )
    case 'list': {
      const List = block.items[0]?.number === null ? 'ul' : 'ol'
      return (
        <List class={block.isLoose ? 'loose' : undefined}>
          {block.items.map((item, index) => (
            <ListItem key={index} item={item} find={find} />
          ))}
        </List>
      )
    }
    case 'table':
      return <Table table={block} find={find} />
    case 'footnote':
      return (
        <div class="footnote">
          <span>[{block.label}]</span>
          <div>
            <Blocks blocks={block.blocks} find={find} />
          </div>
        </div>
      )
    case 'rule':
      return <hr />
  }
}

function ListItem({ item: { number, checked, blocks }, find }: { item: Item; find: Find | undefined }) {
  return (
    <li value={number ?? undefined} class={checked === null ? undefined : 'has-box'}>
      {checked !== null && <input type="checkbox" checked={checked} disabled aria-label={checked ? 'Done' : 'To do'} />}
      <Blocks blocks={blocks} find={find} />
    </li>
  )
}

function Table({ table, find }: { table: Extract<Block, { type: 'table' }>; find: Find | undefined }) {
  const [head, ...body] = table.rows.map((cells, row) => {
    const Cell = row === 0 ? 'th' : 'td'
    return (
      <tr key={row}>
        {cells.map((runs, column) => (
          <Cell key={column} class={`align-${table.align[column] ?? 'left'}`}>
            <Runs runs={runs} find={find} />
          </Cell>
        ))}
      </tr>
    )
  })
  return (
    <div class="table-frame">
      <table>
        <thead>{head}</thead>
        <tbody>{body}</tbody>
      </table>
    </div>
  )
}
