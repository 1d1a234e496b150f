// The sessions that are open now. Only their own files are read, however large the history.

import type { Problem } from '../../model/errors.ts'
import { messageOf } from '../../model/errors.ts'
import { byUrgency } from '../../model/session.ts'
import { checkMount } from '../../system/mounts/guard.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import { updateSources } from '../ingest/indexing.ts'
import type { Perch } from '../perch.ts'
import { isForgotten } from '../store/sessions.ts'
import { type Live, liveSession } from './live-session.ts'
import { isSilent, withHookedSessions, withoutSettled } from './presence.ts'
import { noteBindings } from './terminal-bindings.ts'

export interface PollResult {
  /** Most urgent first. */
  open: Live[]
  /** With those that the config hides. */
  all: Live[]
  /** Those that may still be open where perch cannot see, but have long been silent. Not to be reopened. */
  silent: Live[]
  /** The keys of the sessions whose records this observation changed, open or not. */
  changed: Set<number>
  problems: Problem[]
}

export async function poll(perch: Perch): Promise<PollResult> {
  // Before the look at the processes, so that whatever ran a hook is either seen or gone.
  const spooled = await takeSpool(perch)
  const machine = await perch.machine()
  const problems: Problem[] = []
  const found = await Promise.all(
    perch.roots.map(async (root) => {
      try {
        checkMount(root.path)
        const presences = await root.client.presence(root.path, machine, perch.env)
        return presences.map((presence) => ({ client: root.client.name, root: root.path, presence }))
      } catch (error) {
        problems.push({ path: root.path, message: messageOf(error) })
        return []
      }
    }),
  )
  const loaded = withoutSettled(perch, machine, withHookedSessions(perch, machine, found.flat())).filter(
    ({ client, presence }) => !isForgotten(perch.store, client, presence.id),
  )
  const sources = loaded.flatMap(({ client, root, presence }) =>
    root === null ? [] : presence.sources.map((source) => ({ ...source, client, root })),
  )
  const read = await updateSources(perch, sources)
  problems.push(...read.problems)

  const [judged, silent]: [Live[], Live[]] = [[], []]
  for (const each of loaded) {
    const live = liveSession(perch, machine, each)
    ;(isSilent(each, live, perch.now()) ? silent : judged).push(live)
  }
  const sorted = judged
    .filter(({ session }) => session.state !== 'ended')
    .sort((a, b) => byUrgency(a.session, b.session))
  // Two terminals can have one session open: the more urgent speaks for it.
  const isFirst = ({ session: { client, id } }: Live, index: number): boolean =>
    sorted.findIndex(({ session }) => session.id === id && session.client === client) === index
  const all = sorted.filter(isFirst)
  const open = all.filter(({ hidden }) => !hidden)
  for (const each of perch.extensions) each.onPoll?.(perch, open)
  noteBindings(perch, machine, all)
  return { open, all, silent, changed: new Set([...spooled, ...read.sessions]), problems }
}
