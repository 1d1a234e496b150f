// What a feature may add to the desktop: items in the tray's menu, and a sprite with a speech bubble.

import type { Extension } from '../engine/extension.ts'
import type { Values } from '../model/setting.ts'
import { flag, orElse } from '../model/setting.ts'

/** In the system's logical pixels, from the top left of the main screen. */
export interface Point {
  x: number
  y: number
}

export interface Box extends Point {
  width: number
  height: number
}

/** What a feature is given each time that the desktop is drawn. */
export interface DesktopState {
  /** The main screen is first. There are none where a window cannot be placed. */
  screens: Box[]
  /** The system's setting. */
  prefersReducedMotion: boolean
  /** The last thing that the user was told, such as why a jump failed. */
  message: { text: string; at: number } | undefined
  /** Logs `text`, and draws again with it as the `message`. */
  tell(text: string): void
}

export interface DesktopAdditions {
  menu: MenuItem[]
  /** There is room for one, so the first feature that gives one has it. */
  sprite: Sprite | null
  /** When to draw again, if no click or change of the sessions comes first. */
  redrawAt: number
}

/**
 * An item with no `label` is a separator. One that can be clicked has an `id` that is its own in the whole menu. One
 * with `items` opens a submenu, which has none of its own.
 */
export type MenuItem = { label?: string; checked?: boolean } & (
  | { id: string; onClick(): unknown; items?: never }
  | { id?: never; onClick?: never; items?: MenuItem[] }
)

export type Colour = [red: number, green: number, blue: number]

export const COLOURS = {
  waiting: [255, 176, 32],
  failed: [205, 45, 45],
  done: [22, 140, 74],
  working: [43, 108, 223],
  idle: [146, 150, 160],
} satisfies Record<string, Colour>

/** A picture that stays above other windows, and can be dragged. */
export interface Sprite {
  /** Of its window, for a window manager's rules. */
  title: string
  box: Box
  /** PNG files, shown in a loop. A single one is drawn once, with no timer. */
  frames: { path: string; ms: number }[]
  bubble: { box: Box; title: string; body: string; border: Colour; onClick(): unknown } | null
  onClick(): unknown
  /** The user has let go of it here. It goes back unless the next `box` says the same. */
  onDrop(place: Point): unknown
}

const desktop = { tray: orElse(flag, true) }

/** A feature that adds settings to this section declares their types here. @public */
export interface DesktopConfig extends Values<typeof desktop> {}

declare module '../engine/config.ts' {
  interface Config {
    desktop: DesktopConfig
  }
}

/** Loaded with the features' extensions. @public */
export const extension: Extension = { settings: { desktop } }
