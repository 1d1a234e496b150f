// No file event crosses WSL's border, so a process that watches lists the other side's folders now and then.
import { lister } from '../../system/files.ts'
import { type Root, sourcesOf, withNoteTakers } from '../ingest/roots.ts'
import type { Perch } from '../perch.ts'
import type { SourceRef } from '../store/sources.ts'

const EVERY_MS = 5000
/** Each file costs a round trip, so a long history is scanned less often: for this share of the time at most. */
const SHARE = 0.05

export class OtherSideScan {
  #dueAt = 0

  /** Gives `compare` every source there if a scan is due, and else none. */
  run<Result>({ roots, env }: Perch, compare: (sources: SourceRef[]) => Result): Result {
    const startedAt = performance.now()
    const isAcross = ({ side, sharedWith }: Pick<Root, 'side' | 'sharedWith'>): boolean => !!(side ?? sharedWith)
    if (startedAt < this.#dueAt || !roots.some(isAcross)) return compare([])
    const list = lister()
    const sources = withNoteTakers(roots, env)
      .filter(isAcross)
      .flatMap((root) =>
        sourcesOf(root, list, env).map((each) => ({ ...each, client: root.client.name, root: root.path })),
      )
    const result = compare(sources)
    this.#dueAt = startedAt + Math.max(EVERY_MS, (performance.now() - startedAt) / SHARE)
    return result
  }
}
