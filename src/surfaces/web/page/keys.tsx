// The keyboard: shortcuts, their help, and moving the focus with the arrows.

import { useLayoutEffect } from 'preact/hooks'
import { currentParams, go } from '../../../ui/page/address.tsx'
import { isShortcut, isTyping } from '../../../ui/page/keyboard.ts'
import type { Tab, View } from '../../../ui/page/view.ts'
import { focusView, isInView } from './focus.ts'
import { switchTheme } from './theme.ts'
import { VIEWS } from './views.ts'

const EVERYWHERE = [
  ...VIEWS.map(({ label }, index) => [String(index + 1), label]),
  ['/', 'Search sessions'],
  ['[ ]', 'Previous or next repository'],
  ['← ↑ ↓ →', 'Move in a list or the map'],
  ['Enter', 'Open'],
  ['Esc', 'Close'],
  ['t', 'Light or dark'],
  ['?', 'These keys'],
]

const helpBox = (): HTMLElement | null => document.getElementById('keys')

export function Keys({ tabs, view }: { tabs: Tab[]; view: View }) {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => handleKey(event, tabs, view)
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [tabs, view])
  return (
    <section id="keys" popover="auto" aria-label="Keys">
      {view.keys && <KeyList title={`Keys in ${view.label}`} keys={view.keys} />}
      <KeyList title="Keys in every view" keys={EVERYWHERE} />
    </section>
  )
}

function KeyList({ title, keys }: { title: string; keys: string[][] }) {
  return (
    <div>
      <h2>{title}</h2>
      {keys.map(([names = '', does]) => (
        <p key={names}>
          {does}
          <span>
            {names.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </span>
        </p>
      ))}
    </div>
  )
}

function handleKey(event: KeyboardEvent, tabs: Tab[], view: View): void {
  const { key, target } = event
  if (key === 'Escape' && isTyping(event) && target instanceof HTMLElement) target.blur()
  if (!isShortcut(event) || event.defaultPrevented) return
  const action = actionFor(key, tabs, view)
  if (!action) return void moveByArrow(event, view)
  if (key !== 'Escape') event.preventDefault()
  action()
}

function actionFor(key: string, tabs: Tab[], shown: View): (() => unknown) | undefined {
  const view = VIEWS[Number(key) - 1]
  if (view) return () => go({ view: view.name })
  if (key === 't') return switchTheme
  if (key === '?') return () => helpBox()?.togglePopover()
  if (key === '/') return search
  if (key === 'Escape' && !helpBox()?.matches(':popover-open')) return () => close(shown)
  if (tabs.length > 0 && (key === '[' || key === ']')) return () => stepRepository(tabs, key === '[' ? -1 : 1)
  return undefined
}

function search(): void {
  go({ view: 'sessions' })
  // After the view is drawn, and before the next key.
  queueMicrotask(() => {
    const field = document.querySelector<HTMLInputElement>('input[type=search]')
    // In a narrow window, a conversation takes the list's place.
    if (field && !field.checkVisibility()) go({ session: null }, 'replaceState')
    queueMicrotask(() => field?.select())
  })
}

function close({ opens }: View): void {
  document.querySelector<HTMLElement>('main [aria-current]')?.focus()
  if (opens && currentParams()[opens]) go({ [opens]: null })
}

function stepRepository(tabs: Tab[], step: number): void {
  const place = tabs.findIndex(({ isCurrent }) => isCurrent)
  // From another view, these go to the first and to the last.
  const next = place < 0 ? Math.min(step, 0) : (place + step) % tabs.length
  go({ repo: tabs.at(next)?.path, view: null, component: null })
}

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}
/** Straight ahead is preferred to near but sideways. */
const SIDEWAYS_COST = 2

/** Moves the focus to the nearest link or button in that direction, within the element marked `data-arrows`. */
function moveByArrow(event: KeyboardEvent, view: View): void {
  const { target } = event
  const direction = DIRECTIONS[event.key]
  const area = target instanceof HTMLElement && target.matches('a, button') && target.closest('[data-arrows]')
  if (direction && !isInView(document.activeElement) && focusView(view)) event.preventDefault()
  if (!direction || !area) return
  const [x, y] = direction
  const from = target.getBoundingClientRect()
  const candidates = [...area.querySelectorAll<HTMLElement>('a, button')].flatMap((element) => {
    const { left, top } = element.getBoundingClientRect()
    const [dx, dy] = [left - from.left, top - from.top]
    const ahead = dx * x + dy * y
    return ahead > 1 ? { element, cost: ahead + SIDEWAYS_COST * Math.abs(dx * y + dy * x) } : []
  })
  candidates.sort((a, b) => a.cost - b.cost)[0]?.element.focus()
  event.preventDefault()
}
