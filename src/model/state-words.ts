// What every surface calls a state.
import type { WaitReason } from './events.ts'
import { groupOf, type OpenSession, type StatusGroup } from './session.ts'

export type Stated = Pick<OpenSession, 'state' | 'detail'> & Partial<Pick<OpenSession, 'unseen'>>
type Evidenced = Partial<Pick<OpenSession, 'evidence'>>
export type StateWord = StatusGroup | 'failed' | 'ended'

export const MARKS: Record<StateWord, string> = {
  waiting: '!',
  done: '✓',
  failed: '✗',
  working: '●',
  idle: '○',
  ended: '·',
}

const WAITS: Record<WaitReason, string> = {
  permission: 'needs permission',
  question: 'has a question',
  plan: 'has a plan to approve',
}

export function stateWord({ state, detail, unseen = false }: Stated): StateWord {
  if (state === 'ended') return state
  const group = groupOf({ state, unseen })
  return group === 'done' && detail === 'failed' ? 'failed' : group
}

/** Such as `waiting: permission`. A question mark says that the state is inferred. */
export function stateText(session: Stated & Evidenced): string {
  const word = stateWord(session)
  const detail =
    session.detail && session.detail !== 'completed' && session.detail !== word ? `: ${session.detail}` : ''
  return `${word}${detail}${session.evidence?.some(({ unsure }) => unsure) ? '?' : ''}`
}

export function stateLabel(session: Stated & Evidenced): string {
  return `${MARKS[stateWord(session)]} ${stateText(session)}`
}

/** To follow a name in a sentence, as in "… needs permission". */
export function statePhrase(session: Stated): string {
  const word = stateWord(session)
  if (word === 'failed') return word
  return (word === 'waiting' && WAITS[session.detail as WaitReason]) || `is ${word}`
}
