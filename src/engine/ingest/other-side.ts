// Spells the paths of a session from across WSL's border as this side does, before they are stored. Search, git, blame
// and the board then need not know of the border.
import type { SessionEvent } from '../../model/events.ts'
import type { FragmentSummary } from '../../model/fragment.ts'
import { absolute, storablePath } from '../../model/paths.ts'
import { isForeign } from '../../model/wsl.ts'
import { type KnownSide, readKnown, sideOfPath, spelledHere } from '../../system/wsl/known.ts'

export type Respell = (event: SessionEvent, summary: FragmentSummary) => SessionEvent

/** For the events of one `file`. perch's data `folder` is read only once a path is another system's. */
export function respeller(folder: string, file: string, platform: string = process.platform): Respell {
  let sides: KnownSide[] | undefined
  function sideOf(path: string): KnownSide | undefined {
    if (!isForeign(path, platform)) return undefined
    sides ??= readKnown(folder).sides
    return sideOfPath(sides, path, file, platform)
  }
  function here(recorded: string, { cwd, otherSide }: FragmentSummary): string {
    // On Windows, a session of this side also has Linux's kind of path: Git Bash's.
    if (platform === 'win32' && cwd && !otherSide) return recorded
    const path = absolute(otherSide?.cwd, recorded)
    // A session's folder tells its side better than one of its files does.
    const side = sideOf(otherSide?.cwd ?? path)
    return side && isForeign(path, platform) ? spelledHere(side, path, platform) : recorded
  }

  return (event, summary) => {
    if (event.type === 'context') {
      const side = event.cwd && !summary.cwd ? sideOf(event.cwd) : undefined
      if (side && event.cwd) summary.otherSide = { name: side.name, cwd: storablePath(event.cwd) }
      if (!summary.otherSide) return event
      const { cwd, repository } = event
      return {
        ...event,
        ...(cwd && { cwd: here(cwd, summary) }),
        ...(repository && { repository: here(repository, summary) }),
      }
    }
    if (event.type === 'commandRun') return event.cwd ? { ...event, cwd: here(event.cwd, summary) } : event
    if (!('path' in event)) return event
    const movedFrom = 'movedFrom' in event && event.movedFrom
    return { ...event, path: here(event.path, summary), ...(movedFrom && { movedFrom: here(movedFrom, summary) }) }
  }
}
