// Counts the record's changes, so that a viewer who missed some frames can still tell what to ask for again.

import type { Update } from '../../engine/api.ts'
import { isAmong } from '../../model/session.ts'
import type { Versions } from '../../ui/events.ts'

/** Each frame names them all. With more, every session counts as changed, and the list begins again. */
const MOST_NAMED = 100
/** So many times during a large index, what it has stored so far is read. */
const INDEX_STEPS = 10

export const NO_VERSIONS: Versions = { version: 0, activity: 0, resets: 0, changes: {} }

export function versionsAfter(versions: Versions, before: Update | undefined, after: Update): Versions {
  const isReset = !before || after.reset || stepOf(before) !== stepOf(after)
  const closed = before?.sessions.filter((session) => !isAmong(after.sessions, session)) ?? []
  const changes = { ...versions.changes }
  for (const { client, id } of [...after.changed, ...closed]) {
    const key = `${client}/${id}`
    changes[key] = (changes[key] ?? 0) + 1
  }
  const beginsAgain = isReset || Object.keys(changes).length > MOST_NAMED
  const isNews =
    isReset || after.changed.some((name) => !isAmong(after.sessions, name)) || statesIn(before) !== statesIn(after)
  return {
    version: versions.version + Number(isNews),
    activity: versions.activity + Number(!isNews && after.changed.length > 0),
    resets: versions.resets + Number(beginsAgain),
    changes: beginsAgain ? {} : changes,
  }
}

const stepOf = ({ indexing }: Update): number => Math.floor((indexing ?? 0) * INDEX_STEPS)

/** What a list shows, but for how far a working session has got. */
function statesIn({ sessions, warnings }: Update): string {
  const states = sessions.map((each) => {
    const { client, id, title, sourceGone, state, detail, since, unseen, asks, failure, concerns, currentBranch } = each
    return [client, id, title, sourceGone, state, detail, since, unseen, asks, failure, concerns, currentBranch]
  })
  return JSON.stringify([states, warnings])
}
