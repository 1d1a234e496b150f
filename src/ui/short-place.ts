// A session's place, for where a long line is cut at its end.
import { checkoutName, type Placed, placeName } from '../model/state-words.ts'
import { clip, inertLine } from '../model/text.ts'

/** `placeName`, inert. The project and the branch are each cut to `chars`, so that neither pushes the other out. */
export function shortPlace(session: Placed, chars: number): string | null {
  const short = (name: string | null): string | null => name && clip(inertLine(name), chars)
  return placeName({ ...session, project: short(session.project), currentBranch: short(checkoutName(session)) })
}
