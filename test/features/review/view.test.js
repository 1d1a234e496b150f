import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReviewPane, reviewLines } from '../../../src/features/review/public.ts'
import { tellingLines } from '../../../src/features/review/view/checks.ts'
import { inertLine } from '../../../src/model/text.ts'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { PLAIN } from '../../../src/ui/terminal/palette.ts'
import { CWD } from '../../support/claude.js'
import { checkOf, editIn, fileIn, reviewWith } from '../../support/review.js'

const style = { palette: PLAIN, home: '/home/dev' }
const SCREEN = { width: 80, height: 22 }
const shown = (more, using = style) => reviewLines(reviewWith(more), using, SCREEN).join('\n')
const times = (count, make) => Array.from({ length: count }, (_, number) => make(number))

test('the last check of each kind leads, so a failure that a later run mended does not', () => {
  const checks = [
    checkOf('pytest a.py', false, { output: 'old trouble' }),
    checkOf('tsc', false, { kind: 'types', output: 'a.ts(1,1): error TS2322: no', editedSince: true }),
    checkOf('eslint .', null, { kind: 'lint' }),
    checkOf('pytest', true),
  ]
  expect(shown({ checks })).toMatch(
    /✗ failed +tsc +edited since\n.*TS2322.*\n +\? unknown +eslint \.\n +✓ passed +pytest\n +✗ failed +pytest a\.py/,
  )
})

test('on a crowded screen, why a check failed goes before the checks that passed', () => {
  const checks = ['types', 'lint', 'build', 'other'].map((kind) => checkOf(kind, true, { kind }))
  checks.unshift(checkOf('pytest', false, { output: `${'noise\n'.repeat(30)}E   assert 1 == 2\n1 failed` }))
  const crowd = { edits: times(30, (number) => fileIn(number)), todos: times(30, () => ({ content: 'More' })) }
  const text = shown({ checks, ...crowd, asked: ['word '.repeat(99), 'more '.repeat(99)], says: 'said '.repeat(99) })
  expect(text).toMatch(/✗ failed +pytest\n.*assert 1 == 2\n.*1 failed\n.*… \d more\nfiles/s)
})

test('folded, uncommitted files come first, then the largest in the project', () => {
  const edits = [fileIn('small.js'), { ...fileIn('', { added: 999 }), path: '/tmp/notes.md' }]
  edits.push(...times(50, (number) => fileIn(`${number}.js`, { added: number + 2 })))
  const text = shown({ edits, uncommitted: [`${CWD}/small.js`] })
  expect(text).toMatch(/52 files.* 1 uncommitted\n.* small\.js +uncommitted\n.* 49\.js\n/)
  expect(text).not.toContain('notes.md')
  expect(text.match(/\.js/g).length + Number(/… (\d+) more/.exec(text)[1])).toBe(52)
})

test('what is not known is said to be so', () => {
  const edits = [fileIn('a.js', { added: null, removed: null })]
  expect(shown({ edits, uncommitted: null })).toMatch(/1 file · git cannot tell.*\n +\? +a\.js/)
  expect(shown({ edits })).toContain('none uncommitted')
  expect(shown({ source: null })).toMatch(/checks +none recorded/)
})

