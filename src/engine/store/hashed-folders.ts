// Some sessions know only the hash of their folder. It is matched against the folders of all the others.
import { folderHash } from '../../system/folder-hash.ts'
import type { Store } from './store.ts'

/** The folder of each such session that has none yet, where one fits. */
export function fittingFolders(store: Store): Map<number, string> {
  const hashed = store.all<{ session: number; hash: string }>(
    `SELECT session, summary ->> 'cwdHash' AS hash FROM parts WHERE hash NOT NULL
      AND session IN (SELECT key FROM sessions WHERE cwd IS NULL)`,
  )
  if (hashed.length === 0) return new Map()
  const known = store.list<string>('SELECT json_group_array(DISTINCT cwd) FROM sessions WHERE cwd NOT NULL')
  const byHash = new Map(known.map((folder) => [folderHash(folder), folder]))
  return new Map(
    hashed.flatMap(({ session, hash }) => {
      const folder = byHash.get(hash)
      return folder ? [[session, folder]] : []
    }),
  )
}
