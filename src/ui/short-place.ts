// A session's place, for where a long line is cut at its end.
import { type Located, labelAmong } from './terminal/places.ts'

/** `placeName`, inert, with the project and the branch each cut to `chars`. What tells it from `others` stays. */
export function shortPlace(session: Located, chars: number, others: Located[]): string | null {
  return session.project && labelAmong([session, ...others], chars)
}
