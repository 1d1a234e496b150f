// The files in a client's folders that could hold a conversation, and that its adapter does not list.
import type { Root } from '../../engine/ingest/roots.ts'
import type { Environment } from '../../system/environment.ts'
import { lister, statOf } from '../../system/files.ts'

const CANDIDATE = /\.(?:jsonl|ndjson|json|db|sqlite3?)(?:\.(?:zstd?|gz|br|xz|bz2|lz4))?$/
/** Never opened. A project's folder may have such a word in its name, so only a file's own name counts. */
const CREDENTIALS = /auth|cred|token|secret|key|account|settings|config|mcp|^\./i
const NEVER_SESSIONS = new Set(['node_modules', '.git'])
const DEPTH = 8

/** `known` are the files and folders that are accounted for elsewhere. */
export function unlistedFiles(roots: Root[], env: Environment, known: string[]): string[] {
  const list = lister()
  const seen = new Set(known.map(identityOf))
  const isNew = (path: string): boolean => seen.size < seen.add(identityOf(path)).size
  const found: string[] = []
  for (const { client, path: root } of roots) {
    const { folders, unrelated } = client.survey?.(root, env) ?? { folders: [root] }
    const walk = (folder: string, within: string, depth: number): void => {
      for (const { name, path, isFolder } of depth <= DEPTH && isNew(folder) ? list(folder) : []) {
        const relative = within + name
        if (NEVER_SESSIONS.has(name) || unrelated?.test(relative) || (isFolder && unrelated?.test(`${relative}/`)))
          continue
        if (isFolder) walk(path, `${relative}/`, depth + 1)
        else if (isCandidate(name, depth) && isNew(path)) found.push(path)
      }
    }
    for (const folder of folders) walk(folder, '', 0)
  }
  return found.sort()
}

/** The documents at the top of a client's folder are its settings and its logins. */
function isCandidate(name: string, depth: number): boolean {
  return CANDIDATE.test(name) && !(name.endsWith('.json') && (depth === 0 || CREDENTIALS.test(name)))
}

/** The same for every path to one file. */
function identityOf(path: string): string {
  const stats = statOf(path)
  return stats?.ino ? `${stats.dev} ${stats.ino}` : path
}
