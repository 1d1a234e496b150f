import { clientNamed } from '../../../engine/ingest/roots.ts'
import { openPerch } from '../../../engine/perch.ts'
import { expandPath } from '../../../system/environment.ts'
import { statOf } from '../../../system/files.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { refresh } from '../../../ui/terminal/progress.ts'
import { startNew } from '../go-back.ts'
import { arrive, destinationOf } from './destination.ts'

export async function run(input: Input): Promise<number | undefined> {
  const { env, words } = input
  const destination = destinationOf(input)
  const [first = ''] = words
  const isFolder = !clientNamed(first.toLowerCase()) && (/[/\\]/.test(first) || statOf(expandPath(env, first)))
  const [client, folder] = words.length === 1 && isFolder ? [undefined, first] : words
  const perch = openPerch(env)
  if (client === undefined) await refresh(perch)
  return arrive(perch, await startNew(perch, client, { ...destination, folder }))
}
