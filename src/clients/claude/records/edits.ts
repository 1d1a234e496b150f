// An edit's lines. The result's patch is best, since it has whole lines. The call's input stands in where there is none.
import type { Change } from '../../../model/events.ts'
import { type Json, object, objects, string } from '../../../model/json.ts'
import type { Say } from '../../client.ts'
import { fromHunks, replaced } from '../../shared/changes.ts'
import type { ParserState } from './state.ts'

/** Whether the result of a call of this tool can be relied on for the lines, so that its input need not be read. */
export function awaitsPatch(name: unknown, row: Json, state: ParserState): boolean {
  return (name === 'Edit' || name === 'MultiEdit') && !state.lacksDetails && !state.agent && row.isSidechain !== true
}

export function proposedChange(input: Json): Change | undefined {
  const content = input.content ?? input.file_content
  if (typeof content === 'string') return { content }
  if (typeof input.new_source === 'string' && input.edit_mode !== 'delete') return replaced([['', input.new_source]])
  const pieces = objects(input.edits ?? input.replacements ?? [input]).flatMap((edit): [string, string][] => {
    const before = edit.old_string ?? edit.oldText ?? edit.original_text
    const after = edit.new_string ?? edit.newText ?? edit.new_text
    return typeof before === 'string' && typeof after === 'string' ? [[before, after]] : []
  })
  return pieces.length > 0 ? replaced(pieces) : undefined
}

/** Undefined leaves the lines to the call's input, as for a new file, whose patch is empty. */
export function recordedChange(details: Json): Change | undefined {
  const { structuredPatch, userModified, type, originalFile, old_source, new_source } = details
  // The user changed the edit before accepting it, so some of the patch is not the agent's.
  if (userModified === true || type === 'create') return undefined
  // A notebook's lines are those of its cell.
  if (typeof old_source === 'string')
    return replaced([[old_source, details.edit_mode === 'delete' ? '' : (string(new_source) ?? '')]])
  const isUnchanged = type === 'update' && typeof originalFile === 'string' && Array.isArray(structuredPatch)
  return fromHunks(structuredPatch) ?? (isUnchanged ? { diff: '' } : undefined)
}

/** What the client saw change during a command. `shared` says that something else was at work there too. */
export function readShellEdits(id: string, details: Json, say: Say): void {
  const { changedFiles, deletedFiles, files, shared } = object(details.bashEditDiff)
  if (shared === true || !(changedFiles ?? files)) return
  const diffs = new Map(objects(files).map((file) => [file.filePath, file]))
  for (const each of Array.isArray(changedFiles) ? changedFiles : diffs.keys()) {
    const [path, { hunks, deleted }] = [string(each), object(diffs.get(each))]
    if (!path) continue
    const change = fromHunks(hunks)
    const isDeleted = deleted === true || (Array.isArray(deletedFiles) && deletedFiles.includes(path))
    say({ type: isDeleted ? 'fileDeleted' : 'fileWritten', id, path, change, byShell: true })
  }
}
