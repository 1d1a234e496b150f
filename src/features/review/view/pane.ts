// The review on a screen that scrolls. A pane never changes: each step gives a new one.
import type { InputEvent } from '../../../ui/terminal/input.ts'
import type { Size } from '../../../ui/terminal/screen.ts'
import { rowOf } from '../../../ui/terminal/spans.ts'
import { diffRows } from './diff.ts'
import type { Row, Shown, Style } from './rows.ts'
import { headRows, summaryRows } from './summary.ts'

/** `brief` is folded to fit, and `both` is that with the diffs below it. */
type Mode = 'brief' | 'full' | 'diff' | 'both'

interface Content {
  style: Style
  size: Size
  mode: Mode
  review?: Shown
}

const WHEEL_ROWS = 3
const MARGIN = 1

export class ReviewPane {
  readonly #content: Content
  readonly #rows: Row[]
  readonly #top: number

  private constructor(content: Content, top = 0, rows = rowsOf(content)) {
    this.#content = content
    this.#rows = rows
    this.#top = Math.max(0, Math.min(top, rows.length - content.size.height))
  }

  /** Empty, until it is given a review. */
  static open(style: Style, size: Size, mode: Mode = 'brief'): ReviewPane {
    return new ReviewPane({ style, size, mode })
  }

  get wantsDiffs(): boolean {
    return wantsDiffs(this.#content)
  }

  /** It has all that its mode shows. */
  get isRead(): boolean {
    return isRead(this.#content)
  }

  showing(review: Shown): ReviewPane {
    return new ReviewPane({ ...this.#content, review }, this.#top)
  }

  resized(size: Size): ReviewPane {
    return new ReviewPane({ ...this.#content, size }, this.#top)
  }

  /** Undefined for an event that is not the pane's. */
  after(event: InputEvent): ReviewPane | undefined {
    if (event.type === 'click') return undefined
    if (event.type === 'wheel') return this.#scrolled(event.by * WHEEL_ROWS)
    const page = Math.max(1, this.#content.size.height - 1)
    switch (event.type === 'key' ? event.name : event.text) {
      case 'd':
        return this.#toggled('diff')
      case 'f':
        return this.#toggled('full')
      case 'up':
      case 'ctrl-p':
        return this.#scrolled(-1)
      case 'down':
      case 'ctrl-n':
        return this.#scrolled(1)
      case 'pageup':
      case 'b':
        return this.#scrolled(-page)
      case 'pagedown':
      case ' ':
        return this.#scrolled(page)
      case 'home':
      case 'g':
        return this.#scrolled(-this.#rows.length)
      case 'end':
      case 'G':
        return this.#scrolled(this.#rows.length)
      default:
        return undefined
    }
  }

  /** Exactly its size. */
  rows(): string[] {
    const { width, height } = this.#content.size
    const margin = ' '.repeat(MARGIN)
    return Array.from({ length: height }, (_, index) =>
      rowOf([[margin], ...(this.#rows[this.#top + index] ?? [])], width),
    )
  }

  hints(): string[] {
    const { mode, size } = this.#content
    const read = Math.floor((100 * (this.#top + size.height)) / this.#rows.length)
    return [
      mode === 'diff' ? 'd review' : 'd diff',
      ...(this.#rows.length > size.height ? [`↑↓ ${read}%`] : []),
      ...(mode === 'diff' ? [] : [mode === 'full' ? 'f fold' : 'f unfold']),
    ]
  }

  #scrolled(by: number): ReviewPane {
    return new ReviewPane(this.#content, this.#top + by, this.#rows)
  }

  #toggled(mode: Mode): ReviewPane {
    return new ReviewPane({ ...this.#content, mode: this.#content.mode === mode ? 'brief' : mode })
  }
}

const wantsDiffs = ({ mode }: Content): boolean => mode === 'diff' || mode === 'both'
const isRead = (content: Content): boolean => Boolean(wantsDiffs(content) ? content.review?.diffs : content.review)

function rowsOf(content: Content): Row[] {
  const { review, style, size, mode } = content
  if (!review || !isRead(content)) return [[['Reading…', style.palette.dim]]]
  const width = Math.max(1, size.width - 2 * MARGIN)
  if (mode === 'diff') return [...headRows(review, style, width), [], ...diffRows(review, style, width)]
  const summary = summaryRows(review, style, mode === 'full' ? { width } : { width, height: size.height })
  return mode === 'both' ? [...summary, [], ...diffRows(review, style, width)] : summary
}
