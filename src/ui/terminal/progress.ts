// What the engine says beside its answers goes to stderr: each warning once, and progress on a terminal.
import type { EngineOptions } from '../../engine/engine.ts'
import type { IndexProgress } from '../../engine/ingest/ingest.ts'
import { warningLines } from '../../model/errors.ts'
import { warn } from './output.ts'

const BAR_COLUMNS = 20

export function stderrReporter(): Required<Omit<EngineOptions, 'askDaemon'>> {
  const warned = new Set<string>()
  let isShowing = false
  const show = (text: string): void => {
    if (!process.stderr.isTTY) return
    process.stderr.write(`\r${text.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`)
    isShowing = text !== ''
  }
  return {
    log: warn,
    onProgress: (progress) => show(progressLine(progress)),
    onWait: () => show('Waiting for another perch to finish indexing…'),
    onIndexed: () => void (isShowing && show('')),
    onWarnings(warnings) {
      const fresh = warnings.filter(({ message }) => !warned.has(message))
      for (const { message } of fresh) warned.add(message)
      for (const line of warningLines(fresh)) warn(line)
    },
  }
}

function progressLine({ files, totalFiles, bytes, totalBytes }: IndexProgress): string {
  const share = totalBytes > 0 ? bytes / totalBytes : 1
  const bar = '█'.repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS, '░')
  return `Indexing ${bar} ${Math.floor(share * 100)}%  ${files} of ${totalFiles} files`
}
