import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CONVENTION, starterPlan } from '../../../../src/features/board/init/texts.ts'
import { isStarterPlan } from '../../../../src/features/board/plan/file.ts'
import { claimsOf } from '../../../../src/features/board/plan/loaded.ts'
import { parsePlan } from '../../../../src/features/board/plan/parse.ts'

const CLEAN = `# Tide tables
## Fetch the readings {#fetch}
files: [src/fetch, stations.json]
links: [chart]
url: https://example.com/fetch
- [x] Download a day {#fetch-day}
  tech: src/fetch/day.ts
- [~] Retry a failed download {#fetch-retry}
  by: codex
  from: agent
## Draw the chart {#chart}
needs: [fetch]
kind: human
- [ ] Label the axes {#chart-axes}
  from: roadmap
## decisions
- 2026-01-02: metres, not feet
`
const meaning = (text) =>
  JSON.parse(JSON.stringify(parsePlan(text), (key, value) => (key === 'line' ? undefined : value)))

test('a plan gives its components, tasks, keys and decisions', () => {
  const none = { tech: null, by: null, from: null }
  expect(meaning(CLEAN)).toEqual({
    title: 'Tide tables',
    components: [
      {
        ...{ ...none, id: 'fetch', title: 'Fetch the readings', status: 'active', kind: null },
        ...{ files: ['src/fetch', 'stations.json'], needs: [], links: ['chart'], url: 'https://example.com/fetch' },
        tasks: [
          { ...none, id: 'fetch-day', title: 'Download a day', status: 'done', tech: 'src/fetch/day.ts' },
          {
            ...none,
            id: 'fetch-retry',
            title: 'Retry a failed download',
            status: 'active',
            by: 'codex',
            from: 'agent',
          },
        ],
      },
      {
        ...{ ...none, id: 'chart', title: 'Draw the chart', status: 'pending', kind: 'human' },
        ...{ files: [], needs: ['fetch'], links: [], url: null },
        tasks: [{ ...none, id: 'chart-axes', title: 'Label the axes', status: 'pending', from: 'roadmap' }],
      },
    ],
    looseTasks: [],
    decisions: ['2026-01-02: metres, not feet'],
    warnings: [],
  })
})

const EXAMPLE = '## Not real {#example}\n- [ ] Nor this {#fetch}\n'
const HABITS = {
  'capital marks and keys': (text) =>
    text.replace('[x]', '[X]').replace('by:', 'By:').replace('## decisions', '## Decisions'),
  'other bullets': (text) => text.replace(/^- /gm, '* '),
  'numbered tasks': (text) => text.replace(/^- \[/gm, '1. ['),
  'an empty box': (text) => text.replace('[ ]', '[]'),
  'indented keys': (text) => text.replace(/^(files|needs|links)/gm, '\t$1'),
  'keys as bold bullets': (text) => text.replace(/^(url|kind):/gm, '- **$1:**'),
  'a folder with ./ and /': (text) => text.replace('[src/fetch,', '[./src/fetch/,'),
  backslashes: (text) => text.replace('[src/fetch,', '[src\\fetch,'),
  'quoted items': (text) => text.replace('stations.json', '"stations.json"').replace('[fetch]', '[`fetch`]'),
  'no brackets': (text) => text.replace('[chart]', 'chart'),
  'a wrapped list': (text) => text.replace(', stations', ',\n  stations'),
  'a list of bullets': (text) => text.replace(' [chart]', '\n  - chart'),
  'the older key names': (text) => text.replace('from: agent', 'horizon: now').replace('roadmap', 'backlog'),
  'a wrapped decision': (text) => text.replace('metres, ', 'metres,\n  '),
  'examples in fences': (text) =>
    text.replace('## Draw', `\`\`\`\`md\n\`\`\`\n${EXAMPLE}\`\`\`\`\n~~~\n${EXAMPLE}~~~\n$&`),
  comments: (text) => text.replace('## Draw', `<!--\n${EXAMPLE}-->\n$&`).replace('{#fetch-day}', '$& <!-- soon -->'),
  prose: (text) => text.replace('## Fetch', '## About\nSome words.\n- [a](https://example.com)\n$&'),
  'blank lines and trailing spaces': (text) =>
    text.replaceAll('\n', ' \u00a0\n\n').replace(/(,|links:) \u00a0\n\n/g, '$1\n'),
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\ufeff${text}`,
}

describe('a plan as people type it reads like a clean one', () => {
  test.each(Object.entries(HABITS))('%s', (_, habit) => {
    expect(habit(CLEAN)).not.toBe(CLEAN)
    expect(meaning(habit(CLEAN))).toEqual(meaning(CLEAN))
  })

  test('any mix of those', () => {
    const mix = fc.property(fc.subarray(Object.values(HABITS)), (habits) => {
      expect(meaning(habits.reduce((text, habit) => habit(text), CLEAN))).toEqual(meaning(CLEAN))
    })
    fc.assert(mix, { seed: 1, numRuns: 300 })
  })
})

test.each([
  ['- [ ] Forgot', /task has no id/],
  ['## Forgot\n- [ ] Task {#t}', /heading has no id/],
  ['- [ ] Again {#a}', /duplicate id "a": line 1/],
  ['## Again {#a}\nfiles: [other]', /duplicate id "a"/],
  ['- [ ] Odd {#snake_case}', /"snake_case" cannot be an id/],
  ['- [?] Odd {#t}', /\[\?\] is read as \[ \]/],
  ['### Too deep {#b}', /neither/],
  ['needs: [nobody]', /"nobody"/],
  ['links: [a]', /itself/],
  ['files: [lib,', /no closing \]/],
  ['url: javascript:alert(1)', /http or https/],
  ['from: mars', /agent or roadmap/],
  ['```\n## Lost {#b}', /never ends/],
])('%j gets a warning with its line, and spoils nothing else', (lines, message) => {
  const plan = parsePlan(`## A {#a}\nfiles: [src]\n${lines}\n`)
  expect(plan.warnings).toEqual([{ line: 3, message: expect.stringMatching(message) }])
  expect(plan.components).toMatchObject([{ id: 'a', files: ['src'], needs: [], links: [], url: null }])
})

