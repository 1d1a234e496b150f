// The user's prompts, as a list that shows which turn is being read and jumps to another.
import { useMemo } from 'preact/hooks'
import type { Message } from '../../../../../model/session.ts'
import { clip, oneLine } from '../../../../../model/text.ts'
import { LongList } from './long-list.tsx'
import type { Reading } from './use-reading.ts'

const ROW_PX = 46
const PROMPT_CHARS = 120
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }

interface Props {
  messages: Message[]
  reading: Reading
  /** Called when a prompt was chosen by a click or Enter. */
  onChosen(): void
}

export function Outline({ messages, reading: { names, prompts, turn, goToTurn }, onChosen }: Props) {
  const rows = useMemo(() => prompts.map((index) => ({ key: names[index] ?? '', index, estimate: ROW_PX })), [prompts])
  const key = rows[turn]?.key
  const jump = useMemo(() => ({ to: key ? { key } : ('start' as const) }), [key])

  function choose(chosen: number): void {
    goToTurn(chosen, true)
    onChosen()
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key]
    if (event.key === 'Enter') choose(Math.max(0, turn))
    else if (step) goToTurn(Math.max(0, Math.min(turn + step, rows.length - 1)), false)
    else return
    event.preventDefault()
  }
  const draw = (row: (typeof rows)[number], position: number) => (
    // biome-ignore-start lint/a11y: the list box has the focus and the keys
    <li
      key={row.key}
      id={`prompt-${row.key}`}
      data-key={row.key}
      role="option"
      aria-selected={position === turn}
      aria-posinset={position + 1}
      aria-setsize={rows.length}
      onClick={() => choose(position)}
    >
      <small>{position + 1}</small>
      <span>{clip(oneLine(messages[row.index]?.text.slice(0, 10 * PROMPT_CHARS) ?? ''), PROMPT_CHARS)}</span>
    </li>
    // biome-ignore-end lint/a11y: see above
  )
  const frame = { 'aria-label': 'Prompts', 'aria-activedescendant': key && `prompt-${key}`, onKeyDown }
  return (
    <nav class="outline" aria-label="Outline">
      <LongList rows={rows} draw={draw} jump={jump} frame={{ role: 'listbox', ...frame }} />
    </nav>
  )
}
