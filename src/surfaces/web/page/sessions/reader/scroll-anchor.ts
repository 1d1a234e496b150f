// Scrolls a list of which only the rows in view are drawn. The truth is the place, a row and its distance from the top of
// the view. The scroll offset is made to fit it whenever heights change, so nothing that is being read moves.
import { Heights, type Sized } from './heights.ts'

export type Place = 'start' | 'end' | { key: string; top: number }

export interface Jump {
  /** With a key alone, the view moves only if it has to. */
  to: Place | { key: string; top?: undefined }
  /** Selects what to bring into view, within the row. */
  part?: string
  takesFocus?: boolean
  /** The view moves even if what it is to show is in it. */
  isFar?: boolean
}

export interface Elements {
  scroller: HTMLElement
  /** As high as all the rows, with padding in place of those above the first that is drawn. */
  spacer: HTMLElement
  /** Each child has its key in `data-key`. */
  list: HTMLElement
}

interface Listeners {
  redraw(): void
  /** `atTop` is the row at the top of the view, which at the end of the list is not the place. */
  onMove(place: Place, isAtEnd: boolean, atTop: Place): void
}

/** Rows are drawn this far beyond the view, and not again until little of that is left: most frames then only scroll. */
const OVERSCAN_PX = 900
const LEAST_OVERSCAN_PX = 300
const END_PX = 4
/** What is nearer to an edge than this does not count as in view. */
const EDGE_PX = 48
const AT_REST_MS = 200

export class ScrollAnchor {
  private heights = new Heights()
  private elements: Elements | undefined
  private listeners: Listeners
  private place: Place = 'start'
  private jump: Jump | undefined
  private drawn: [first: number, end: number] = [0, 0]
  private isAtEnd = false
  private hadFocus = false
  private scrollTop = 0
  private width = 0
  /** Set while the user scrolls. Setting the offset then would cut the movement short, so `slack` takes up errors. */
  private scrolling: ReturnType<typeof setTimeout> | undefined
  private slack = 0

  constructor(listeners: Listeners) {
    this.listeners = listeners
  }

  /** Gives the function that undoes it. */
  attach(elements: Elements): () => void {
    this.elements = elements
    const { scroller, spacer, list } = elements
    const onScroll = (): void => {
      if (this.readScroll()) this.report()
    }
    const observer = new ResizeObserver(() => {
      this.readScroll()
      this.fit()
      // A report may draw rows, and an observer must not resize what it observes.
      requestAnimationFrame(() => this.elements && this.report())
    })
    for (const each of [scroller, list, spacer.previousElementSibling]) each && observer.observe(each)
    scroller.addEventListener('scroll', onScroll, { passive: true })
    return () => {
      scroller.removeEventListener('scroll', onScroll)
      observer.disconnect()
      clearTimeout(this.scrolling)
      this.elements = undefined
    }
  }

  /** Call before drawing: gives the rows to draw. */
  prepare(rows: Sized[], jump: Jump | undefined): [first: number, end: number] {
    this.readScroll()
    this.hadFocus = !!this.elements?.list.contains(document.activeElement)
    if (rows !== this.heights.rows) this.setRows(rows)
    if (jump) this.begin(jump)
    this.drawn = this.wanted()
    return this.drawn
  }

  /** Keeps a row where it is through the next change, such as its own unfolding, even at the end of the list. */
  hold(row: HTMLElement): void {
    this.readScroll()
    this.place = { key: row.dataset.key ?? '', top: this.topOf(row) }
    this.isAtEnd = false
    // Not sooner, which would be before the change, and find the list at its end again.
    requestAnimationFrame(this.listeners.redraw)
  }

  /** Call after drawing. */
  settle(): void {
    this.fit()
    this.report()
  }

  private fit(): void {
    if (!this.elements) return
    const { scroller } = this.elements
    this.measure(this.elements)
    this.restore(this.elements)
    if (this.jump) this.finish(this.jump, this.elements)
    // The row that had the focus has left the page, and the keys must go on scrolling.
    if (this.hadFocus && document.activeElement === document.body) scroller.focus({ preventScroll: true })
    this.hadFocus = false
    this.isAtEnd = isScrolledToEnd(scroller)
  }

