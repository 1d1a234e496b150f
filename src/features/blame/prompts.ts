// What led to an edit: a typed prompt, or the words with which a plan, a schedule or a teammate began the turn.

import type { Perch } from '../../engine/perch.ts'
import { conversationOf } from '../../engine/sessions/conversation.ts'
import { chunkEntries, chunksOf } from '../../engine/store/chunks.ts'
import { fragmentsOf } from '../../engine/store/fragments.ts'
import { recordsOf } from '../../engine/store/work.ts'
import { type Entry, isPrompt } from '../../model/fragment.ts'
import { copies, subagentFragments } from '../../model/merge.ts'
import { lastName } from '../../model/paths.ts'
import type { Message } from '../../model/session.ts'
import type { RecordedEdit } from './edits.ts'

/** `edits` are one session's. Null where its record has no prompt before the edit. */
export function promptsOf(perch: Perch, session: number, edits: RecordedEdit[]): Map<RecordedEdit, string | null> {
  const { store } = perch
  const fragments = fragmentsOf(store, session)
  const tasksAt = new Set(fragments.flatMap(({ agent, summary }) => (agent ? [] : (summary.tasksAt ?? []))))
  /** A note right after a prompt only adds to it, as a command's expansion does. */
  const isTask = (kind: string, at: number, kindBefore: string | undefined): boolean =>
    kind === 'note' && tasksAt.has(Math.round(at)) && kindBefore !== 'prompt'
  const promptsIn = (fragment: number): Entry[] =>
    chunksOf(store, fragment).flatMap(({ key, prompts, since, until }) =>
      prompts === 0 && ![...tasksAt].some((at) => at >= (since ?? at) && at <= (until ?? at))
        ? []
        : chunkEntries(store, key).filter(
            (entry, index, all) => isPrompt(entry) || isTask(entry[0], entry[1], all[index - 1]?.[0]),
          ),
    )
  const lastBefore = (prompts: Entry[], time: number): Entry | undefined =>
    prompts.findLast(([, at]) => at <= Math.round(time))
  const typed = copies(fragments, 'transcript').flatMap(({ key }) => promptsIn(key))
  typed.sort((a, b) => a[1] - b[1])
  const subagents = subagentFragments(fragments).map(({ key, summary }) => ({ key, summary }))
  let messages: Message[] | undefined

  /** A subagent may work on in the background while the user types other things. */
  const askedAt = ({ record: { call, at } }: RecordedEdit): number => {
    const subagent = subagents
      .filter(({ summary }) => summary.startedAt <= at && at <= summary.updatedAt)
      .find(({ key }) => recordsOf(store, key).some((record) => record.call === call && record.at === at))
    return subagent ? (lastBefore(promptsIn(subagent.key), at)?.[1] ?? subagent.summary.startedAt) : at
  }
  const promptOf = (edit: RecordedEdit): string | undefined => {
    const [time, { isUntimed, path }] = [askedAt(edit), edit.record]
    const prompt = !isUntimed && lastBefore(typed, time)
    if (prompt && !prompt[3]) return prompt[2]
    // Hooks or a prompt history may have it, and without times only the order of the conversation tells.
    messages ??= conversationOf(perch, session).messages
    const isTyped = ({ kind, subagent }: Message): boolean => kind === 'prompt' && !subagent
    const own = messages.filter(({ subagent }) => !subagent)
    // Whatever a session's record opens with is what began it.
    const opening = own[0]?.kind === 'note' ? own[0].text : undefined
    const asks = (message: Message, index: number): boolean =>
      message.at <= time && (isTyped(message) || isTask(message.kind, message.at, own[index - 1]?.kind))
    if (!isUntimed) return own.findLast(asks)?.text ?? opening
    let current = opening
    const candidates = new Set<string | undefined>()
    for (const message of messages) {
      if (isTyped(message)) current = message.text
      else if (message.kind !== 'reply' && message.text.includes(lastName(path))) candidates.add(current)
    }
    return candidates.size === 1 ? [...candidates][0] : undefined
  }
  return new Map(edits.map((edit) => [edit, promptOf(edit) ?? null]))
}
