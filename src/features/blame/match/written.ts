// Replays the recorded edits of a file, to tell which lines each one really wrote, and when a later one removed them.
import { type Hunk, isDistinctive, type Line, type Place, sharedNeighbours } from './hunks.ts'

export type How = 'edit' | 'shell' | 'likely'

export interface FileEdit {
  at: number
  /** The checkout that it was made in, and what the file was called there. */
  root: string
  name: string
  how: How
  hunks: Hunk[]
  /** It wrote the whole file, over lines that the record does not have. */
  isWhole: boolean
  /** Its lines stop at the limit. */
  isCut: boolean
  isDeleted: boolean
}

export interface WrittenLine<Edit extends FileEdit = FileEdit> {
  edit: Edit
  hunk: WrittenHunk<Edit>
  /** In the hunk's `after`. */
  index: number
  removedAt: number
  /** The same line by an earlier edit, which this one only wrote out again. */
  earlier: WrittenLine<Edit> | undefined
  /** When an earlier edit found it in the file, though no edit had written it. */
  foundAt: number | undefined
}

export interface WrittenHunk<Edit extends FileEdit = FileEdit> extends Hunk {
  edit: Edit
  /** By the index in `after`. Undefined for a line that was there before, or that the edit only moved or indented. */
  written: (WrittenLine<Edit> | undefined)[]
}

interface FileState<Edit extends FileEdit> {
  present: Map<string, WrittenLine<Edit>[]>
  /** When an edit last met, and last removed, a line that no edit had written. */
  found: Map<string, number>
  cut: Map<string, number>
}

/** `edits` are oldest first. */
export function replayEdits<Edit extends FileEdit>(edits: Edit[]): WrittenHunk<Edit>[] {
  const checkouts = new Map<string, { latest: string; files: Map<string, FileState<Edit>> }>()
  const empty = (): FileState<Edit> => ({ present: new Map(), found: new Map(), cut: new Map() })
  return edits.flatMap((edit) => {
    const checkout = checkouts.get(edit.root) ?? { latest: edit.name, files: new Map<string, FileState<Edit>>() }
    const { latest, files } = checkout
    checkouts.set(edit.root, checkout)
    // Under a new name it goes on as it was, and whatever has the old name from then on is another file.
    if (!files.has(edit.name)) {
      const file = files.get(latest) ?? empty()
      files.set(latest, empty()).set(edit.name, file)
      checkout.latest = edit.name
    }
    const file = files.get(edit.name) as FileState<Edit>
    return edit.isWhole || edit.isDeleted ? rewrite(file, edit) : patch(file, edit)
  })
}

function rewrite<Edit extends FileEdit>(file: FileState<Edit>, edit: Edit): WrittenHunk<Edit>[] {
  const { present } = file
  file.present = new Map()
  const hunks = (edit.isDeleted ? [] : edit.hunks).map((hunk) =>
    writtenHunk(file, edit, hunk, ({ key }, index) => ({
      earlier: take(present.get(key), hunk.after, index),
      foundAt: file.found.get(key),
    })),
  )
  if (!edit.isCut) for (const lines of present.values()) for (const line of lines) remove(line, edit.at)
  return hunks
}

function patch<Edit extends FileEdit>(file: FileState<Edit>, edit: Edit): WrittenHunk<Edit>[] {
  const removed = new Map<string, Place[]>()
  for (const { before } of edit.hunks) {
    before.forEach(({ key, isChanged }, index) => {
      if (isChanged) addTo(removed, key, { lines: before, index })
    })
  }
  const kept = new Set<Line>()
  for (const { after } of edit.hunks) {
    after.forEach((line, index) => {
      const places = (line.isChanged && removed.get(line.key)) || []
      const same = places.findIndex((place) => sharedNeighbours(after, index, place.lines, place.index) > 0)
      if (places.length === 0 || (same < 0 && !isDistinctive(line))) return
      places.splice(Math.max(same, 0), 1)
      kept.add(line)
    })
  }
  for (const { key } of edit.hunks.flatMap(({ before }) => before)) {
    if (!file.present.get(key)?.length) file.found.set(key, edit.at)
  }
  for (const [key, places] of removed) {
    for (const { lines, index } of places) {
      const written = take(file.present.get(key), lines, index)
      remove(written, edit.at)
      if (!written && isDistinctive(lines[index] as Line)) file.cut.set(key, edit.at)
    }
  }
  return edit.hunks.map((hunk) =>
    writtenHunk(file, edit, hunk, (line) =>
      kept.has(line) ? undefined : { earlier: undefined, foundAt: file.cut.get(line.key) },
    ),
  )
}

function writtenHunk<Edit extends FileEdit>(
  { present }: FileState<Edit>,
  edit: Edit,
  plain: Hunk,
  pastOf: (line: Line, index: number) => Pick<WrittenLine<Edit>, 'earlier' | 'foundAt'> | undefined,
): WrittenHunk<Edit> {
  const hunk: WrittenHunk<Edit> = { ...plain, edit, written: [] }
  hunk.written = plain.after.map((line, index) => {
    const past = line.isChanged && pastOf(line, index)
    if (!past) return undefined
    const written = {
      edit,
      hunk,
      index,
      removedAt: Number.POSITIVE_INFINITY,
      earlier: past.earlier,
      foundAt: past.foundAt,
    }
    addTo(present, line.key, written)
    return written
  })
  return hunk
}

/** Takes out the one of `candidates` that `lines[index]` is. Equal lines are told apart by their neighbours. */
function take<Edit extends FileEdit>(
  candidates: WrittenLine<Edit>[] | undefined,
  lines: Line[],
  index: number,
): WrittenLine<Edit> | undefined {
  const line = lines[index]
  if (!candidates || !line) return undefined
  let [best, most] = [candidates.length === 1 && isDistinctive(line) ? 0 : -1, 0]
  for (const [at, { hunk, index: place }] of candidates.entries()) {
    const shared = sharedNeighbours(lines, index, hunk.after, place)
    if (shared > most) [best, most] = [at, shared]
    if (shared === 2) break
  }
  return best < 0 ? undefined : candidates.splice(best, 1)[0]
}

function remove(line: WrittenLine | undefined, at: number): void {
  for (let each = line; each; each = each.earlier) each.removedAt = at
}

export function addTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key)
  if (list) list.push(value)
  else lists.set(key, [value])
}
