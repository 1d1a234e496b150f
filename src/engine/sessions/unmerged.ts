// Which writes to one file in two checkouts are still to be merged. Git is asked again only when the file or a HEAD has
// changed, and its answers are kept on disk, since a status bar starts a new process every few seconds.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../model/errors.ts'
import { groups } from '../../model/groups.ts'
import { hashOf } from '../../model/hash.ts'
import { object } from '../../model/json.ts'
import type { Divergence } from '../../system/divergence.ts'
import { dataFolder } from '../../system/environment.ts'
import { readObject, readText, statOf } from '../../system/files.ts'
import { gitFoldersOf } from '../../system/git.ts'
import type { Perch } from '../perch.ts'

interface Write {
  checkout: string
  name: string
  at: number
}

/** `found` is null for a file that has not diverged, and also where git could not tell, which holds until `retryAt`. */
interface Answer {
  signature: string
  found: Divergence | null
  retryAt?: number
}

const RETRY_MS = 60_000
const ANSWERS_KEPT = 2000

export async function unmergedAmong<Pair extends { own: Write; theirs: Write }>(
  { env, now }: Perch,
  pairs: Pair[],
): Promise<Pair[]> {
  const file = join(dataFolder(env), 'merges.json')
  const kept = readObject(file) ?? {}
  const fresh: Record<string, Answer> = {}
  const sides = ({ own, theirs }: Pair): [Write, Write] =>
    own.checkout < theirs.checkout ? [own, theirs] : [theirs, own]

  async function between(same: [Pair, ...Pair[]]): Promise<Pair[]> {
    const [{ checkout: one }, { checkout: other }] = sides(same[0])
    const heads = headSignature(one) + headSignature(other)
    const files = groups(same, ({ own }) => own.name).map((pairs) => {
      const { name } = pairs[0].own
      const signature = digest(heads + fileSignature(join(one, name)) + fileSignature(join(other, name)))
      return { name, pairs, signature, key: digest([one, other, name].join('\0')) }
    })
    const outdated = files.filter(({ key, signature }) => {
      const answer = object(kept[key])
      return answer.signature !== signature || Number(answer.retryAt) <= now()
    })
    if (outdated.length > 0) {
      const { divergedFiles } = await import('../../system/divergence.ts')
      const names = outdated.map(({ name }) => name)
      const found = await divergedFiles(env, one, other, names).catch((error) => {
        if (!(error instanceof Failure)) throw error
      })
      for (const { key, name, signature } of outdated)
        fresh[key] = { signature, found: found?.get(name) ?? null, ...(!found && { retryAt: now() + RETRY_MS }) }
    }
    return files.flatMap(({ key, pairs }) => {
      const { found } = fresh[key] ?? object(kept[key])
      if (!Array.isArray(found)) return []
      return pairs.filter((pair) => sides(pair).every(({ at }, side) => at > found[side]))
    })
  }

  const checkouts = groups(pairs, (pair) => sides(pair).map(({ checkout }) => checkout))
  const unmerged = await Promise.all(checkouts.map(between))
  if (Object.keys(fresh).length > 0)
    keep(file, [...Object.entries(kept).filter(([key]) => !fresh[key]), ...Object.entries(fresh)])
  return unmerged.flat()
}

/** A file that is lost or half written only has git asked again. */
function keep(file: string, answers: [string, unknown][]): void {
  try {
    writeFileSync(file, JSON.stringify(Object.fromEntries(answers.slice(-ANSWERS_KEPT))), { mode: 0o600 })
  } catch {}
}

/** So that the file names no path, and `forget` has nothing to remove from it. */
const digest = (text: string): string => hashOf(text).join(' ')

function fileSignature(path: string): string {
  const stats = statOf(path)
  return stats ? `${stats.size} ${stats.ctimeMs} ${stats.mtimeMs} ${stats.ino};` : ';'
}

/** Differs once HEAD is at another commit, or other files are ignored. */
function headSignature(checkout: string): string {
  const { own, shared } = gitFoldersOf(checkout)
  const head = readText(join(own, 'HEAD')) ?? ''
  const ref = /^ref: (.+)/.exec(head)?.[1]
  const tip = ref && (readText(join(shared, ref)) ?? fileSignature(join(shared, 'packed-refs')))
  const others = [
    join(shared, 'reftable'),
    join(own, 'reftable'),
    join(shared, 'info/exclude'),
    join(checkout, '.gitignore'),
  ]
  return [head, tip, ...others.map(fileSignature)].join()
}
