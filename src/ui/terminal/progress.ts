// What the engine says beside its answers goes to stderr: each warning once, and progress on a terminal.
import type { EngineOptions } from '../../engine/engine.ts'
import type { IndexProgress } from '../../engine/ingest/ingest.ts'
import { warningLines } from '../../model/errors.ts'
import { warn } from './output.ts'

const BAR_COLUMNS = 20

let isShowing = false

/** Replaces one line on a terminal's stderr. An empty text clears it. */
export function showProgress(text: string): void {
  if (!process.stderr.isTTY || (text === '' && !isShowing)) return
  process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
  isShowing = text !== ''
}

export function stderrReporter(): Required<Omit<EngineOptions, 'askDaemon'>> {
  const warned = new Set<string>()
  return {
    log: warn,
    onProgress: (progress) => showProgress(progressLine(progress)),
    onWait: () => showProgress('Waiting for another perch to finish indexing…'),
    onIndexed: () => showProgress(''),
    onWarnings(warnings) {
      const fresh = warnings.filter(({ message }) => !warned.has(message))
      for (const { message } of fresh) warned.add(message)
      if (fresh.length > 0) showProgress('')
      for (const line of warningLines(fresh)) warn(line)
    },
  }
}

function progressLine({ files, totalFiles, bytes, totalBytes }: IndexProgress): string {
  return `Indexing ${progressBar(totalBytes > 0 ? bytes / totalBytes : 1)}  ${files} of ${totalFiles} files`
}

export function progressBar(share: number): string {
  const bar = '█'.repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░')
  return `${bar} ${Math.floor(share * 100)}%`
}
