// The desktop's settings.

import type { Extension } from '../engine/extension.ts'
import type { Values } from '../model/setting.ts'
import { flag, orElse } from '../model/setting.ts'

const desktop = { tray: orElse(flag, true), cat: orElse(flag, true), reducedMotion: orElse(flag, null) }

declare module '../engine/config.ts' {
  interface Config {
    desktop: Values<typeof desktop>
  }
}

export const extension: Extension = { settings: { desktop } }
