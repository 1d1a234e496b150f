// Bare `perch`: every session in one list, with a preview.

import { queryOfArguments } from '../../model/search/arguments.ts'
import { inert } from '../../model/text.ts'
import type { Input } from '../../ui/terminal/command.ts'
import { pick } from './picker.ts'
import { lineOfFlags } from './query-line.ts'

export async function run({ env: given, words, has, values, engine: openEngine }: Input): Promise<number | undefined> {
  // A client that is started from here must not inherit it.
  const { PERCH_CD_FILE: cdFile, ...variables } = given.variables
  const env = { ...given, variables }
  const line = lineOfFlags(values, env, Date.now()) + queryOfArguments(words)
  const engine = await openEngine({}, env)
  // Before the screen opens, since the first call after an upgrade may take a while, or fail.
  await engine.search({ limit: 0, cached: true })
  const { launch, message, notes = [] } = await pick(engine, { env, cdFile, line, all: has('all') })
  for (const note of notes) process.stderr.write(`perch: ${note}\n`)
  if (message) process.stdout.write(`${inert(message)}\n`)
  return launch && (await import('../../features/resume/public.ts')).runHere(engine, launch)
}
