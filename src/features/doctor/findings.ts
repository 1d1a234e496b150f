// What `perch doctor` tells the user: each thing that is wrong or worth knowing, and what to do about it.

import { accessSync, constants } from 'node:fs'
import type { Client } from '../../clients/client.ts'
import { capabilitiesAddedByHooks, inWords } from '../../clients/diagnostics.ts'
import { isWired } from '../../engine/hooks/install.ts'
import { userTargets } from '../../engine/hooks/targets.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { Perch } from '../../engine/perch.ts'
import { messageOf, uncheckedWarning } from '../../model/errors.ts'
import { hooksFragment } from '../../model/merge.ts'
import { compareVersions, type UnknownRecord } from '../../model/parse-report.ts'
import { plural } from '../../model/text.ts'
import { isMissing, statOf } from '../../system/files.ts'
import { overflowMark, rejectedFolder, spoolFolder } from '../../system/spool/folder.ts'
import { rejectedFiles } from '../../system/spool/rejected.ts'
import { type Account, causeOf, NO_PARENT, UNREADABLE } from './accounts.ts'
import type { Gap } from './gaps.ts'
import type { SourceReport } from './source-reports.ts'

export interface Finding {
  /** A `problem` means that something is missing from perch's answers. */
  level: 'problem' | 'note'
  says: string
  advice: string
  paths: string[]
}

export interface UnknownRecords extends UnknownRecord {
  paths: string[]
}

const TYPES_NAMED = 5
const FIX = 'A newer perch reads such files again by itself. `perch doctor --report` prints what a bug report needs.'

export function notUnderstood(accounts: Account[]): Finding[] {
  return accounts
    .filter(({ status, reason }) => status === 'notUnderstood' && !reason.startsWith(UNREADABLE))
    .map(({ reason, paths }) => ({
      level: 'problem',
      says: `${plural(paths.length, 'file')} not understood: ${reason}`,
      advice: reason.endsWith(NO_PARENT) ? 'The client may have deleted that session before perch saw it.' : FIX,
      paths,
    }))
}

export function lacking(gaps: Gap[]): Finding[] {
  return gaps.map(({ lacks, sessions, paths }) => ({
    level: 'problem',
    says: `found no ${lacks} in the latest ${sessions} sessions that should have some, so a field may have changed`,
    advice: FIX,
    paths,
  }))
}

export function passedOver(unknown: UnknownRecords[]): Finding[] {
  if (unknown.length === 0) return []
  const total = unknown.reduce((sum, { count }) => sum + count, 0)
  const named = unknown.slice(0, TYPES_NAMED).map(({ name, version, count }) => `${count} ${typeName(name, version)}`)
  const more = unknown.length > TYPES_NAMED ? [`and ${unknown.length - TYPES_NAMED} more`] : []
  const says = `passed over ${plural(total, 'record')} of unknown type: ${[...named, ...more].join(', ')}`
  const level = unknown.some(({ isConversation }) => isConversation) ? 'problem' : 'note'
  return [{ level, says, advice: FIX, paths: [...new Set(unknown.flatMap(({ paths }) => paths))] }]
}

export const typeName = (name: string, version: string | null): string => (version ? `${name} (${version})` : name)

export function newerThanRun({ label, support }: Client, version: string | null): Finding[] {
  const newestRun = [...support.ran].sort(compareVersions).at(-1)
  if (!version || !newestRun || compareVersions(version, newestRun) <= 0) return []
  const says = `${label} ${version} is newer than any version that perch was run with, the latest being ${newestRun}`
  return [{ level: 'note', says, advice: 'If something is missing or wrong, upgrade perch.', paths: [] }]
}

export function spoolFindings(perch: Perch): Finding[] {
  return [...unwritable(perch), ...overflowed(perch), ...rejected(perch)]
}

