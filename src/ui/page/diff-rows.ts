// Edits as the rows that the page draws.
import { withControlsSpelled } from '../../model/controls.ts'
import { clockOf } from '../../model/time.ts'
import { type EditNote, notesOn } from '../../model/work/edit-notes.ts'
import type { Edit } from '../../model/work/work.ts'

export interface Row {
  /** `note` is perch's own word on an edit. */
  kind: 'note' | 'hunk' | 'added' | 'removed' | 'same'
  text: string
  /** In the file as that edit left it, where the client records it. */
  line?: number | undefined
}

const KINDS: Record<string, Row['kind']> = { '@': 'hunk', '+': 'added', '-': 'removed' }

/** From the session's folder. As `shortened` in model/paths.ts, which a browser cannot load. */
export function fileName(folder: string | null, path: string): string {
  const isBelow = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length))
  return withControlsSpelled(isBelow ? path.slice(folder.length + 1) : path)
}

/** One file's edits, each with when and how it was made. */
export function rowsOfFile(edits: Edit[], folder: string | null): Row[] {
  return edits.flatMap((edit, index) =>
    rowsOf(edit, folder, [
      ...(edits.length > 1 ? [`Edit ${index + 1} of ${edits.length}, at ${clockOf(edit.at)}`] : []),
      ...(edit.how === 'shell' && edit.added !== null ? ['by a shell command'] : []),
    ]),
  )
}

/** `lead` goes before the edit's own notes. */
export function rowsOf(edit: Omit<Edit, 'call' | 'at'>, folder: string | null, lead: string[] = []): Row[] {
  const { before, after } = notesOn(edit, (path) => fileName(folder, path))
  const noteRow = (notes: EditNote[], first: string[] = []): Row[] => {
    const text = [...first, ...notes.map((note) => note.text)].join(' · ')
    return text ? [{ kind: 'note', text }] : []
  }
  return [...noteRow(before, lead), ...linesOf(edit.diff), ...noteRow(after)]
}

/** A line of the file, and not a word about it. */
export const isOfFile = ({ kind }: Row): boolean => kind !== 'note' && kind !== 'hunk'

/** The texts in which `Diff` marks matches, in order. */
export const textsOfDiff = (diff: string | null | undefined): string[] =>
  linesOf(diff ?? null)
    .filter(isOfFile)
    .map(({ text }) => text)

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
