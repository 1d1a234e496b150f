// The file beside a v2 or v3 transcript, which has the session's folder and title.
import { basename, dirname } from 'node:path'
import { NO_FRAGMENT } from '../../model/events.ts'
import { type Json, string } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import type { SnapshotParser } from '../client.ts'
import { V3_FACTS } from './sources.ts'

/** A title is at first a placeholder, or the start of the first message with its wrapper. */
const NO_TITLE = /^(?:New Session$|<[a-z]+[_-][\w-]+>|\[(?:AGENT )?SYSTEM)/

export function folderOf({ cwd, workspacePaths }: Json = {}): string | undefined {
  return string(Array.isArray(workspacePaths) ? workspacePaths[0] : cwd)
}

/** Ordinary sessions can have this reason too, and a rewind has a parent: it takes both. */
export function parentOf({ session_created_reason: reason, parent_session_id: parent }: Json = {}): string | undefined {
  return reason === 'subagent' ? string(parent) : undefined
}

export const facts: SnapshotParser<null> = {
  start: () => null,
  read(path, _, emit) {
    const record = readObject(path)
    if (!record) return
    if (parentOf(record)) return emit(NO_FRAGMENT, { type: 'skipped', reason: "a subagent's facts" })
    const session = basename(path) === V3_FACTS ? basename(dirname(path)) : basename(path, '.json')
    const [fragment, title] = [{ session, role: 'catalog' } as const, string(record.title)]
    emit(fragment, { type: 'context', cwd: folderOf(record) })
    if (title && !NO_TITLE.test(title)) emit(fragment, { type: 'renamed', title })
  },
}
