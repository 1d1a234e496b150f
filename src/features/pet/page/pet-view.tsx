import { useEffect, useState } from 'preact/hooks'
import { needsUser, type OpenSession } from '../../../model/session.ts'
import { duration } from '../../../model/time.ts'
import { keyOf, Link } from '../../../ui/page/address.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Avatar, Place, SessionNumber, StateLabel } from '../../../ui/page/session.tsx'
import type { ViewProps } from '../../../ui/page/view.ts'
import { outfitOf } from '../drawing/outfits.ts'
import { MOOD_WORDS, type PetReport } from '../pet.ts'
import { Cat } from './cat.tsx'
import { Charts } from './chart.tsx'

/** Its energy and its mood also change with time alone. */
const ASK_EVERY_MS = 5000
const LEVELS_SHOWN = 10

export function PetView({ version, sessions }: ViewProps) {
  const [round, setRound] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setRound((last) => last + 1), ASK_EVERY_MS)
    return () => clearInterval(timer)
  }, [])
  const { value: pet, error } = useAnswer<PetReport>('/pet', `${round} ${version}`)
  if (!pet) return error ? <p class="notice">{error}</p> : null

  const { level, mood, energy, nextLevelAt, today } = pet
  const first = Math.max(1, level + 2 - LEVELS_SHOWN)
  return (
    <div class="pet">
      <section class="pet-now">
        <Cat key={mood} level={level} mood={mood} label={`The cat. ${MOOD_WORDS[mood]}`} />
        <div>
          <h1>
            Level {level} <small>{outfitOf(level).name}</small>
          </h1>
          <p>{MOOD_WORDS[mood]}</p>
          <progress value={pet.progress} aria-label="Progress to the next level" />
          <p>
            <b>{energy.toLocaleString()}</b> energy, {(nextLevelAt - energy).toLocaleString()} to level {level + 1}
          </p>
          <dl>
            <dt>Working today</dt>
            <dd>{duration(today.workingMs)}</dd>
            <dt>Waiting today</dt>
            <dd>{duration(today.waitingMs)}</dd>
            <dt>Turns today</dt>
            <dd>{today.turns}</dd>
          </dl>
        </div>
        <Callers sessions={sessions.filter(needsUser)} />
      </section>
      <Charts days={pet.days} />
      <section>
        <h2>Levels</h2>
        <ol class="pet-levels">
          {Array.from({ length: LEVELS_SHOWN }, (_, index) => first + index).map((each) => (
            <li key={each} class={each > level ? 'ahead' : undefined}>
              <Cat level={each} mood="idle" />
              <small>{each > level ? each : `${each} ${outfitOf(each).name}`}</small>
            </li>
          ))}
        </ol>
      </section>
    </div>
  )
}

function Callers({ sessions }: { sessions: OpenSession[] }) {
  if (sessions.length === 0) return null
  return (
    <ul class="pet-callers" aria-label="Sessions that need you">
      {sessions.map((session) => (
        <li key={keyOf(session)}>
          <Link to={{ view: 'now' }} class="row">
            <SessionNumber number={session.number} />
            <Avatar client={session.client} />
            <span class="fill">
              <Place of={session} />
            </span>
            <StateLabel of={session} />
          </Link>
        </li>
      ))}
    </ul>
  )
}
