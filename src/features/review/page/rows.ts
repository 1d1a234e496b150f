// A file's edits as the rows that the page draws.
import { clockOf } from '../../../model/time.ts'
import type { Edit } from '../../../model/work/work.ts'
import { withControlsSpelled } from '../controls.ts'

export interface Row {
  /** `note` is perch's own word on an edit. */
  kind: 'note' | 'hunk' | 'added' | 'removed' | 'same'
  text: string
  /** In the file as that edit left it, where the client records it. */
  line?: number | undefined
}

const KINDS: Record<string, Row['kind']> = { '@': 'hunk', '+': 'added', '-': 'removed' }

export function rowsOf(edits: Edit[]): Row[] {
  return edits.flatMap((edit, index): Row[] => {
    const facts = [
      edits.length > 1 && `Edit ${index + 1} of ${edits.length}, at ${clockOf(edit.at)}`,
      edit.how === 'shell' && 'by a shell command',
      edit.movedFrom && `moved from ${edit.movedFrom}`,
      edit.isDeleted && 'deleted',
      edit.isWhole && edit.diff !== null && 'the whole file as written, so some lines may not be new',
      edit.diff === null && edit.added !== null && 'the lines are withheld: this is a file of secrets',
      edit.added === null && !edit.isDeleted && !edit.movedFrom && 'its lines are not in the record',
    ].filter(Boolean)
    const note = (text: string): Row[] => (text ? [{ kind: 'note', text }] : [])
    return [
      ...note(facts.join(' · ')),
      ...linesOf(edit.diff),
      ...note(edit.isCut ? 'The rest was too long to keep' : ''),
    ]
  })
}

function linesOf(diff: string | null): Row[] {
  let next: number | undefined
  return (diff ? diff.replace(/\n$/, '').split('\n').map(withControlsSpelled) : []).flatMap((text, index): Row | [] => {
    const kind = KINDS[text.charAt(0)] ?? 'same'
    if (kind === 'hunk') {
      const start = /^@@ -\d+(?:,\d+)? \+(\d+)/.exec(text)?.[1]
      next = start === undefined ? undefined : Number(start)
      // With no numbers, it only parts one hunk from another.
      return index === 0 && text === '@@' ? [] : { kind, text }
    }
    return { kind, text, line: kind === 'removed' || next === undefined ? undefined : next++ }
  })
}