  private setRows(rows: Sized[]): void {
    this.heights.setRows(rows)
    if (this.isAtEnd) this.place = 'end'
    if (typeof this.place === 'string' || this.heights.indexOf(this.place.key) !== undefined) return
    const stayed = this.drawnRows().filter(({ dataset }) => this.heights.indexOf(dataset.key ?? '') !== undefined)
    const row = stayed.find((each) => this.topOf(each) >= 0) ?? stayed.at(-1)
    const key = row?.dataset.key ?? rows[Math.min(this.drawn[0], rows.length - 1)]?.key
    this.place = key ? { key, top: row ? this.topOf(row) : 0 } : 'start'
  }

  private begin(jump: Jump): void {
    const { to } = jump
    clearTimeout(this.scrolling)
    this.scrolling = undefined
    let isFar = true
    if (typeof to === 'string') this.place = to
    else {
      const index = this.heights.indexOf(to.key)
      if (index === undefined) return
      const [first, end] = this.wanted()
      isFar = !!jump.isFar || to.top !== undefined || index < first || index >= end
      if (isFar) this.place = { key: to.key, top: to.top ?? 0 }
    }
    this.jump = { ...jump, isFar }
  }

  private finish({ to, part, takesFocus, isFar }: Jump, elements: Elements): void {
    this.jump = undefined
    const { scroller } = elements
    const row = typeof to === 'string' ? undefined : this.rowWith(to.key)
    if (takesFocus) (row ?? scroller).focus({ preventScroll: true })
    if (typeof to === 'string' || to.top !== undefined || !row) return
    const target = (part && row.querySelector(part)) || row
    scrollWithin(row, target)
    const [top, height] = [this.topOf(target), scroller.clientHeight]
    const isInView = !isFar && top >= 0 && top + target.getBoundingClientRect().height <= height - EDGE_PX
    const wantedTop = isInView ? top : target === row ? EDGE_PX : height / 3
    this.place = { key: to.key, top: this.topOf(row) + wantedTop - top }
    this.restore(elements)
  }

  /** Takes the place from the scroll offset, if the user has changed that. */
  private readScroll(): boolean {
    if (!this.elements || this.elements.scroller.scrollTop === this.scrollTop) return false
    const { scroller, spacer } = this.elements
    this.scrollTop = scroller.scrollTop
    this.isAtEnd = isScrolledToEnd(scroller)
    const y = -this.topOf(spacer) - this.slack
    // A row that is drawn and still in view is preferred, since the heights of those above it are only estimates.
    const [first] = this.drawn
    const isFirstInView = this.heights.startOf(first) < y + scroller.clientHeight
    const index = Math.max(this.heights.indexAt(y + 1), isFirstInView ? first : 0)
    const key = this.heights.rows[index]?.key
    if (this.scrollTop <= 0 || !key) this.place = 'start'
    else this.place = this.isAtEnd ? 'end' : { key, top: this.heights.startOf(index) - y }
    clearTimeout(this.scrolling)
    this.scrolling = setTimeout(() => {
      this.scrolling = undefined
      this.readScroll()
      this.settle()
    }, AT_REST_MS)
    return true
  }

  private measure({ list }: Elements): void {
    const isReflowed = list.clientWidth !== this.width
    this.width = list.clientWidth
    for (const row of this.drawnRows()) {
      const key = row.dataset.key ?? ''
      const { height } = row.getBoundingClientRect()
      const before = this.heights.measure(key, height)
      const { place } = this
      if (typeof place === 'string' || place.key !== key || place.top >= 0) continue
      // Within a long message, about the same line stays at the top. One that has shrunk out of view comes back.
      const top = isReflowed && before ? (place.top * height) / before : place.top
      this.place = { key, top: top < -height && !this.scrolling && !this.isGrowing() ? 0 : top }
    }
  }

