// An edit in a few words, as `show` and the picker give it.
import type { MessageEdit } from '../../model/session.ts'
import { plainRuns, type Run } from '../markdown/blocks.ts'

/** Such as `  +12 -3`, to follow the file's name. Nothing where the record does not have the lines. */
export function countRuns({ added, removed }: Pick<MessageEdit, 'added' | 'removed'>): Run[] {
  if (!added && !removed) return []
  return [
    ...plainRuns('  '),
    ...plainRuns(`+${added ?? 0}`, added ? 'added' : 'faint'),
    ...plainRuns(' '),
    ...plainRuns(`-${removed ?? 0}`, removed ? 'removed' : 'faint'),
  ]
}
