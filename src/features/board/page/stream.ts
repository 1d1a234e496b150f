// Follows /events: the whole model, then ticks.

import { useEffect, useState } from 'preact/hooks'
import { ownValue } from '../../../model/json.ts'
import { currentParams, go, withParams } from '../../../ui/page/address.tsx'
import { follow } from '../../../ui/page/events.ts'
import type { Connection } from '../../../ui/page/view.ts'
import type { Model, Tick, UnknownRepository } from '../types.ts'

export interface Stream {
  model: Model | null
  connection: Connection
  /** Why the address leads to no repository, and which there are. */
  unknown?: UnknownRepository | undefined
}

/**
 * A browser opens six connections to a server, for all its tabs together. One is for the open sessions, and two are
 * left for requests. Tabs past this number poll.
 */
const MOST_STREAMS = 3

export function useStream(repo: string | null | undefined): Stream {
  const [stream, setStream] = useState<Stream>({ model: null, connection: 'connecting' })
  useEffect(
    () =>
      follow<Model | Tick, UnknownRepository>(withParams('/events', { repo }), {
        onFrame(frame) {
          setStream(({ model }) => ({
            connection: 'live',
            model: frame.partial ? model && withTick(model, frame) : frame,
          }))
          // A worktree's address leads to its repository, and would stop doing so once the worktree is removed.
          const isAlias = repo && !frame.partial && frame.repoPath !== repo
          if (isAlias && currentParams().repo === repo) go({ repo: frame.repoPath }, 'replaceState')
        },
        onBreak: (connection, unknown) =>
          setStream(({ model }) =>
            connection === 'unknownRepository' ? { model: null, connection, unknown } : { model, connection },
          ),
        around: withSlot,
      }),
    [repo],
  )
  return stream
}

/** Holds one of the slots that the tabs share while `read` runs, if one is free. */
async function withSlot<Ending>(read: (once: boolean) => Promise<Ending>): Promise<Ending> {
  for (let slot = 0; slot < MOST_STREAMS; slot++) {
    const ending = await navigator.locks.request(`stream-${slot}`, { ifAvailable: true }, (lock) => lock && read(false))
    if (ending) return ending
  }
  return read(true)
}

function withTick(model: Model, { partial: _, touched, compRecent, overlays, taskEvidence, ...changing }: Tick): Model {
  const plan = model.plan.map((node) =>
    node.level === 'task'
      ? { ...node, evidence: ownValue(taskEvidence, node.id) ?? node.evidence }
      : {
          ...node,
          touchedAt: ownValue(touched, node.id) ?? node.touchedAt,
          recent: ownValue(compRecent, node.id) ?? node.recent,
          overlay: ownValue(overlays, node.id) ?? null,
        },
  )
  return { ...model, ...changing, plan }
}
