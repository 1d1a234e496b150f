import { stripVTControlCharacters } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReviewPane } from '../../../src/features/review/public.ts'
import { LIMITS } from '../../../src/model/limits.ts'
import { draw } from '../../../src/surfaces/tui/draw.ts'
import { textOf } from '../../../src/surfaces/tui/field.ts'
import { initialState, reviewSize, selectedRow } from '../../../src/surfaces/tui/state.ts'
import { linesOf } from '../../../src/surfaces/tui/transcript.ts'
import { resized, update, withListing, withPane, withPreview, withReview } from '../../../src/surfaces/tui/update.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { wrapped } from '../../../src/ui/terminal/spans.ts'
import { searched } from '../../support/picker.js'
import { reviewWith } from '../../support/review.js'

const NOW = Date.parse('2026-04-13T10:00:00Z')
const plain = new Proxy({}, { get: () => (text) => text })
const style = { palette: plain, now: NOW, home: '/home/dev', project: 'shop' }
const rowAt = (number, more) => ({
  ...{ client: 'claude', id: `id${number}`, title: `Session ${number}`, project: 'shop', cwd: '/home/dev/shop' },
  ...{ label: null, failure: null, concerns: [], updatedAt: NOW - 7_200_000, snippet: null, highlights: [], ...more },
})
const many = Array.from({ length: 50 }, (_, number) => rowAt(number))
const listing = (rows, needles = []) => ({ rows, needles, total: rows.length, clients: ['claude', 'codex'] })
const talk = Array.from({ length: 200 }, (_, at) => (at % 70 === 69 ? `the needle at ${at}` : `line ${at}`)).join('\n')
const MATCHED = { snippet: 'the needle at 69', highlights: [[4, 10]], matchedIn: 'reply', matchedAt: 1 }

function opened({ rows = many, needles, text = talk, recap, messages = [{ kind: 'reply', at: 1, text }] } = {}) {
  const state = withListing(initialState({ width: 80, height: 24 }), listing(rows, needles))
  return searched(withPreview(state, { row: rows[0], recap, messages }))
}

const eventOf = (given) => (typeof given === 'string' ? { type: 'key', name: given } : given)
const typing = (text) => ({ type: 'text', text })
const after = (state, ...events) => events.reduce((now, event) => searched(update(now, eventOf(event))[0]), state)
const actionOf = (state, event) => update(state, eventOf(event))[1]
const screen = (state, using = style) => draw(state, using).rows.join('\n')

test('Enter resumes the first row, or the one that was chosen', () => {
  expect(actionOf(opened(), 'return')).toEqual({ type: 'resume', row: many[0] })
  expect(actionOf(after(opened(), 'down', 'pagedown', 'up'), 'return').row).toBe(many[9])
  expect(actionOf(withListing(opened(), listing([])), 'return')).toBeUndefined()
})

test('a chosen session stays selected as the list changes, and a new query selects the best match', () => {
  const moved = withListing(after(opened(), 'down'), listing(many.toReversed()))
  expect(selectedRow(moved)).toBe(many[1])
  expect(screen(moved)).toMatch(/▌.*Session 1 /)
  expect(withListing(after(moved, typing('x')), listing(many)).selected).toBe(0)
})

test('a click selects, and a second one resumes', () => {
  const click = { type: 'click', x: 9, y: 2 }
  expect(actionOf(opened(), click)).toBeUndefined()
  expect(actionOf(after(opened(), click), click)).toEqual({ type: 'resume', row: many[0] })
})

test('the wheel moves whichever pane it is over', () => {
  expect(after(opened(), { type: 'wheel', x: 9, y: 3, by: 1 })).toMatchObject({ selected: 1, place: { line: 0 } })
  expect(after(opened(), { type: 'wheel', x: 9, y: 20, by: 1 })).toMatchObject({ selected: 0, place: { line: 3 } })
})

test('the filters are shown, and the client goes round to all again', () => {
  const narrowed = after(opened(), 'ctrl-f', 'ctrl-f', 'ctrl-r', 'ctrl-t', 'ctrl-s')
  expect(screen(narrowed)).toContain('1/50 · codex · in shop · titles only · latest first')
  expect(after(narrowed, 'ctrl-f').scope.client).toBeUndefined()
})

test('in half of an 80-column window, a row keeps its place and its title, and drops the client', () => {
  const state = opened({ rows: [rowAt(0, { title: 'Fix the rounding' })] })
  expect(screen(state)).toMatch(/2h ago +claude +shop +Fix the rounding/)
  expect(screen(resized(state, { width: 40, height: 24 }))).toMatch(/2h ago +shop +Fix the rounding/)
})

