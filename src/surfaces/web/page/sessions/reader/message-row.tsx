// What is in one row of a conversation.

import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Message, Session } from '../../../../../model/session.ts'
import { isStep, speakerOf } from '../../../../../model/speaker.ts'
import { clockOf, dayOf, momentOf } from '../../../../../model/time.ts'
import { toSession, withParams } from '../../../../../ui/page/address.tsx'
import { useClientLabel } from '../../../../../ui/page/clients.ts'
import { Icon } from '../../../../../ui/page/icon.tsx'
import { Prose, WithMatches } from '../../../../../ui/page/prose.tsx'
import { Step } from '../step.tsx'
import type { StepReads } from '../step-reads.ts'
import { type Finder, matchesText } from './matches.ts'
import { foldedText, runSummary } from './rows.ts'

interface Folding {
  finder: Finder | undefined
  isOpen: boolean
  onToggle(): void
}

interface MessageProps extends Folding {
  message: Message
  name: string
  session: Session
  reads: StepReads
  /** Which of its matches is the current one. */
  nth: number | undefined
  onLink(): void
}

export function MessageBody({ name, nth, onLink, reads, ...props }: MessageProps) {
  const { message, session, finder, isOpen, onToggle } = props
  const body = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => (body.current && nth !== undefined ? pointOut(body.current, nth) : undefined))
  return (
    <div ref={body} class={isStep(message) ? 'of-step' : `said ${message.kind}`}>
      {isStep(message) ? (
        <Step {...{ message, isOpen, onToggle, session, reads }} find={finder?.find} findsAll={!!finder?.findsAll} />
      ) : (
        <Said {...props} />
      )}
      <CopyLink to={withParams('/', { ...toSession(session), message: name })} onCopy={onLink} />
    </div>
  )
}

/** Gives the function that undoes it. A match that crosses elements is several marks, all but the first with `rest`. */
function pointOut(body: HTMLElement, nth: number): () => void {
  function apply(wanted: number | undefined): void {
    let count = -1
    for (const { classList } of body.querySelectorAll('mark')) {
      if (!classList.contains('rest')) count++
      classList.toggle('current', count === wanted)
    }
  }
  // Code is drawn again once its highlighter has loaded.
  const observer = new MutationObserver(() => apply(nth))
  observer.observe(body, { childList: true, subtree: true })
  apply(nth)
  return () => {
    observer.disconnect()
    apply(undefined)
  }
}

function Said({ message, session, finder, isOpen, onToggle }: Folding & Pick<MessageProps, 'message' | 'session'>) {
  const { kind, at, text } = message
  const client = useClientLabel()(session.client)
  const isLong = kind !== 'reply' && foldedText(message) !== text
  return (
    <>
      <small class="speaker">
        <b>{speakerOf(message, client).label}</b>{' '}
        {at > 0 && (
          <time title={momentOf(at)}>{dayOf(at) === dayOf(session.startedAt) ? clockOf(at) : momentOf(at)}</time>
        )}
      </small>
      {kind === 'reply' ? (
        <Prose text={text} find={finder?.find} />
      ) : (
        <p class="as-typed">
          <WithMatches text={isOpen ? text : foldedText(message)} find={finder?.find} />
        </p>
      )}
      {isLong && (
        <button type="button" class="quiet" aria-expanded={isOpen} onClick={onToggle}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  )
}

function CopyLink({ to, onCopy }: { to: string; onCopy(): void }) {
  const [said, setSaid] = useState('')
  async function copy(event: MouseEvent): Promise<void> {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    onCopy()
    try {
      await navigator.clipboard.writeText(location.origin + to)
      setSaid('Copied')
    } catch {
      setSaid('Copy it from the address bar')
    }
  }
  return (
    <a class="quiet copy-link" href={to} title="Copy a link to this message" onClick={copy} onBlur={() => setSaid('')}>
      <span aria-live="polite">{said}</span>
      <Icon name="link" label="Link to this message" />
    </a>
  )
}

export function RunOfSteps({ steps, finder, isOpen, onToggle }: Folding & { steps: Message[] }) {
  const { did, failed } = runSummary(steps)
  const matches = finder && !isOpen ? steps.reduce((sum, step) => sum + finder.countIn(step), 0) : 0
  return (
    <button type="button" class="run-of-steps row" aria-expanded={isOpen} onClick={onToggle}>
      <Icon name="chevron" />
      <span>
        {did}
        {failed > 0 && <span class="tone-failed">, {failed} failed</span>}
      </span>
      {matches > 0 && <span class="matches">{matchesText(matches)}</span>}
    </button>
  )
}
