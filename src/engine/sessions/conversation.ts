// One session's text.

import { grouped } from '../../model/conversation/item.ts'
import { interleaved, QUEUE_MS, unrecorded } from '../../model/conversation/logs.ts'
import { unionOf, withoutReplays } from '../../model/conversation/union.ts'
import type { Role } from '../../model/events.ts'
import type { Entry } from '../../model/fragment.ts'
import { copies, type Fragment, mergedActivity } from '../../model/merge.ts'
import { absolute } from '../../model/paths.ts'
import type { Conversation, Message } from '../../model/session.ts'
import { isPossible } from '../../model/time.ts'
import { commandsIn } from '../../model/work/resolve.ts'
import type { Command } from '../../model/work/work.ts'
import type { Perch } from '../perch.ts'
import { fragmentEntries } from '../store/chunks.ts'
import { fragmentsOf, writesOf } from '../store/fragments.ts'
import type { Store } from '../store/store.ts'
import { recapOf } from './recap.ts'
import { allRecords } from './work.ts'

export function conversationOf({ store }: Perch, session: number): Conversation {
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
      messages: withResults(messages, commandsIn(allRecords(store, fragments))),
    }
  })
}

/** What every source has of the session's own conversation, or of one subagent's. */
function messagesOf(store: Store, fragments: Fragment[], agent: string): Message[] {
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
  return all.flatMap(([kind, at, text]) => (kind === 'output' ? [] : { kind, at, text, subagent: agent !== '' }))
}

/** Runs of one command are told apart by their times or, where those are estimates, by their order. */
function withResults(messages: Message[], commands: Command[]): Message[] {
  const byTime = grouped(commands, ({ at, command }) => `${at} ${command}`)
  const exact = messages.map(({ kind, at, text }) =>
    kind === 'command' ? byTime.get(`${at} ${text}`)?.shift() : undefined,
  )
  const taken = new Set(exact)
  const byText = grouped(commands, (each) => (taken.has(each) ? undefined : each.command))
  return messages.map((message, index) => {
    if (message.kind !== 'command') return message
    const { result = null, exitCode = null, output = null } = exact[index] ?? byText.get(message.text)?.shift() ?? {}
    return { ...message, result, exitCode, output }
  })
}

/** An entry with no time, or with one from a wrong clock, is shown with its neighbour's. */
function withPossibleTimes(entries: Entry[], now: number): Entry[] {
  let last = entries.find(([, at]) => isPossible(at, now))?.[1] ?? 0
  return entries.map((entry) => {
    if (!isPossible(entry[1], now)) return [entry[0], last, entry[2], true]
    last = entry[1]
    return entry
  })
}
