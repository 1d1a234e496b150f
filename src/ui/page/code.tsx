// Highlighted code. Its colours may come a moment after its text, and change no size.
import { useMemo, useRef } from 'preact/hooks'
import { type Find, plainRuns, type Run } from '../markdown/blocks.ts'
import { onDemand } from './on-demand.ts'
import { Runs } from './runs.tsx'
import { CopyButton } from './text.tsx'

const highlighter = onDemand(() => import('../markdown/highlight.ts'))

/** `language` is a name or a file's ending. Without a known one, the code is a single plain run. */
function useHighlighted(code: string, language: string): Run[] {
  const module = highlighter.use(language !== '')
  return useMemo(() => module?.highlighted(code, language) ?? plainRuns(code), [module, code, language])
}

interface Props {
  text: string
  language: string
  label: string
  find?: Find | undefined
}

export function CodeBlock({ text, language, label, find }: Props) {
  const code = useRef<HTMLElement>(null)
  return (
    <div class="code-block">
      <div class="code-bar">
        <small>{label}</small>
        <CopyButton text={text} code={code} />
      </div>
      <pre>
        <code ref={code}>
          <Runs runs={useHighlighted(text, language)} find={find} />
        </code>
      </pre>
    </div>
  )
}
