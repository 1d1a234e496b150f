// `perch pet`: the cat drawn in the terminal, beside its figures.
import { plural } from '../../model/text.ts'
import { duration } from '../../model/time.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { columns, type Palette, paletteFor, print, printJson, warn } from '../../ui/terminal/output.ts'
import { OUTLINE, type Picture, SIZE } from './drawing/canvas.ts'
import { drawCat } from './drawing/draw.ts'
import { outfitOf } from './drawing/outfits.ts'
import { MOOD_WORDS, type Pet } from './pet.ts'
import { petReport } from './report.ts'

const BAR_CELLS = 24
const WORDS_WIDTH = 34

export async function run({ env, has, engine: openEngine }: Input): Promise<undefined> {
  const engine = await openEngine()
  const { perch } = engine
  // The history is read too, since a session that has closed may have turns that are not counted yet.
  const pet = petReport(perch, (await engine.snapshot('history')).open)
  const problem = perch.config.pet.frames && (await import('./frames.ts')).framesFor(perch, 1, 'idle').problem
  if (problem) warn(problem)
  if (has('json')) return void printJson(pet)

  const palette = paletteFor()
  const depth = /truecolor|24bit/.test(env.variables.COLORTERM ?? '') ? 'all' : 'some'
  const picture = drawCat(pet.level, pet.mood)[0]?.picture ?? []
  const { lines, width } = catLines(picture, palette.bold('x') === 'x' || columns() < picture.length ? 'none' : depth)
  const words = describe(pet, palette)
  if (columns() < width + WORDS_WIDTH) return void print([...lines.map((line) => line.trimEnd()), '', ...words])
  const first = Math.max(0, Math.ceil((lines.length - words.length) / 2))
  const beside = (_: unknown, index: number): string =>
    `${lines[index] ?? ' '.repeat(width)}  ${words[index - first] ?? ''}`.trimEnd()
  print(Array.from({ length: Math.max(lines.length, words.length) }, beside))
}

function describe({ level, mood, energy, nextLevelAt, progress, today }: Pet, palette: Palette): string[] {
  const { bold, dim, yellow } = palette
  const filled = Math.floor(progress * BAR_CELLS)
  return [
    `${bold(`Level ${level}`)} ${dim(`· ${outfitOf(level).name}`)}`,
    MOOD_WORDS[mood],
    '',
    yellow('█'.repeat(filled)) + dim('░'.repeat(BAR_CELLS - filled)),
    `${bold(String(energy))} energy, ${nextLevelAt - energy} to level ${level + 1}`,
    '',
    `${dim('Today')}  ${duration(today.workingMs)} working`,
    `       ${duration(today.waitingMs)} waiting`,
    `       ${plural(today.turns, 'turn')} completed`,
  ]
}

/** Two pixels a cell in colour, and the outline in braille without. Every line is `width` cells wide. */
function catLines(picture: Picture, colours: 'all' | 'some' | 'none'): { lines: string[]; width: number } {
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