test.for([
  [{ diff: null, added: null, how: 'shell' }, 'changed by a shell command'],
  [{ diff: null, added: null }, 'did not record the lines'],
  [{ diff: null }, 'withheld'],
  [{ isCut: true }, '+line\n(cut'],
  [{ diff: null, added: null, isDeleted: true }, '\n(deleted)'],
  [{ movedFrom: `${CWD}/old.js` }, '(moved from old.js)'],
])('a diff says what it lacks: %o', ([edit, note]) => {
  const text = shown({ edits: [fileIn('a.js')], diffs: [editIn('a.js', edit)] })
  expect(text).toContain(note)
  expect(text.match(/^\(/gm)).toHaveLength(1)
})

test("a file's edits stand together, coloured by their signs", () => {
  const palette = { ...PLAIN, green: (text) => `<g>${text}`, red: (text) => `<r>${text}` }
  const diffs = [
    ['a', '-one'],
    ['b', '+two'],
    ['a', '+three'],
  ].map(([name, line]) => editIn(name, { diff: `@@\n${line}` }))
  expect(shown({ edits: [fileIn('a'), fileIn('b')], diffs }, { ...style, palette })).toMatch(
    /── a .*\n@@\n<r>-one\n@@\n<g>\+three\n\n── b .*\n@@\n<g>\+two$/,
  )
})

test.for([
  [
    '> test\nok 1 - adds\nnot ok 2 - rounds\n  ---\n  expected: 731\n  actual: 730\n    at run (a.js:1:2)\n# pass 1',
    ['not ok 2 - rounds', 'expected: 731', 'actual: 730'],
  ],
  [
    '=== FAILURES ===\n    def test_sum():\nE       assert 1 == 2\nFAILED a.py::test_sum\n=== 1 failed in 0.1s ===',
    ['E       assert 1 == 2', 'FAILED a.py::test_sum', '=== 1 failed in 0.1s ==='],
  ],
  ['one\ntwo\nthree\n\n---\nfour', ['two', 'three', 'four']],
])('the telling lines of an output are shown first: %#', ([output, lines]) => {
  expect(tellingLines(output, 3)).toEqual(lines)
})

const text = fc
  .array(
    fc.constantFrom(
      'a',
      'word ',
      ' ',
      '결제',
      '🙂',
      'e\u0301',
      '\n',
      '\t',
      '\r',
      '/',
      '**',
      '\x1b[2J',
      '\x1b',
      '\u202e',
    ),
    { maxLength: 60, size: 'max' },
  )
  .map((pieces) => pieces.join(''))
const some = (each) => fc.array(each, { maxLength: 12 })
const anyReview = fc
  .record({
    ...{ title: text, cwd: text, branch: text, says: fc.option(text), asked: fc.array(text, { maxLength: 2 }) },
    failure: fc.option(text.map((message) => ({ kind: 'other', message, resetsAt: null }))),
    concerns: some(fc.record({ says: text })),
    checks: some(
      fc.record({
        name: text,
        kind: fc.constantFrom('tests', 'lint', 'types', 'build'),
        passed: fc.option(fc.boolean()),
        output: fc.option(text),
      }),
    ),
    edits: some(fc.tuple(text, text).map(([name, diff]) => editIn(name, { diff }))),
    commits: some(fc.record({ sha: fc.option(text), subject: fc.option(text) })),
    pullRequests: some(fc.record({ number: fc.nat(), url: text })),
    todos: some(fc.record({ content: text })),
  })
  .map(reviewWith)

test('whatever a session did, its review fits the screen, is inert, and keeps every part', () => {
  const size = fc.record({ width: fc.integer({ min: 40, max: 160 }), height: fc.integer({ min: 14, max: 60 }) })
  fc.assert(
    fc.property(anyReview, size, (review, size) => {
      const lines = reviewLines(review, style, size)
      expect(lines.length).toBeLessThanOrEqual(size.height)
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(size.width)
      expect(lines.map(inertLine)).toEqual(lines)
      const labels = (all) => all.slice(2).flatMap((line) => line.slice(0, 10).trim() || [])
      expect(labels(lines)).toEqual(labels(reviewLines(review, style, { width: size.width })))
    }),
    { seed: 1, numRuns: 25 },
  )
})

const eventOf = (key) => (key.length === 1 ? { type: 'text', text: key } : { type: 'key', name: key })
const after = (pane, ...keys) => keys.reduce((now, key) => now.after(eventOf(key)), pane)

test('whatever the keys and the size, a pane fills its room exactly and is inert', () => {
  const size = fc.record({ width: fc.integer({ min: 1, max: 120 }), height: fc.integer({ min: 1, max: 40 }) })
  const keys = fc.array(fc.constantFrom('d', 'f', 'down', 'up', ' ', 'end'), { maxLength: 4 })
  fc.assert(
    fc.property(anyReview, size, keys, (review, size, keys) => {
      const rows = after(ReviewPane.open(style, size).showing({ ...review, diffs: review.edits }), ...keys).rows()
      expect(rows.map(widthOf)).toEqual(Array(size.height).fill(size.width))
      expect(rows.map(inertLine)).toEqual(rows)
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('a pane asks for the diffs only when they are wanted, wraps their lines whole, and stops at the last', () => {
  const review = reviewWith({ edits: [fileIn('a.js')] })
  const brief = ReviewPane.open(style, { width: 40, height: 10 }).showing(review)
  expect([brief.isRead, after(brief, 'd').isRead]).toEqual([true, false])
  const diff = ['@@', ...times(50, (number) => `+line ${number}`), `+${'x'.repeat(60)}end`].join('\n')
  const pane = after(brief, 'd').showing({ ...review, diffs: [editIn('a.js', { diff })] })
  expect(after(pane, 'end', 'down').rows().slice(-2).join('').replace(/[ ↪]/g, '')).toBe(`+${'x'.repeat(60)}end`)
  expect(after(pane, 'end', 'd').rows()).toEqual(brief.rows())
})

test('a folded reply loses its Markdown, and no part of a glob', () => {
  const says = `See **[the PR](https://example.com/1)** for src/**/*.ts\n${'more\n'.repeat(99)}`
  expect(shown({ says })).toContain('See the PR for src/**/*.ts')
})
