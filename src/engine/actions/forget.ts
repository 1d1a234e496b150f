// Removes perch's own copy of sessions, down to the bytes, and takes that back. A client's files are never touched.

import { rmSync } from 'node:fs'
import { Failure } from '../../model/errors.ts'
import type { Environment } from '../../system/environment.ts'
import { lister, readText } from '../../system/files.ts'
import { rejectedFolder, spoolFolder } from '../../system/spool/folder.ts'
import type { Actions } from '../api.ts'
import { takeSpool } from '../hooks/take-spool.ts'
import type { Perch } from '../perch.ts'
import { copiesHolding } from '../store/backups.ts'
import { dueMaintenance, runMaintenance } from '../store/maintenance.ts'
import { removeSessions } from '../store/remove.ts'
import type { Forgotten, SessionRow } from '../store/sessions.ts'
import { forgottenSessions, unmarkForgotten } from '../store/sessions.ts'
import { forgetProgress } from '../store/sources.ts'

export async function forget(perch: Perch, sessions: SessionRow[]): Promise<Actions['forget']['output']> {
  const { store, env } = perch
  removeSessions(store, sessions)
  await takeSpool(perch)
  removeUnreadHooks(env, sessions)
  await runMaintenance(perch)
  return { backups: copiesHolding(store, sessions), isScrubbed: !dueMaintenance(store, Date.now()).unscrubbed }
}

/** Payloads that could not be read are kept as they came, so only the id in one tells whose it is. */
function removeUnreadHooks(env: Environment, sessions: SessionRow[]): void {
  for (const { path } of [spoolFolder(env), rejectedFolder(env)].flatMap((folder) => lister()(folder))) {
    const payload = readText(path) ?? ''
    if (!sessions.some(({ id }) => payload.includes(JSON.stringify(id)))) continue
    for (const each of [path, `${path}.why`]) rmSync(each, { force: true })
  }
}

/** `refs` are ids, or the starts of ids. Their sessions come back at the next index, if their files exist. */
export function undoForget({ store }: Perch, refs: string[]): Forgotten[] {
  return store.write(() => {
    const all = forgottenSessions(store)
    const chosen = [...new Set(refs.flatMap((ref) => forgottenCalled(all, ref)))]
    for (const session of chosen) unmarkForgotten(store, session)
    // Nothing is kept of which files spoke of it.
    forgetProgress(store)
    return chosen
  })
}

function forgottenCalled(all: Forgotten[], ref: string): Forgotten[] {
  const exact = all.filter(({ id }) => id === ref)
  if (exact.length > 0) return exact
  const begun = all.filter(({ id }) => id.toLowerCase().startsWith(ref.toLowerCase()))
  if (begun.length === 1) return begun
  const ids = (some: Forgotten[]): string => some.map(({ id }) => id).join(', ')
  if (begun.length > 1) throw new Failure(`more than one forgotten session begins with "${ref}": ${ids(begun)}`)
  const others = all.length > 0 ? `The forgotten ones are ${ids(all)}` : 'Nothing has been forgotten.'
  throw new Failure(`no forgotten session has the id "${ref}". ${others}`)
}
