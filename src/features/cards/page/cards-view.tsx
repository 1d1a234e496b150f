import { useRef } from 'preact/hooks'
import { isSameSession } from '../../../model/session.ts'
import { keyOf, Link, toReview, toSession } from '../../../ui/page/address.tsx'
import { useHeldOrder } from '../../../ui/page/held-order.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Avatar, GoneAdvice, GoneMark, Place, RecapList, StateNotes } from '../../../ui/page/session.tsx'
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
        <List
          key={name}
          name={name}
          cards={cards[name].map((card) => ({ ...card, ...sessions.find((open) => isSameSession(open, card)) }))}
          now={now}
        />
      ))}
    </div>
  )
}

function List({ name, cards, now }: { name: keyof Cards; cards: Card[]; now: number }) {
  const list = useRef<HTMLElement>(null)
  const { draw } = useHeldOrder(list, cards)
  return (
    <section aria-label={CARD_TITLES[name]} ref={list}>
      <h2>{CARD_TITLES[name]}</h2>
      {draw((card) => (
        <Entry key={keyOf(card)} card={card} hasFailed={name === 'failed'} now={now} />
      ))}
      {cards.length === 0 && <p class="empty">{NONE[name]}</p>}
    </section>
  )
}

function Entry({ card, hasFailed, now }: { card: Card; hasFailed: boolean; now: number }) {
  const { client, id, title, updatedAt, state, reason, recap, resume } = card
  return (
    <article data-key={keyOf(card)}>
      <Link to={toSession(card)} class="row" title={id}>
        <Avatar client={client} />
        <strong class="fill">{title ?? id}</strong>
        <GoneMark of={card} />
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
      <GoneAdvice of={card} />
      {resume && <Command text={resume} />}
    </article>
  )
}
