// What the terminal sends, as events. Node parses the keys; mouse reports and pasted text are gathered here.
import { emitKeypressEvents, type Interface, type Key } from 'node:readline'
import { inertLine } from '../../model/text.ts'

export type InputEvent =
  | { type: 'key'; name: string }
  | { type: 'text'; text: string }
  | { type: 'click'; x: number; y: number }
  | { type: 'wheel'; x: number; y: number; by: number }

/** How long Esc may be the start of another key. */
const ESCAPE_MS = 30
const MOUSE = '\x1b[<'

/** Gives the function that stops it. */
export function readInput(stream: NodeJS.ReadableStream, emit: (event: InputEvent) => void): () => void {
  let pasted: string | undefined
  let report: string | undefined

  function onKey(_: unknown, { sequence = '', name, ctrl, meta, shift }: Key): void {
    if (pasted !== undefined) {
      if (name !== 'paste-end') pasted += sequence
      else {
        emit({ type: 'text', text: inertLine(pasted) })
        pasted = undefined
      }
    } else if (report !== undefined && /^[\d;mM]$/.test(sequence)) {
      if (/[\d;]/.test(sequence)) report += sequence
      else {
        const event = sequence === 'M' && pressOf(report)
        report = undefined
        if (event) emit(event)
      }
    } else {
      report = sequence === MOUSE ? '' : undefined
      if (name === 'paste-start') pasted = ''
      else if (sequence && inertLine(sequence) === sequence) emit({ type: 'text', text: sequence })
      else if (name === 'escape') emit({ type: 'key', name })
      else if (name && sequence !== MOUSE) {
        emit({ type: 'key', name: [ctrl && 'ctrl', meta && 'alt', shift && 'shift', name].filter(Boolean).join('-') })
      }
    }
  }

  emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface)
  stream.on('keypress', onKey)
  return () => stream.off('keypress', onKey)
}

function pressOf(report: string): InputEvent | undefined {
  const [button, column = 1, row = 1] = report.split(';').map(Number)
  const at = { x: column - 1, y: row - 1 }
  if (button === 64 || button === 65) return { type: 'wheel', ...at, by: button === 64 ? -1 : 1 }
  return button === 0 ? { type: 'click', ...at } : undefined
}
