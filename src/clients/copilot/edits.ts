// The files that a call edits, and their lines. `view` has a diff for a result too, so only a call's name tells.
import type { Change } from '../../model/events.ts'
import { type Json, object, objects, string } from '../../model/json.ts'
import { fromArguments, fromContent, fromPatch, fromUncut, type PatchedFile, replaced } from '../shared/changes.ts'

/** `str_replace_editor` was once all of the others, and `view` too. */
export const EDIT_TOOLS = new Set(['edit', 'create', 'str_replace', 'insert', 'undo_edit', 'str_replace_editor'])
const SECTION = /^diff --git /m
const NAMES = /^--- (?:a\/)?(.+)\n\+\+\+ (?:b\/)?(.+)/m
const NO_FILE = /^\/?dev\/null$/

/** The patch is the arguments, or one of them where the model cannot send free text. */
export function patchOf(input: unknown): string {
  return string(input) ?? string(object(input).input) ?? string(object(input).patch) ?? ''
}

/** What the call does if it succeeds. */
export function filesOf(name: string, input: unknown): PatchedFile[] {
  if (name === 'apply_patch') return fromPatch(patchOf(input))
  const { command, path, file_text: content, new_str: added, old_str: removed } = object(input)
  const written = EDIT_TOOLS.has(name) && command !== 'view' && string(path)
  if (!written) return []
  if (name === 'create' || command === 'create')
    return [{ path: written, change: fromContent(content ?? ''), isNew: true }]
  const isInsert = (name === 'insert' || command === 'insert') && typeof added === 'string'
  const pieces = fromArguments([{ removed, added: added ?? '' }], 'removed', 'added')
  return [{ path: written, change: isInsert ? replaced([['', added]]) : pieces }]
}

/** From the data of `tool.execution_complete`. A file with no `change` has the lines that its call proposed. */
export function filesEdited(intended: PatchedFile[], { success, fileEdits, result }: Json): PatchedFile[] {
  // `fileEdits` is newer, and also has what a patch wrote before it failed.
  const files = Array.isArray(fileEdits) ? recorded(objects(fileEdits), intended) : success === false ? [] : intended
  if (files.length === 0) return []
  const diffs = diffsIn(string(object(result).detailedContent ?? object(result).content) ?? '')
  return files.map((file) => {
    const [only] = files.length === 1 && diffs.length === 1 ? diffs : []
    return { ...file, change: (only ?? named(diffs, file.path))?.change ?? file.change }
  })
}

/** A move is listed as a new file and a deleted one. */
function recorded(edits: Json[], intended: PatchedFile[]): PatchedFile[] {
  const files = edits.flatMap(({ path, kind }): PatchedFile | [] =>
    string(path) ? { path: String(path), isDeleted: kind === 'delete' } : [],
  )
  for (const { path, movedFrom, isNew } of intended) {
    const [to, from] = [named(files, path), movedFrom ? named(files, movedFrom) : undefined]
    if (to && from?.isDeleted) to.movedFrom = from.path
    if (to && isNew) to.isNew = true
  }
  return files.filter(({ path, isDeleted }) => !(isDeleted && files.some(({ movedFrom }) => movedFrom === path)))
}

/** A patch's path may be relative, and a diff's has lost its first slash. Of several that fit, the nearest. */
function named<File extends { path: string }>(files: File[], path: string): File | undefined {
  const plain = (each: string): string => `/${each.replaceAll('\\', '/').replace(/^\.?\//, '')}`
  const fitting = files.filter(
    (file) => plain(file.path).endsWith(plain(path)) || plain(path).endsWith(plain(file.path)),
  )
  const distance = (file: File): number => Math.abs(file.path.length - path.length)
  return fitting.sort((a, b) => distance(a) - distance(b))[0]
}

function diffsIn(text: string): { path: string; change: Change | undefined }[] {
  const sections = text.split(SECTION).slice(1)
  return sections.map((section) => {
    const [, from = '', to = ''] = NAMES.exec(section) ?? []
    const change = fromUncut(section)
    // Copilot takes what follows a file's last line end for one more line. A new file's lines are in the call.
    if (NO_FILE.test(from)) return { path: to, change: undefined }
    if (!NO_FILE.test(to)) return { path: to, change }
    return { path: from, change: change && 'diff' in change ? { diff: change.diff.replace(/\n-$/, '') } : undefined }
  })
}
