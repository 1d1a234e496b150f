// Chooses the clearest layout that can be taken in at a glance.
import {
  curve,
  type Direction,
  edgesOf,
  gapFor,
  type Layout,
  type Outline,
  type Point,
  ranked,
  type Size,
  withLoose,
} from './layout.ts'

const ROOMY: Size = { width: 236, height: 98 }
const COMPACT: Size = { width: 160, height: 58 }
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
    const comfortable = bests.filter(({ zoom }) => zoom >= ZOOM.comfortable)
    // An edge that passes behind a card seems to start there, so smaller cards are the lesser harm.
    const isClear = ({ layout }: Arrangement): boolean => !layout.edges.some(({ isFar }) => isFar)
    const best = comfortable.find(isClear) ?? comfortable[0] ?? largest(bests)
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

/**
 * A tighter layout, for a graph too wide or too long to take in. It keeps dagre's order, and gives up its routing: each
 * rank gets rows of its own, and a single chain winds back and forth.
 */
function inRows(downward: Layout, card: Size, columns: number): Layout {
  const ranks = ranksOf(downward)
  const isChain = ranks.every(({ length }) => length === 1)
  const rows = isChain ? chunks(ranks.flat(), columns) : ranks.flatMap((rank) => evenChunks(rank, columns))
  const widest = Math.max(0, ...rows.map(({ length }) => length))
  const gap = gapFor(card)
  const [gapX, gapY] = [isChain ? gap * 1.5 : gap * 0.75, gap * 1.5]
  const [stepX, stepY] = [card.width + gapX, card.height + gapY]

  const places = new Map<string, Point>()
  for (const [row, ids] of rows.entries()) {
    for (const [index, id] of ids.entries()) {
      const winding = row % 2 === 0 ? index : widest - 1 - index
      places.set(id, { x: (isChain ? winding : index + (widest - ids.length) / 2) * stepX, y: row * stepY })
    }
  }
  const centre = (id: string): Point => {
    const { x = 0, y = 0 } = places.get(id) ?? {}
    return { x: x + card.width / 2, y: y + card.height / 2 }
  }
  const edges = downward.edges.map((edge) => {
    const [from, to] = [centre(edge.from), centre(edge.to)]
    const isLevel = from.y === to.y
    const isFar = isLevel ? Math.abs(to.x - from.x) > stepX * 1.5 : Math.abs(to.y - from.y) > stepY * 1.5
    return { ...edge, isFar, path: curve([from, to], card, isLevel ? 'LR' : 'TB') }
  })
  return { places, edges, width: Math.max(0, widest * stepX - gapX), height: Math.max(0, rows.length * stepY - gapY) }
}

function ranksOf({ places }: Layout): string[][] {
  const ranks = new Map<number, string[]>()
  for (const [id, { y }] of [...places].sort(([, a], [, b]) => a.y - b.y || a.x - b.x)) {
    ranks.set(y, [...(ranks.get(y) ?? []), id])
  }
  return [...ranks.values()]
}

function chunks(ids: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(ids.length / size) }, (_, row) => ids.slice(row * size, (row + 1) * size))
}

function evenChunks(ids: string[], most: number): string[][] {
  return chunks(ids, Math.ceil(ids.length / Math.ceil(ids.length / most)))
}
