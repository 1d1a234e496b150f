// Results go to stdout, everything else to stderr.
import { inert, inertJson } from '../../model/text.ts'

export { type Paint, type Palette, paletteFor } from './palette.ts'

/** Off a terminal nothing is cut to fit. */
export function columns(): number {
  return (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY
}

/** The lines must already be inert. */
export function print(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join('\n')}\n`)
}

export function printJson(value: unknown, indent = 2): void {
  print([inertJson(JSON.stringify(value, null, indent))])
}

export function warn(message: string): void {
  process.stderr.write(`perch: ${inert(message)}\n`)
}
