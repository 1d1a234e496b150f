// The rates and the levels, as the config gives them.
import type { Values } from '../../../model/setting.ts'
import { listOf, orElse, type Setting, section, setting, text } from '../../../model/setting.ts'

const LARGEST_RATE = 1000

const rate = setting(`a number from -${LARGEST_RATE} to ${LARGEST_RATE}`, (given) =>
  typeof given === 'number' && Math.abs(given) <= LARGEST_RATE ? given : undefined,
)
const threshold = setting('a number, 1 or more', (given) =>
  typeof given === 'number' && given >= 1 ? given : undefined,
)
const thresholds: Setting<readonly number[]> = (given, name) => {
  const list = listOf(threshold)(given, name)
  const isRising = list.length > 0 && list.every((each, index) => each > (list[index - 1] ?? 0))
  return setting('rising numbers, such as [300, 900, 2000]', () => (isRising ? list : undefined))(given, name)
}

export const petSettings = {
  rates: section({
    working: orElse(rate, 2),
    waiting: orElse(rate, -1),
    idle: orElse(rate, -0.5),
    turn: orElse(rate, 30),
  }),
  levels: orElse(thresholds, [300, 900, 2000]),
  frames: orElse(text, null),
}

export type Rates = Values<typeof petSettings>['rates']

/** The energy at which `level` comes. */
export function thresholdOf(level: number, levels: readonly number[]): number {
  if (level <= 1) return 0
  return levels[level - 2] ?? (levels.at(-1) ?? 1) * 2 ** (level - 1 - levels.length)
}

export function levelAt(energy: number, levels: readonly number[]): number {
  let level = 1
  while (energy >= thresholdOf(level + 1, levels)) level++
  return level
}
