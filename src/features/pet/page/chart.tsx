import { duration } from '../../../model/time.ts'
import type { PetDay } from '../pet.ts'

const HOUR_MS = 3_600_000
const dateOf = (at: number): string => new Date(at).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })

export function Charts({ days }: { days: PetDay[] }) {
  const energy = Math.max(100, ...days.map((day) => day.energy))
  const time = Math.ceil(Math.max(1, ...days.map((day) => day.workingMs + day.waitingMs)) / HOUR_MS) * HOUR_MS
  return (
    <>
      <section>
        <h2>Energy at the end of each day</h2>
        <Bars
          days={days}
          top={energy.toLocaleString()}
          parts={(day) => ({ energy: day.energy / energy })}
          say={(day) => `${day.energy} energy`}
        />
      </section>
      <section>
        <h2>
          Time, summed over sessions
          <small class="pet-legend">
            <i class="working" /> working <i class="waiting" /> waiting for you
          </small>
        </h2>
        <Bars
          days={days}
          top={`${time / HOUR_MS}h`}
          parts={(day) => ({ waiting: day.waitingMs / time, working: day.workingMs / time })}
          say={(day) => `${duration(day.workingMs)} working, ${duration(day.waitingMs)} waiting`}
        />
      </section>
    </>
  )
}

interface BarsProps {
  days: PetDay[]
  /** What the full height stands for. */
  top: string
  /** Shares of the full height, uppermost first. */
  parts(day: PetDay): Record<string, number>
  say(day: PetDay): string
}

function Bars({ days, top, parts, say }: BarsProps) {
  return (
    <>
      <small>{top}</small>
      <ol class="pet-bars">
        {days.map((day, index) => {
          const words = `${dateOf(day.startsAt)}: ${say(day)}`
          return (
            <li key={day.startsAt} title={words} aria-label={words}>
              {Object.entries(parts(day)).map(([name, share]) => (
                <i key={name} class={name} style={{ height: `${share * 100}%` }} />
              ))}
              {index % 7 === 0 && <time>{dateOf(day.startsAt)}</time>}
            </li>
          )
        })}
      </ol>
    </>
  )
}
