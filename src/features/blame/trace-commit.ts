// For `perch find HASH`, where no session recorded the hash.
import { join } from 'node:path'
import type { TracedCommit } from '../../engine/extension.ts'
import type { Perch } from '../../engine/perch.ts'
import { Failure } from '../../model/errors.ts'
import { statOf } from '../../system/files.ts'
import { commitNamed } from '../../system/run-git.ts'
import { creditCommit } from './commit.ts'
import { repositoryOf } from './repository.ts'

/** Each costs a start of git, and a word such as "deadbeef" or "1234567" is in none of them. */
const KNOWN_REPOSITORIES = 64
const AT_ONCE = 8

export async function traceCommit(
  { env, store }: Perch,
  hash: string,
  folders: string[],
): Promise<TracedCommit | undefined> {
  const traceIn = async (candidates: string[]): Promise<TracedCommit | undefined> => {
    const hashes = await Promise.all(candidates.map((folder) => commitNamed(env, folder, hash).catch(unlessFailure)))
    // A branch or a tag may be called like a hash.
    const index = hashes.findIndex((sha) => sha?.startsWith(hash))
    const [sha, folder] = [hashes[index], candidates[index]]
    const repository = folder && (await repositoryOf(env, folder).catch(unlessFailure))
    const commit = sha && repository && (await creditCommit(store, repository, sha).catch(unlessFailure))
    if (!commit) return undefined
    const { subject, shares } = commit
    return { subject, sessions: shares.map(({ row: { client, id } }) => ({ client, id })) }
  }
  const sql = `SELECT json_group_array(project_path) FROM (SELECT project_path FROM sessions
    WHERE listed AND project_path NOT NULL GROUP BY project_path ORDER BY max(updated_at) DESC)`
  let traced = await traceIn(folders.slice(0, KNOWN_REPOSITORIES))
  const isOther = (folder: string): boolean => !folders.includes(folder) && statOf(join(folder, '.git')) !== undefined
  const known = traced ? [] : store.list<string>(sql).filter(isOther).slice(0, KNOWN_REPOSITORIES)
  while (!traced && known.length > 0) traced = await traceIn(known.splice(0, AT_ONCE))
  return traced
}

/** A search goes on without git. */
function unlessFailure(error: unknown): undefined {
  if (!(error instanceof Failure)) throw error
}
