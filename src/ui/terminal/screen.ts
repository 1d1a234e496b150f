// The terminal, taken over and given back.

export interface Size {
  width: number
  height: number
}

export interface Frame {
  rows: string[]
  /** The cursor's column, in the first row. An input method opens its window there. Without one, it is hidden. */
  cursor?: number
}

/** The other screen, no line wrapping, bracketed paste, and mouse reports. */
const ENTER = '\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?1000h\x1b[?1006h'
const LEAVE = '\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l'
/** A terminal that knows these shows a frame all at once. */
const [BEGIN_FRAME, END_FRAME] = ['\x1b[?2026h\x1b[?25l', '\x1b[?2026l']
const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGQUIT: 3, SIGTERM: 15 }

const onSignal = (signal: keyof typeof SIGNALS): never => process.exit(128 + SIGNALS[signal])

export class Screen {
  #shown: string[] = []
  #cursor: number | undefined
  #isOpen = false

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 }
  }

  open(): void {
    this.#isOpen = true
    // For an exit by a signal.
    process.on('exit', this.close)
    for (const signal of Object.keys(SIGNALS)) process.on(signal, onSignal)
    process.stdin.setRawMode(true).resume()
    process.stdout.write(ENTER)
    this.forget()
  }

  readonly close = (): void => {
    if (!this.#isOpen) return
    this.#isOpen = false
    process.off('exit', this.close)
    for (const signal of Object.keys(SIGNALS)) process.off(signal, onSignal)
    process.stdout.write(LEAVE)
    process.stdin.setRawMode(false).pause()
  }

  /** For Ctrl-Z. Returns when the job is continued. */
  suspend(): void {
    if (process.platform === 'win32') return
    this.close()
    // The whole job, as the terminal would have it.
    process.kill(0, 'SIGTSTP')
    this.open()
  }

  /** The next frame is drawn whole. */
  forget(): void {
    this.#shown = []
  }

  show({ rows, cursor }: Frame): void {
    if (!this.#isOpen) return
    // Cleared first, since a terminal may draw a character narrower than it was measured.
    const changes = rows.map((row, index) =>
      row === this.#shown[index] ? '' : `\x1b[${index + 1}H\x1b[K${row.trimEnd()}`,
    )
    if (cursor === this.#cursor && !changes.some(Boolean)) return
    this.#shown = rows
    this.#cursor = cursor
    const placed = cursor === undefined ? '' : `\x1b[1;${cursor + 1}H\x1b[?25h`
    process.stdout.write(`${BEGIN_FRAME}${changes.join('')}${placed}${END_FRAME}`)
  }
}
