// The files that a call has edited, and their lines.
import type { Change } from '../../model/events.ts'
import { type Json, objects, string } from '../../model/json.ts'
import { fromArguments, fromContent, fromPatch, fromUnified, type PatchedFile } from '../shared/changes.ts'

export function filesEdited(name: unknown, input: Json, metadata: Json): PatchedFile[] {
  if (name === 'apply_patch' || name === 'patch') return patched(string(input.patchText) ?? '', objects(metadata.files))
  const path = string(input.filePath ?? input.path)
  if (!path) return []
  if (name === 'write')
    return [{ path, change: fromContent(input.content), isNew: metadata.exists === false || undefined }]
  if (name === 'multiedit') return [{ path, change: fromArguments(objects(input.edits), 'oldString', 'newString') }]
  if (name !== 'edit') return []
  const change = indented(metadata.diff ?? objects(metadata.files)[0]?.patch, string(input.newString)?.split(/\r?\n/))
  return [{ path, change: change ?? fromArguments([input], 'oldString', 'newString') }]
}

/** The result lists the patch's files in its order. Only version 1 has their whole paths there. */
function patched(patch: string, listed: Json[]): PatchedFile[] {
  const asked = fromPatch(patch)
  const files = listed.flatMap(({ filePath, movePath, type }): PatchedFile | [] => {
    const [from, to] = [string(filePath), string(movePath)]
    return from ? { path: to ?? from, movedFrom: to && from, isDeleted: type === 'delete' } : []
  })
  return (files.length > 0 ? files : asked).map((file, index, all) => {
    const given = asked.length === all.length ? asked[index]?.change : undefined
    const { patch, diff = patch } = (listed.length === all.length && listed[index]) || {}
    if (given && 'content' in given) return { ...file, change: given, isNew: true }
    const added = given?.diff.split('\n').flatMap((line) => (line.startsWith('+') ? line.slice(1) : []))
    return { ...file, change: indented(diff, added) ?? given }
  })
}

/** OpenCode takes from a diff the indentation that all its lines share. A line as the call gave it shows how much. */
function indented(diff: unknown, given: string[] = []): Change | undefined {
  const change = fromUnified(string(diff))
  if (!change || !('diff' in change)) return undefined
  const lines = change.diff.split('\n')
  const shown = new Map<string, string | undefined>()
  for (const line of lines.filter((each) => each[0] === '+' || each[0] === ' ')) {
    const [text, words] = [line.slice(1), line.slice(1).trim()]
    // The same words at two depths tell nothing.
    if (words) shown.set(words, shown.has(words) && shown.get(words) !== text ? undefined : text)
  }
  let lost = ''
  for (const line of given) {
    const text = shown.get(line.trim())
    if (text && line.endsWith(text) && line.length - text.length > lost.length) lost = line.slice(0, -text.length)
  }
  const whole = lines.map((line) => (line[0] === '@' || line.length === 1 ? line : line[0] + lost + line.slice(1)))
  return { diff: whole.join('\n') }
}
