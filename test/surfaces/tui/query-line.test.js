import fc from 'fast-check'
import { expect, test } from 'vitest'
import { askedIn, lineOfFlags } from '../../../src/surfaces/tui/query-line.ts'

const NOW = new Date(2026, 3, 15, 10).getTime()
const day = (date) => new Date(2026, 3, date).getTime()
const env = { home: '/home/dev' }
/** `|` is the cursor, which is otherwise at the end. */
function asked(line) {
  const [before, after = ''] = line.split('|')
  return askedIn({ before, after }, env, NOW)
}

test('filters are taken out of the query, wherever they stand', () => {
  const line = '--since monday cart --without "redis cache" --until=yesterday --branch fix/a --without x'
  expect(asked(line)).toMatchObject({
    query: 'cart',
    filter: { since: day(13), until: day(15), branch: 'fix/a', without: ['redis cache', 'x'] },
  })
})

test('every filter of find is one, and a value may be in single quotes', () => {
  expect(
    asked("won't --project 'my shop' --client Claude --file a.ts --without 'it's read' --without ‘a b’ pool"),
  ).toMatchObject({
    query: expect.stringMatching(/^won't +pool$/),
    filter: { project: { name: 'my shop' }, client: 'claude', file: 'a.ts', without: ["it's read", 'a b'] },
  })
  expect(asked('pool --client cla')).toEqual({ query: 'pool', typed: { without: [] }, hint: expect.any(String) })
})

test("find's other flags are searched for, and the line says so", () => {
  expect(asked('pool --sort time')).toMatchObject({
    query: 'pool --sort time',
    hint: '--sort is searched for; Ctrl-S sorts',
  })
})

test.each(['--force-with-lease', 'git push --force', '"--since monday"', '--sincerely', 'a--since b', '"open quote'])(
  '%s is a plain search',
  (line) => {
    expect(asked(line)).toEqual({ query: line, typed: { without: [] } })
  },
)

test('no step of typing a filter is an error, or changes the words', () => {
  const filters = ['--since yesterday', '--until=2026-04-01', '--since 12h', '--until Wed', '--without "a b"']
  for (const filter of [
    ...filters,
    '--branch a --since 7d',
    "--without 'a b'",
    '--client codex --project a --file b',
    '--since 2026-04-13T10:00:00+02:00',
  ]) {
    for (let length = 0; length <= filter.length; length++) {
      const { query, problem } = asked(`cart ${filter.slice(0, length)}`)
      expect([filter.slice(0, length), query, problem]).toEqual([filter.slice(0, length), 'cart', undefined])
    }
  }
  expect(asked('--since ye').hint).toMatch(/--since takes today, yesterday/)
  expect(asked('--since |cart')).toMatchObject({ query: 'cart', hint: expect.any(String) })
  expect(asked('--since ye| cart')).toMatchObject({ query: 'cart', hint: expect.any(String) })
})

test.each([
  ['--since banana', '--since cannot be "banana"'],
  ['--until yes ', '--until cannot be "yes"'],
  ['--since 2026-02-30', '--since cannot be "2026-02-30"'],
  ['--since today --until 3d', 'is after'],
  ['--branch --since 7d', '--branch needs a value'],
  ['--without ?! cart', 'no word in it'],
])('%s says what is wrong', (line, problem) => {
  expect(asked(line).problem).toContain(problem)
})

test("the command's flags become a line that means the same, or fail before the screen opens", () => {
  const flags = { since: ['monday'], branch: ['fix/"a'], without: ['redis cache', '--force'] }
  expect(asked(lineOfFlags((name) => flags[name] ?? [], env, NOW))).toMatchObject({
    query: '',
    filter: { since: day(13), branch: 'fix/"a', without: ['redis cache', '--force'] },
  })
  expect(() => lineOfFlags((name) => (name === 'until' ? ['soon'] : []), env, NOW)).toThrow('--until cannot be "soon"')
})

test('any line can be read, and one with a problem has no filter', () => {
  const piece = fc.constantFrom('--since', '--without', '--branch', '--', '=', ' ', '"', '7d', 'a', '결', '\ud83d')
  const text = fc.array(piece).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(text, text, (before, after) => {
      const { problem, filter } = askedIn({ before, after }, env, NOW)
      expect(Boolean(problem && filter)).toBe(false)
    }),
    { seed: 1, numRuns: 300 },
  )
})
