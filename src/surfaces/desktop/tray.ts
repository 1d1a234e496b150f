// The tray item: its icon and its label. Many panels show only the icon, so each group has its own outline, with its
// count inside. The label's width never changes, since an item that grows is pushed off a small screen.

import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type GroupCounts, STATUS_GROUPS, type StatusGroup } from '../../model/session.ts'
import { MARKS } from '../../model/state-words.ts'
import { clip } from '../../model/text.ts'
import { encodePng } from '../../system/png.ts'
import { COLOURS, type Colour } from '../../ui/desktop.ts'
import type { Scene } from './protocol.ts'

const COUNTED = ['working', 'waiting', 'failed', 'done'] as const
/** As wide as a digit. */
const FIGURE_SPACE = '\u2007'

/** The most that Windows takes. */
const TOOLTIP_CHARS = 63

export function countsInWords(counts: GroupCounts): string {
  const isRare = (group: StatusGroup): boolean => group === 'failed' || group === 'snoozed'
  const named = [...COUNTED, 'snoozed' as const].filter((group) => counts[group] > 0 || !isRare(group))
  return named.map((group) => `${counts[group]} ${group}`).join(', ')
}

/** Gives a function that writes each icon into `folder` when it is first needed. */
export function trayDrawer(folder: string): (counts: GroupCounts) => Scene['tray'] {
  const written = new Set<string>()
  return (counts) => {
    const group = STATUS_GROUPS.filter((each) => each !== 'snoozed').find((each) => counts[each] > 0) ?? 'idle'
    const count = group === 'idle' ? 0 : Math.min(counts[group], LARGEST_COUNT)
    // Panels keep icons by name, so each picture needs its own.
    const icon = join(folder, `perch-${group}-${count}.png`)
    if (!written.has(icon)) {
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      writeFileSync(icon, encodePng(iconOf(group, count), 1), { mode: 0o600 })
      written.add(icon)
    }
    const cell = (each: StatusGroup): string => {
      // All the marks are always there, so this one is filled only while a session waits.
      const mark = each !== 'waiting' ? MARKS[each] : counts.waiting > 0 ? '▲' : '△'
      return mark + String(Math.min(counts[each], 99)).padEnd(2, FIGURE_SPACE)
    }
    return { icon, label: COUNTED.map(cell).join(' '), tooltip: clip(`perch: ${countsInWords(counts)}`, TOOLTIP_CHARS) }
  }
}

const PIXELS = 64
/** Steps in a smoothed edge: few enough for a PNG's palette. */
const SHADES = 12

/** How far a point lies outside a shape, on a canvas of 32 by 32. Negative inside. */
type Shape = (x: number, y: number) => number

/** Lines through "x,y x,y ...", with `;` to lift the pen. */
function stroke(path: string, radius: number): Shape {
  const lines = path.split(';').map((line) => line.split(' ').map((point) => point.split(',').map(Number)))
  const segments = lines.flatMap((line) => line.slice(1).map((to, index) => [...(line[index] ?? []), ...to]))
  return (x, y) => {
    const distances = segments.map(([ax = 0, ay = 0, bx = 0, by = 0]) => {
      const [dx, dy] = [bx - ax, by - ay]
      const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy || 1)))
      return Math.hypot(x - ax - along * dx, y - ay - along * dy)
    })
    return Math.min(...distances) - radius
  }
}

const triangle: Shape = (x, y) => Math.max(y - 30.5, Math.abs(x - 16) * 0.88 - (y + 2) * 0.475, 1 - y)
const square: Shape = (x, y) => Math.hypot(Math.max(Math.abs(x - 16) - 10, 0), Math.max(Math.abs(y - 16) - 10, 0)) - 3
const arms = stroke('5,5 27,27;27,5 5,27', 4.5)
const cross: Shape = (x, y) => Math.min(arms(x, y), Math.hypot(x - 16, y - 16) - 10.5)
const disc: Shape = (x, y) => Math.hypot(x - 16, y - 16) - 14
const head = stroke('13,19 19,19', 10)
const ears = stroke('5.5,17 6,5.5 13,11 8,11;26.5,17 26,5.5 19,11 24,11', 2.3)
const shutEyes = stroke('8,18.5 10.5,20.5 13,18.5;19,18.5 21.5,20.5 24,18.5', 1.1)

/** On a grid of 8 by 12. The last stands for more than nine. */
const DIGITS = [
  '1.5,2.5 4.5,0 4.5,12',
  '0.5,2 2,0.3 4,0 6,0.4 7.3,2.2 7,4.6 0.5,12 7.7,12',
  '0.7,1.2 3,0 5.5,0.2 7,2 6.5,4.4 3.5,5.7 6.5,6.6 7.5,9 6.3,11.3 3.5,12 0.5,10.8',
  '6,12 6,0 0,8.6 8,8.6',
  '7,0 1.5,0 1,5.3 4,4.7 6.5,5.7 7.5,8.3 6.5,11 3.7,12 0.6,11',
  '6.5,0.3 4,0.2 1.6,2 0.5,6 0.7,9.7 2.3,11.7 5,12 7.1,10.4 7.4,7.6 6,5.4 3.5,5 0.7,7',
  '0.4,0 7.6,0 3,12',
  '4,5.6 1.3,4.2 1,1.6 2.8,0 5.2,0 7,1.6 6.7,4.2 1,7.3 0.6,10.2 2.6,12 5.4,12 7.4,10.2 7,7.3 4,5.6',
  '1.5,11.7 4,11.8 6.4,10 7.5,6 7.3,2.3 5.7,0.3 3,0 0.9,1.6 0.6,4.4 2,6.6 4.5,7 7.3,5',
  '4,1.5 4,10.5;-0.5,6 8.5,6',
]
const LARGEST_COUNT = DIGITS.length

const DARK: Colour = [28, 25, 23]
const WHITE: Colour = [255, 255, 255]
const ICONS: Record<keyof typeof COLOURS, { shape: Shape; ink: Colour; top: number }> = {
  waiting: { shape: triangle, ink: DARK, top: 13.5 },
  failed: { shape: cross, ink: WHITE, top: 10 },
  done: { shape: square, ink: WHITE, top: 10 },
  working: { shape: disc, ink: WHITE, top: 10 },
  // perch's logo, which has no count.
  idle: { shape: (x, y) => Math.min(head(x, y), ears(x, y)), ink: DARK, top: 0 },
}

/** Rows of `#rrggbbaa`. */
export function iconOf(group: keyof typeof ICONS, count: number): string[][] {
  const { shape, ink, top } = ICONS[group]
  const digit = stroke(DIGITS[Math.min(count, LARGEST_COUNT) - 1] ?? '', 1.6)
  const mark: Shape = group === 'idle' ? shutEyes : (x, y) => digit(x - 12, y - top)
  const scale = PIXELS / 32
  const cover = (distance: number): number =>
    Math.round(Math.max(0, Math.min(1, 0.5 - distance * scale)) * SHADES) / SHADES
  function colourAt(x: number, y: number): string {
    const inked = cover(mark(x, y))
    const colour = COLOURS[group].map((channel, index) => channel + ((ink[index] ?? 0) - channel) * inked)
    return `#${Buffer.from([...colour, 255 * cover(shape(x, y))]).toString('hex')}`
  }
  const centres = Array.from({ length: PIXELS }, (_, pixel) => (pixel + 0.5) / scale)
  return centres.map((y) => centres.map((x) => colourAt(x, y)))
}