test('a title can be read at any width, and so can a snippet where there is one', () => {
  const title = 'When generating migrations, views come before their tables'
  const snippet = 'needle in the materialized views, which are in the wrong order'
  const place = { project: 'perth', worktree: '/home/dev/perth', branch: 'someone/fix-mv-table-ordering', updatedAt: 0 }
  const state = opened({ rows: [rowAt(0, { ...MATCHED, ...place, title, snippet, highlights: [[0, 6]] })] })
  for (let width = 72; width <= 220; width++) {
    const row = draw(resized(state, { width, height: 34 }), style).rows[2]
    expect(row).toContain(title.slice(0, 26))
    if (width >= 156 || row.includes('needle')) expect(row).toContain(snippet.slice(0, 20))
  }
})

test('the order goes from best match to latest to client, and round again', () => {
  const grouped = after(opened(), 'ctrl-s', 'ctrl-s')
  expect(screen(grouped)).toContain('1/50 · by client')
  expect(after(grouped, 'ctrl-s').scope.sort).toBe('score')
})

test('the query is edited by whole characters, and the cursor stands in the right column', () => {
  const state = after(opened(), typing('결제 👨‍👩‍👧x'), 'left', 'backspace')
  expect(textOf(state.query)).toBe('결제 x')
  expect(draw(state, style).cursor).toBe(7)
  expect(textOf(after(state, 'ctrl-w').query)).toBe('x')
})

test('a paste past the limit is refused, and the query kept', () => {
  const state = after(opened(), typing('cart'), typing('x'.repeat(LIMITS.queryChars)))
  expect(textOf(state.query)).toBe('cart')
  expect(screen(state)).toContain('at most 2048 characters')
})

test('? is help only when nothing is typed', () => {
  expect(screen(after(opened(), typing('?')))).toContain('this project only')
  expect(textOf(after(opened(), typing('why'), typing('?')).query)).toBe('why?')
})

test('the preview opens at the match, which is marked, below the recap', () => {
  const recap = { by: null, request: 'Fix it', outcome: 'Fixed', next: ['Ship'] }
  const palette = new Proxy({}, { get: (_, name) => (text) => (name === 'match' ? `<${text}>` : text) })
  expect(screen(opened({ rows: [rowAt(0, MATCHED)], needles: ['needle'], recap }), { ...style, palette })).toMatch(
    /asked +Fix it.*said +Fixed.*next +Ship.*the <needle> at 69/s,
  )
})

test('the reader finds text, goes round its matches, and leaves the query alone', () => {
  const reading = after(opened(), typing('cart'), 'tab', typing('NEEDLE'))
  const at = (state) => /▌.* at (\d+)/.exec(screen(state))?.[1]
  const visits = [[], ['return'], ['return', 'ctrl-n'], ['ctrl-p']].map((keys) => at(after(reading, ...keys)))
  expect(visits).toEqual(['69', '139', '69', '139'])
  expect(screen(after(reading, typing('zz')))).toContain('no match')
  expect(screen(after(reading, typing('zz'), 'return'))).toContain('No match')
  expect(screen(after(reading, 'escape'))).toMatch(/^❯ cart/)
})

test('scrolling stops with the last line at the foot', () => {
  const { rows } = draw(after(opened(), 'tab', ...Array(30).fill('pagedown')), style)
  expect(rows.at(-2)).toContain('line 199')
})

test('a command that failed is marked in the conversation', () => {
  const commands = ['ok', 'failed'].map((result) => ({ kind: 'command', text: 'make', result }))
  expect(linesOf(commands, many[0]).map(({ speaker }) => speaker)).toEqual(['$', '$ ✗'])
})

test('a row shows its label', () => {
  expect(screen(opened({ rows: [rowAt(0, { label: 'work' })] }))).toMatch(/2h ago +claude \(work\) +shop +Session 0/)
})

test('a row and its preview say what "done" or "failed" would hide', () => {
  const concerns = [{ kind: 'checkFailed', says: 'its tests failed: npm test, exit 1', brief: 'its tests failed' }]
  const failure = { kind: 'usageLimit', message: 'You have hit your limit', resetsAt: null }
  const [done, failed] = [
    { detail: 'completed', concerns },
    { detail: 'failed', failure },
  ].map((facts, number) => {
    const row = rowAt(number, { state: 'idle', unseen: true, since: NOW, ...facts })
    return { ...row, live: { ...row, number: number + 1 } }
  })
  expect(screen(opened({ rows: [done, failed] }))).toMatch(
    /✓ done .*its tests failed +Session 0 *\n +\[2\] ✗ failed .*usage limit +Session 1.*concern +its tests failed: npm test/s,
  )
  expect(screen(opened({ rows: [failed] }))).toMatch(/failed +You have hit your limit/)
})

