// The config's rules for leaving sessions out of lists.
import { isWithin } from './paths.ts'

/** It hides the sessions that fit every part which is not null. */
export interface HideRule {
  folder: string | null
  client: string | null
  headless: boolean | null
}

export interface Hideable {
  client: string
  cwd: string | null
  projectPath: string | null
  headless: number
}

export function isHidden(rules: readonly HideRule[], session: Hideable): boolean {
  return rules.some(
    ({ folder, client, headless }) =>
      (client === null || client === session.client) &&
      (headless === null || headless === Boolean(session.headless)) &&
      (folder === null || [session.cwd, session.projectPath].some((path) => path && isWithin(folder, path))),
  )
}
