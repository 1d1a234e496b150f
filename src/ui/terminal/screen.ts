// The terminal, taken over and given back.
import { inertLine } from '../../model/text.ts'

export interface Size {
  width: number
  height: number
}

export interface Frame {
  rows: string[]
  /** The cursor's column, in the first row. An input method opens its window there. Without one, it is hidden. */
  cursor?: number | undefined
  /** The terminal's title, until the screen closes. */
  title?: string | undefined
}

/** The other screen, without line wrapping. */
const [ENTER, LEAVE] = ['\x1b[?1049h\x1b[?7l', '\x1b[?7h\x1b[?25h\x1b[?1049l']
/** Bracketed paste, and mouse reports. */
const [INPUT_ON, INPUT_OFF] = ['\x1b[?2004h\x1b[?1000h\x1b[?1006h', '\x1b[?1006l\x1b[?1000l\x1b[?2004l']
/** A terminal that knows these shows a frame all at once. */
const [BEGIN_FRAME, END_FRAME] = ['\x1b[?2026h\x1b[?25l', '\x1b[?2026l']
const titled = (title: string): string => `\x1b]2;${inertLine(title)}\x07`
/** Emptied first, so that a terminal that cannot save a title does not keep an outdated one. */
const [SAVE_TITLE, RESTORE_TITLE] = ['\x1b[22;2t', `${titled('')}\x1b[23;2t`]
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 }

const onSignal = (signal: keyof typeof SIGNALS): never => process.exit(128 + SIGNALS[signal])

export class Screen {
  readonly #hasInput: boolean
  #shown: Frame = { rows: [] }
  #isOpen = false

  /** Without input it only draws, and leaves stdin alone. */
  constructor(hasInput = true) {
    this.#hasInput = hasInput
  }

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 }
  }

  open(): void {
    this.#isOpen = true
    // For an exit by a signal.
    process.on('exit', this.close)
    for (const signal of Object.keys(SIGNALS)) process.on(signal, onSignal)
    process.on('SIGTSTP', this.#onStop)
    if (this.#hasInput) process.stdin.setRawMode(true).resume()
    process.stdout.write(this.#hasInput ? ENTER + INPUT_ON : ENTER)
    this.#shown = { rows: [] }
  }

  readonly close = (): void => {
    if (!this.#isOpen) return
    this.#isOpen = false
    process.off('exit', this.close)
    for (const signal of Object.keys(SIGNALS)) process.off(signal, onSignal)
    process.off('SIGTSTP', this.#onStop)
    const title = this.#shown.title === undefined ? '' : RESTORE_TITLE
    process.stdout.write(`${title}${this.#hasInput ? INPUT_OFF : ''}${LEAVE}`)
    if (this.#hasInput) process.stdin.setRawMode(false).pause()
  }

  /** For Ctrl-Z. Stops the whole job, as the terminal would, and returns when it is continued. */
  suspend(): void {
    this.#stop(0)
  }

  /** Whoever sent the signal has chosen which other processes stop. */
  readonly #onStop = (): void => this.#stop(process.pid)

  #stop(pid: number): void {
    if (process.platform === 'win32') return
    const frame = this.#shown
    this.close()
    process.kill(pid, 'SIGTSTP')
    this.open()
    this.show(frame)
    // A stopped job is not told when the window is resized.
    process.kill(process.pid, 'SIGWINCH')
  }

  /** The next frame is drawn whole. */
  forget(): void {
    this.#shown = { ...this.#shown, rows: [] }
  }

  show({ rows, cursor, title = this.#shown.title }: Frame): void {
    if (!this.#isOpen) return
    const shown = this.#shown
    // Cleared first, since a terminal may draw a character narrower than it was measured.
    const changes = rows.map((row, index) =>
      row === shown.rows[index] ? '' : `\x1b[${index + 1}H\x1b[K${row.trimEnd()}`,
    )
    if (title !== undefined && title !== shown.title) {
      changes.push(`${shown.title === undefined ? SAVE_TITLE : ''}${titled(title)}`)
    }
    if (cursor === shown.cursor && !changes.some(Boolean)) return
    this.#shown = { rows, cursor, title }
    const placed = cursor === undefined ? '' : `\x1b[1;${cursor + 1}H\x1b[?25h`
    process.stdout.write(`${BEGIN_FRAME}${changes.join('')}${placed}${END_FRAME}`)
  }
}
