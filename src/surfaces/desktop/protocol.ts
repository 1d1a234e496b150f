// What the daemon and a host say to each other, one JSON object a line. A host draws and reports; it decides nothing.
import { number, objects, parseObject, string } from '../../model/json.ts'
import { asciiJson } from '../../model/text.ts'

/** In the system's logical pixels, from the top left of the main screen. */
export interface Point {
  x: number
  y: number
}

export interface Box extends Point {
  width: number
  height: number
}

/** Without an `id` it cannot be clicked, and without a `label` it is a separator. */
export interface MenuItem {
  label?: string
  id?: string
  checked?: boolean
}

export interface Frame {
  path: string
  ms: number
}

/** Each is sent as `{ part, value }` when it changes. Null hides the part. */
export interface Scene {
  menu: MenuItem[]
  tray: { icon: string; label: string; tooltip: string } | null
  /** Several frames loop. One is drawn once, with no timer. */
  cat: { box: Box; frames: Frame[] } | null
  bubble: { box: Box; title: string; body: string } | null
}

export type Report =
  /** The first thing that a host says, and again when any of it changes. The main screen is first. */
  | { type: 'screens'; screens: Box[]; reducedMotion: boolean }
  | { type: 'missing'; what: string }
  /** A menu item's id, or `bubble`. */
  | { type: 'clicked'; id: string }
  /** The mouse let go of the cat, which is now here. */
  | ({ type: 'released' } & Point)

/** Only ASCII, so that no host has to agree on an encoding or join a character that a read split. */
export function lineOf(message: unknown): string {
  return `${asciiJson(JSON.stringify(message))}\n`
}

/** Undefined for anything else that a toolkit may print. */
export function reportOf(line: string): Report | undefined {
  const said = parseObject(line) ?? {}
  const [id, what, x, y] = [string(said.id), string(said.what), number(said.x), number(said.y)]
  if (said.type === 'clicked' && id) return { type: 'clicked', id }
  if (said.type === 'missing' && what) return { type: 'missing', what }
  if (said.type === 'released' && x !== undefined && y !== undefined) return { type: 'released', x, y }
  if (said.type !== 'screens') return undefined
  const whole = (value: unknown): number => Math.round(number(value) ?? 0)
  const screens = objects(said.screens)
    .map((box) => ({ x: whole(box.x), y: whole(box.y), width: whole(box.width), height: whole(box.height) }))
    .filter(({ width, height }) => width > 0 && height > 0)
  return { type: 'screens', screens, reducedMotion: said.reducedMotion === true }
}
