// Commands, paths, times and search matches, as every view shows them.
import type { ComponentChildren, RefObject } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { Range } from '../../model/search/snippet.ts'
import { dayOf, duration, momentOf } from '../../model/time.ts'

/** A shell command, with a button that copies it. */
export function Command({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null)
  return (
    <div class="command">
      <code ref={code} title={text}>
        {text}
      </code>
      <CopyButton text={text} code={code} />
    </div>
  )
}

/** Where the browser refuses the clipboard, it selects `code`, which shows the text. */
export function CopyButton({ text, code }: { text: string; code: RefObject<HTMLElement | null> }) {
  const [label, setLabel] = useState('Copy')
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setLabel('Copied')
    } catch {
      if (code.current) getSelection()?.selectAllChildren(code.current)
      setLabel('Selected')
    }
  }
  return (
    <button type="button" class="quiet" onClick={copy} onBlur={() => setLabel('Copy')} aria-live="polite">
      {label}
    </button>
  )
}

/** What a command printed. */
export function Excerpt({ children }: { children: ComponentChildren }) {
  return <pre class="excerpt">{children}</pre>
}

/** A file's path. Where there is no room, its folder gives way before its name. */
export function Path({ file }: { file: string }) {
  const cut = file.lastIndexOf('/') + 1
  return (
    <span class="path" title={file}>
      <span>{file.slice(0, cut)}</span>
      <span>{file.slice(cut)}</span>
    </span>
  )
}

const DAY_MS = 86_400_000
const WEEK_MS = 7 * DAY_MS

export function Ago({ at, now }: { at: number; now: number }) {
  return <time title={momentOf(at)}>{agoText(at, now)}</time>
}

function agoText(at: number, now: number): string {
  if (now - at < 2000) return 'now'
  return now - at < WEEK_MS ? `${duration(now - at).split(' ')[0]} ago` : dayOf(at)
}

/** `ranges` are in order and do not overlap. */
export function Marked({ text, ranges }: { text: string; ranges: Range[] }) {
  const pieces = ranges.flatMap(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ])
  return <>{[...pieces, text.slice(ranges.at(-1)?.[1] ?? 0)]}</>
}
