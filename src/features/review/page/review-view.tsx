// The finished sessions that have not been seen, beside the review of the chosen one.
import { useEffect, useRef, useState } from 'preact/hooks'
import { isSameSession, type OpenSession } from '../../../model/session.ts'
import { chosenIn, go, keyOf, Link, toReview, useParams } from '../../../ui/page/address.tsx'
import { useHeldOrder } from '../../../ui/page/held-order.tsx'
import { useKeys } from '../../../ui/page/keyboard.ts'
import { Avatar, GoneMark, Place, SessionNumber, StateLabel, StateNotes } from '../../../ui/page/session.tsx'
import { Ago } from '../../../ui/page/text.tsx'
import type { ViewProps } from '../../../ui/page/view.ts'
import { focusFile } from './files.tsx'
import { SessionReview } from './session-review.tsx'

export function ReviewView({ now, versionOf, sessions }: ViewProps) {
  const params = useParams()
  const chosen = chosenIn(params)
  const unseen = sessions.filter((session) => session.unseen).sort((a, b) => a.since - b.since)
  const live = sessions.find((session) => isSameSession(session, chosen))
  const returns = useReturns()
  const queue = useRef<HTMLElement>(null)
  const { draw } = useHeldOrder(queue, unseen)

  function goToNext(): void {
    const next = unseen[live ? (unseen.indexOf(live) + 1) % unseen.length : 0]
    if (next && next !== live) go(toReview(next))
  }
  useKeys({ j: () => focusFile(1), k: () => focusFile(-1), n: goToNext })

  return (
    <div class={chosen ? 'reviews has-chosen' : 'reviews'}>
      <section class="queue" aria-label="Not yet seen" ref={queue} data-arrows>
        <h2>Finished, and not yet seen</h2>
        {draw((session) => (
          <Entry key={keyOf(session)} session={session} isCurrent={session === live} now={now} />
        ))}
        {unseen.length === 0 && <p class="empty">Nothing waits for a review.</p>}
      </section>
      {chosen ? (
        <SessionReview
          key={params.session}
          name={chosen}
          open={live}
          version={`${versionOf(chosen)} ${returns}`}
          now={now}
        >
          {unseen.some((session) => session !== live) && (
            <button type="button" class="button" onClick={goToNext}>
              Next
            </button>
          )}
        </SessionReview>
      ) : (
        <p class="review unchosen">
          Choose a session here, or any other in <Link to={{ view: 'sessions' }}>Sessions</Link>.
        </p>
      )}
    </div>
  )
}

function Entry({ session, isCurrent, now }: { session: OpenSession; isCurrent: boolean; now: number }) {
  const { client, id, number, title, since } = session
  return (
    <Link to={toReview(session)} class="result" data-key={keyOf(session)} isCurrent={isCurrent}>
      <Avatar client={client} />
      <div>
        <strong>{title ?? id}</strong>
        <StateNotes of={session} now={now} />
        <small class="row">
          <SessionNumber number={number} />
          <span class="fill">
            <Place of={session} />
          </span>
          <GoneMark of={session} />
          <StateLabel of={session} />
          <Ago at={since} now={now} />
        </small>
      </div>
    </Link>
  )
}

/** Counts up when the user comes back, who may have committed meanwhile. */
function useReturns(): number {
  const [count, setCount] = useState(0)
  useEffect(() => {
    const again = (): void => setCount((before) => before + 1)
    addEventListener('focus', again)
    return () => removeEventListener('focus', again)
  }, [])
  return count
}
