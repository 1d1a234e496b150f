// Bare `perch`: every session in one list, with a preview.
import { openPerch } from '../../engine/perch.ts'
import { upkeep } from '../../engine/upkeep.ts'
import { inert } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import { pick } from './picker.ts'

export async function runTui(given: Environment, all: boolean): Promise<number | undefined> {
  // A client that is started from here must not inherit it.
  const { PERCH_CD_FILE: cdFile, ...variables } = given.variables
  const env = { ...given, variables }
  const perch = openPerch(env)
  await upkeep(perch)
  const { launch, message } = await pick(perch, { all, cdFile })
  if (message) process.stdout.write(`${inert(message)}\n`)
  return launch && (await import('../../features/resume/go-back.ts')).runHere(perch, launch)
}
