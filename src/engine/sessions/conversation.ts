// One session's text.

import { interleaved, QUEUE_MS, unrecorded } from '../../model/conversation/logs.ts'
import { unionOf, withoutReplays } from '../../model/conversation/union.ts'
import { type RecordedWork, type Spoken, withWork } from '../../model/conversation/with-work.ts'
import type { Role } from '../../model/events.ts'
import { type Entry, entryOf } from '../../model/fragment.ts'
import { copies, type Fragment, mergedActivity } from '../../model/merge.ts'
import { absolute } from '../../model/paths.ts'
import type { Conversation } from '../../model/session.ts'
import { isPossible } from '../../model/time.ts'
import type { Perch } from '../perch.ts'
import { fragmentEntries } from '../store/chunks.ts'
import { fragmentsOf, writesOf } from '../store/fragments.ts'
import type { Store } from '../store/store.ts'
import { recapOf } from './recap.ts'
import { recordedWork } from './work.ts'

interface Options {
  /** For a caller that has unpacked it already. */
  work?: RecordedWork
  /** Gives each edit its lines. */
  diffs?: boolean
}

export function conversationOf({ store }: Perch, session: number, { work, diffs = false }: Options = {}): Conversation {
  return store.read(() => {
    const fragments = fragmentsOf(store, session)
    const cwd = fragments.find(({ summary }) => summary.cwd)?.summary.cwd
    const agents = new Set(fragments.flatMap(({ role, agent }) => (role !== 'notes' && agent) || []))
    const own = messagesOf(store, fragments, '')
    const delegated = [...agents].flatMap((agent) => messagesOf(store, fragments, agent))
    const messages = interleaved(
      own,
      delegated.sort((a, b) => a.at - b.at),
      ({ at }) => at,
    )
    const first = own.find(({ kind }) => kind !== 'command')
    const isUnprompted = first?.kind === 'note' && fragments.some(({ summary }) => summary.unprompted)
    return {
      ...(isUnprompted && { opening: first.text }),
      prompts: own.filter(({ kind }) => kind === 'prompt').map(({ text }) => text),
      // A path is relative where it was stored before the record that names its folder.
      filesWritten: [...new Set(writesOf(store, session).map(({ path }) => absolute(cwd, path)))],
      todos: mergedActivity(fragments).todos,
      recap: recapOf({ store }, { key: session }),
      messages: withWork(messages, work ?? recordedWork(store, fragments), diffs),
    }
  })
}

/** What every source has of the session's own conversation, or of one subagent's. */
function messagesOf(store: Store, fragments: Fragment[], agent: string): Spoken[] {
  const now = Date.now()
  const textsOf = (role: Role): Entry[][] =>
    copies(fragments, role, agent).map(({ key }) => fragmentEntries(store, key))
  const recorded = withoutReplays(withPossibleTimes(unionOf(textsOf(agent ? 'subagent' : 'transcript'), now), now))
  // What the transcripts have was taken out of the logs as they were stored, but two logs may share the rest.
  const logged = [...textsOf('hooks'), ...textsOf('history')].reduce(
    (all, log) => interleaved(all, unrecorded(withPossibleTimes(log, now), all, QUEUE_MS), ([, at]) => at),
    [],
  )
  const all = interleaved(recorded, unrecorded(logged, recorded, 1000), ([, at]) => at)
  const cwd = copies(fragments, agent ? 'subagent' : 'transcript', agent)[0]?.summary.cwd
  return all.flatMap(([kind, at, text, , subkind]) =>
    kind === 'output' ? [] : { kind, at, text, agent, cwd, ...(subkind && { subkind }) },
  )
}

/** An entry with no time, or with one from a wrong clock, is shown with its neighbour's. */
function withPossibleTimes(entries: Entry[], now: number): Entry[] {
  let last = entries.find(([, at]) => isPossible(at, now))?.[1] ?? 0
  return entries.map((entry) => {
    if (!isPossible(entry[1], now)) return entryOf(entry[0], last, entry[2], true, entry[4])
    last = entry[1]
    return entry
  })
}
