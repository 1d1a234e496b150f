import { groupOf, type StatusGroup } from '../../model/session.ts'
import type { Detail, State } from '../../model/state.ts'

interface Stated {
  state: State
  detail: Detail
  unseen?: boolean
}

const WAITS: Record<string, string> = {
  permission: 'Needs permission',
  question: 'Has a question',
  plan: 'Plan to review',
}
const STOPS: Record<string, string> = { failed: 'Failed', interrupted: 'Interrupted' }

export function toneOf({ state, unseen = false }: Stated): StatusGroup | 'ended' {
  return state === 'ended' ? state : groupOf({ state, unseen })
}

function wordsFor({ state, detail, unseen }: Stated): string {
  if (state === 'waiting') return WAITS[detail ?? ''] ?? 'Waiting'
  if (state === 'idle') return STOPS[detail ?? ''] ?? (unseen ? 'Done' : 'Idle')
  return state === 'working' ? 'Working' : 'Ended'
}

export function StateLabel({ of }: { of: Stated }) {
  const hasFailed = of.state === 'idle' && of.detail === 'failed'
  return <span class={`state tone-${hasFailed ? 'blocked' : toneOf(of)}`}>{wordsFor(of)}</span>
}
