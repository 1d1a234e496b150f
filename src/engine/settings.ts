// Every setting, with its default. docs/config.md describes them.
import { ALERT_EVENTS } from '../features/notify/alerts.ts'
import { parseQuietHours } from '../features/notify/quiet-hours.ts'
import { readPetConfig } from '../features/pet/energy/rules.ts'
import { flag, listOf, oneOf, orElse, section, setting, text } from '../model/setting.ts'

const hours = setting('two times, such as "22:00-08:00"', (given) =>
  typeof given === 'string' ? parseQuietHours(given) : undefined,
)

export const readConfig = section({
  roots: orElse(listOf(section({ client: text, path: text, label: orElse(text, null) })), []),
  hide: orElse(
    listOf(section({ folder: orElse(text, null), client: orElse(text, null), headless: orElse(flag, null) })),
    [],
  ),
  notifications: section({
    desktop: orElse(flag, true),
    events: orElse(listOf(oneOf(ALERT_EVENTS)), ALERT_EVENTS),
    sound: orElse(flag, true),
    quietHours: orElse(hours, null),
    command: orElse(text, null),
  }),
  desktop: section({
    tray: orElse(flag, true),
    cat: orElse(flag, true),
    reducedMotion: orElse(flag, null),
  }),
  cards: section({ push: orElse(oneOf(['openclaw']), null), sessionKey: orElse(text, 'agent:main:main') }),
  pet: readPetConfig,
})

export type Config = ReturnType<typeof readConfig>
