import { plural } from '../../model/text.ts'
import { duration } from '../../model/time.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { columns, type Palette, paletteFor, print, printJson, warn } from '../../ui/terminal/output.ts'
import { drawCat } from './drawing/draw.ts'
import { lookOf } from './drawing/looks.ts'
import { catLines } from './drawing/terminal.ts'
import { MOOD_WORDS } from './energy/mood.ts'
import { petReport } from './pet.ts'
import type { Pet } from './report.ts'

const BAR_CELLS = 24
const WORDS_WIDTH = 34

export async function run({ env, has, engine: openEngine }: Input): Promise<undefined> {
  const engine = await openEngine()
  const { perch } = engine
  // Sessions that have closed since the last look have earned too.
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
    `${bold(`Level ${level}`)} ${dim(`· ${lookOf(level).name}`)}`,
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
