// Chooses the clearest layout that can be taken in at a glance.
import { type Direction, edgesOf, type Layout, type Outline, ranked, type Size, withLoose } from './layout.ts'
import { inRows } from './rows.ts'

const ROOMY: Size = { width: 236, height: 112 }
const COMPACT: Size = { width: 160, height: 70 }
const MOST_ROOMY = 20
const COLUMNS = [2, 3, 4, 5, 6, 7, 8]
const ZOOM = { smallest: 0.62, comfortable: 0.78, largest: 1.25 }

export interface Arrangement {
  layout: Layout
  card: Size
  isCompact: boolean
  zoom: number
}

/** Ranking is the slow part and does not depend on the room, so it is done once for all sizes of window. */
export function arranger(outlines: Outline[]): (room: Size) => Arrangement {
  const ids = outlines.map(({ id }) => id)
  const edges = edgesOf(outlines)
  const rankings = (outlines.length > MOST_ROOMY ? [COMPACT] : [ROOMY, COMPACT]).map((card) => {
    const toward = (direction: Direction): Layout => ranked(edges, card, direction)
    return { card, down: toward('TB'), across: toward('LR') }
  })
  return (room) => {
    const families = rankings.flatMap(({ card, down, across }) => {
      const fitted = (base: Layout, columns: number): Arrangement => {
        const layout = withLoose(base, ids, card, columns)
        const zoom = Math.min(room.width / layout.width, room.height / layout.height, ZOOM.largest)
        return { layout, card, zoom, isCompact: card === COMPACT }
      }
      return [
        COLUMNS.flatMap((columns) => [fitted(down, columns), fitted(across, columns)]),
        COLUMNS.map((columns) => fitted(inRows(down, card, columns), columns)),
      ]
    })
    const bests = families.map(largest)
    const best = bests.find(({ zoom }) => zoom >= ZOOM.comfortable) ?? largest(bests)
    return best.zoom >= ZOOM.smallest ? best : scrolling(families.flat(), room)
  }
}

function largest(arrangements: Arrangement[]): Arrangement {
  return arrangements.reduce((best, each) => (each.zoom > best.zoom ? each : best))
}

/** Where nothing fits: the shortest that is narrow enough, so that the map scrolls only downward. */
function scrolling(arrangements: Arrangement[], room: Size): Arrangement {
  const cost = ({ layout }: Arrangement): number =>
    layout.width * ZOOM.comfortable > room.width ? Number.POSITIVE_INFINITY : layout.height
  return { ...arrangements.reduce((best, each) => (cost(each) < cost(best) ? each : best)), zoom: ZOOM.comfortable }
}
