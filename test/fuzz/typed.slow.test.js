// What people and their scripts write: plans, queries, config and posted hooks.

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { loadConfig, readConfig } from '../../src/engine/config.ts'
import { updateIndex } from '../../src/engine/ingest/indexing.ts'
import { search } from '../../src/engine/search/search.ts'
import { claimsOf } from '../../src/features/board/plan/loaded.ts'
import { parsePlan } from '../../src/features/board/plan/parse.ts'
import { Failure } from '../../src/model/errors.ts'
import { LIMITS } from '../../src/model/limits.ts'
import { parseSearch } from '../../src/ui/search-options.ts'
import { PLAN, serveBoard } from '../support/board.js'
import { PATIENCE } from '../support/faults.js'
import { distinctPlaces, ODD_VALUES, picker, placesIn, runs, SEED, withValue } from '../support/fuzz.js'
import { createSandbox, EXTENSIONS } from '../support/perch.js'
import { loadRecording } from '../support/recordings.js'

const SYMBOLS = [
  ...' \t\n#*-+`~[]{}()<>!?,.:;"\'/\\|@%_^$\0\ud800é中😀',
  '**/',
  '{#',
  '<!--',
  '__proto__',
  'constructor',
]
const scraps = (words) =>
  fc.array(fc.constantFrom(...SYMBOLS, ...words), { maxLength: 30 }).map((pieces) => pieces.join(''))
const LINE_STARTS = ['', '## ', '## A {#', '- [ ] ', 'files: [', 'files: ', 'needs: [', 'url: ', '```', '- 2026-04-01']
const LONG_PATH = `src/${'a-long-name-for-a-folder/'.repeat(8)}${'a'.repeat(40)}.ts`

test('any plan is read, and its globs can be matched', PATIENCE, () => {
  const line = fc.tuple(fc.constantFrom(...LINE_STARTS), scraps(['a', 'src', '1..9'])).map((both) => both.join(''))
  const holds = (lines) => {
    const plan = parsePlan(`${PLAN.replace('## decisions', '## More {#more}')}${lines.join('\n')}`)
    expect(claimsOf(plan)('src/pay/card.ts')).toContain('pay')
  }
  fc.assert(fc.property(fc.array(line), holds), { seed: SEED, numRuns: runs(500) })
})

// Nothing is timed: a pattern that backtracks runs into the test's own timeout.
test.each(LINE_STARTS)('a plan with a line of %j and a long run of one symbol is read', PATIENCE, (start) => {
  for (const symbol of SYMBOLS) {
    const plan = parsePlan(`${PLAN}## More {#more}\n${start}a${symbol.repeat(runs(50_000) / symbol.length)}b\n`)
    expect(plan.components[0].id).toBe('orders')
  }
})

test('a glob with more wildcards than the limit is left out, and one within it is matched', () => {
  const planWith = (glob) => parsePlan(`# Shop\n## Pay {#pay}\nfiles: [${glob}]\n`)
  for (const glob of [`**/${'*?'.repeat(LIMITS.globWildcards - 1)}z`, `${'**/*/'.repeat(LIMITS.globWildcards / 2)}z`]) {
    expect(planWith(glob).warnings).toEqual([])
    expect(claimsOf(planWith(glob))(LONG_PATH)).toEqual([])
    expect(JSON.stringify(planWith(`*/${glob}`).warnings)).toMatch(/wildcards/)
  }
  expect(planWith('{a/**/*.ts,b/**/*.ts,c/**/*.ts,d/**/*.ts}').warnings).toEqual([])
})

const refusedOr = (work) => {
  try {
    work()
  } catch (error) {
    if (!(error instanceof Failure) || /call stack|Cannot (convert|read)|is not a function/.test(error.message))
      throw error
  }
}

test('any search is answered, or refused in words', PATIENCE, async () => {
  const sandbox = createSandbox()
  loadRecording('claude').unpack(sandbox.home)
  const perch = sandbox.open()
  await updateIndex(perch)
  const text = scraps(['the', 'file', 'NEAR', 'OR', '7d', '2026-02-30', '99999999999999999999', 'claude'])
  const option = fc.constantFrom(
    'query',
    'client',
    'project',
    'file',
    'branch',
    'since',
    'until',
    'without',
    'sort',
    'limit',
  )
  const holds = (query, name, value) =>
    refusedOr(() => search(perch, parseSearch({ query, [name]: value }, perch.env, Date.now()), []))
  fc.assert(fc.property(text, option, text, holds), { seed: SEED, numRuns: runs(500) })
})

test('any value of any setting is taken, or refused in words', PATIENCE, () => {
  const sandbox = createSandbox()
  const { env } = sandbox.open()
  const lists = { roots: [{ client: 'claude', path: '~/a', label: 'a' }], hide: [{ folder: '~/b', client: 'pi' }] }
  const config = { ...JSON.parse(JSON.stringify(readConfig(undefined, EXTENSIONS))), ...lists }
  for (const place of placesIn(config)) {
    for (const odd of ODD_VALUES) {
      sandbox.write('perch-data/config.json', withValue(config, place, odd))
      refusedOr(() => loadConfig(env, EXTENSIONS).config.hide)
    }
  }
  expect({}.polluted).toBeUndefined()
})

test('any posted hook is taken, and leaves a board that can be shown', PATIENCE, async () => {
  const { daemon, root, model } = await serveBoard()
  const pick = picker()
  const payloads = loadRecording('claude').hooks.map(({ payload }) => ({ ...payload, cwd: root }))
  const places = distinctPlaces(payloads)
  for (let round = 0; round < runs(300); round++) {
    const [index, place] = pick(places)
    const body = withValue(payloads[index], place, pick(ODD_VALUES))
    expect((await daemon.post('/hook', body)).status, body.slice(0, 999)).toBe(200)
    if (round % 20 === 0) await model()
  }
  expect((await model()).runs).not.toEqual([])
  expect(daemon.log()).not.toMatch(/\/hook|Error/)
})
