// Where a session's tool output lies.
import { clientNamed, formatOf } from '../../ingest/roots.ts'
import { COUNTS_FOR } from '../../store/sessions.ts'
import { sizeIn } from '../../store/sources.ts'
import type { Store } from '../../store/store.ts'
import type { Job } from './scan.ts'

/** A transcript, a subagent's, or another file that has the output of one. */
export interface OutputFile {
  /** Of the session itself, or of one that went on as it. */
  id: string
  /** The same for copies of one conversation. */
  conversation: string
  /** The subagent whose file it is, or ''. */
  agent: string
  bytes: number
  /** Absent when it is known to be gone. */
  job: Job | undefined
  sideFiles: Job | undefined
  /** It has lost records that it once had. */
  isCut: boolean
}

type Row = Record<'id' | 'role' | 'agent' | 'client' | 'format' | 'path', string> &
  Record<'gone' | 'isCut', number> & { signature: string | null }

function mayHaveOutput(row: Row): boolean {
  const format = formatOf(row)
  return row.role !== 'catalog' || (format?.kind === 'snapshot' && format.hasOutput === true)
}

export function outputFilesOf(store: Store, session: number): OutputFile[] {
  const sql = `SELECT (SELECT id FROM sessions WHERE key = session) AS id, role, agent, client, format, path,
      stamp AS signature, summary -> 'absent' NOT NULL AS isCut, gone OR EXISTS (SELECT 1 FROM parts AS mark
        WHERE mark.session = parts.session AND mark.source = parts.source AND mark.summary ->> 'deleted') AS gone
    FROM parts JOIN sources ON sources.key = source WHERE ${COUNTS_FOR} AND role IN ('transcript', 'subagent', 'catalog')`
  return store
    .all<Row>(sql, session)
    .filter(mayHaveOutput)
    .map(({ id, role, agent, client, format, path, signature, gone, isCut }) => {
      const folder = role === 'transcript' && clientNamed(client)?.outputFolder?.(path, id)
      return {
        ...{ id, agent, conversation: `${id}\n${agent}`, bytes: sizeIn(signature) || 0, isCut: isCut === 1 },
        job: gone ? undefined : { path, source: { client, format, session: id } },
        sideFiles: folder ? { path: folder } : undefined,
      }
    })
}
