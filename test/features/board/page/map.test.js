import fc from 'fast-check'
import { expect, test } from 'vitest'
import { arranger } from '../../../../src/features/board/page/map/arrange.ts'

const idOf = (number) => ['constructor', 'length'][number] ?? `c${number}`
const ids = fc.array(fc.nat(24).map(idOf), { maxLength: 2 })
const plans = fc
  .array(fc.record({ needs: ids, links: ids }), { minLength: 1, maxLength: 24 })
  .map((edges) => edges.map((each, number) => ({ id: idOf(number), ...each })))
const rooms = fc.record({ width: fc.integer({ min: 470, max: 2000 }), height: fc.integer({ min: 100, max: 1200 }) })

test('any plan, with cycles and unknown edges too, is drawn with nothing behind a card or past the side', () => {
  const holds = (plan, room) => {
    const { layout, card, zoom } = arranger(plan)(room)
    const places = [...layout.places.values()]
    const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < card.width && Math.abs(a.y - b.y) < card.height
    expect([...layout.places.keys()].sort()).toEqual(plan.map(({ id }) => id).sort())
    expect(places.filter((a) => places.some((b) => overlap(a, b)))).toEqual([])
    expect(Math.max(...places.map(({ x }) => x + card.width)) * zoom).toBeLessThan(room.width + 1)
    expect(layout.edges.map(({ path }) => path).join()).not.toContain('NaN')
    expectClearEdges({ layout, card })
  }
  fc.assert(fc.property(plans, rooms, holds), { seed: 1, numRuns: 60 })
})

/** Points along a path of lines and cubic curves, about every 4 px. */
function pointsOn(path) {
  let pen
  return [...path.matchAll(/([MLC])([^MLC]+)/g)].flatMap(([, command, numbers]) => {
    const values = numbers.split(' ').map(Number)
    const given = values.flatMap((x, index) => (index % 2 === 0 ? { x, y: values[index + 1] } : []))
    const controls = [pen, ...given]
    pen = given.at(-1)
    if (command === 'M') return []
    const steps = Math.ceil(Math.hypot(pen.x - controls[0].x, pen.y - controls[0].y) / 4) + 1
    return Array.from({ length: steps }, (_, step) => pointAt(controls, step / steps))
  })
}

function pointAt(points, t) {
  if (points.length === 1) return points[0]
  const between = (to, index) => {
    const from = points[index]
    return { x: from.x + (to.x - from.x) * t, y: from.y + (to.y - from.y) * t }
  }
  return pointAt(points.slice(1).map(between), t)
}

function expectClearEdges({ layout, card }) {
  const isBehind = ({ x, y }, corner) =>
    x > corner.x + 0.5 && x < corner.x + card.width - 0.5 && y > corner.y + 0.5 && y < corner.y + card.height - 0.5
  // The sheet's margin, at the largest zoom.
  const isOutside = ({ x, y }) => x < -14 || y < -14 || x > layout.width + 14 || y > layout.height + 14
  const corners = [...layout.places.values()]
  const isHidden = (point) => isOutside(point) || corners.some((corner) => isBehind(point, corner))
  expect(layout.edges.filter(({ path }) => pointsOn(path).some(isHidden))).toEqual([])
  const ends = layout.edges.flatMap(({ path }) => [path.match(/^M([^LC]+)/)[1], path.match(/L([^LC]+)$/)[1]])
  expect(ends, 'no two edges share an end').toEqual([...new Set(ends)])
}

test('an edge that skips steps of a winding chain goes round the cards between', () => {
  const chains = fc
    .array(fc.nat(), { minLength: 6, maxLength: 16 })
    .map((skips) =>
      skips.map((skip, at) => ({ id: idOf(at), needs: at ? [idOf(at - 1), idOf(skip % at)] : [], links: [] })),
    )
  fc.assert(
    fc.property(chains, rooms, (plan, room) => expectClearEdges(arranger(plan)(room))),
    { seed: 3, numRuns: 10 },
  )
})
