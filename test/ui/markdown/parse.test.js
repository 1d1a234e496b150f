import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LIMITS } from '../../../src/model/limits.ts'
import { linesOfRuns, plainBlocks, textOfRuns, textsOfBlocks, withMatches } from '../../../src/ui/markdown/blocks.ts'
import { highlighted } from '../../../src/ui/markdown/highlight.ts'
import { parseMarkdown } from '../../../src/ui/markdown/parse.ts'
import { controlsIn } from '../../support/awkward.js'
import { anyMarkdown, anyPaths, CODE, NEAR_PATHS, PAST_THE_LIMITS } from '../../support/markdown.js'

const shown = (markdown) => textsOfBlocks(parseMarkdown(markdown)).join('\n')
const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap((each) => stringsIn(each))
const linksIn = (value) =>
  value && typeof value === 'object' ? (value.link ? [value.link] : Object.values(value).flatMap(linksIn)) : []

test.each([
  ['one\ntwo', 'one\ntwo'],
  ['<Foo> and <script>a()</script>', '<Foo> and <script>a()</script>'],
  ['<plan>\n**Go**\n</plan>', '<plan>\nGo\n</plan>'],
  ['<!-- a note -->', '<!-- a note -->'],
  ['__init__.py and snake_case_name', '__init__.py and snake_case_name'],
  ['~5 ms in ~/code, or ~6~', '~5 ms in ~/code, or ~6~'],
  ['[error]: timeout', '[error]: timeout'],
  ['[cart.ts](/src/cart.ts:12)', 'cart.ts (/src/cart.ts:12)'],
  ['[src/cart.ts](src/cart.ts)', 'src/cart.ts'],
  ['![a chart](chart.png)', 'Image: a chart (chart.png)'],
  ['![](https://example.com/a.png)', 'Image: https://example.com/a.png'],
  ['[the guide][1]\n\n[1]: https://example.com', 'the guide'],
  ['|a|\n|-|\n|b|c|', 'a\nb\nc'],
  ['```\nleft open', 'left open'],
  ['\ufeff__init__', '__init__'],
  ['[a](C:\\me\\_x)', 'a (C:\\me\\_x)'],
  ['C:\\Temp\\\nnext', 'C:\\Temp\\\nnext'],
  ...NEAR_PATHS,
])('%j reads as %j', (markdown, text) => expect(shown(markdown)).toBe(text))

test('no character of a glob or a Windows path is lost, in any block', () => {
  const lead = fc.constantFrom('', '# ', '- a\n\t', '> a\n> ', '1. a\n   - **b** ', '|a|\n|-|\n|')
  fc.assert(
    fc.property(lead, anyPaths, (before, line) => void expect(shown(before + line)).toContain(line)),
    { seed: 1, numRuns: 400 },
  )
})

test('only http, https and mailto are links', () => {
  const links = ['https://example.com/a', 'HTTP://example.com', 'mailto:dev@example.com']
  const others = ['javascript:a()', 'java&#9;script:a()', 'data:text/html,a', 'file:///a', '//example.com', '/a', '#a']
  const markdown = [...links, ...others, 'http:a', 'https://[', 'vscode://file/a'].map((url) => `[a](${url})`)
  expect(linksIn(parseMarkdown(markdown.join(' ')))).toEqual(links)
})

test('items keep their numbers, unless all have the same', () => {
  const numbers = (markdown) => parseMarkdown(markdown)[0].items.map(({ number }) => number)
  expect(['2. a\n5. b', '1. a\n1. b', ' 3) a\n 4) b', '- a'].map(numbers)).toEqual([[2, 5], [1, 2], [3, 4], [null]])
})

test('no word is lost, no control is left, and no link is to anything else', () => {
  fc.assert(
    fc.property(anyMarkdown, ({ text, words }) => {
      const blocks = parseMarkdown(text)
      const all = stringsIn(blocks).join('\n')
      expect(words.filter((word) => !all.includes(word))).toEqual([])
      expect(controlsIn(all)).toEqual([])
      expect(linksIn(blocks).filter((link) => !/^(https?:\/\/|mailto:)/.test(link))).toEqual([])
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('text that shows no sign of GFM is parsed as it would be with GFM', () => {
  const piece = fc.constantFrom(
    'a',
    'b.com',
    'http',
    ':',
    '/',
    '-',
    ' ',
    '\n',
    '\n\n',
    '*',
    '_',
    '`',
    '>',
    '<',
    '1.',
    '^',
    ']',
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20, size: 'max' }), (pieces) => {
      const text = pieces.join('')
      expect(parseMarkdown(text)).toEqual(parseMarkdown(`~\n\n${text}`).slice(1))
    }),
    { seed: 1, numRuns: 200 },
  )
})

test.each(Object.entries(PAST_THE_LIMITS))('%s: shown whole, as plain text', (_, text) => {
  expect(parseMarkdown(text)).toEqual(plainBlocks(text))
})

test('a long table and a deep list are within the limits', () => {
  const table = `|a|b|\n|-|-|\n${'| **name** | `value` |\n'.repeat(300)}`
  const list = Array.from({ length: LIMITS.markdownDepth }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n')
  expect([table, list].map((text) => parseMarkdown(text)[0].type)).toEqual(['table', 'list'])
})

test('code is highlighted only in a language that is named, and keeps every character', () => {
  const runs = highlighted(CODE, 'JS')
  expect(textOfRuns(runs)).toBe(CODE)
  expect(runs).toContainEqual({ text: 'const', styles: ['keyword'] })
  for (const language of ['', 'text', 'constructor', '__proto__']) expect(highlighted(CODE, language)).toBeUndefined()
  expect(highlighted('a'.repeat(LIMITS.highlightChars + 1), 'js')).toBeUndefined()
})

test('cutting runs at matches or at lines changes no character and no style', () => {
  const run = fc.record({ text: fc.stringMatching(/^[ab\n]{0,6}$/), styles: fc.subarray(['strong', 'code']) })
  const spelled = (runs) => runs.flatMap(({ text, styles }) => [...text].map((unit) => unit + styles))
  const find = (text) => [...text.matchAll(/ab+/g)].map(({ 0: found, index }) => [index, index + found.length])
  fc.assert(
    fc.property(fc.array(run), (runs) => {
      const [text, marked] = [textOfRuns(runs), withMatches(runs, find)]
      expect(spelled(marked)).toEqual(spelled(runs))
      expect(textOfRuns(marked.filter(({ match }) => match))).toBe(text.match(/ab+/g)?.join('') ?? '')
      expect(marked.filter(({ match }) => match === 'start')).toHaveLength(find(text).length)
      expect(linesOfRuns(runs).map(textOfRuns)).toEqual(text.split('\n'))
    }),
    { seed: 1 },
  )
})
