// Looks for something in every byte of perch's data folder.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** The files that have any of these texts or bytes. */
export function filesWith(sandbox, ...traces) {
  const folder = sandbox.env.PERCH_HOME
  // The word index leaves off what a word shares with the one before it.
  const wanted = traces.map((trace) => (typeof trace === 'string' ? trace.slice(2) : trace))
  return readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .filter((name) => wanted.some((trace) => readFileSync(join(folder, name)).includes(trace)))
}

/** A session's text as it is stored, where no word of it can be seen. */
export function compressedTexts(store, id) {
  const sql = `SELECT body FROM bodies JOIN chunks ON chunks.key = chunk
    WHERE session = (SELECT key FROM sessions WHERE id = ?)`
  return store.all(sql, id).map(({ body }) => Buffer.from(body))
}
