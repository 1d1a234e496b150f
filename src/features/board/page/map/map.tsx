// The components and their edges, or in a narrow window a list.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Component } from '../branches.ts'
import { useKeptFocus } from '../focus.ts'
import { arranger } from './arrange.ts'
import { Card } from './card.tsx'
import type { Edge, Layout, Size } from './layout.ts'

const MARGIN = 24
/** In less room than this, the components are a list. */
const NARROWEST = 520

interface Props {
  components: Component[]
  selected: string | undefined
  now: number
}

export function PlanMap(props: Props) {
  const frame = useRef<HTMLDivElement>(null)
  const [room, setRoom] = useState<Size>()
  // A change of size alone can turn the map into a list.
  useKeptFocus(frame)
  useLayoutEffect(() => {
    // The border box, which a scroll bar does not change.
    const measure = (): void => setRoom(frame.current?.getBoundingClientRect())
    const observer = new ResizeObserver(measure)
    if (frame.current) observer.observe(frame.current, { box: 'border-box' })
    measure()
    return () => observer.disconnect()
  }, [])
  return (
    <div class="map" ref={frame} data-arrows>
      {room && (room.width < NARROWEST ? <Listed {...props} /> : <Drawn {...props} room={room} />)}
    </div>
  )
}

function Listed({ components, selected, now }: Props) {
  return (
    <div class="listed">
      {components.map((each) => (
        <div key={each.id} data-stands-for={`component ${each.id}`}>
          <Card component={each} isSelected={each.id === selected} now={now} />
        </div>
      ))}
    </div>
  )
}

function Drawn({ components, selected, now, room }: Props & { room: Size }) {
  const outline = JSON.stringify(components.map(({ id, needs, links }) => ({ id, needs, links })))
  const arrange = useMemo(() => arranger(JSON.parse(outline)), [outline])
  const { layout, card, isCompact, zoom } = useMemo(
    () => arrange({ width: room.width - 2 * MARGIN, height: room.height - 2 * MARGIN }),
    [arrange, room],
  )
  const [pointed, setPointed] = useState<string>()
  return (
    <div class="sheet" style={px({ width: layout.width * zoom, height: layout.height * zoom })}>
      <div class={isCompact ? 'drawn compact' : 'drawn'} style={{ transform: `scale(${zoom})` }}>
        <Edges layout={layout} selected={pointed ?? selected} />
        {components.map((each) => {
          const { x = 0, y = 0 } = layout.places.get(each.id) ?? {}
          return (
            <div
              key={each.id}
              class="place"
              data-stands-for={`component ${each.id}`}
              style={px({ left: x, top: y, ...card })}
              onPointerEnter={() => setPointed(each.id)}
              onPointerLeave={() => setPointed(undefined)}
            >
              <Card component={each} isSelected={each.id === selected} isCompact={isCompact} now={now} />
            </div>
          )
        })}
      </div>
    </div>
  )
}

function Edges({ layout: { width, height, edges }, selected }: { layout: Layout; selected: string | undefined }) {
  const isChosen = ({ from, to }: Pick<Edge, 'from' | 'to'>): boolean => selected === from || selected === to
  return (
    <svg class="edges" width={width} height={height} aria-hidden="true">
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" markerHeight="5" orient="auto">
        <path d="M0 0 8 4 0 8z" />
      </marker>
      {/* The chosen ones last, since they may share a gap with others. */}
      {edges
        .toSorted((a, b) => Number(isChosen(a)) - Number(isChosen(b)))
        .map(({ from, to, kind, path, isFar }) => (
          <path
            key={`${from} ${to}`}
            class={`edge ${kind} ${isChosen({ from, to }) ? 'chosen' : isFar ? 'far' : ''}`}
            d={path}
            marker-end={kind === 'needs' ? 'url(#arrow)' : undefined}
          />
        ))}
    </svg>
  )
}

function px(lengths: Record<string, number>): Record<string, string> {
  return Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]))
}
