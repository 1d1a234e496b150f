// The field for finding within the session, with the count of matches and the buttons that go through them.
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Icon } from '../../../../../ui/page/icon.tsx'
import { useEscape, useKeys } from '../../../../../ui/page/keyboard.ts'
import { matchesText } from './matches.ts'
import type { Finding } from './use-finding.ts'

export function Unsearched({ finding: { typed, unsearched } }: { finding: Finding }) {
  const parts = [unsearched.diffs && 'diffs (not read yet)', unsearched.output && 'folded output'].filter(Boolean)
  return (
    <small class="unsearched" aria-live="polite">
      {typed && parts.length > 0 && `Not searched: ${parts.join(', ')}`}
    </small>
  )
}

export function FindBar({ finding, onLeave }: { finding: Finding; onLeave(): void }) {
  const { typed, finder, count, type, step } = finding
  const field = useRef<HTMLInputElement>(null)
  function enter(event: KeyboardEvent): void {
    event.preventDefault()
    field.current?.focus()
    field.current?.select()
  }
  useKeys({ f: enter, n: () => step(1), N: () => step(-1) })
  useEscape(!!typed, () => type(''))
  // The browser's own find sees only the rows that are drawn. A second press, from the field, still opens it.
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const isFind =
        event.key.toLowerCase() === 'f' && event.ctrlKey !== event.metaKey && !event.altKey && !event.shiftKey
      if (isFind && event.target !== field.current) enter(event)
    }
    document.addEventListener('keydown', onKey)
    return () => document.removeEventListener('keydown', onKey)
  }, [])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing) return
    if (event.key === 'Enter') step(event.shiftKey ? -1 : 1)
    if (event.key !== 'Escape') return
    type('')
    onLeave()
  }
  const said = !count ? 'Counting…' : count.number ? `${count.number} of ${count.total}` : matchesText(count.total)
  const button = (by: 1 | -1, label: string, key: string) => (
    <button
      type="button"
      class="quiet"
      title={`${label} (${key})`}
      disabled={!finder || count?.total === 0}
      data-repeats
      onClick={() => step(by)}
    >
      <Icon name={by > 0 ? 'down' : 'up'} label={label} />
    </button>
  )
  return (
    <div class="find row">
      <Icon name="search" />
      <input
        ref={field}
        value={typed}
        aria-label="Find in this session"
        placeholder="Find in this session"
        enterKeyHint="search"
        spellcheck={false}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <output>{finder && said}</output>
      {button(-1, 'Previous match', 'N')}
      {button(1, 'Next match', 'n')}
    </div>
  )
}
