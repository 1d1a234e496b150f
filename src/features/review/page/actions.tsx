// What can be done about the reviewed session, by the same buttons and keys as in Now.
import type { ComponentChildren } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { needsUser, type OpenSession } from '../../../model/session.ts'
import { type Act, NOTHING_TO, type Said, SnoozeChoices, send } from '../../../ui/page/actions.tsx'
import { go, Link, toSession } from '../../../ui/page/address.tsx'
import { useEscape, useKeys } from '../../../ui/page/keyboard.ts'

interface Props {
  name: { client: string; id: string }
  open: OpenSession | undefined
  /** More buttons. */
  children: ComponentChildren
}

export function Actions({ name, open, children }: Props) {
  const area = useRef<HTMLDivElement>(null)
  const [isAsking, setAsking] = useState(false)
  const [said, say] = useState<Said>()
  const review = (): HTMLElement | null | undefined => area.current?.closest('section')

  function stopAsking(): void {
    setAsking(false)
    // The button that has the focus may be about to go.
    if (area.current?.contains(document.activeElement)) review()?.focus({ preventScroll: true })
  }
  const act: Act = async (action, body) => {
    stopAsking()
    say(undefined)
    say(await send(name, action, body))
  }
  function snooze(): void {
    if (open?.snoozedUntil) act('snooze', { minutes: 0 })
    else if (open && needsUser(open)) setAsking(true)
    else say({ ok: false, message: NOTHING_TO.snooze })
  }
  const dismiss = (): void => (open?.unseen ? act('dismiss') : say({ ok: false, message: NOTHING_TO.dismiss }))
  const jump = (): void => act('jump')

  useEscape(isAsking, stopAsking)
  useKeys({
    Enter: ({ target, repeat }) => open && !repeat && target === review() && jump(),
    s: ({ repeat }) => repeat || snooze(),
    d: ({ repeat }) => repeat || dismiss(),
    c: () => go(toSession(name)),
  })

  const button = (label: string, title: string, onClick: () => void) => (
    <button key={label} type="button" class="button" {...{ title, onClick }}>
      {label}
    </button>
  )
  return (
    <>
      <div class="actions" ref={area} data-arrows>
        {isAsking ? (
          <fieldset aria-label="Snooze for">
            <SnoozeChoices act={act} />
            {button('Cancel', 'Do not snooze it (Esc)', stopAsking)}
          </fieldset>
        ) : (
          <>
            {open && button('Jump', 'Go to its terminal (Enter)', jump)}
            <Link to={toSession(name)} class="button" title="Read the conversation (c)">
              Conversation
            </Link>
            {open?.snoozedUntil
              ? button('Wake', 'End its snooze (s)', snooze)
              : open && needsUser(open) && button('Snooze', 'Leave it for later (s)', snooze)}
            {open?.unseen && button('Dismiss', 'Mark it as seen (d)', dismiss)}
            {children}
          </>
        )}
      </div>
      <output class={said?.ok === false ? 'tone-failed' : undefined}>{said?.message}</output>
    </>
  )
}
