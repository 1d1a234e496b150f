// Where each loaded thread is on show. One runs in the shared daemon, in an app's own server, or in a process of its own.
import type { App } from '../../../model/app.ts'
import type { Evidence } from '../../../model/state.ts'
import type { Machine } from '../../../system/machine.ts'
import { appNamed, isHeadless } from '../apps.ts'
import { type LogReader, lastRowOf, requesterIn } from '../log.ts'
import type { Thread } from './open-thread.ts'
import { type CodexProcess, describeProcess } from './processes.ts'
import { lastTurnover, processLocks } from './running.ts'
import { ownerOf } from './servers.ts'
import { matchViewers, type Viewer } from './viewers.ts'

interface Placement {
  thread: Thread
  attached: boolean
  evidence: Evidence[]
  viewer?: Viewer
  pid?: number | undefined
  folder?: string | undefined
  app?: App | undefined
  embedded?: boolean
}

const UNWATCHED: Evidence = { source: 'terminal', says: 'none shows it; Codex keeps it in the background' }

export function placeThreads(
  root: string,
  threads: Thread[],
  processes: CodexProcess[],
  machine: Machine,
  withLog: LogReader,
): Placement[] {
  const hosts = new Set(threads.map(({ host }) => host))
  const withTitle = (process: CodexProcess): Viewer => ({ ...process, title: machine.terminalTitle(process.pid) })

  const groups = [...hosts].flatMap((pid) => {
    const own = threads.filter(({ host }) => host === pid)
    // Of the threads whose process is not known, the daemon has only those that it described.
    const parts = pid ? [own] : [own.filter(({ status }) => status), own.filter(({ status }) => !status)]
    return parts.map((part) => ({ pid, own: part }))
  })

  return groups.flatMap(({ pid, own }) => {
    const info = machine.process(pid)
    const host = info && describeProcess(info, machine)
    if (host?.role === 'daemon' || own.some(({ status }) => status)) {
      const terminals = processes.filter((each) => each.role === 'terminal' && each.hasTerminal && !hosts.has(each.pid))
      return inDaemon(own, withoutLeavers(terminals, pid, root, machine).map(withTitle), lastTurnover(root), withLog)
    }
    if (host?.role === 'terminal' && host.hasTerminal) return inTerminal(own, withTitle(host))
    const owner = host?.role === 'server' ? ownerOf(host, own, machine) : undefined
    if (owner && !owner.isScript) return own.flatMap((thread) => inApp(thread, pid, owner.app))
    // A script runs its own threads, and they end with it.
    const place = { attached: true, evidence: [], pid: host?.hasTerminal ? pid : undefined, folder: host?.folder }
    return own.flatMap((thread) => {
      // Where the process is not known, only the thread's header tells.
      const app = host || thread.isHeadless ? undefined : appNamed(thread.originator)
      return app && app.kind !== 'terminal' ? inApp(thread, undefined, app) : { thread, ...place }
    })
  })
}

/** Without a rollout it is no session: apps start threads before any prompt, and archiving moves the file away. */
function inApp(thread: Thread, pid: number | undefined, app: App | undefined): Placement[] {
  return thread.rollout ? [{ thread, attached: true, evidence: [], pid, app, embedded: true }] : []
}

/** After /quit a terminal's process can live on for seconds, but it gives up its own lock at once. */
function withoutLeavers(terminals: CodexProcess[], daemon: number, root: string, machine: Machine): CodexProcess[] {
  const holders = new Set(machine.lockHolders(terminals.length > 0 ? processLocks(root) : []).values())
  return daemon && holders.has(daemon) ? terminals.filter(({ pid }) => holders.has(pid)) : terminals
}

function inDaemon(threads: Thread[], viewers: Viewer[], turnoverAt: number, withLog: LogReader): Placement[] {
  const viewings = matchViewers(viewers, threads, turnoverAt)
  return threads.map((thread) => {
    const { viewer, evidence = UNWATCHED } = viewings.get(thread) ?? {}
    if (viewer) return { thread, attached: true, evidence: [evidence], viewer, pid: viewer.pid, folder: viewer.folder }
    const client = lastClient(thread, withLog)
    const app = appNamed(client)
    if (!client || app?.kind === 'terminal' || isHeadless(undefined, client)) {
      return { thread, attached: false, evidence: [evidence] }
    }
    const says = `${client} may still show it`
    return { thread, attached: true, app, evidence: [{ source: 'terminal', says, unsure: true }] }
  })
}

/** A thread that an app began may have been resumed in a terminal. */
function lastClient({ id, originator }: Thread, withLog: LogReader): string | undefined {
  if (!originator || appNamed(originator)?.kind === 'terminal') return originator
  const row = withLog((log) => lastRowOf(log, id, "feedback_log_body like 'app_server%client_name=%'"))
  return requesterIn(row?.body ?? '')?.client ?? originator
}

/** A terminal keeps the threads that it has left with /new or /resume, and shows one. */
function inTerminal(threads: Thread[], viewer: Viewer): Placement[] {
  const { pid, folder } = viewer
  const shown = matchViewers([{ ...viewer, folder: undefined }], threads, 0)
  return threads.map((thread) =>
    shown.has(thread)
      ? { thread, attached: true, evidence: [], viewer, pid, folder }
      : { thread, attached: false, evidence: [UNWATCHED] },
  )
}
