// The files that a session wrote, each with its edits. Only what is unfolded is drawn, and that in parts.
import { useMemo, useState } from 'preact/hooks'
import { plural } from '../../../model/text.ts'
import type { Edit, EditedFile } from '../../../model/work/work.ts'
import { Counts, Diff, totalCounts } from '../../../ui/page/diff.tsx'
import { fileName, rowsOfFile } from '../../../ui/page/diff-rows.ts'
import { Icon } from '../../../ui/page/icon.tsx'
import { useAnswer } from '../../../ui/page/requests.ts'
import { Path } from '../../../ui/page/text.tsx'
import type { Review } from '../review.ts'

/** In changed lines. A file starts folded if it has more, or if those above it have filled the page. */
const UNFOLDED = { file: 200, page: 1000 }

export function Files({ review: { edits: files, uncommitted, cwd, state }, path }: { review: Review; path: string }) {
  // The lines can be megabytes, so they are asked for only when the counts or the state change.
  const counts = JSON.stringify(files)
  const { value, error } = useAnswer<Review>(`${path}?diff=1`, `${state} ${counts}`)
  // A new key makes each file forget whether it was unfolded.
  const [folds, setFolds] = useState(0)
  // The page is drawn again at every tick.
  const items = useMemo(() => {
    const byFile = Map.groupBy(value?.diffs ?? [], (edit) => edit.path)
    const isRead = JSON.stringify(value?.edits) === counts
    const dirty = new Set(uncommitted)
    let room = folds > 0 ? 0 : UNFOLDED.page
    return files.map((file) => {
      const size = (file.added ?? 0) + (file.removed ?? 0)
      const startsOpen = size > 0 && size <= Math.min(UNFOLDED.file, room)
      if (startsOpen) room -= size
      const props = { file, startsOpen, cwd, isUncommitted: dirty.has(file.path) }
      return (
        <File
          key={`${folds} ${file.path}`}
          {...props}
          edits={byFile.get(file.path)}
          missing={error ?? (isRead ? 'Its lines were not kept' : 'Reading…')}
        />
      )
    })
  }, [counts, value, error, cwd, folds, JSON.stringify(uncommitted)])

  if (files.length === 0) return <p class="empty">No edits in its record.</p>
  return (
    <section class="changes" aria-label="Files">
      <h2>
        <span>
          {plural(files.length, 'file')} <Counts {...totalCounts(files)} />
        </span>
        <small>
          {uncommitted === null
            ? 'Git cannot tell what is committed'
            : `${uncommitted.length || 'Nothing'} uncommitted`}
        </small>
        <button type="button" class="quiet" onClick={() => setFolds(folds + 1)}>
          Fold all
        </button>
      </h2>
      {items}
    </section>
  )
}

/** Moves the focus to the next or the previous file. */
export function focusFile(step: 1 | -1): void {
  const heads = [...document.querySelectorAll<HTMLElement>('.change > button')]
  const place = heads.findIndex((head) => head.parentElement?.contains(document.activeElement))
  const head = place < 0 ? heads[0] : heads[place + step]
  head?.focus({ preventScroll: true })
  head?.parentElement?.scrollIntoView()
}

interface FileProps {
  file: EditedFile
  cwd: string | null
  isUncommitted: boolean
  startsOpen: boolean
  edits: Edit[] | undefined
  /** What to say while there are no `edits`. */
  missing: string
}

function File({ file, cwd, isUncommitted, startsOpen, edits, missing }: FileProps) {
  const [isOpen, setOpen] = useState(startsOpen)
  const rows = useMemo(() => isOpen && edits && rowsOfFile(edits, cwd), [isOpen, edits, cwd])
  function toggle({ currentTarget }: { currentTarget: HTMLElement }): void {
    setOpen(!isOpen)
    // Its name stays in sight above a long diff, and must not leave with it.
    queueMicrotask(() => currentTarget.scrollIntoView({ block: 'nearest' }))
  }
  return (
    <article class="change">
      <button type="button" class="row" aria-expanded={isOpen} onClick={toggle}>
        <Icon name="chevron" />
        <Path file={fileName(cwd, file.path)} />
        {file.isDeleted && <span class="badge tone-blocked">deleted</span>}
        {isUncommitted && <span class="badge tone-waiting">uncommitted</span>}
        <Counts {...file} />
      </button>
      {isOpen && (rows ? <Diff rows={rows} /> : <p class="empty">{missing}</p>)}
    </article>
  )
}
