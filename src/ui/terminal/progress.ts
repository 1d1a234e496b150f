// Brings the index up to date for a command, with progress on a terminal and problems on stderr.
import { askDaemon } from '../../daemon/ask.ts'
import { type IndexOptions, type Ingested, type Progress, updateIndex } from '../../engine/ingest/indexing.ts'
import type { Perch } from '../../engine/perch.ts'
import type { Problem } from '../../system/files.ts'
import { warn } from './output.ts'

const BAR_COLUMNS = 20
const PROBLEMS_NAMED = 3

export async function indexWithProgress(perch: Perch, options: IndexOptions = {}): Promise<Ingested> {
  let isShowing = false
  const show = (text: string): void => {
    if (!process.stderr.isTTY) return
    process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
    isShowing = true
  }
  try {
    return await updateIndex(perch, {
      ...options,
      onProgress: (progress) => show(progressLine(progress)),
      onWait: () => show('Waiting for another perch to finish indexing…'),
    })
  } finally {
    if (isShowing) show('')
  }
}

export async function refresh(perch: Perch): Promise<void> {
  if (await askDaemon(perch.env, 'settle', {})) return
  warnOf((await indexWithProgress(perch)).problems)
}

export function warnOf(problems: Problem[]): void {
  for (const { path, message } of problems.slice(0, PROBLEMS_NAMED)) warn(`could not read ${path}: ${message}`)
  if (problems.length > PROBLEMS_NAMED) warn(`and ${problems.length - PROBLEMS_NAMED} more: see \`perch doctor\``)
}

function progressLine({ files, totalFiles, bytes, totalBytes }: Progress): string {
  const share = totalBytes > 0 ? bytes / totalBytes : 1
  const bar = '█'.repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░')
  return `Indexing ${bar} ${Math.floor(share * 100)}%  ${files} of ${totalFiles} files`
}
