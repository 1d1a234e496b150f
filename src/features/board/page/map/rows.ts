// A tighter layout, for a graph too wide or too long to take in.
import { groups } from '../../../../model/groups.ts'
import {
  curve,
  type Direction,
  type Edge,
  gapFor,
  type Layout,
  type Point,
  type Size,
  withEndsApart,
} from './layout.ts'

/** It keeps dagre's order: each rank gets rows of its own, and a single chain winds back and forth. */
export function inRows(downward: Layout, card: Size, columns: number): Layout {
  const ranks = ranksOf(downward)
  const isChain = ranks.every(({ length }) => length === 1)
  const rows = isChain ? chunks(ranks.flat(), columns) : ranks.flatMap((rank) => evenChunks(rank, columns))
  const widest = Math.max(0, ...rows.map(({ length }) => length))
  const gap = gapFor(card)
  const [gapX, gapY] = [isChain ? gap * 1.5 : gap, gap * 1.5]
  const [stepX, stepY] = [card.width + gapX, card.height + gapY]

  const places = new Map<string, Point>()
  for (const [row, ids] of rows.entries()) {
    for (const [index, id] of ids.entries()) {
      const winding = row % 2 === 0 ? index : widest - 1 - index
      places.set(id, { x: (isChain ? winding : index + (widest - ids.length) / 2) * stepX, y: row * stepY })
    }
  }
  const edges = routed(downward.edges, places, card, { x: gapX, y: gapY })
  return { places, edges, width: Math.max(0, widest * stepX - gapX), height: Math.max(0, rows.length * stepY - gapY) }
}

/** How far from the cards an edge may run, within the map's own margin. */
const REACH = 12
/** Takes a distance between two cards past the side of any map. */
const FAR = 1000

/** An edge crosses a row through the gap between two cards, or past its end. Edges that share a gap run side by side. */
function routed(edges: Edge[], places: Map<string, Point>, card: Size, gap: Point): Layout['edges'] {
  const centres = new Map([...places].map(([id, { x, y }]) => [id, { x: x + card.width / 2, y: y + card.height / 2 }]))
  const lanes = lanesOf([...centres.values()], card, gap.x)
  const routes = edges.map((edge) => {
    const [from = { x: 0, y: 0 }, to = from] = [centres.get(edge.from), centres.get(edge.to)]
    const crossed = [...lanes].filter(([y]) => (y - from.y) * (y - to.y) < 0)
    if (from.y > to.y) crossed.reverse()
    const stops = [from]
    for (const [y, row] of crossed) {
      const last = stops.at(-1) ?? from
      // The least way round; of two that are as short, the one that keeps it straighter.
      const cost = ({ x }: Lane): number => 1.01 * Math.abs(x - last.x) + Math.abs(x - to.x)
      const lane = row.reduce((best, each) => (cost(each) < cost(best) ? each : best))
      const stop = { x: lane.x, y }
      lane.users.push({ stop, order: last.x + to.x })
      stops.push(stop)
    }
    return { edge, from, to, stops: [...stops, to] }
  })
  for (const { x, users } of [...lanes.values()].flat()) {
    const step = Math.min(gap.x, REACH * 1.5) / (users.length + 1)
    for (const [index, { stop }] of users.sort((a, b) => a.order - b.order).entries()) {
      stop.x = x + (index - (users.length - 1) / 2) * step
    }
  }
  const shaped = routes.map(({ edge, from, to, stops }) => {
    const isLevel = from.y === to.y
    const isArch = isLevel && Math.abs(to.x - from.x) >= (card.width + gap.x) * 1.5
    const direction: Direction = isLevel && !isArch ? 'LR' : 'TB'
    // An arch runs closest to its row, so it takes the outermost place below each of its cards.
    const below = (one: Point, other: Point): Point => ({ x: (other.x - one.x) * FAR, y: one.y + 1 })
    return { edge, isArch, direction, stops: isArch ? [from, below(from, to), below(to, from), to] : stops }
  })
  return groups(shaped, ({ direction }) => direction).flatMap((same) => {
    const apart = withEndsApart(
      same.map(({ stops }) => stops),
      card,
      same[0].direction,
    )
    return same.map(({ edge, isArch, direction }, index) => {
      const stops = apart[index] ?? []
      const [from, to] = [stops[0], stops.at(-1)]
      if (isArch && from && to) return { ...edge, path: arch(from, to, card) }
      return { ...edge, isFar: stops.length > 2, path: curve(stops, card, direction) }
    })
  })
}

interface Lane {
  x: number
  users: { stop: Point; order: number }[]
}

/** By the height of each row's middle, from the top. */
function lanesOf(centres: Point[], card: Size, gap: number): Map<number, Lane[]> {
  const heights = [...new Set(centres.map(({ y }) => y))].sort((a, b) => a - b)
  const beside = card.width / 2 + Math.min(gap, REACH * 1.5) / 2
  return new Map(
    heights.map((height) => {
      const row = centres.flatMap(({ x, y }) => (y === height ? x : [])).sort((a, b) => a - b)
      const between = row.slice(1).map((x) => x - (card.width + gap) / 2)
      const places = [Math.min(...row) - beside, ...between, Math.max(...row) + beside]
      return [height, places.map((x) => ({ x, users: [] }))]
    }),
  )
}

/** From a card to another in its row, below those between them. */
function arch(from: Point, to: Point, card: Size): string {
  const side = Math.sign(to.x - from.x)
  const [start, end] = [from.x, to.x]
  const [top, bottom, turn] = [from.y + card.height / 2, from.y + card.height / 2 + REACH, (side * REACH) / 2]
  const middle = top + REACH / 2
  const down = `L${start} ${middle}C${start} ${bottom} ${start} ${bottom} ${start + turn} ${bottom}`
  return `M${start} ${top}${down}L${end - turn} ${bottom}C${end} ${bottom} ${end} ${bottom} ${end} ${middle}L${end} ${top}`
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
