// A command or an edit in a conversation: one line, which unfolds.
import type { Range } from '../../../../model/search/snippet.ts'
import type { Message, Session } from '../../../../model/session.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { Excerpt, Marked } from '../../../../ui/page/text.tsx'

export interface StepProps {
  /** Of the kind `command` or `file`. */
  message: Message
  /** What to mark in a text. */
  find?: ((text: string) => Range[]) | undefined
  isOpen: boolean
  onToggle: () => void
  session: Pick<Session, 'client' | 'id' | 'cwd'>
}

/** What a search within the session looks through, in the order drawn. All of it is on show once the step is open. */
export function textsOfStep({ text, output }: Message): string[] {
  return output ? [text, output] : [text]
}

/** Its root is a `div`, for the caller to put in a row. */
export function Step({ message: { kind, text, output, result }, find, isOpen, onToggle }: StepProps) {
  return (
    <div class="step">
      <button type="button" class="row" aria-expanded={isOpen} onClick={onToggle}>
        <Icon name={kind === 'file' ? 'pen' : 'prompt'} label={kind === 'file' ? 'Wrote' : 'Ran'} />
        <code>
          <Marked text={text} ranges={find?.(text) ?? []} />
        </code>
        {result && <small>{result}</small>}
      </button>
      {isOpen && output && (
        <Excerpt>
          <Marked text={output} ranges={find?.(output) ?? []} />
        </Excerpt>
      )}
    </div>
  )
}
