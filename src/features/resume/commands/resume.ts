import { openPerch } from '../../../engine/perch.ts'
import { commandLine } from '../../../model/shell.ts'
import { expandPath } from '../../../system/environment.ts'
import { statOf } from '../../../system/files.ts'
import { listingCandidates } from '../../../ui/terminal/choose.ts'
import type { Input } from '../../../ui/terminal/command.ts'
import { print, warn } from '../../../ui/terminal/output.ts'
import { refresh } from '../../../ui/terminal/progress.ts'
import { FolderGone } from '../go-back.ts'
import { launchOf, sessionToResume } from '../resume.ts'
import { arrive, destinationOf, goBackAsking } from './destination.ts'

export async function run(input: Input): Promise<number | undefined> {
  const { env, words, has } = input
  const destination = destinationOf(input)
  const perch = openPerch(env)
  await refresh(perch)
  const row = listingCandidates(perch, () => sessionToResume(perch, words.join(' ')))
  if (!has('print')) return arrive(perch, await goBackAsking(perch, row, destination))

  const launch = launchOf(perch, row)
  if (destination.folder) launch.cwd = expandPath(env, destination.folder)
  else if (row.cwd && !statOf(row.cwd)) warn(new FolderGone(row).message)
  return void print([commandLine(launch, env.platform)])
}
