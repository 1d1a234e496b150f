// From a session's merged records to what it did.
import { absolute, isAbsolutePath } from '../paths.ts'
import { noteUndo, type Undoable } from './checks/undo.ts'
import { diffOfWhole } from './lines.ts'
import { needsChecking } from './project-files.ts'
import { type CommitRecord, type EditRecord, textOf, timedKeyOf, type WorkRecord } from './records.ts'
import type { Check, Command, Edit, EditedFile, PullRequest } from './work.ts'

function ofType<Type extends WorkRecord['type']>(records: WorkRecord[], type: Type) {
  return records.filter((record): record is Extract<WorkRecord, { type: Type }> => record.type === type)
}

export function commandsIn(records: WorkRecord[]): Command[] {
  return ofType(records, 'command').flatMap(({ call, at, command, result = null, exitCode = null, output = null }) =>
    command === undefined ? [] : { call, at, command, result, exitCode, output },
  )
}

/** The edits that happened, each once, with absolute paths. Their lines are not unpacked. */
export function editsIn(records: WorkRecord[], cwd: string | undefined): EditRecord[] {
  const results = new Map(ofType(records, 'command').map(({ call, at, result }) => [`${call} ${at}`, result]))
  const stored = ofType(records, 'edit')
  const placed = stored.map((edit) => (isAbsolutePath(edit.path) ? edit : { ...edit, path: absolute(cwd, edit.path) }))
  // A path is relative if it was read before the record that names its folder, and a later read has it in full.
  const isPlaced = placed.every((edit, index) => edit === stored[index])
  const all = isPlaced ? placed : [...new Map(placed.map((edit) => [timedKeyOf(edit), edit])).values()]
  const nameOf = ({ call, path }: EditRecord): string => `${call} ${path}`
  const hasLines = ({ added }: EditRecord): boolean => added !== undefined
  const isRecorded = ({ basis }: EditRecord): boolean => basis === undefined || basis === 'seen'
  const proposals = new Map(all.filter(({ basis }) => basis === 'proposed').map((edit) => [edit.call, edit]))
  for (const edit of all) if (edit.basis === 'proposed') proposals.set(nameOf(edit), edit)
  const withLines = new Set(all.filter((edit) => isRecorded(edit) && hasLines(edit)).map(nameOf))

  const happened = all.flatMap((edit): EditRecord | [] => {
    const { basis, call, at, path, movedFrom, isDeleted, isNew } = edit
    if (isRecorded(edit)) {
      const proposal = !hasLines(edit) && (proposals.get(nameOf(edit)) ?? (!isDeleted && proposals.get(call)))
      if (!proposal) return edit
      // A later read of the whole file has the two as one record.
      return withLines.has(nameOf(edit)) ? [] : { ...proposal, basis, at, path, movedFrom, isDeleted, isNew }
    }
    const result = results.get(`${call} ${at}`) ?? 'ok'
    return basis !== 'proposed' && (result === 'ok' || (result === 'failed' && basis === 'spelledFirst')) ? edit : []
  })
  // Of one call's records of a file, those with lines outrank those without, and the client's a command's words.
  const rankOf = (edit: EditRecord): number => 2 * Number(hasLines(edit)) + Number(isRecorded(edit))
  const best = new Map<string, number>()
  for (const edit of happened) best.set(nameOf(edit), Math.max(rankOf(edit), best.get(nameOf(edit)) ?? 0))
  return happened.filter((edit) => rankOf(edit) === best.get(nameOf(edit)))
}

/** Unpacks its lines. */
export function editOf(record: EditRecord): Edit {
  return { call: record.call, at: record.at, ...editWithoutLines(record), diff: linesOf(record) }
}

export function editWithoutLines(record: EditRecord): Omit<Edit, 'call' | 'at' | 'diff'> {
  const { path, basis, added = null, removed = null, isWhole = false, isCut = false } = record
  const { isNew = false, isDeleted = false, movedFrom = null } = record
  return { path, how: basis ? 'shell' : 'edit', added, removed, isCut, isWhole, isNew, isDeleted, movedFrom }
}

export function linesOf(record: EditRecord): Edit['diff'] {
  const text = textOf(record)
  return text === undefined ? null : record.isWhole ? diffOfWhole(text) : text
}

/** In the order of their first edits. */
export function filesOf(edits: EditRecord[]): EditedFile[] {
  const files = new Map<string, EditedFile>()
  const sum = (total: number | null | undefined, more: number | undefined): number | null =>
    more === undefined ? (total ?? null) : (total ?? 0) + more
  for (const { path, added, removed, isDeleted = false } of edits) {
    const file = files.get(path)
    files.set(path, { path, added: sum(file?.added, added), removed: sum(file?.removed, removed), isDeleted })
  }
  return [...files.values()]
}

export function checksOf(records: WorkRecord[], edits: EditRecord[], cwd: string | undefined): Check[] {
  // To remove a file that it made itself is to tidy up.
  const made = new Set(edits.flatMap(({ path, isWhole }) => (isWhole ? path : [])))
  const editTimes = edits
    .filter(({ path, isDeleted }) => needsChecking(path, cwd) && !(isDeleted && made.has(path)))
    .map(({ at }) => at)
  const editedBy = (time: number): number => editTimes.reduce((last, at) => (at > last && at <= time ? at : last), 0)
  const editedAt = editedBy(Number.POSITIVE_INFINITY)
  const state: Undoable<Check> & { checks: Check[] } = { checks: [] }
  for (const { checks = [], command, at, endedAt = at, output = null, undo } of ofType(records, 'command')) {
    if (undo) noteUndo(Object.assign(state, { editedAt: editedBy(at) }), undo, at)
    for (const [kind, name, passed] of checks) {
      state.checks.push({ command: command ?? name, kind, name, passed, at, editedSince: editedAt > endedAt, output })
    }
  }
  return state.checks.map((check) => ({ ...check, output: (check.passed === false && check.output) || null }))
}

/** A commit that both the client and the command's output tell of counts once. */
export function commitsIn(records: WorkRecord[]): CommitRecord[] {
  const commits: CommitRecord[] = []
  for (const commit of ofType(records, 'commit')) {
    const isSame = ({ call, sha, subject }: CommitRecord): boolean => {
      if (sha && commit.sha) return sha.startsWith(commit.sha) || commit.sha.startsWith(sha)
      return call === commit.call && (!subject || !commit.subject || subject === commit.subject)
    }
    const index = commits.findIndex(isSame)
    const twin = commits[index]
    if (!twin) commits.push(commit)
    else {
      const isDoubtful = twin.isDoubtful && commit.isDoubtful
      commits[index] = { ...twin, sha: twin.sha ?? commit.sha, subject: twin.subject ?? commit.subject, isDoubtful }
    }
  }
  return commits
}

export function pullRequestsIn(records: WorkRecord[]): PullRequest[] {
  return ofType(records, 'pullRequest').map(({ number, url }) => ({ number, url }))
}
