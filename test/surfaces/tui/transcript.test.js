import fc from 'fast-check'
import { expect, test } from 'vitest'
import { draw } from '../../../src/surfaces/tui/draw.ts'
import { initialState } from '../../../src/surfaces/tui/state.ts'
import { resized, update, withListing, withPreview } from '../../../src/surfaces/tui/update.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import * as markdown from '../../../src/ui/terminal/markdown.ts'
import { PLAIN } from '../../../src/ui/terminal/palette.ts'
import { controlsIn } from '../../support/awkward.js'
import { anyMarkdown, REPLY } from '../../support/markdown.js'
import { searched } from '../../support/picker.js'

const row = {
  ...{ client: 'claude', id: 'a', title: 'Rounding', project: 'shop', cwd: '/shop', label: null, failure: null },
  ...{ concerns: [], updatedAt: 0, snippet: null, highlights: [] },
}
const reply = (text) => ({ kind: 'reply', at: 1, text })
const press = (state, name) => update(state, { type: 'key', name })[0]
const rowsOf = (state, palette = PLAIN) => draw(state, { palette, now: 0, home: '/home', project: 'shop' }).rows
const screen = (...given) =>
  rowsOf(...given)
    .map((each) => each.trimEnd())
    .join('\n')

function reading(messages, size, using = markdown) {
  const state = withListing(initialState(size), { rows: [row], needles: [], total: 1, clients: ['claude'] })
  return press(withPreview(state, { row, messages, markdown: using }), 'tab')
}

test('the preview draws Markdown, wraps code inside its border, and counts the lines of an edit', () => {
  const file = { kind: 'file', at: 1, text: 'cart.ts', edits: [{ path: '/shop/cart.ts', added: 3, removed: 1 }] }
  const text = screen(reading([file, reply(REPLY)], { width: 50, height: 60 }))
  expect(text).toContain('wrote   cart.ts  +3 -1\n  claude  Rounding\n')
  expect(text).toContain('半分の場合 │   0    │ 10.00')
  expect(text).toMatch(/│ {5}const sum = cart.reduce.*\n +│ .*a \+ b/)
})

test('a match is marked across styles', () => {
  const state = reading([reply('It is **round**ed `once` now')], { width: 60, height: 12 })
  const [found] = update(state, { type: 'text', text: 'is rounded once' })
  const palette = { ...PLAIN, match: (text) => text.toUpperCase() }
  expect(screen(found, palette)).toContain('It IS ROUNDED ONCE now')
})

test('of 10,000 replies, only those near the screen are parsed', () => {
  const parsed = []
  const counting = { ...markdown, parseMarkdown: (text) => parsed.push(text) && markdown.parseMarkdown(text) }
  const messages = Array.from({ length: 10_000 }, (_, number) => reply(`**Reply** number${number}.`))
  const [state] = update(reading(messages, { width: 80, height: 24 }, counting), { type: 'text', text: 'number7654' })
  expect(screen(searched(state))).toContain('Reply number7654.')
  expect(parsed.length).toBeLessThan(150)
})

test('a place at the end of a table that was narrow is still in it once the window is wide', () => {
  const table = `|a|b|\n|-|-|\n${`|${'word '.repeat(12)}|${'more '.repeat(12)}|\n`.repeat(10)}`
  let state = reading([reply(table), reply('after\n'.repeat(40))], { width: 40, height: 12 })
  for (let page = 0; page < 6; page++) state = press(state, 'pagedown')
  expect(screen(resized(state, { width: 200, height: 12 }))).toMatch(/word.*│ more.*after/s)
})

test('whatever the Markdown and the width, the frame is full and inert, and has every word', () => {
  fc.assert(
    fc.property(anyMarkdown, fc.integer({ min: 21, max: 100 }), ({ text, words }, width) => {
      const rows = rowsOf(reading([reply(text)], { width, height: 90 }))
      expect(new Set(rows.map(widthOf))).toEqual(new Set([width]))
      expect(controlsIn(rows.join(''))).toEqual([])
      const conversation = rows.slice(5, -1).join('')
      expect(conversation.replace(/[^wx]/g, '').length).toBeGreaterThanOrEqual(2 * words.length)
    }),
    { seed: 1, numRuns: 40 },
  )
})