  private restore({ scroller, spacer }: Elements): void {
    const { place } = this
    const above = this.heights.startOf(this.drawn[0])
    const row = typeof place === 'string' ? undefined : this.rowWith(place.key)
    const error = (): number => (row && typeof place !== 'string' ? this.topOf(row) - place.top : 0)
    const slack = this.slack - error() - (above + this.slack - Number.parseFloat(spacer.style.paddingTop || '0'))
    const canWait = this.scrolling && row && above > 0 && above + slack >= 0
    this.slack = canWait ? slack : 0
    spacer.style.paddingTop = `${above + this.slack}px`
    spacer.style.height = `${this.heights.total + this.slack}px`
    if (place === 'start') scroller.scrollTop = 0
    else if (place === 'end') scroller.scrollTop = scroller.scrollHeight
    else if (row) {
      if (Math.abs(error()) > 0.5) scroller.scrollTop += error()
      // Near either end, a row cannot be just anywhere.
      if (Math.abs(error()) > 1 && !this.isGrowing()) this.place = { key: place.key, top: this.topOf(row) }
    }
    this.scrollTop = scroller.scrollTop
  }

  private report(): void {
    const [first, end] = this.wanted()
    if (first !== this.drawn[0] || end !== this.drawn[1]) this.listeners.redraw()
    this.listeners.onMove(this.place, this.isAtEnd, this.atTop())
  }

  private atTop(): Place {
    if (!this.isAtEnd || this.scrollTop <= 0) return this.place
    const row = this.drawnRows().findLast((each) => this.topOf(each) <= 1)
    return row ? { key: row.dataset.key ?? '', top: this.topOf(row) } : 'start'
  }

  /** A row is still being read, and the place may be in what is to come. */
  private isGrowing(): boolean {
    return !!this.elements?.list.querySelector('[aria-busy=true]')
  }

  private wanted(): [first: number, end: number] {
    const [first, end] = this.rowsWithin(LEAST_OVERSCAN_PX)
    const isEnough = this.drawn[0] <= first && end <= this.drawn[1] && this.drawn[1] <= this.heights.rows.length
    return isEnough ? this.drawn : this.rowsWithin(OVERSCAN_PX)
  }

  /** One more row on each side than is needed, so that Tab always has somewhere to go. */
  private rowsWithin(margin: number): [first: number, end: number] {
    const { place, heights } = this
    const height = this.elements?.scroller.clientHeight ?? innerHeight
    let y = place === 'end' ? heights.total - height : 0
    if (typeof place !== 'string') y = heights.startOf(heights.indexOf(place.key) ?? 0) - place.top
    const own = typeof place === 'string' ? undefined : heights.indexOf(place.key)
    const first = Math.min(heights.indexAt(y - margin) - 1, own ?? Infinity)
    const last = Math.max(heights.indexAt(y + height + margin) + 1, own ?? 0)
    return [Math.max(0, first), Math.min(heights.rows.length, last + 1)]
  }

  private drawnRows(): HTMLElement[] {
    return [...(this.elements?.list.children ?? [])] as HTMLElement[]
  }

  private rowWith(key: string): HTMLElement | undefined {
    return this.drawnRows().find(({ dataset }) => dataset.key === key)
  }

  private topOf(element: Element): number {
    return element.getBoundingClientRect().top - (this.elements?.scroller.getBoundingClientRect().top ?? 0)
  }
}

function isScrolledToEnd({ scrollHeight, clientHeight, scrollTop }: HTMLElement): boolean {
  return scrollHeight - clientHeight - scrollTop <= END_PX
}

/** A row may have boxes that scroll by themselves, such as a wide table or a command's output. */
function scrollWithin(row: Element, target: Element): void {
  for (let box = target.parentElement; box && row.contains(box); box = box.parentElement) {
    const [inner, outer] = [target.getBoundingClientRect(), box.getBoundingClientRect()]
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3
    if (inner.left < outer.left || inner.right > outer.right)
      box.scrollLeft += inner.left - outer.left - outer.width / 3
  }
}
