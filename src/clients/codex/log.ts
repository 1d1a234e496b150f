// Codex's log database. A process writes to it every ten seconds, and keeps only its last 1,000 rows for each thread and
// 1,000 of no thread (codex-rs/state). So a row is evidence, and a missing one is not.
import { quoted, readDatabase } from '../../system/client-database.ts'
import type { Environment } from '../../system/environment.ts'
import { lister } from '../../system/files.ts'
import { databaseFolder } from './sources.ts'

export interface LogRow {
  id: number
  at: number
  /** Empty on a row of no thread. */
  thread: string
  /** `pid:PID:UUID`. */
  process: string
  body: string
}

/** Visits the rows that an SQL condition selects. It may end in an order and a limit. */
export type Log = (where: string, visit: (row: LogRow) => void) => void

export type LogReader = <Result>(read: (log: Log) => Result) => Result | undefined

const COLUMNS = ['id', 'thread_id', 'process_uuid', 'ts', 'ts_nanos', 'feedback_log_body']

/** Undefined when there is no log, or it cannot be read. */
export function readLog<Result>(root: string, env: Environment, read: (log: Log) => Result): Result | undefined {
  const [newest] = lister()(databaseFolder(root, env))
    .filter(({ name }) => /^logs_\d+\.sqlite$/.test(name))
    .sort((a, b) => b.name.length - a.name.length || (a.name < b.name ? 1 : -1))
  if (!newest) return undefined
  try {
    return readDatabase(newest.path, ({ each }) =>
      read((where, visit) =>
        each(COLUMNS, `logs where ${where}`, (row) =>
          visit({
            id: Number(row.id),
            at: Number(row.ts) * 1000 + Math.floor(Number(row.ts_nanos) / 1e6),
            thread: String(row.thread_id ?? ''),
            process: String(row.process_uuid),
            body: String(row.feedback_log_body),
          }),
        ),
      ),
    )
  } catch {
    // Its layout may change at any time, and nothing rests on it alone.
    return undefined
  }
}

/** Of those that also meet `condition`. */
export function lastRowOf(log: Log, thread: string, condition = '1'): LogRow | undefined {
  let last: LogRow | undefined
  log(`thread_id = ${quoted(thread)} and ${condition} order by ts desc, ts_nanos desc limit 1`, (row) => {
    last = row
  })
  return last
}

/** Who made the request that a row belongs to, and over what: `stdio`, `unix_socket`, `websocket` or `in-process`. */
export function requesterIn(body: string): { transport: string; client: string } | undefined {
  const [, transport, client] = /^app_server[^}]*?rpc\.transport="(.*?)".*?client_name="(.*?)"/.exec(body) ?? []
  return transport && client ? { transport, client } : undefined
}
