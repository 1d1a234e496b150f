import { useLayoutEffect } from 'preact/hooks'
import type { Model } from '../../../features/board/model/model.ts'
import { currentParams, go } from '../../../ui/page/address.ts'
import { moveByArrow } from '../../../ui/page/arrows.ts'
import { switchTheme } from './theme.ts'
import { VIEWS } from './views.ts'

const HELP = [
  ...VIEWS.map(({ label }, index) => [String(index + 1), label]),
  ['/', 'Search sessions'],
  ['[ ]', 'Previous or next repository'],
  ['← ↑ ↓ →', 'Move in the map, the files or the results'],
  ['Enter', 'Open'],
  ['Esc', 'Close'],
  ['t', 'Light or dark'],
  ['?', 'These keys'],
]

const helpBox = (): HTMLElement | null => document.getElementById('keys')

export function Keys({ model }: { model: Model | null }) {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => handleKey(event, model)
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [model])
  return (
    <section id="keys" popover="auto" aria-label="Keys">
      <h2>Keys</h2>
      {HELP.map(([keys = '', does]) => (
        <p key={keys}>
          {does}
          <span>
            {keys.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </span>
        </p>
      ))}
    </section>
  )
}

function handleKey(event: KeyboardEvent, model: Model | null): void {
  const { key, target } = event
  // Some keyboards need AltGr, which reports Ctrl and Alt together, for a bracket.
  if (event.metaKey || event.ctrlKey !== event.altKey) return
  if (target instanceof HTMLElement && target.matches('input, select, textarea')) {
    if (key === 'Escape') target.blur()
    return
  }
  const action = actionFor(key, model)
  if (!action) return void moveByArrow(event)
  if (key !== 'Escape') event.preventDefault()
  action()
}

function actionFor(key: string, model: Model | null): (() => unknown) | undefined {
  const view = VIEWS[Number(key) - 1]
  if (view) return () => go({ view: view.name })
  if (key === 't') return switchTheme
  if (key === '?') return () => helpBox()?.togglePopover()
  if (key === '/') return search
  if (key === 'Escape' && !helpBox()?.matches(':popover-open')) return close
  if (model && (key === '[' || key === ']')) return () => stepRepository(model, key === '[' ? -1 : 1)
  return undefined
}

function search(): void {
  go({ view: 'sessions' })
  // After the view is drawn, and before the next key.
  queueMicrotask(() => document.querySelector<HTMLInputElement>('input[type=search]')?.select())
}

function close(): void {
  const { component, session } = currentParams()
  document.querySelector<HTMLElement>('main [aria-current]')?.focus()
  if (component || session) go({ component: null, session: null })
}

function stepRepository({ repositories, repoPath }: Model, step: number): void {
  const place = repositories.findIndex(({ path }) => path === repoPath)
  go({ repo: repositories.at((place + step) % repositories.length)?.path, view: null, component: null })
}
