import { join } from 'node:path'
import type { App } from '../../model/app.ts'
import type { Json } from '../../model/json.ts'
import type { ClientStatus } from '../../model/state.ts'
import type { Environment } from '../../system/environment.ts'
import { statOf } from '../../system/files.ts'
import type { Machine, ProcessInfo } from '../../system/machine.ts'
import { runsScript } from '../../system/processes/find.ts'
import type { Presence } from '../client.ts'
import { appNamedBy, DESKTOP_APP, isEmbedded } from './entrypoints.ts'
import type { OlderProcess } from './older/presence.ts'
import { hasConversation, sessionSources, transcriptPath } from './sources.ts'
import { type StatusFile, statusFiles } from './status-file.ts'

/** The first process, which is as old as the system's uptime. Windows has none. */
const INIT = 1
const WINDOWS_SCRIPT = /\\claude-code[/\\]cli\.js$/i
const URGENCY: ClientStatus['state'][] = ['idle', 'working', 'waiting']

/** `isInVm` is as for `statusFiles`. */
export async function presence(
  root: string,
  machine: Machine,
  { platform }: Environment,
  isInVm?: (record: Json) => boolean,
): Promise<Presence[]> {
  const { live: files, unseen } = await statusFiles(root, machine, isInVm)
  const shown = files.filter((file) => !isSpare(root, file))
  const current = shown.filter(({ status, parkedJob }) => status && !parkedJob)
  // Of two terminals on one session, the one that needs the user more gives its state.
  const bySession = new Map(current.sort(byUrgency).map((file) => [file.id, file]))
  const open = [...bySession.values()].map((file) => {
    const sender = file.job ? files.find(({ parkedJob }) => parkedJob === file.job?.id) : undefined
    // Until a job's first turn, the conversation is only in the transcript of the session that it took over.
    const { id } = sender && !hasConversation(transcriptPath(root, file.id, file.cwd)) ? sender : file
    return { ...fromStatusFile(root, { ...file, id }, terminalOf(file, sender, machine)), app: appOf(file, machine) }
  })

  const older = [
    ...shown.flatMap((file) => withoutState(file, machine)),
    ...withoutStatusFile(root, files, machine, platform),
  ]
  const taken = new Set(files.flatMap(({ id, status }) => (status ? id : [])))
  const inferred =
    older.length > 0 ? (await import('./older/presence.ts')).olderPresence(root, older, taken, machine) : []
  return [...new Map([...unseen, ...inferred, ...open].map((session) => [session.id, session])).values()]
}

/** The desktop app starts a process ahead of a new session, which it shows only from the first prompt on. */
function isSpare(root: string, { entrypoint, status, id, cwd, process }: StatusFile): boolean {
  if (appNamedBy(entrypoint) !== DESKTOP_APP || process.tty || (status && status.state !== 'idle')) return false
  return !hasConversation(transcriptPath(root, id, cwd))
}

/** What the app's agent starts inherits its entrypoint, but not its flags. Node's versions hide theirs. */
function appOf({ entrypoint, process: { pid, tty } }: StatusFile, machine: Machine): App | undefined {
  const app = appNamedBy(entrypoint)
  const words = app ? machine.commandLine(pid) : []
  const isInherited = (tty || words.length > 1) && !words.some((word) => word.startsWith('--input-format'))
  return isInherited ? undefined : app
}

function withoutState(file: StatusFile, machine: Machine): OlderProcess[] {
  const { status, process, id, cwd, openedAt, entrypoint } = file
  if (status || !cwd) return []
  const startedAt = process.startedAt ?? openedAt ?? 0
  return [
    { pid: process.pid, cwd, startedAt, named: id, isEmbedded: isEmbedded(entrypoint), app: appOf(file, machine) },
  ]
}

/** Only the versions that write no status file add to `todos` at each start, so other users are spared the process list. */
function withoutStatusFile(root: string, files: StatusFile[], machine: Machine, platform: string): OlderProcess[] {
  const lastStart = statOf(join(root, 'todos'))?.mtimeMs
  if (!lastStart || lastStart < (machine.process(INIT)?.startedAt ?? machine.view?.().bootedAt ?? 0)) return []
  return machine.processes().flatMap((each) => {
    const { pid, parent, name, startedAt } = each
    // On Windows the desktop app has the same name, but no terminal.
    const isClient =
      platform === 'win32'
        ? (name === 'claude' || runsScript(each, WINDOWS_SCRIPT, machine)) && each.tty
        : name === 'claude'
    if (!isClient || !startedAt || files.some(({ process }) => process.pid === pid)) return []
    // A child bears its parent's name until it becomes the program that it was started for.
    const cwd = machine.process(parent)?.name !== 'claude' && machine.workingFolder(pid)
    return cwd ? { pid, cwd, startedAt } : []
  })
}

function byUrgency(a: StatusFile, b: StatusFile): number {
  const urgency = ({ status }: StatusFile): number => URGENCY.indexOf(status?.state ?? 'idle')
  return urgency(a) - urgency(b) || (a.status?.since ?? 0) - (b.status?.since ?? 0)
}

type Terminal = Pick<Presence, 'pid' | 'attached' | 'attach'>

function fromStatusFile(
  root: string,
  { id, cwd, process, openedAt, status }: StatusFile,
  terminal: Terminal,
): Presence {
  return {
    id,
    cwd,
    ...terminal,
    openedAt,
    sources: sessionSources(transcriptPath(root, id, cwd)),
    evidence: [{ source: 'process', says: `pid ${process.pid} is alive and names this session` }],
    status: () => status,
  }
}

/** A background session is shown by `claude attach`, or by the client that sent it to the background. */
function terminalOf({ process, job }: StatusFile, sender: StatusFile | undefined, machine: Machine): Terminal {
  if (!job) return { pid: process.pid, attached: true }
  const showsIt = (each: ProcessInfo): boolean => {
    const [, command, target] = each.name === 'claude' && each.tty ? machine.commandLine(each.pid) : []
    return command === 'attach' && !!target?.startsWith(job.id)
  }
  const viewer = (job.isWatched && machine.processes().find(showsIt)) || sender?.process
  return {
    pid: viewer?.pid ?? null,
    attached: job.isWatched || viewer !== undefined,
    attach: viewer ? undefined : ['claude', 'attach', job.id],
  }
}
