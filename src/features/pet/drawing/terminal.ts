// The cat in a terminal: two pixels a cell in colour, and its outline in braille without.
import { OUTLINE, type Picture, SIZE } from './canvas.ts'

/** Every line is as wide as the picture's `width`. */
export function catLines(picture: Picture, colours: 'all' | 'some' | 'none'): { lines: string[]; width: number } {
  const rows = picture.slice(picture.findIndex((row) => row.some(Boolean)))
  const grid = (height: number, width: number, cell: (x: number, y: number) => string) => ({
    width: SIZE / width,
    lines: Array.from({ length: Math.ceil(rows.length / height) }, (_, line) =>
      Array.from({ length: SIZE / width }, (_, column) => cell(column * width, line * height)).join(''),
    ),
  })
  if (colours === 'none') return grid(4, 2, (x, y) => braille((right, down) => rows[y + down]?.[x + right] === OUTLINE))
  const code = colours === 'all' ? exact : nearest
  return grid(2, 1, (x, y) => {
    const [upper, lower] = [rows[y]?.[x], rows[y + 1]?.[x]]
    if (!lower) return upper ? `\x1b[38;${code(upper)}m▀\x1b[0m` : ' '
    return `\x1b[38;${code(lower)}${upper ? `;48;${code(upper)}` : ''}m▄\x1b[0m`
  })
}

/** In the order of their bits. */
const DOTS = ['00', '01', '02', '10', '11', '12', '03', '13']

function braille(isInked: (right: number, down: number) => boolean): string {
  const bits = DOTS.reduce((sum, [x, y], bit) => sum + (isInked(Number(x), Number(y)) ? 2 ** bit : 0), 0)
  return bits ? String.fromCharCode(0x2800 + bits) : ' '
}

function channels(colour: string): number[] {
  return [...Buffer.from(colour.slice(1), 'hex')]
}

function exact(colour: string): string {
  return `2;${channels(colour).join(';')}`
}

/** Of the 256 colours: a grey, or a corner of their cube. */
function nearest(colour: string): string {
  const values = channels(colour)
  const [least, most] = [Math.min(...values), Math.max(...values)]
  if (most - least < 30 && most < 240) return `5;${232 + Math.min(23, Math.round(((least + most) / 2 - 8) / 10))}`
  return `5;${16 + values.reduce((sum, value) => sum * 6 + Math.max(0, Math.round((value - 55) / 40)), 0)}`
}