test('the review takes the letters, acts on its own session, and leaves the query as it was', () => {
  const listed = after(opened(), typing('cart'), 'down')
  expect(['ctrl-v', 'shift-tab'].map((key) => actionOf(listed, key))).toEqual(['review', 'review'])
  expect(actionOf(withListing(listed, listing([])), 'ctrl-v')).toBeUndefined()
  const reviewing = withReview(withPane(listed, ReviewPane.open(style, reviewSize(listed.size))), reviewWith())
  expect(screen(reviewing)).toMatch(/says +Fixed.*d diff.*esc back/s)
  expect(draw(resized(reviewing, { width: 50, height: 9 }), style).rows.map(widthOf)).toEqual(Array(9).fill(50))
  expect(actionOf(after(reviewing, 'down', typing('x')), 'return')).toEqual({ type: 'resume', row: many[1] })
  expect(update(reviewing, eventOf('right'))).toMatchObject([{ selected: 2 }, 'review'])
  expect(screen(after(reviewing, typing('x'), typing('d'), 'escape'))).toMatch(/^❯ cart /)
  expect(screen(withReview(reviewing, undefined))).toContain('forgotten')
})

const marking = {
  ...style,
  palette: new Proxy({}, { get: (_, name) => (text) => (name === 'match' ? `<${text}>` : text) }),
}
const says = (at, text, more) => ({ kind: 'reply', at, text, ...more })
const current = (state) =>
  /^[›▌] +(?:claude|output)? *(\S.*?) *$/m.exec(
    screen(state)
      .split('\n')
      .slice(state.view === 'read' ? 2 : 11)
      .join('\n'),
  )?.[1]

test.each([
  ['the later of two in one message', ['pool'], { snippet: '…and the pool leaks', matchedAt: 2 }, 'and the pool leaks'],
  ['the same words at their own time', ['pool'], { snippet: 'a pool', matchedAt: 3 }, 'a pool'],
  ['Korean', ['결제'], { snippet: '결제 오류', matchedAt: 4 }, '결제 오류'],
  ["a command's output", ['pool'], { snippet: 'E: pool full', matchedIn: 'output', matchedAt: 9 }, 'E: pool full'],
])('the preview opens on the snippet: %s', (_, needles, match, line) => {
  const messages = [
    says(1, 'a pool, or 결제'),
    says(2, `one pool\n${talk}\nand the pool leaks\n${talk}`),
    says(3, 'a pool'),
    says(4, '결제 오류'),
    { kind: 'command', at: 5, text: 'make', result: 'failed', output: 'E: pool full' },
  ]
  const state = opened({ rows: [rowAt(0, { matchedIn: 'reply', ...match })], needles, messages })
  expect(current(state)).toBe(line)
  expect(current(after(state, 'tab'))).toBe(line)
})

test('the preview counts its matches and goes round them, and goes on from where it was scrolled to', () => {
  const state = opened({ rows: [rowAt(0, MATCHED)], needles: ['needle'] })
  const visit = (...keys) => [current(after(state, ...keys)), /match \d of \d/.exec(screen(after(state, ...keys)))?.[0]]
  expect(visit()).toEqual(['the needle at 69', 'match 1 of 2'])
  expect(visit('shift-right')).toEqual(['the needle at 139', 'match 2 of 2'])
  expect(visit('shift-right', 'shift-right')).toEqual(visit())
  expect(visit('shift-left')).toEqual(visit('shift-right'))
  expect(visit('ctrl-end', 'shift-left')).toEqual(visit('shift-right'))
  expect(screen(after(state, 'ctrl-home'))).toMatch(/2 matches.*line 0 /s)
})

test('a session that grows is followed from its end, and otherwise stays put', () => {
  const grown = (state) => withPreview(state, { row: many[0], messages: [says(1, talk), says(2, 'news')] })
  expect(screen(grown(after(opened(), 'tab', 'end')))).toContain('news')
  expect(screen(grown(after(opened(), 'tab', 'end', 'up')))).not.toContain('news')
  expect(grown(after(opened(), 'shift-down')).place.line).toBe(1)
})

