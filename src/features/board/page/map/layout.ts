// Where components and edges go. Those with edges are ranked by dagre; the rest fill rows below them.
import { Graph, layout } from '@dagrejs/dagre'
import { groups } from '../../../../model/groups.ts'

export interface Point {
  x: number
  y: number
}

export interface Size {
  width: number
  height: number
}

export interface Outline {
  id: string
  needs: string[]
  links: string[]
}

export interface Edge {
  from: string
  to: string
  kind: 'needs' | 'links'
}

export interface Layout extends Size {
  /** Top left corners. */
  places: Map<string, Point>
  /** A far edge squeezes past other cards. */
  edges: (Edge & { path: string; isFar?: boolean })[]
}

export type Direction = 'TB' | 'LR'

/** Edges to unknown ids and to itself are left out, and two components are linked once. */
export function edgesOf(outlines: Outline[]): Edge[] {
  const ids = new Set(outlines.map(({ id }) => id))
  const edges = new Map<string, Edge>()
  const add = (from: string, to: string, kind: Edge['kind']): void => {
    const isDrawn = edges.has(`${from} ${to}`) || (kind === 'links' && edges.has(`${to} ${from}`))
    if (from !== to && ids.has(from) && ids.has(to) && !isDrawn) edges.set(`${from} ${to}`, { from, to, kind })
  }
  for (const { id, needs } of outlines) for (const other of needs) add(other, id, 'needs')
  const order = [...ids]
  for (const { id, links } of outlines) {
    for (const other of links) {
      if (order.indexOf(other) < order.indexOf(id)) add(other, id, 'links')
      else add(id, other, 'links')
    }
  }
  return [...edges.values()]
}

export function ranked(edges: Edge[], card: Size, rankdir: Direction): Layout {
  if (edges.length === 0) return { width: 0, height: 0, places: new Map(), edges: [] }
  const gap = gapFor(card)
  const graph = new Graph().setGraph({ rankdir, nodesep: gap, edgesep: gap / 2, ranksep: gap * 1.7 })
  // dagre keeps nodes in plain objects, where an id such as "constructor" is taken.
  const key = (id: string): string => `#${id}`
  const ids = [...new Set(edges.flatMap(({ from, to }) => [from, to]))]
  for (const id of ids) graph.setNode(key(id), { ...card })
  for (const { from, to, kind } of edges) graph.setEdge(key(from), key(to), { weight: kind === 'needs' ? 2 : 1 })
  layout(graph)

  const routes = edges.map((edge) => {
    const bends: Point[] = graph.edge(key(edge.from), key(edge.to)).points.slice(1, -1)
    // Every other bend is level with a rank of cards, which the edge must pass between.
    return { edge, between: bends.filter((_, index) => index % 2 === 1) }
  })
  // dagre measures only the cards, and an edge may go round the outermost.
  const { width = 0, height = 0 } = graph.graph()
  const extent = [{ x: 0, y: 0 }, { x: width, y: height }, ...routes.flatMap(({ between }) => between)]
  const [xs, ys] = [extent.map(({ x }) => x), extent.map(({ y }) => y)]
  const [left, top] = [Math.min(...xs), Math.min(...ys)]
  const moved = ({ x, y }: Point): Point => ({ x: x - left, y: y - top })
  const centre = (id: string): Point => moved(graph.node(key(id)))
  const corner = ({ x, y }: Point): Point => ({ x: x - card.width / 2, y: y - card.height / 2 })
  const stops = routes.map(({ edge, between }) => [centre(edge.from), ...between.map(moved), centre(edge.to)])
  const apart = withEndsApart(stops, card, rankdir)
  return {
    width: Math.max(...xs) - left,
    height: Math.max(...ys) - top,
    places: new Map(ids.map((id) => [id, corner(centre(id))])),
    edges: edges.map((edge, index) => ({ ...edge, path: curve(apart[index] ?? [], card, rankdir) })),
  }
}

const END_SPACING = 36

/**
 * Each route goes from one card's centre to another's. Those that meet one side of a card get a place each along it, in
 * the order of where they go, so that they do not cross there.
 */
export function withEndsApart(routes: Point[][], card: Size, direction: Direction): Point[][] {
  const [along, across] = direction === 'TB' ? (['y', 'x'] as const) : (['x', 'y'] as const)
  const length = direction === 'TB' ? card.width : card.height
  const copies = routes.map((stops) => stops.map((stop) => ({ ...stop })))
  const ends = copies
    .flatMap((stops) => [stops, stops.toReversed()])
    .flatMap(([end, next]) =>
      end && next ? { end, toward: next[across], side: Math.sign(next[along] - end[along]) } : [],
    )
  for (const shared of groups(ends, ({ end, side }) => [end.x, end.y, side])) {
    const step = Math.min(END_SPACING, length / (shared.length + 1))
    for (const [index, { end }] of shared.sort((a, b) => a.toward - b.toward).entries()) {
      end[across] += (index - (shared.length - 1) / 2) * step
    }
  }
  return copies
}

/** Runs straight past each rank, and bends only in the gaps between ranks. */
export function curve(stops: Point[], card: Size, direction: Direction): string {
  const [along, across] = direction === 'TB' ? (['y', 'x'] as const) : (['x', 'y'] as const)
  const half = (direction === 'TB' ? card.height : card.width) / 2
  const at = (main: number, cross: number): string => (direction === 'TB' ? `${cross} ${main}` : `${main} ${cross}`)
  return stops
    .flatMap((to, index) => {
      const from = stops[index - 1]
      if (!from) return []
      const reach = Math.sign(to[along] - from[along]) * half
      const [start, end] = [from[along] + reach, to[along] - reach]
      const turn = (start + end) / 2
      // It arrives straight, so that the arrowhead points at the card.
      const straight = end - Math.sign(reach) * 7
      const bend = `C${at(turn, from[across])} ${at(turn, to[across])} ${at(straight, to[across])}`
      return `${index === 1 ? 'M' : 'L'}${at(start, from[across])}${bend}L${at(end, to[across])}`
    })
    .join('')
}

export function withLoose(base: Layout, ids: string[], card: Size, mostColumns: number): Layout {
  const loose = ids.filter((id) => !base.places.has(id))
  if (loose.length === 0) return base
  const gap = gapFor(card)
  const [stepX, stepY] = [card.width + gap, card.height + gap]
  const columns = Math.min(loose.length, Math.max(mostColumns, Math.floor((base.width + gap) / stepX)))
  const width = Math.max(base.width, columns * stepX - gap)
  const top = base.height && base.height + gap * 1.5
  const left = (width - (columns * stepX - gap)) / 2
  const places = new Map(base.places)
  for (const [index, id] of loose.entries()) {
    places.set(id, { x: left + (index % columns) * stepX, y: top + Math.floor(index / columns) * stepY })
  }
  return { ...base, width, height: top + Math.ceil(loose.length / columns) * stepY - gap, places }
}

export function gapFor({ height }: Size): number {
  return Math.max(16, height / 4)
}
