// A source's events with all their output, which indexing leaves out.
import type { Emit, LineParser, SnapshotParser } from '../../../clients/client.ts'
import { type LineCursor, readLines } from '../../ingest/read-lines.ts'

/** Each step reads until `isFull`, so that the caller can stop or pause. `session` is for a file with no header. */
export function* piecesOfLines(
  path: string,
  parser: LineParser,
  session: string,
  emit: Emit,
  isFull: () => boolean,
): Generator<void> {
  const withoutSkim: LineParser = { start: () => parser.start(path, session), read: parser.read }
  for (let cursor: LineCursor | undefined; ; yield) {
    const read = readLines(path, withoutSkim, cursor, () => emit, isFull)
    if (read.finished) return
    cursor = read.cursor
  }
}

/** A client's database is not held open for longer than it takes to read so many. */
const EVENTS_AT_ONCE = 20_000

/** The same, for a document or a database. */
export function* piecesOfSnapshot(
  path: string,
  parser: SnapshotParser,
  emit: Emit,
  isFull: () => boolean,
): Generator<void> {
  const state = parser.start(path, true)
  let events = 0
  const counting: Emit = (fragment, event) => {
    events++
    emit(fragment, event)
  }
  while (parser.read(path, state, counting, undefined, () => events > EVENTS_AT_ONCE || isFull()) === 'more') {
    events = 0
    yield
  }
}
