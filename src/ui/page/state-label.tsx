import { groupOf, type StatusGroup } from '../../model/session.ts'
import type { Stated } from '../../model/state-words.ts'
import { stateText, stateWord } from '../../model/state-words.ts'

export function toneOf({ state, unseen = false }: Stated): StatusGroup | 'ended' {
  return state === 'ended' ? state : groupOf({ state, unseen })
}

export function StateLabel({ of: { state, detail, unseen = false } }: { of: Stated }) {
  const stated = { state, detail, unseen }
  const word = stateWord(stated)
  return <span class={`state tone-${word === 'failed' ? 'blocked' : word}`}>{stateText(stated)}</span>
}
