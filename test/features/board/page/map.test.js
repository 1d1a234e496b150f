import fc from 'fast-check'
import { expect, test } from 'vitest'
import { arranger } from '../../../../src/features/board/page/map/arrange.ts'

const idOf = (number) => ['constructor', 'length'][number] ?? `c${number}`
const ids = fc.array(fc.nat(24).map(idOf), { maxLength: 2 })
const plans = fc
  .array(fc.record({ needs: ids, links: ids }), { minLength: 1, maxLength: 24 })
  .map((edges) => edges.map((each, number) => ({ id: idOf(number), ...each })))
const rooms = fc.record({ width: fc.integer({ min: 470, max: 2000 }), height: fc.integer({ min: 100, max: 1200 }) })

test('any plan, with cycles and unknown edges too, is drawn with no card on another or past the side', () => {
  const holds = (plan, room) => {
    const { layout, card, zoom } = arranger(plan)(room)
    const places = [...layout.places.values()]
    const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < card.width && Math.abs(a.y - b.y) < card.height
    expect([...layout.places.keys()].sort()).toEqual(plan.map(({ id }) => id).sort())
    expect(places.filter((a) => places.some((b) => overlap(a, b)))).toEqual([])
    expect(Math.max(...places.map(({ x }) => x + card.width)) * zoom).toBeLessThan(room.width + 1)
    expect(layout.edges.map(({ path }) => path).join()).not.toContain('NaN')
  }
  fc.assert(fc.property(plans, rooms, holds), { seed: 1, numRuns: 60 })
})

test('cards shrink before an edge is drawn behind one', () => {
  const needs = [[], [0], [0], [0], [1], [1, 3], [2], [2], []]
  const plan = needs.map((before, number) => ({ id: idOf(number), needs: before.map(idOf), links: [] }))
  expect(arranger(plan)({ width: 780, height: 620 }).layout.edges.filter(({ isFar }) => isFar)).toEqual([])
})
