// A session that has been read: the tools for moving through it, its messages and its outline.
import type { ComponentChildren } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { plural } from '../../../../../model/text.ts'
import { Icon } from '../../../../../ui/page/icon.tsx'
import { useEscape, useKeys } from '../../../../../ui/page/keyboard.ts'
import type { Landing } from '../landing.ts'
import { FindBar, Unsearched } from './find-bar.tsx'
import { Messages } from './messages.tsx'
import { Outline } from './outline.tsx'
import { useReading } from './use-reading.ts'
import type { Transcript } from './use-transcript.ts'

export const READER_KEYS: [keys: string, does: string][] = [
  ['f Ctrl-F', 'Find in the session'],
  ['n N', 'Next or previous match'],
  ['j k', 'Next or previous prompt'],
  ['Home g', 'Start of the session'],
  ['End G', 'End of the session'],
  ['o', 'Outline of its prompts'],
]

/** From this width the outline stands beside the messages, and below it over them. */
const WIDE_PX = 880

export const focusMessages = (within: Element | null): void =>
  within?.querySelector<HTMLElement>('.pages > .long-list')?.focus({ preventScroll: true })

interface Props {
  transcript: Transcript
  landing: Landing | undefined
  /** The session is open, so more may come. */
  isOpen: boolean
  /** Called when text is typed to be found, for which the diffs are needed. */
  onFind(): void
  /** What comes before the first message. */
  children: ComponentChildren
}

export function Reader({ transcript, landing, isOpen, onFind, children }: Props) {
  const { session, messages } = transcript
  const reading = useReading(transcript, landing, isOpen)
  const { finding, prompts, unseen, marked, goTo, stepTurn, mark } = reading
  const pages = useRef<HTMLDivElement>(null)
  const [isWide, setIsWide] = useState(false)
  const [wantsOutline, setWantsOutline] = useState<boolean | undefined>(undefined)
  const hasOutline = prompts.length > 0 && (wantsOutline ?? (isWide && prompts.length > 1))
  useLayoutEffect(() => {
    const element = pages.current
    if (!element) return undefined
    const measure = (): void => setIsWide(element.clientWidth >= WIDE_PX)
    measure()
    if (document.activeElement?.matches('.conversation')) focusMessages(element)
    addEventListener('resize', measure)
    return () => removeEventListener('resize', measure)
  }, [])
  useLayoutEffect(() => {
    if (wantsOutline) pages.current?.querySelector<HTMLElement>('.outline .long-list')?.focus()
  }, [wantsOutline])
  useLayoutEffect(() => {
    if (finding.typed) onFind()
  }, [!finding.typed])

  function showOutline(isWanted: boolean): void {
    setWantsOutline(isWanted)
    if (!isWanted) focusMessages(pages.current)
  }
  const toEdge = (edge: 'start' | 'end') => (event: KeyboardEvent) => {
    event.preventDefault()
    goTo(edge)
  }
  useKeys({
    ...{ Home: toEdge('start'), g: toEdge('start'), End: toEdge('end'), G: toEdge('end') },
    ...{ j: () => stepTurn(1), k: () => stepTurn(-1), o: () => showOutline(!hasOutline) },
  })
  useEscape(hasOutline && !isWide, () => showOutline(false))

  return (
    <>
      <div class="toolbar row">
        <FindBar finding={finding} onLeave={() => focusMessages(pages.current)} />
        <Unsearched finding={finding} />
        <button
          type="button"
          class="quiet"
          title="Outline of the prompts (o)"
          aria-expanded={hasOutline}
          disabled={prompts.length === 0}
          onClick={() => showOutline(!hasOutline)}
        >
          <Icon name="outline" /> Outline
        </button>
        <button type="button" class="quiet" title="Go to the end (End)" onClick={() => goTo('end')}>
          <Icon name="end" /> End
        </button>
      </div>
      {marked?.isMissing && (
        <p class="caution row" role="status">
          <span>
            The message that this link names is not in the session.
            {marked.index >= 0 && ' It opened at the nearest in time.'}
          </span>
          <button type="button" class="quiet" onClick={() => mark(undefined)}>
            Dismiss
          </button>
        </p>
      )}
      <div class={isWide ? 'pages is-wide' : 'pages'} ref={pages}>
        <Messages session={session} messages={messages} reading={reading}>
          {children}
          {messages.length === 0 && <p class="empty">perch has no messages of this session.</p>}
        </Messages>
        <div class="news" aria-live="polite">
          {unseen > 0 && (
            <button type="button" class="button row" onClick={() => goTo('end')}>
              <Icon name="end" /> {plural(unseen, 'new message')}
            </button>
          )}
        </div>
        {hasOutline && <Outline messages={messages} reading={reading} onChosen={() => isWide || showOutline(false)} />}
      </div>
    </>
  )
}
