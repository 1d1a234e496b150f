// A session's recap: the latest summary that a note taker wrote, else the end of the conversation.
import type { Activity } from '../../model/activity.ts'
import type { Entry } from '../../model/fragment.ts'
import { LIMITS } from '../../model/limits.ts'
import { type Fragment, latestFragment, mergedActivity } from '../../model/merge.ts'
import type { Recap } from '../../model/recap.ts'
import { clip, inert, oneLine } from '../../model/text.ts'
import { entriesBackwards } from '../store/chunks.ts'
import { fragmentsOf } from '../store/fragments.ts'
import type { Store } from '../store/store.ts'

/** For a caller that may have unpacked a chunk already. */
type EntriesOf = (chunk: number) => Entry[]

export function recapOf({ store }: { store: Store }, { key }: { key: number }, entriesOf?: EntriesOf): Recap {
  const fragments = fragmentsOf(store, key)
  const activity = mergedActivity(fragments)
  return (
    summarised(fragments, activity) ?? {
      ...lastExchange(store, latestFragment(fragments), entriesOf),
      next: openTodos(activity),
    }
  )
}

function summarised(fragments: Fragment[], { beganAt }: Activity): Recap | undefined {
  const [latest] = fragments
    .flatMap(({ summary: { summarised }, source }) => (summarised ? { ...summarised, by: source.reader } : []))
    .sort((a, b) => b.at - a.at)
  if (!latest) return undefined
  const { by, at, request, outcome, next } = latest
  return { by, outdated: at < beganAt, request: line(request), outcome: line(outcome), next: lines([next]) }
}

function lastExchange(store: Store, conversation: Fragment | undefined, entriesOf?: EntriesOf): Omit<Recap, 'next'> {
  const last: Record<string, string> = {}
  for (const [kind, , text] of conversation ? entriesBackwards(store, conversation.key, entriesOf) : []) {
    last[kind] ??= text
    if (kind === 'prompt') break
  }
  return { by: null, outdated: false, request: line(last.prompt), outcome: line(last.reply) }
}

function openTodos({ todos }: Activity): string[] {
  return lines(todos.filter(({ status }) => status !== 'completed').map(({ content }) => content))
}

function line(text = ''): string | null {
  // Cut first: a message can be a megabyte.
  return clip(oneLine(inert(clip(text.trim(), 4 * LIMITS.recapChars))), LIMITS.recapChars) || null
}

const lines = (texts: (string | undefined)[]): string[] => texts.flatMap((text) => line(text) ?? [])