test("the keys under a heading with no id do not replace the previous component's", () => {
  expect(parsePlan('## A {#a}\nfiles: [a]\n## B\nfiles: [b]').components).toMatchObject([{ files: ['a'] }])
})

test.each([
  ['', 'pending'],
  ['xx', 'done'],
  ['x ', 'pending'],
  ['x~', 'active'],
  ['~!', 'blocked'],
])('a component with tasks %j is %s', (marks, status) => {
  const tasks = [...marks].map((mark, index) => `- [${mark}] Task {#t${index}}`)
  expect(parsePlan(['## A {#a}', ...tasks].join('\n')).components[0].status).toBe(status)
})

test('any text gives unique ids, edges that exist, and claims that can be asked', () => {
  const pieces = [
    '## ',
    '- [x] ',
    '{#a}',
    '{#b}',
    '\n',
    '\n',
    'needs: ',
    'files: ',
    'a',
    'b',
    '```',
    ...'[](){},*?!\\/|+@',
  ]
  const texts = fc.array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 9 }, fc.string()), { size: 'large' })
  const sound = fc.property(texts, (parts) => {
    const plan = parsePlan(`## Z {#z}\nfiles: ${parts.join('')}`)
    const ids = [...plan.looseTasks, ...plan.components.flatMap((each) => [each, ...each.tasks])].map(({ id }) => id)
    expect(new Set(ids).size).toBe(ids.length)
    expect(ids).toEqual(
      expect.arrayContaining([...plan.components.flatMap(({ needs }) => needs), ...claimsOf(plan)('a/b')]),
    )
  })
  fc.assert(sound, { seed: 1, numRuns: 1000 })
})

test.each([
  ['src', ['src', 'src/a.ts', 'src/.env'], ['srcs/a.ts', 'lib/src/a.ts', 'SRC/a.ts']],
  ['src/**/*.ts', ['src/a.ts', 'src/a/b.ts'], ['src/a.js']],
  ['**/x', ['x', 'a/x'], ['ax']],
  ['*.md', ['a.md'], ['docs/a.md']],
  ['?.ts', ['a.ts'], ['.ts', 'ab.ts']],
  ['src/*.{ts,tsx}, {docs,site}', ['src/a.tsx', 'docs/a.md'], ['src/a.js']],
  ['packages/*/', ['packages/a/b/c.ts'], ['packages.json']],
  ['app/(shop)/[id]/**', ['app/(shop)/[id]/page.tsx'], ['app/shop/i/page.tsx']],
  ['src, !src/generated', ['src/a.ts'], ['src/generated/a.ts', 'lib/a.ts']],
  ['café', ['cafe\u0301/a'], ['cafe/a']],
  ['.', ['a', '.github/a'], []],
])('files: [%s] claims what it usually means', (globs, claimed, others) => {
  const claims = claimsOf(parsePlan(`## A {#a}\nfiles: [${globs}]`))
  expect([...claimed, ...others].filter((path) => claims(path).length > 0)).toEqual(claimed)
})

test('a file belongs to every component that claims it, in plan order', () => {
  expect(claimsOf(parsePlan('## B {#b}\nfiles: [src]\n## A {#a}\nfiles: [**/*.ts]'))('src/a.ts')).toEqual(['b', 'a'])
})

test("the starter plan is known until it is changed, and the convention's example is a sound plan", () => {
  expect(isStarterPlan(parsePlan(starterPlan('shop')))).toBe(true)
  expect(isStarterPlan(parsePlan(`${starterPlan('shop')}## Pay {#pay}`))).toBe(false)
  expect(parsePlan(`${CONVENTION.split('```')[1]}## Cart {#cart}\n## Mail {#mail}`).warnings).toEqual([])
})

test.each([
  ['need: [b]', /not read/],
  ['depends on: [b]', /not read/],
  ['files = [src]', /not read/],
  ['files: src/a/** src/b/**', /commas/],
  ['files: [docs/my notes/a.md]', null],
  ['See: [the notes](notes.md)', null],
])('%s is warned of only if it looks meant', (line, message) => {
  const { warnings } = parsePlan(`## A {#a}\n${line}\n## B {#b}`)
  expect(warnings).toEqual(message ? [{ line: 2, message: expect.stringMatching(message) }] : [])
})
