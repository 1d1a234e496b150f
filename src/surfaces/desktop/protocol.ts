// What the daemon and a host say to each other, one JSON object a line. A host draws and reports; it decides nothing.
import { number, objects, parseObject, string } from '../../model/json.ts'
import { asciiJson } from '../../model/text.ts'
import type { Box, MenuItem, Point, Sprite } from '../../ui/desktop.ts'

/** Each is sent as `{ part, value }` when it changes. Null hides the part. */
export interface Scene {
  menu: Omit<MenuItem, 'onClick'>[]
  tray: { icon: string; label: string; tooltip: string } | null
  sprite: Pick<Sprite, 'title' | 'box' | 'frames'> | null
  bubble: Omit<NonNullable<Sprite['bubble']>, 'onClick'> | null
}

export type Report =
  /** The first thing that a host says, and again when any of it changes. The main screen is first. */
  | { type: 'screens'; screens: Box[]; reducedMotion: boolean }
  | { type: 'missing'; what: string }
  /** A menu item's id, or `bubble`. */
  | { type: 'clicked'; id: string }
  /** The mouse let go of the sprite, which is now here. */
  | ({ type: 'released' } & Point)

/** Only ASCII, so that no host has to agree on an encoding or join a character that a read split. */
export function lineOf(message: unknown): string {
  return `${asciiJson(JSON.stringify(message))}\n`
}

/** Undefined for anything else that a toolkit may print. */
export function reportOf(line: string): Report | undefined {
  const fields = parseObject(line) ?? {}
  const [id, what, x, y] = [string(fields.id), string(fields.what), number(fields.x), number(fields.y)]
  if (fields.type === 'clicked' && id) return { type: 'clicked', id }
  if (fields.type === 'missing' && what) return { type: 'missing', what }
  if (fields.type === 'released' && x !== undefined && y !== undefined) return { type: 'released', x, y }
  if (fields.type !== 'screens') return undefined
  const whole = (value: unknown): number => Math.round(number(value) ?? 0)
  const screens = objects(fields.screens)
    .map((box) => ({ x: whole(box.x), y: whole(box.y), width: whole(box.width), height: whole(box.height) }))
    .filter(({ width, height }) => width > 0 && height > 0)
  return { type: 'screens', screens, reducedMotion: fields.reducedMotion === true }
}
