// The one parse of a reply: CommonMark and GFM, to blocks. It is slow to load, so import it only when it is needed.
import type { Definition, List, Nodes, PhrasingContent, Root, RootContent } from 'mdast'
import { fromMarkdown, type Options } from 'mdast-util-from-markdown'
import { gfmFromMarkdown } from 'mdast-util-gfm'
import { gfm } from 'micromark-extension-gfm'
import { LIMITS } from '../../model/limits.ts'
import { pathMarksIn } from '../../model/path-marks.ts'
import { inert, inertLine } from '../../model/text.ts'
import { type Block, type Item, plainBlocks, type Run, textOfRuns } from './blocks.ts'
import { isWithinBounds } from './bounds.ts'

/** A tag such as <plan> must not switch off the Markdown below it. */
const COMMONMARK = { extensions: [{ disable: { null: ['htmlFlow'] } }] }
const GFM = {
  // One tilde means "about", or the home folder.
  extensions: [...COMMONMARK.extensions, gfm({ singleTilde: false })],
  mdastExtensions: [gfmFromMarkdown()],
}
/** GFM doubles the parser's time, and all of its syntax has one of these, or an escape that spells one. */
const SIGNS_OF_GFM = /[|~[@&\\]|:-|-:|:\/\/|www/i

interface Source {
  text: string
  /** Those that a link refers to, by identifier. */
  definitions: Map<string, Definition>
}

/** Past the limits, it is one paragraph of the text as it is. */
export function parseMarkdown(markdown: string): Block[] {
  // The parser's offsets do not count a byte order mark.
  const text = inert(markdown).replace(/^\ufeff/, '')
  if (!isWithinBounds(text)) return plainBlocks(text)
  const root = treeOf(text)
  const nodes = root && nodesOf(root)
  return nodes ? blocksOf(root.children, { text, definitions: usedDefinitions(nodes) }) : plainBlocks(text)
}

/** A reply that the parser fails on is still worth reading. */
function treeOf(text: string): Root | undefined {
  try {
    const options = SIGNS_OF_GFM.test(text) ? GFM : COMMONMARK
    return fromMarkdown(text, { ...options, extensions: [...options.extensions, ...keeping(pathMarksIn(text))] })
  } catch {
    return undefined
  }
}

/** Makes the parser take the marks at `offsets` as text, before it tries them as emphasis or as escapes. */
function keeping(offsets: Set<number>): NonNullable<Options['extensions']> {
  if (offsets.size === 0) return []
  const constructs: NonNullable<Options['extensions']>[number]['text'] = {}
  for (const mark of '*_\\') {
    constructs[mark.charCodeAt(0)] = {
      tokenize(effects, ok, nok) {
        return (code) => {
          if (!offsets.has(this.now().offset)) return nok(code)
          effects.enter('data')
          effects.consume(code)
          effects.exit('data')
          return ok
        }
      },
    }
  }
  // A link's target is a `string`.
  return [{ text: constructs, string: constructs }]
}

/** Level by level. Undefined if they nest too deep. */
function nodesOf(root: Nodes): Nodes[] | undefined {
  const levels: Nodes[][] = []
  for (
    let level = [root];
    level.length > 0;
    level = level.flatMap((node) => ('children' in node ? node.children : []))
  ) {
    // A list is two levels, and the root, a paragraph and its text are one each.
    if (levels.push(level) > 2 * LIMITS.markdownDepth + 3) return undefined
  }
  return levels.flat()
}

function usedDefinitions(nodes: Nodes[]): Map<string, Definition> {
  const used = new Set(nodes.flatMap((node) => ('referenceType' in node ? node.identifier : [])))
  const definitions = nodes.filter(
    (node): node is Definition => node.type === 'definition' && used.has(node.identifier),
  )
  // The first of a name is the one that counts.
  definitions.sort((a, b) => startOf(b) - startOf(a))
  return new Map(definitions.map((definition) => [definition.identifier, definition]))
}

const startOf = (node: Nodes): number => node.position?.start.offset ?? 0
const typed = (node: Nodes, { text }: Source): string => text.slice(startOf(node), node.position?.end.offset ?? 0)

function blocksOf(nodes: RootContent[], source: Source): Block[] {
  const inline = ({ children }: { children: PhrasingContent[] }): Run[] => runsOf(children, { styles: [] }, source)
  const cell = ({ children }: { children: PhrasingContent[] }): Run[] => inline({ children: withBreaks(children) })
  return nodes.flatMap((node): Block | Block[] => {
    switch (node.type) {
      case 'paragraph':
        return { type: 'paragraph', runs: inline(node) }
      case 'heading':
        return { type: 'heading', depth: node.depth, runs: inline(node) }
      case 'code': {
        const label = inertLine([node.lang, node.meta].filter(Boolean).join(' '))
        return { type: 'code', language: /^[\w+#-]*/.exec(label)?.[0] ?? '', label, text: node.value }
      }
      case 'blockquote':
        return { type: 'quote', blocks: blocksOf(node.children, source) }
      case 'list':
        return { type: 'list', isLoose: Boolean(node.spread), items: itemsOf(node, source) }
      case 'table':
        return { type: 'table', align: node.align ?? [], rows: node.children.map((row) => row.children.map(cell)) }
      case 'footnoteDefinition':
        return { type: 'footnote', label: inertLine(node.label ?? ''), blocks: blocksOf(node.children, source) }
      case 'thematicBreak':
        return { type: 'rule' }
      default:
        // A line such as `[error]: timeout` is a definition by chance, and must not vanish.
        return node.type === 'definition' && source.definitions.get(node.identifier) === node
          ? []
          : plainBlocks(typed(node, source))
    }
  })
}

/** A table's cell has no other way to break a line than <br>. */
function withBreaks(nodes: PhrasingContent[]): PhrasingContent[] {
  return nodes.map((node) => {
    if (node.type === 'html' && /^<br\s*\/?>$/i.test(node.value)) return { type: 'break' }
    return 'children' in node ? { ...node, children: withBreaks(node.children) } : node
  })
}

/** Items keep the numbers that they were given, which other messages refer to, unless all were given the same. */
function itemsOf({ ordered, children }: List, source: Source): Item[] {
  const given = children.map((item) => Number.parseInt(typed(item, source), 10))
  const isRepeated = given.every((number) => number === given[0])
  return children.map((item, index) => ({
    number: ordered ? (given[index] ?? 1) + (isRepeated ? index : 0) : null,
    checked: item.checked ?? null,
    blocks: blocksOf(item.children, source),
  }))
}

type Around = Omit<Run, 'text'>

function runsOf(nodes: PhrasingContent[], around: Around, source: Source): Run[] {
  const styled = (style: Run['styles'][number]): Around => ({
    ...around,
    styles: [...new Set([...around.styles, style])],
  })
  // A character reference can spell a control.
  const run = (text: string, as = around): Run[] => (inert(text) ? [{ ...as, text: inert(text) }] : [])
  return nodes.flatMap((node): Run[] => {
    switch (node.type) {
      case 'strong':
      case 'emphasis':
      case 'delete':
        // Among programmers, __init__ is a name.
        if (/^__\w+__$/.test(typed(node, source))) return run(typed(node, source))
        return runsOf(node.children, styled(node.type), source)
      case 'inlineCode':
        return run(node.value.replaceAll('\n', ' '), styled('code'))
      case 'break':
        return run('\n')
      case 'footnoteReference':
        return run(`[${node.label}]`, styled('footnote'))
      case 'link':
      case 'linkReference':
      case 'image':
      case 'imageReference': {
        const target = 'url' in node ? node : source.definitions.get(node.identifier)
        const address = inertLine(target?.url ?? '')
        const link = around.link ? undefined : linkTo(address)
        const inside = { ...around, ...(link && { link }) }
        const given = 'children' in node ? runsOf(node.children, inside, source) : run(node.alt ?? '', inside)
        const words = given.length > 0 ? given : run(address, inside)
        const beside = [!link && address !== textOfRuns(words) && address, target?.title].filter(Boolean).join(' ')
        return [
          ...('children' in node ? [] : run('Image: ', styled('faint'))),
          ...words,
          ...(beside ? run(` (${beside})`, styled('faint')) : []),
        ]
      }
      default:
        return run(node.value)
    }
  })
}

const linkTo = (address: string): string | undefined =>
  /^(?:https?:\/\/|mailto:)\S/i.test(address) && URL.canParse(address) ? address : undefined
