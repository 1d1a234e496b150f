// Where the cat and its bubble go. Screens come and go, so a remembered place is only a wish.
import type { Box, Point } from './protocol.ts'

const MARGIN = 24
const BUBBLE = { width: 300, height: 54 }
/** A hand moves a little during a click. */
const CLICK_PIXELS = 4

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))

function within(screen: Box, box: Box): Box {
  const x = clamp(Math.round(box.x), screen.x, screen.x + screen.width - box.width)
  return { ...box, x, y: clamp(Math.round(box.y), screen.y, screen.y + screen.height - box.height) }
}

/** On the screen that takes the smallest move. */
function nearest(screens: Box[], box: Box): { screen: Box; box: Box } | undefined {
  const away = (moved: Box): number => Math.hypot(moved.x - box.x, moved.y - box.y)
  return screens.map((screen) => ({ screen, box: within(screen, box) })).sort((a, b) => away(a.box) - away(b.box))[0]
}

export function catBox(
  screens: Box[],
  { width, height }: Omit<Box, keyof Point>,
  place: Point | undefined,
): Box | undefined {
  const [main] = screens
  if (!main) return undefined
  const corner = { x: main.x + main.width - width - MARGIN, y: main.y + main.height - height - MARGIN }
  return nearest(screens, { ...(place ?? corner), width, height })?.box
}

/** Above the cat, or below it at the top of a screen. */
export function bubbleBox(screens: Box[], cat: Box): Box {
  const screen = nearest(screens, cat)?.screen ?? cat
  const y = cat.y - BUBBLE.height >= screen.y ? cat.y - BUBBLE.height : cat.y + cat.height
  return within(screen, { ...BUBBLE, x: cat.x + (cat.width - BUBBLE.width) / 2, y })
}

export function isClick(from: Point, to: Point): boolean {
  return Math.hypot(to.x - from.x, to.y - from.y) < CLICK_PIXELS
}
