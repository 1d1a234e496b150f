// What the cat adds to the engine: its settings, its tables, and its energy in `status`. Every run of `status` loads
// this, so it imports no drawing.

import type { Extension } from '../../engine/extension.ts'
import { flag, listOf, orElse, type Setting, section, setting, text, type Values } from '../../model/setting.ts'
import { recordWaits, trackActiveTime } from './active-time.ts'
import type { Pet } from './pet.ts'
import { energyAndLevel } from './report.ts'
import { tables } from './tables.ts'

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

const petSettings = {
  rates: section({
    working: orElse(rate, 2),
    waiting: orElse(rate, -1),
    idle: orElse(rate, -0.5),
    turn: orElse(rate, 30),
  }),
  levels: orElse(thresholds, [300, 900, 2000]),
  frames: orElse(text, null),
}

const desktopSettings = { cat: orElse(flag, true), reducedMotion: orElse(flag, null) }

declare module '../../ui/desktop.ts' {
  interface DesktopConfig extends Values<typeof desktopSettings> {}
}

declare module '../../engine/config.ts' {
  interface Config {
    pet: Values<typeof petSettings>
  }
}

declare module '../../engine/api.ts' {
  interface Status {
    pet: Pick<Pet, 'energy' | 'level'>
  }
}

export const extension: Extension = {
  settings: { pet: petSettings, desktop: desktopSettings },
  status: (perch, open) => ({ pet: energyAndLevel(perch, open) }),
  selftest: ({ config }, { pet }) => ({ figures: pet, ok: pet.energy === config.pet.rates.turn && pet.level === 1 }),
  onPoll: recordWaits,
  onWatch: trackActiveTime,
  tables,
}