test('only the messages near the view are drawn', () => {
  const read = new Set()
  const messages = Array.from({ length: 10_000 }, (_, at) => ({
    ...{ kind: 'reply', at },
    get text() {
      read.add(at)
      return `message ${at}`
    },
  }))
  expect(screen(after(opened({ messages }), 'tab', 'pagedown', 'end', 'pageup'))).toContain('message 9970')
  expect(read.size).toBeLessThan(200)
})

test('letters are marked in the title and the place, or shown where the row has cut them off', () => {
  const row = (more, letters) => rowAt(0, { ...more, letters: { project: [], branch: [], title: [], ...letters } })
  const listed = (...rows) => screen(opened({ rows }), marking)
  const crop = { title: 'Fix thumbnail cropping', branch: 'sizes' }
  const letters = {
    project: [[0, 2]],
    branch: [[0, 3]],
    title: [
      [4, 6],
      [14, 18],
    ],
  }
  expect(listed(row(crop, letters))).toMatch(/<sh>op \(<siz>es\) +Fix <th>umbnail <crop>ping/)
  expect(listed(row({ title: `${'word '.repeat(30)}cropping` }, { title: [[150, 154]] }))).toMatch(/….*<crop>ping/)
  expect(listed(row({ branch: 'someone/fix-the-trailing-commas' }, { branch: [[16, 20]] }))).toContain('…<trai>ling')
})

test('a guess is said to be one, and a row says what it lacks', () => {
  const rows = [rowAt(0, { missing: ['bug'] })]
  const state = withListing(opened(), { ...listing(rows), isGuess: true })
  expect(screen(state)).toMatch(/no session has all the words.*\n▌.*Session 0 +lacks bug/)
})

test('a session whose transcript is gone is marked, and its preview says what is left', () => {
  const state = opened({ rows: [rowAt(0, { sourceGone: true, state: 'ended' })] })
  expect(screen(state)).toMatch(/▌.*transcript gone +Session 0.*cannot be resumed.*perch show id0.*line 0/s)
  expect(screen(state)).not.toContain('enter resume')
  expect(screen(resized(state, { width: 40, height: 10 }))).toMatch(/▌.*gone Session 0/)
})

test('the help fits a small window, with the filters', () => {
  expect(screen(after(opened(), 'f1'))).toMatch(/--since.*--until.*--branch.*--without WORD.*go back, or leave/s)
})

const anyText = fc
  .array(fc.constantFrom('a', 'word ', ' ', '결제', '修复', '🙂', 'e\u0301', '\n', '\t', '\x1b[2J', '\x07'), {
    maxLength: 150,
    size: 'max',
  })
  .map((pieces) => pieces.join(''))

test('wrapping loses nothing, and no row is too wide', () => {
  fc.assert(
    fc.property(anyText, fc.integer({ min: 2, max: 40 }), (given, width) => {
      for (const { text } of linesOf([{ kind: 'reply', text: given }], many[0])) {
        const rows = wrapped(text, width).map((range) => text.slice(...range))
        expect(rows.join('')).toBe(text)
        expect(Math.max(...rows.map((row) => widthOf(row.trimEnd())))).toBeLessThanOrEqual(width)
      }
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('whatever the text, the keys and the size, the frame fills the screen exactly and is inert', () => {
  const size = fc.record({ width: fc.integer({ min: 1, max: 200 }), height: fc.integer({ min: 1, max: 50 }) })
  const event = fc.oneof(
    fc.constantFrom('up', 'down', 'pagedown', 'tab', 'escape', 'f1', 'shift-down', 'ctrl-n', 'left', 'backspace'),
    fc.constantFrom('shift-left', 'shift-right', 'ctrl-end', 'home'),
    fc.constantFrom('word', '결제').map(typing),
    fc.record({ type: fc.constantFrom('click', 'wheel'), x: fc.nat(99), y: fc.nat(30), by: fc.constantFrom(1, -1) }),
  )
  fc.assert(
    fc.property(anyText, size, fc.array(event), (text, size, events) => {
      const rows = [rowAt(99, { title: text, project: text, branch: text, label: text }), ...many]
      const state = after(resized(opened({ rows, text, needles: ['word'] }), size), ...events)
      const frame = draw(state, style).rows
      expect(frame.map(widthOf)).toEqual(Array(size.height).fill(size.width))
      expect(stripVTControlCharacters(frame.join(''))).toBe(frame.join(''))
      expect(selectedRow(state)).toBeDefined()
    }),
    { seed: 1, numRuns: 100 },
  )
})
