import { useRef, useState } from 'preact/hooks'

/** A shell command, with a button that copies it. */
export function Command({ text }: { text: string }) {
  const [label, setLabel] = useState('Copy')
  const code = useRef<HTMLElement>(null)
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
    <div class="command">
      <code ref={code} title={text}>
        {text}
      </code>
      <button type="button" class="quiet" onClick={copy} onBlur={() => setLabel('Copy')} aria-live="polite">
        {label}
      </button>
    </div>
  )
}
