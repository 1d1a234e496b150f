// Tighter layouts, for a graph too wide or too long to take in. They keep dagre's order, and give up its routing.
import { curve, gapFor, type Layout, type Point, type Size } from './layout.ts'

/** Each rank in rows of its own, or, for a single chain, rows that wind back and forth. */
export function inRows(downward: Layout, card: Size, columns: number): Layout {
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
