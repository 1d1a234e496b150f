// How each thread's last run ended. A rollout never says, but the locks and the daemon's log do.
import { basename } from 'node:path'
import type { Ending } from '../../model/events.ts'
import { statOf } from '../../system/files.ts'
import type { Endings } from '../client.ts'
import { appNamed } from './apps.ts'
import { type Log, lastRowOf, readLog, requesterIn } from './log.ts'
import { headerOf } from './presence/open-thread.ts'
import { threadLocks } from './presence/running.ts'

const TERMINAL = /"unix_socket".*?app_server\.connection_id=(\d+).*?client_name="codex-tui"/
/** The terminal numbers its requests, except those for the hidden thread that makes up a title. */
const REQUEST = /^app-server request: (turn\/start|thread\/unsubscribe) connection_id=\w+\((\d+)\) request_id=Integer/

/** A thread's lock may be this much younger than its first rows. */
const SLACK_MS = 1000

interface Logged {
  found: Map<string, Ending>
  /** Each thread's last run that the log knows of, and the time of its last row. */
  runs: Map<string, { at: number; isInApp: boolean }>
}

export const endings: Endings = (root, sessions, machine, env) => {
  const ids = new Set(sessions.map(({ id }) => id))
  const logged = readLog(root, env, (log) => readEndings(log, ids))
  const found = logged?.found ?? new Map<string, Ending>()
  const locks = threadLocks(root)
  const held = machine.lockHolders(locks)
  for (const lock of locks.filter((path) => !held.has(path))) {
    const [id, at] = [basename(lock, '.lock'), Math.floor(statOf(lock)?.mtimeMs ?? 0)]
    const fromLog = found.get(id)
    // The daemon keeps a lock for a minute after the terminal has gone, so there it shows only a later run.
    if (fromLog && fromLog.at < at) found.set(id, { how: 'hungUp', at })
    // With a profile or `-c`, it runs in the terminal's own process, which does not tidy up when it is hung up on.
    else if (!fromLog) found.set(id, { how: 'killed', at, orHungUp: true })
  }
  // What an editor or an app had last is that one's to open again, however it ended.
  for (const { id, source } of sessions) {
    const [ending, run] = [found.get(id), logged?.runs.get(id)]
    const isLatest = run && run.at >= (ending?.at ?? 0) - SLACK_MS
    const wasInApp = isLatest ? run.isInApp : ending?.how === 'killed' && beganInApp(source)
    if (wasInApp) found.set(id, { how: 'quit', at: Math.max(run?.at ?? 0, ending?.at ?? 0) })
    else if (isLatest && ending) found.set(id, { ...ending, inTerminal: true })
  }
  return found
}

function beganInApp(rollout: string | null): boolean {
  const { originator } = headerOf(rollout ?? undefined)
  return originator !== undefined && appNamed(originator)?.kind !== 'terminal'
}

/** A terminal that leaves a thread unsubscribes from it. One that is hung up on does not. */
function readEndings(log: Log, ids: Set<string>): Logged {
  const { found, runs }: Logged = { found: new Map(), runs: new Map() }
  const connections = new Map<string, string>()
  const threads = new Map<string, string>()
  // By process, and in the daemon by thread.
  const isInApp = new Map<string, boolean>()
  log("feedback_log_body like 'app_server%connection_id=%' order by id", ({ at, thread: id, process, body }) => {
    const { transport, client } = requesterIn(body) ?? {}
    const isShared = transport === 'unix_socket'
    if (client && (id || !isShared))
      isInApp.set(isShared ? process + id : process, appNamed(client)?.kind !== 'terminal')

    const [, method, requester] = REQUEST.exec(body) ?? []
    const [, viewer] = TERMINAL.exec(body) ?? []
    const connection = `${process} ${requester ?? viewer}`
    const current = threads.get(connection)
    const isOnShow = current !== undefined && connections.get(current) === connection
    if (method && isOnShow) found.set(current, { how: method === 'turn/start' ? 'hungUp' : 'quit', at })
    if (!viewer || !ids.has(id) || connections.get(id) === connection) return
    if (isOnShow) found.set(current, { how: 'quit', at })
    threads.set(connection, id)
    connections.set(id, connection)
  })
  for (const id of ids) {
    const last = lastRowOf(log, id)
    const known = last && (isInApp.get(last.process + id) ?? isInApp.get(last.process))
    if (last && known !== undefined) runs.set(id, { at: last.at, isInApp: known })
  }
  return { found, runs }
}
