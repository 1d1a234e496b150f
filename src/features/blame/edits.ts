// The recorded edits of files with a given path, in whatever folder they were made.

import { ownRecords } from '../../engine/sessions/work.ts'
import { type SessionRow, sessionAt } from '../../engine/store/sessions.ts'
import type { Store } from '../../engine/store/store.ts'
import { fileName, sessionsNaming } from '../../engine/store/work.ts'
import { memoizeByKey } from '../../model/memoize.ts'
import { comparable, ignoresCase, isAbsolutePath } from '../../model/paths.ts'
import { maskedText } from '../../model/work/lines.ts'
import type { CommitRecord, EditRecord } from '../../model/work/records.ts'
import { commitsIn, editOf, editsIn, pullRequestsIn } from '../../model/work/resolve.ts'
import { type Hunk, hunksOf } from './match/hunks.ts'
import { addTo, type FileEdit } from './match/written.ts'

export interface SessionWork {
  row: SessionRow
  edits: EditRecord[]
  commits: CommitRecord[]
  pullRequests: string[]
  /** When each command began, by its call. */
  began: Map<string, number>
}

export interface RecordedEdit extends FileEdit {
  work: SessionWork
  record: EditRecord
  diff: string
}

/** Of a diff from git, masked as the edits' are. */
export const hunksIn = (diff: string): Hunk[] => hunksOf(maskedText(diff, false))

export function workIn(store: Store, key: number): SessionWork | undefined {
  const row = sessionAt(store, key)
  if (!row) return undefined
  const records = ownRecords(store, row)
  return {
    row,
    edits: editsIn(records, row.cwd ?? undefined),
    commits: commitsIn(records),
    pullRequests: pullRequestsIn(records).map(({ url }) => url),
    began: new Map(records.flatMap(({ type, call, at }) => (type === 'command' ? [[call, at]] : []))),
  }
}

/** Call it in the read that gave `work`, since it unpacks the lines. */
export function recordedEdit(work: SessionWork, record: EditRecord, root: string, name: string): RecordedEdit {
  const { how, diff, isWhole, isCut, isDeleted } = editOf(record)
  let hunks: Hunk[] | undefined
  // A change that a client saw during a command is recorded at its end, after any commit that the command made.
  const at = record.isUntimed ? work.row.startedAt : (how === 'shell' && work.began.get(record.call)) || record.at
  return {
    ...{ work, record, root, name, at, isDeleted, isCut: isCut || diff === null, isWhole },
    how: record.isUntimed ? 'likely' : how,
    diff: diff ?? '',
    // Most edits of a common name are another project's, and are never compared.
    get hunks() {
      hunks ??= hunksOf(diff ?? '')
      return hunks
    },
  }
}

/** The folder in which `path` is called `name`. Both are `comparable`. */
function rootOf(path: string, name: string): string | undefined {
  const tail = `/${ignoresCase(path) ? name.toLowerCase() : name}`
  return isAbsolutePath(path) && path.endsWith(tail) ? path.slice(0, -tail.length) : undefined
}

/**
 * For each file, given by its names within a repository: its edits up to `until`, oldest first. Where a session moved
 * it, the edits under its earlier name are among them.
 */
export function editsOfFiles(store: Store, files: string[][], until: number): RecordedEdit[][] {
  const works = new Map<number, Map<string, [SessionWork, EditRecord][]>>()
  const editsNaming = (name: string): [SessionWork, EditRecord][] =>
    sessionsNaming(store, [fileName(name)]).flatMap((key) => {
      if (!works.has(key)) works.set(key, byFileName(workIn(store, key)))
      return works.get(key)?.get(fileName(name)) ?? []
    })
  return store.read(() =>
    files.map((given) => {
      const names = new Map(given.map((name) => [name.normalize(), until]))
      const edits: RecordedEdit[] = []
      for (const [name, latest] of names) {
        for (const [work, record] of editsNaming(name)) {
          const root = rootOf(comparable(record.path), name)
          const edit = root !== undefined && work.row.startedAt <= latest && recordedEdit(work, record, root, name)
          if (!edit || edit.at > latest) continue
          edits.push(edit)
          const moved = comparable(record.movedFrom ?? '')
          const from = moved.startsWith(`${root}/`) && moved.slice(root.length + 1)
          if (from && !names.has(from)) names.set(from, edit.at)
        }
      }
      return edits.sort(byTime)
    }),
  )
}

const byTime = (a: RecordedEdit, b: RecordedEdit): number => a.at - b.at || a.record.at - b.record.at

function byFileName(work: SessionWork | undefined): Map<string, [SessionWork, EditRecord][]> {
  const edits = new Map<string, [SessionWork, EditRecord][]>()
  if (work) for (const edit of work.edits) addTo(edits, fileName(edit.path), [work, edit])
  return edits
}

/** The sessions that ran in one of `folders`, or in a worktree of one, nearest to `at` first. */
export function sessionsNear(
  store: Store,
  folders: string[],
  at: number,
): { key: number; folder: string; distance: number }[] {
  type Row = { key: number; cwd: string; projectPath: string; distance: number }
  const sql = `SELECT key, cwd, project_path AS projectPath, max(started_at - ?1, ?1 - updated_at, 0) AS distance
    FROM sessions WHERE cwd NOT NULL AND successor IS NULL ORDER BY distance`
  const wanted = new Set(folders.map(comparable))
  const folderOf = memoizeByKey((path: string): string | undefined => {
    const folder = comparable(path)
    return wanted.has(folder) ? folder : undefined
  })
  return store.all<Row>(sql, at).flatMap(({ key, cwd, projectPath, distance }) => {
    const folder = folderOf(cwd) ?? folderOf(projectPath ?? cwd)
    return folder ? { key, folder, distance } : []
  })
}
