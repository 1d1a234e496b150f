import fc from 'fast-check'
import { expect, test } from 'vitest'
import { widthOf } from '../../../src/ui/terminal/columns.ts'
import { placeLabels } from '../../../src/ui/terminal/places.ts'
import { inWorktree, openSession } from '../../support/open-sessions.js'

const labels = (places, width) => placeLabels(places.map(openSession), width)

test('a place is whole where it fits, and a long branch keeps its end', () => {
  const places = [{}, inWorktree('sign-in'), inWorktree('feature/checkout-redesign-2'), { project: 'payments-gateway' }]
  expect(labels(places, 22)).toEqual(['shop', 'shop (sign-in)', 'shop (feat…redesign-2)', 'payments-gateway'])
})

test('branches that differ only in their middles show that part', () => {
  const places = [1234, 1235].map((ticket) => inWorktree(`feature/PAY-${ticket}-retry-the-webhooks`))
  expect(labels(places, 22)).toEqual(['shop (…PAY-1234-retr…)', 'shop (…PAY-1235-retr…)'])
})

test('two checkouts of one name also get the folder that tells them apart', () => {
  expect(labels([{ projectPath: '/work/shop' }, { projectPath: '/own/shop' }], 40)).toEqual([
    'shop (work)',
    'shop (own)',
  ])
  const detached = ['/a/fix', '/b/fix', '/a/fix'].map((worktree) => ({ branch: 'HEAD', worktree }))
  expect(labels(detached, 40)).toEqual(['shop (fix, a)', 'shop (fix, b)', 'shop (fix, a)'])
})

test('labels fit, and two worktrees never read the same', () => {
  const name = fc
    .array(fc.constantFrom('a', 'b', '-1', 'feature/', 'a-long-shared-part', '修', '\x1b[2J'), { minLength: 1 })
    .map((parts) => parts.join(''))
  const place = fc.record({ project: fc.constantFrom('shop', 'payments-api', 'payments-web'), currentBranch: name })
  const property = fc.property(fc.array(place, { maxLength: 9 }), fc.integer({ min: 14, max: 50 }), (some, width) => {
    const shown = labels(
      some.map((each, at) => ({ ...each, worktree: `/trees/${at}` })),
      width,
    )
    expect(new Set(shown).size).toBe(some.length)
    expect(shown.filter((label) => widthOf(label) > width || label.includes('\x1b'))).toEqual([])
  })
  fc.assert(property, { seed: 15, numRuns: 300 })
})
