import { isSameSession } from '../../../model/session.ts'
import { keyOf, Link, toReview, toSession } from '../../../ui/page/address.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Avatar, Place, RecapList, StateNotes } from '../../../ui/page/session.tsx'
import { Ago, Command } from '../../../ui/page/text.tsx'
import type { ViewProps } from '../../../ui/page/view.ts'
import { CARD_LISTS, CARD_TITLES, type Card, type Cards } from '../card.ts'

const NONE: Record<keyof Cards, string> = {
  failed: 'Nothing failed or went down.',
  recent: 'Nothing from the last week.',
  projects: 'No sessions yet.',
}

export function CardsView({ now, version, sessions }: ViewProps) {
  const { value: cards, error } = useAnswer<Cards>('/cards', version)
  if (!cards) return <p class="empty">{error ?? 'Reading…'}</p>
  return (
    <div class="session-cards">
      {CARD_LISTS.map((name) => (
        <section key={name} aria-label={CARD_TITLES[name]}>
          <h2>{CARD_TITLES[name]}</h2>
          {cards[name].length === 0 && <p class="empty">{NONE[name]}</p>}
          {cards[name].map((card) => (
            <Entry
              key={keyOf(card)}
              card={{ ...card, ...sessions.find((open) => isSameSession(open, card)) }}
              hasFailed={name === 'failed'}
              now={now}
            />
          ))}
        </section>
      ))}
    </div>
  )
}

function Entry({ card, hasFailed, now }: { card: Card; hasFailed: boolean; now: number }) {
  const { client, id, title, updatedAt, state, reason, recap, resume } = card
  return (
    <article>
      <Link to={toSession(card)} class="row" title={id}>
        <Avatar client={client} />
        <strong class="fill">{title ?? id}</strong>
      </Link>
      <small class="row">
        <span class="fill">
          <Place of={card} /> · {id.slice(0, 8)}
        </span>
        <Ago at={updatedAt} now={now} />
        {(state === 'idle' || state === 'ended') && (
          <Link to={toReview(card)} class="quiet" title="What it changed and checked">
            Review
          </Link>
        )}
      </small>
      <p class={hasFailed ? 'reason tone-failed' : 'reason'}>{reason}</p>
      <StateNotes of={card} now={now} />
      <RecapList recap={{ ...recap, next: [] }} title={title} />
      {resume && <Command text={resume} />}
    </article>
  )
}
