// A written file's path is kept relative to its part's folder, and two readings may disagree on that folder: one that
// lost its head takes it from a later record, which follows `cd` in the agent's shell.
import { type Entry, type FragmentSummary, inherited } from '../fragment.ts'
import { absolute, shortened } from '../paths.ts'
import { type Item, itemOf } from './item.ts'

type Folder = string | undefined

/** One summary for two readings of a file, with the folder of the one that begins first. */
export function joinedSummary(latest: FragmentSummary, other: FragmentSummary): FragmentSummary {
  const cwd = other.startedAt > 0 && other.startedAt < latest.startedAt && other.cwd
  return { ...inherited(latest, other), ...(cwd && { cwd }) }
}

export function rebased(entry: Entry, from: Folder, to: Folder): Entry {
  if (entry[0] !== 'file') return entry
  // Even with one folder: a path is whole if it was read before the record that names the folder.
  return entry.with(2, shortened(to, from === to ? entry[2] : absolute(from, entry[2]))) as Entry
}

export function rebasedItems<Each extends Item>(items: Each[], from: Folder, to: Folder, now: number): Each[] {
  if (from === to) return items
  return items.map((item) => {
    if (item.kind !== 'file') return item
    const entry = rebased(item.entry(), from, to)
    return { ...item, ...itemOf(entry, now, () => entry) }
  })
}
