// Arrow keys move the focus to the nearest link or button in that direction, within one part of the page.
const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}
/** Straight ahead is preferred to near but sideways. */
const SIDEWAYS_COST = 2

export function moveByArrow(event: KeyboardEvent): void {
  const { target } = event
  const direction = DIRECTIONS[event.key]
  const part = target instanceof HTMLElement && target.matches('a, button') && target.closest('[data-arrows]')
  if (!direction || !part) return
  const [x, y] = direction
  const from = target.getBoundingClientRect()
  const candidates = [...part.querySelectorAll<HTMLElement>('a, button')].flatMap((element) => {
    const { left, top } = element.getBoundingClientRect()
    const [dx, dy] = [left - from.left, top - from.top]
    const ahead = dx * x + dy * y
    return ahead > 1 ? { element, cost: ahead + SIDEWAYS_COST * Math.abs(dx * y + dy * x) } : []
  })
  candidates.sort((a, b) => a.cost - b.cost)[0]?.element.focus()
  event.preventDefault()
}