function unwritable({ env }: Perch): Finding[] {
  try {
    accessSync(`${spoolFolder(env)}/.`, constants.R_OK | constants.W_OK)
    return []
  } catch (error) {
    if (isMissing(error) && !statOf(spoolFolder(env))) return []
    const says = `hooks cannot write to the spool: ${causeOf(messageOf(error))}`
    return [
      { level: 'problem', says, advice: 'Make it a folder that your user can write to.', paths: [spoolFolder(env)] },
    ]
  }
}

function overflowed({ env }: Perch): Finding[] {
  const at = statOf(overflowMark(env))?.mtime
  if (!at) return []
  const says = `the spool was full and hook events were dropped, last on ${at.toISOString().slice(0, 10)}`
  const advice = 'Keep `perch start` running, or use perch more often. Delete this file to clear the note.'
  return [{ level: 'note', says, advice, paths: [overflowMark(env)] }]
}

function rejected({ env }: Perch): Finding[] {
  const files = rejectedFiles(env)
  return [...new Set(files.map(({ message }) => message))].map((cause) => {
    const paths = files.filter(({ message }) => message === cause).map(({ path }) => path)
    const advice = `Every other event was taken. Delete ${rejectedFolder(env)} to clear this.`
    return { level: 'problem', says: `set aside ${plural(paths.length, 'bad spool file')}: ${cause}`, advice, paths }
  })
}

export async function missingHooks({ env }: Perch, client: Client, open: Live[]): Promise<Finding[]> {
  const added = capabilitiesAddedByHooks(client.support)
  const guessed = open.filter(
    ({ session, fragments }) => session.evidence.some(({ unsure }) => unsure) && !hooksFragment(fragments),
  )
  if (!client.wiring || added.length + guessed.length === 0) return []
  if ((await userTargets(env, [client.name])).some(isWired)) return []
  const says =
    added.length > 0
      ? `without hooks, perch cannot be sure ${inWords(added)}`
      : `the state of ${plural(guessed.length, 'open session')} is inferred`
  return [{ level: 'note', says, advice: `To add hooks, run \`perch hooks install ${client.name}\`.`, paths: [] }]
}

export function notChecked(why: string | undefined): Finding[] {
  const advice = '`perch selftest --system` tries the process table by itself.'
  return why ? [{ level: 'problem', says: uncheckedWarning(why).message, advice, paths: [] }] : []
}

export function unreadable(failures: Map<string, string>): Finding[] {
  const byCause = new Map<string, string[]>()
  for (const [path, message] of failures) {
    const cause = causeOf(message)
    byCause.set(cause, [...(byCause.get(cause) ?? []), path])
  }
  return [...byCause].map(([cause, paths]) => ({
    level: 'problem',
    says: `could not read ${plural(paths.length, 'path')}: ${cause}`,
    advice: /EACCES|EPERM/.test(cause)
      ? 'Give your user permission to read it.'
      : 'perch tries again when it changes. If the client is newer than perch, upgrade perch.',
    paths,
  }))
}

export const damagedLines = (sources: SourceReport[]): number => sources.reduce((sum, { damaged }) => sum + damaged, 0)

export function damaged(sources: SourceReport[]): Finding[] {
  const files = sources.filter((source) => source.damaged > 0)
  if (files.length === 0) return []
  const says = `skipped ${plural(damagedLines(files), 'line')}, damaged or too long, in ${plural(files.length, 'file')}`
  return [
    { level: 'note', says, advice: 'Nothing to do: every other line was read.', paths: files.map(({ path }) => path) },
  ]
}

export function empty(client: Client, roots: { exists: boolean }[], sources: SourceReport[]): Finding[] {
  const elsewhere = `If it keeps its sessions elsewhere, set ${client.rootVariable ?? '"roots" in the config'}.`
  if (!roots.some(({ exists }) => exists)) return [{ level: 'note', says: 'not found', advice: elsewhere, paths: [] }]
  const paths = sources.map(({ path }) => path)
  if (paths.length === 0) return [{ level: 'note', says: 'its folder holds no sessions', advice: elsewhere, paths }]
  return [
    {
      level: 'note',
      says: `${plural(paths.length, 'file')} gave no session, and none has a reply`,
      advice: elsewhere,
      paths,
    },
  ]
}
