// One command as its transcript has it: the record keeps only its start, and little of what it printed.
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Emit, LineParser, SnapshotParser } from '../../../clients/client.ts'
import { messageOf } from '../../../model/errors.ts'
import { LIMITS } from '../../../model/limits.ts'
import { type CommandRecord, shortDigest } from '../../../model/work/records.ts'
import { storableCommand } from '../../../model/work/secret-files.ts'
import { isMissing, statOrThrow } from '../../../system/files.ts'
import { formatOf } from '../../ingest/roots.ts'
import { piecesOfLines, piecesOfSnapshot } from './events.ts'
import type { Job } from './scan.ts'

/** Not masked. */
export interface Run {
  command: string
  at: number | undefined
  output: string
  hasEnded: boolean
}

export interface RunsRead {
  /** Those that may be the record's, since a client may use an id again. */
  runs: Run[]
  isGone?: true
  error?: string
}

/** The daemon answers others between two pieces of a file. */
const PIECE_MS = 30

export async function runsIn({ path, source }: Job, record: CommandRecord): Promise<RunsRead> {
  const format = source && formatOf(source)
  if (!format) return { runs: [], isGone: true }
  const parser = await format.parser()
  const runs: Run[] = []
  const collect = collector(source.session, record, runs)
  const isFound = (): boolean => runs.some(({ at, hasEnded }) => hasEnded && !record.isUntimed && at === record.at)
  /** When the piece's first event came. Until then it cannot end, or a long line would be begun again for ever. */
  let began: number | undefined
  const emit: Emit = (fragment, event) => {
    began ??= performance.now()
    collect(fragment, event)
  }
  const isFull = (): boolean => isFound() || (began !== undefined && performance.now() - began > PIECE_MS)
  try {
    if (!statOrThrow(path)?.isFile()) return { runs, isGone: true }
    const pieces =
      format.kind === 'snapshot'
        ? piecesOfSnapshot(path, parser as SnapshotParser, emit, isFound)
        : piecesOfLines(path, parser as LineParser, source.session, emit, isFull)
    while (!pieces.next().done && !isFound()) {
      await nextTurn()
      began = undefined
    }
    return { runs }
  } catch (error) {
    return isMissing(error) ? { runs, isGone: true } : { runs, error: messageOf(error) }
  }
}

function collector(session: string, record: CommandRecord, runs: Run[]): Emit {
  /** By subagent, since each numbers its own calls. */
  const current = new Map<string | undefined, Run | undefined>()
  return (fragment, event) => {
    if (event.type !== 'commandRun' && event.type !== 'commandEnded') return
    if (fragment.session !== session || event.id === undefined || shortDigest(event.id) !== record.call) return
    if (event.type === 'commandRun') {
      const { command, at } = event
      const stored = storableCommand(command, LIMITS.commandChars)
      // The record's text may have been masked again since, and its digest not.
      const isSame = stored === record.command || shortDigest(stored) === record.digest
      const run = isSame ? { command, at, output: '', hasEnded: false } : undefined
      current.set(fragment.agent, run)
      if (run) runs.push(run)
      return
    }
    const run = current.get(fragment.agent)
    if (!run) return
    const { output, repeats, result } = event
    if (output) run.output = repeats === undefined ? output : run.output + output.slice(repeats)
    run.hasEnded = result !== 'unfinished'
  }
}
