import type { Extension } from '../../engine/extension.ts'
import type { Values } from '../../model/setting.ts'
import { oneOf, orElse, text } from '../../model/setting.ts'

const cards = { push: orElse(oneOf(['openclaw']), null), sessionKey: orElse(text, 'agent:main:main') }

declare module '../../engine/config.ts' {
  interface Config {
    cards: Values<typeof cards>
  }
}

export const extension: Extension = { settings: { cards } }
