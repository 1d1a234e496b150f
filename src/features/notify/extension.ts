// The settings of notifications.

import type { Extension } from '../../engine/extension.ts'
import type { Values } from '../../model/setting.ts'
import { flag, listOf, oneOf, orElse, setting, text } from '../../model/setting.ts'
import { ALERT_EVENTS } from './alerts.ts'

const hours = setting('two times, such as "22:00-08:00"', (given) =>
  typeof given === 'string' ? parseQuietHours(given) : undefined,
)

const notifications = {
  desktop: orElse(flag, true),
  events: orElse(listOf(oneOf(ALERT_EVENTS)), ALERT_EVENTS),
  sound: orElse(flag, true),
  quietHours: orElse(hours, null),
  command: orElse(text, null),
}

declare module '../../engine/config.ts' {
  interface Config {
    notifications: Values<typeof notifications>
  }
}

export const extension: Extension = { settings: { notifications } }

/** Minutes after midnight. The hours may span midnight. */
export interface QuietHours {
  from: number
  to: number
}

export function parseQuietHours(text: string): QuietHours | undefined {
  const [from, to, ...more] = text.split(/[-–—]/).map((time) => {
    const [, hours, minutes = '0'] = /^(\d\d?)(?::([0-5]\d))?$/.exec(time.trim()) ?? []
    return Number(hours) * 60 + Number(minutes)
  })
  const isTime = (minute: number | undefined): minute is number => minute !== undefined && minute <= 24 * 60
  return isTime(from) && isTime(to) && from !== to && more.length === 0 ? { from, to } : undefined
}

export function isQuiet({ from, to }: QuietHours, minuteOfDay: number): boolean {
  return from < to ? minuteOfDay >= from && minuteOfDay < to : minuteOfDay >= from || minuteOfDay < to
}
