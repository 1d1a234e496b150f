// How each thread's last run ended. A rollout never says, but the locks and the daemon's log do.
import { basename } from 'node:path'
import type { Ending } from '../../model/events.ts'
import { readDatabase } from '../../system/client-database.ts'
import { lister, statOf } from '../../system/files.ts'
import type { Endings } from '../client.ts'
import { threadLocks } from './presence/running.ts'
import { databaseFolder } from './sources.ts'

const COLUMNS = ['thread_id', 'process_uuid', 'ts', 'ts_nanos', 'feedback_log_body']
const TERMINAL = /"unix_socket".*?app_server\.connection_id=(\d+).*?client_name="codex-tui"/
/** The terminal numbers its requests, except those for the hidden thread that makes up a title. */
const REQUEST = /^app-server request: (turn\/start|thread\/unsubscribe) connection_id=\w+\((\d+)\) request_id=Integer/

export const endings: Endings = (root, sessions, machine, env) => {
  const logs = lister()(databaseFolder(root, env)).filter(({ name }) => /^logs_\d+\.sqlite$/.test(name))
  const ids = new Set(sessions.map(({ id }) => id))
  const found = new Map(logs.flatMap(({ path }) => endingsInLog(path, ids)))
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
  return found
}

/** A terminal that leaves a thread unsubscribes from it. One that is hung up on does not. */
function endingsInLog(path: string, ids: Set<string>): [string, Ending][] {
  const found = new Map<string, Ending>()
  const connections = new Map<string, string>()
  const threads = new Map<string, string>()
  try {
    readDatabase(path, ({ each }) =>
      each(COLUMNS, "logs where feedback_log_body like 'app_server%connection_id=%' order by id", (row) => {
        const at = Number(row.ts) * 1000 + Math.floor(Number(row.ts_nanos) / 1e6)
        const [id, body] = [String(row.thread_id), String(row.feedback_log_body)]
        const [, method, requester] = REQUEST.exec(body) ?? []
        const [, viewer] = TERMINAL.exec(body) ?? []
        const connection = `${row.process_uuid} ${requester ?? viewer}`
        const current = threads.get(connection)
        const isOnShow = current !== undefined && connections.get(current) === connection
        if (method && isOnShow) found.set(current, { how: method === 'turn/start' ? 'hungUp' : 'quit', at })
        if (!viewer || !ids.has(id) || connections.get(id) === connection) return
        if (isOnShow) found.set(current, { how: 'quit', at })
        threads.set(connection, id)
        connections.set(id, connection)
      }),
    )
  } catch {
    // The log's layout may change at any time. Without it, the locks and what perch saw remain.
  }
  return [...found]
}
