// Only the terminal's own named colours, and no backgrounds, so that any theme suits them.

import type { StatusGroup } from '../../model/session.ts'
import { type Stated, stateWord } from '../../model/state-words.ts'

export type Paint = (text: string) => string
export type Palette = Record<
  'bold' | 'dim' | 'italic' | 'underline' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'match',
  Paint
>

/** For text that no terminal will show. */
export const PLAIN = paletteOf(false)

export function paletteFor(stream: { isTTY?: boolean } = process.stdout): Palette {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env
  return paletteOf(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb'))
}

function paletteOf(isOn: boolean): Palette {
  const style =
    (on: string, off: string): Paint =>
    (text) =>
      isOn && text ? `\x1b[${on}m${text}\x1b[${off}m` : text
  return {
    bold: style('1', '22'),
    dim: style('2', '22'),
    italic: style('3', '23'),
    underline: style('4', '24'),
    red: style('31', '39'),
    green: style('32', '39'),
    yellow: style('33', '39'),
    blue: style('34', '39'),
    magenta: style('35', '39'),
    cyan: style('36', '39'),
    // Not yellow, which a light theme washes out.
    match: style('1;4;32', '22;24;39'),
  }
}

export function groupPaint(group: StatusGroup, { bold, dim, red, green, yellow, blue }: Palette): Paint {
  const waiting: Paint = (text) => bold(yellow(text))
  return { waiting, failed: red, done: green, working: blue, idle: dim, snoozed: dim }[group]
}

export function statePaint(session: Stated, palette: Palette): Paint {
  const word = stateWord(session)
  if (word === 'ended' || session.snoozedUntil) return palette.dim
  return session.concerns?.length && (word === 'done' || word === 'working')
    ? palette.yellow
    : groupPaint(word, palette)
}
