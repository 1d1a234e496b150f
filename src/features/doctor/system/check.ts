// One thing that `perch selftest --system` tries, and the report of them all.

import { userInfo } from 'node:os'
import { messageOf } from '../../../model/errors.ts'
import { inertLine } from '../../../model/text.ts'

export interface Outcome {
  /** `skipped`: there is nothing here to try it on, such as a display. */
  result: 'ok' | 'failed' | 'skipped'
  says: string
}

export interface Check extends Outcome {
  name: string
  ms: number
}

export const passed = (says: string): Outcome => ({ result: 'ok', says })
export const failed = (says: string): Outcome => ({ result: 'failed', says })
export const skipped = (says: string): Outcome => ({ result: 'skipped', says })

/** What it throws is its failure. `folders` are private, so their names are taken out of what it says. */
export async function runCheck(name: string, attempt: () => Promise<Outcome>, folders: string[]): Promise<Check> {
  const startedAt = performance.now()
  const { result, says } = await attempt().catch((error) => failed(messageOf(error)))
  return { name, result, says: inertLine(withoutNames(says, folders)), ms: Math.round(performance.now() - startedAt) }
}

function withoutNames(text: string, folders: string[]): string {
  const user = userName()
  const shortened = folders.reduce((rest, folder) => rest.replaceAll(folder, '~'), text)
  return shortened.replace(/[^\s/\\'"]+/g, (word) => (word === user ? 'USER' : word))
}

function userName(): string | undefined {
  try {
    return userInfo().username
  } catch {
    return undefined // A container's user may have no name.
  }
}

export function checkLine({ name, result, says, ms }: Check): string {
  const time = result === 'skipped' ? '' : ` (${ms} ms)`
  return `${name.padEnd(14)}${(result === 'failed' ? 'FAILED' : result).padEnd(9)}${says}${time}`
}
