import { stripVTControlCharacters } from 'node:util'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { briefLines, fullLines } from '../../../src/surfaces/cli/views/conversation.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { PLAIN, paletteFor } from '../../../src/ui/terminal/palette.ts'
import { controlsIn } from '../../support/awkward.js'
import { anyMarkdown, CODE, PAST_THE_LIMITS, REPLY } from '../../support/markdown.js'

const PIPE = Number.POSITIVE_INFINITY
const viewOf = (width, palette = PLAIN) => ({ session: { client: 'claude', cwd: '/shop' }, palette, width })
const message = (kind, text, more) => ({ kind, text, at: 0, subagent: false, ...more })
/** Without the gap and the speaker. */
const linesOf = (one, view) => [...fullLines([one], view)].flat().slice(2)
const drawn = (text, width, palette) => linesOf(message('reply', text), viewOf(width, palette))

function colours() {
  onTestFinished(() => vi.unstubAllEnvs())
  vi.stubEnv('NO_COLOR', '')
  vi.stubEnv('FORCE_COLOR', '1')
  return paletteFor()
}

test('a reply is laid out for the width, with its code bare', () => {
  expect(drawn(REPLY, 50).join('\n')).toBe(`  Rounding
  ════════

  It is rounded once now, in total(), and
  ~~twice~~ no more.[why]
  See the guide (https://example.com/guide) and
  cart.ts (/home/dev/shop/src/cart.ts:12).

  Case       │ Before │ After
  ───────────┼────────┼──────
  half       │  7.30  │  7.31
  半分の場合 │   0    │ 10.00

  1. Read the cart
     • each line
     • the tax
  2. Sum it

  [x] Write the test
  [ ] Update the docs

  ▎ Money is never a float.

  js
${CODE}

  A <Foo> stays, as does
  <script>alert(1)</script>. Image: the chart
  (https://example.com/chart.png)

  [why] Each rounding loses up to half a cent.`)
})

test('an item hangs under its own start, and code in it is still bare', () => {
  expect(drawn('9. one two three four five six\n10. ```sh\n    make\n    ```', 24)).toEqual([
    '   9. one two three four',
    '      five six',
    '  10. sh',
    'make',
  ])
})

test('a wide table wraps its long cells, and becomes a list where columns would be too narrow', () => {
  const table = '|Id|Says|Then|\n|-|-|-|\n|1|one two three four|five six seven|\n|2|修复|ok|'
  expect(drawn(table, 32)).toEqual([
    '  Id │ Says        │ Then',
    '  ───┼─────────────┼────────────',
    '  1  │ one two     │ five six',
    '     │ three four  │ seven',
    '  ───┼─────────────┼────────────',
    '  2  │ 修复        │ ok',
  ])
  expect(drawn(table, 28).slice(2, 5)).toEqual(['  Id: 1', '  Says: one two three four', '  Then: five six seven'])
})

test('an address is never broken, and a pipe gets whole lines', () => {
  const address = `https://example.com/${'a'.repeat(60)}`
  expect(drawn(`See ${address}`, 30)).toEqual(['  See', `  ${address}`])
  expect(drawn('word '.repeat(900), PIPE)).toHaveLength(1)
})

test('a prompt stays as it was typed', () => {
  const lines = linesOf(message('prompt', '# a **b**\n\n  - `c`'), viewOf(80))
  expect(lines).toEqual(['  # a **b**', '', '    - `c`'])
})

test('styles and code are coloured', () => {
  const text = drawn(REPLY, 80, colours()).join('\n')
  for (const painted of ['[1mrounded', '[3monce', '[36mtotal()', '[4mthe guide', '[35mconst']) {
    expect(text).toContain(`\x1b${painted}\x1b`)
  }
})

test('at any width no word is lost, prose fits, and colour adds nothing but colour', () => {
  const palette = colours()
  fc.assert(
    fc.property(anyMarkdown, fc.integer({ min: 22, max: 90 }), ({ text, words }, width) => {
      const [lines, whole] = [drawn(text, width), drawn(text, PIPE).join('\n')]
      expect(words.filter((word) => !whole.includes(word))).toEqual([])
      // A word may be broken, and in a table its halves are then apart.
      const letters = (some) => some.replace(/[^wx]/g, '').length
      expect(letters(lines.join(''))).toBeGreaterThanOrEqual(2 * words.length)
      expect(controlsIn(lines.join('') + whole)).toEqual([])
      expect(lines.join('')).not.toContain('\n')
      if (!/```|~~~| {4}|\t|http/.test(text)) expect(lines.filter((line) => widthOf(line) > width)).toEqual([])
      const stripped = drawn(text, width, palette).map((line) => stripVTControlCharacters(line).trimEnd())
      expect(stripped).toEqual(lines.map((line) => line.trimEnd()))
    }),
    { seed: 1, numRuns: 80 },
  )
})

test('a reply past the limits is printed whole', () => {
  const text = PAST_THE_LIMITS['nested brackets']
  expect(drawn(text, 80).join('').replaceAll(' ', '')).toBe(text)
})

test('the brief view cuts a reply after laying it out', () => {
  const rows = '| **half** | 7.30 |\n'.repeat(50)
  const lines = briefLines([message('prompt', 'Go'), message('reply', `|a|b|\n|-|-|\n${rows}`)], viewOf(80))
  expect(lines.slice(-2)).toEqual(['  half │ 7.30', '  …'])
})

test('the brief view keeps the edits of a long turn and its last command, each on a line, and counts the rest', () => {
  const ran = (text, result = 'ok', edits = []) => message('command', text, { result, edits })
  const edit = (path) => ({ path: `/shop/${path}`, added: 2, removed: 1 })
  const steps = [
    message('file', 'a.ts', { edits: [edit('a.ts')] }),
    ran('sed -i s/a/b/ b.ts', 'ok', [edit('b.ts')]),
    ran('make', 'failed'),
    ...Array.from({ length: 8 }, (_, number) => ran(`cat ${number}`)),
    ran(`node <<E\n${'step()\n'.repeat(40)}E`, 'failed'),
  ]
  expect(briefLines([message('prompt', 'Go'), ...steps], viewOf(40)).slice(3)).toEqual([
    '  … 6 other commands (1 failed)',
    '  wrote a.ts  +2 -1',
    '  $ sed -i s/a/b/ b.ts  [ok]',
    '    wrote b.ts  +2 -1',
    '  $ cat 5  [ok]',
    '  $ cat 6  [ok]',
    '  $ cat 7  [ok]',
    '  $ node <<E step() step() st…  [failed]',
  ])
})
