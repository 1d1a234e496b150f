import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/**
 * Keeps an answer for perch's other processes. Several may write it at once, and none may read half of it. It never
 * throws: what cannot be saved is asked again.
 */
export function saveCache(file: string, content: unknown): void {
  const draft = `${file}.${process.pid}.tmp`
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(draft, JSON.stringify(content), { mode: 0o600 })
    try {
      renameSync(draft, file)
    } finally {
      // Windows refuses to replace a file that another process is reading.
      rmSync(draft, { force: true })
    }
  } catch {
    // The next process asks for itself.
  }
}
