// One edit on one line: its file, what became of that, and its counts.
import type { MessageEdit } from '../../../../model/session.ts'
import type { Find } from '../../../../ui/markdown/blocks.ts'
import { Counts } from '../../../../ui/page/diff.tsx'
import { fileName } from '../../../../ui/page/diff-rows.ts'
import { Icon } from '../../../../ui/page/icon.tsx'
import { WithMatches } from '../../../../ui/page/prose.tsx'

interface Props {
  path: string
  /** Undefined where only the path was kept. */
  edit: MessageEdit | undefined
  cwd: string | null
  /** The end of the path, in which `find` marks. */
  sought: string
  find: Find | undefined
}

export const baseName = (path: string): string => fileName(null, path.split(/[\\/]/).at(-1) ?? path)

export function EditLine({ path, edit, cwd, sought, find }: Props) {
  const [name, end] = [fileName(cwd, path), fileName(null, sought)]
  const folder = name.endsWith(end) ? name.slice(0, -end.length) : ''
  return (
    <>
      <Icon name="pen" label={edit?.isDeleted ? 'Changed' : 'Wrote'} />
      <code class="file" title={path}>
        <bdi dir="ltr">
          {folder}
          <WithMatches text={end} find={find} />
        </bdi>
      </code>
      {edit?.isDeleted && <span class="badge tone-blocked">deleted</span>}
      {edit?.movedFrom && <span class="badge tone-working">moved</span>}
      {edit?.isNew && <span class="badge tone-done">new</span>}
      {edit?.isWhole && !edit.isNew && <span class="badge">whole file</span>}
      {edit && <Counts added={edit.added} removed={edit.removed} />}
    </>
  )
}
