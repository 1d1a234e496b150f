// Which session an older client has open. 2.0 names none, and 2.1.100 goes on naming its first after `/clear`,
// so a process is matched to the transcripts that changed in its folder since it started.
import { join } from 'node:path'
import type { App } from '../../../model/app.ts'
import type { Evidence } from '../../../model/state.ts'
import { statOf } from '../../../system/files.ts'
import type { Machine } from '../../../system/machine.ts'
import type { Presence } from '../../client.ts'
import { projectFolder, sessionSources, transcriptPath } from '../sources.ts'
import { filesChangedSince, lastTyped, type RecentFile } from './recent.ts'
import { inferStatus } from './status.ts'

/** `ps` gives a process's start only to the second. */
const START_SLACK_MS = 1000
const LEAVING = /^\/(?:clear|new|reset|resume)\b/

export interface OlderProcess {
  pid: number
  cwd: string
  startedAt: number
  /** The session that its status file names, if it has one. */
  named?: string
  /** An editor or an app runs it, which starts another process for another session. */
  isEmbedded?: boolean
  app?: App | undefined
}

/** `taken` holds the sessions that newer clients have open. */
export function olderPresence(
  root: string,
  processes: OlderProcess[],
  taken: Set<string>,
  machine: Machine,
): Presence[] {
  const typed = lastTyped(root)
  for (const { named } of processes) if (named) taken.add(named)
  const isFree = ({ name }: RecentFile): boolean => !name.startsWith('agent-') && !taken.has(name)

  // Newest first, since a file that was made after two starts belongs to the later one.
  const starts = processes
    .toSorted((a, b) => b.startedAt - a.startedAt)
    .flatMap((process) => {
      const files = filesChangedSince(projectFolder(root, process.cwd), process.startedAt)
      const first = process.named ?? files.find((file) => isFree(file) && isMadeAtStart(root, file, process))?.name
      if (!first) return []
      taken.add(first)
      return { process, files, first, hasLeft: LEAVING.test(typed.get(first)?.text ?? '') }
    })

  // One that is known to have left its first session has first pick of the others.
  return starts
    .sort((a, b) => Number(b.hasLeft) - Number(a.hasLeft))
    .map(({ process, files, first, hasLeft }) => {
      const { pid, cwd, startedAt } = process
      const own = files.find(({ name }) => name === first)
      const next = files
        .filter((file) => isFree(file) && file.hasConversation && !file.endsWithExit)
        .filter((file) => !process.isEmbedded && (file.beganWithClear || file.bornAt < startedAt))
        .sort((a, b) => b.changedAt - a.changedAt)
        .find((file) => hasLeft || !own?.hasConversation || file.changedAt > own.changedAt)
      const id = next?.name ?? first
      taken.add(id)
      const agents = files.filter(({ name, session }) => name.startsWith('agent-') && session === id)
      return {
        id,
        cwd,
        pid,
        app: process.app,
        attached: true,
        openedAt: startedAt,
        sources: [
          ...sessionSources(transcriptPath(root, id, cwd)),
          ...agents.map(({ path }) => ({ path, format: 'transcript' })),
        ],
        evidence: [whyOpen(process, id)],
        status: (activity, now) =>
          inferStatus(
            { pid, startedAt, typed: typed.get(id), changedAt: (next ?? own)?.changedAt ?? 0 },
            activity,
            machine,
            now,
          ),
      }
    })
}

/** At every start 2.0 makes a transcript and a todo list. The list tells it from a newer client's transcript. */
function isMadeAtStart(root: string, { name, bornAt }: RecentFile, process: OlderProcess): boolean {
  return bornAt >= process.startedAt - START_SLACK_MS && !!statOf(join(root, 'todos', `${name}-agent-${name}.json`))
}

function whyOpen({ pid, named }: OlderProcess, id: string): Evidence {
  if (named === id) return { source: 'process', says: `pid ${pid} is alive and names this session` }
  return {
    source: 'process',
    says: `pid ${pid} runs in its folder, and the transcript changed since it started`,
    unsure: true,
  }
}
