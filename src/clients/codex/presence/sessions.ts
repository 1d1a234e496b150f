// The Codex sessions that are open now. docs/clients/codex.md says how each fact is known.

import { basename } from 'node:path'
import type { App } from '../../../model/app.ts'
import type { Evidence } from '../../../model/state.ts'
import type { Environment } from '../../../system/environment.ts'
import type { Machine } from '../../../system/machine.ts'
import type { Presence } from '../../client.ts'
import { outOfSight } from '../../client.ts'
import { appNamed, isHeadless } from '../apps.ts'
import { type LogReader, lastRowOf, readLog, requesterIn } from '../log.ts'
import { namesSource } from '../sources.ts'
import { holderOf } from './holders.ts'
import { lockedThreads, unlockedThreads } from './loaded.ts'
import type { Thread } from './open-thread.ts'
import { findRollout, headerOf } from './open-thread.ts'
import { type CodexProcess, codexProcesses, describeProcess } from './processes.ts'
import { lastTurnover, processLocks } from './running.ts'
import { serverStatus } from './server-status.ts'
import { ownerOf } from './servers.ts'
import { statusOf, withPlan } from './status.ts'
import { matchViewers, type Viewer } from './viewers.ts'

export async function openSessions(root: string, machine: Machine, env: Environment): Promise<Presence[]> {
  const withLog: LogReader = (read) => readLog(root, env, read)
  const locked = await lockedThreads(root, machine)
  const processes = codexProcesses(root, machine)
  for (const thread of locked.filter(({ host, status }) => !host && !status)) {
    const lastRow = withLog((log) => lastRowOf(log, thread.id))
    thread.host = holderOf(thread, lastRow, processes, machine) ?? thread.host
  }
  const threads = [...locked, ...unlockedThreads(root, processes, locked, machine)]
  const sessions = threads.filter(({ parent, isHelper }) => !parent && !isHelper)

  return placeThreads(root, sessions, processes, machine, env.platform, withLog).map((placement): Presence => {
    const { thread, viewer, attached, evidence, app, embedded } = placement
    const subagents = descendants(thread, threads)
    const rollouts = [thread, ...subagents].flatMap(({ rollout }) => rollout ?? [])
    const holds = thread.isLocked ? 'holds its lock' : thread.rollout ? 'has its rollout open' : 'began it'
    const session = { thread, subagents, attached, viewer }
    return {
      id: thread.id,
      cwd: thread.cwd ?? placement.folder ?? null,
      pid: placement.pid ?? null,
      app,
      embedded,
      attached,
      // Only the daemon shares a thread. One that a script runs would be opened twice.
      attach: !placement.pid && (!attached || thread.status) ? ['codex', 'resume', thread.id] : undefined,
      openedAt: thread.loadedAt,
      sources: [...rollouts.map((path) => ({ path, format: 'rollout' })), namesSource(root)],
      evidence: [
        { source: 'process', says: `${thread.host ? `process ${thread.host}` : 'a process'} ${holds}` },
        ...evidence,
      ],
      status(activity, now, hooks) {
        if (!embedded) return statusOf(session, machine, activity, now)
        return withPlan(
          serverStatus({ ...session, machine, withLog }, activity, now, hooks),
          session,
          machine,
          activity,
        )
      },
    }
  })
}

function descendants(thread: Thread, threads: Thread[]): Thread[] {
  return threads
    .filter(({ parent }) => parent === thread.id)
    .flatMap((child) => [child, ...descendants(child, threads)])
}

// Where each loaded thread is on show. One runs in the shared daemon, in an app's own server, or in a process of its own.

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
const UNKNOWN: Evidence = { source: 'terminal', says: 'Windows does not tell whether one shows it', unsure: true }

function placeThreads(
  root: string,
  threads: Thread[],
  processes: CodexProcess[],
  machine: Machine,
  platform: NodeJS.Platform,
  withLog: LogReader,
): Placement[] {
  const hosts = new Set(threads.map(({ host }) => host))
  const withTitle = (process: CodexProcess): Viewer => ({ ...process, title: machine.terminalTitle(process.pid) })

  return [...hosts].flatMap((pid) => {
    const own = threads.filter(({ host }) => host === pid)
    const info = machine.process(pid)
    const host = info && describeProcess(info, machine)
    if (host?.role === 'daemon' || own.some(({ status }) => status)) {
      if (platform === 'win32') return own.map((thread) => ({ thread, attached: true, evidence: [UNKNOWN] }))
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

/** The system names only the holders of locks that perch can see, so a lock with none may still be held. */
export function threadsOutOfSight(root: string, locks: { path: string; aliveAt: number }[]): Presence[] {
  return locks.flatMap(({ path, aliveAt }) => {
    const id = basename(path, '.lock')
    const { rollout, cwd = null, parent, isHelper } = headerOf(findRollout(root, id))
    if (!rollout || parent || isHelper) return []
    const sources = [{ path: rollout, format: 'rollout' }, namesSource(root)]
    return outOfSight({ id, cwd, openedAt: aliveAt, aliveAt, sources })
  })
}
