import { useEffect, useState } from 'preact/hooks'
import { duration } from '../../../model/time.ts'
import { useAnswer } from '../../../ui/page/requests.ts'
import type { ViewProps } from '../../../ui/page/view.ts'
import { outfitOf } from '../drawing/outfits.ts'
import { MOOD_WORDS, type PetReport } from '../pet.ts'
import { Cat } from './cat.tsx'
import { Charts } from './chart.tsx'

/** `version` changes only for sessions in watched repositories, and the cat depends on every session. */
const ASK_EVERY_MS = 5000
const LEVELS_SHOWN = 10

export function PetView({ version }: ViewProps) {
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
