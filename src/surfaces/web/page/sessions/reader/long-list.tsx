// A list of any length, which draws only the rows in view.
import type { ComponentChildren, JSX } from 'preact'
import { useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks'
import type { Sized } from './heights.ts'
import { type Jump, type Place, ScrollAnchor } from './scroll-anchor.ts'

interface Props<Row extends Sized> {
  rows: Row[]
  /** Gives an `li` with the row's key as its `key` and its `data-key`. */
  draw(row: Row, index: number): ComponentChildren
  /** Each new one is carried out once. */
  jump: Jump | undefined
  onMove?(place: Place, isAtEnd: boolean, atTop: Place): void
  /** For the element that scrolls. */
  frame: JSX.IntrinsicElements['div']
  /** What comes before the rows, and scrolls with them. */
  children?: ComponentChildren
}

export function LongList<Row extends Sized>({ rows, draw, jump, onMove, frame, children }: Props<Row>) {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  const latest = useRef<{ onMove: typeof onMove; jump?: Jump | undefined }>({ onMove })
  const [anchor] = useState(
    () => new ScrollAnchor({ redraw: () => redraw(), onMove: (...move) => latest.current.onMove?.(...move) }),
  )
  const [first, end] = anchor.prepare(rows, jump === latest.current.jump ? undefined : jump)
  latest.current = { onMove, jump }

  const scroller = useRef<HTMLDivElement>(null)
  const spacer = useRef<HTMLDivElement>(null)
  const list = useRef<HTMLOListElement>(null)
  useLayoutEffect(() => {
    if (!scroller.current || !spacer.current || !list.current) return undefined
    return anchor.attach({ scroller: scroller.current, spacer: spacer.current, list: list.current })
  }, [])
  useLayoutEffect(() => anchor.settle())

  function holdRow({ target }: MouseEvent): void {
    const row = target instanceof Element && target.closest('button, summary')?.closest<HTMLElement>('[data-key]')
    if (row) anchor.hold(row)
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll only what can have the focus
    <div tabIndex={0} {...frame} class="long-list" ref={scroller}>
      <div>{children}</div>
      <div class="spacer" ref={spacer} onClickCapture={holdRow}>
        <ol ref={list} role={frame.role === 'listbox' ? 'none' : 'list'}>
          {rows.slice(first, end).map((row, index) => draw(row, first + index))}
        </ol>
      </div>
    </div>
  )
}
