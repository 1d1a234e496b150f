// Per client: where perch looked, what it found and skipped, and what to do about it.

import type { Client } from '../../clients/client.ts'
import { CLIENTS, NOTE_TAKERS } from '../../clients/index.ts'
import type { PollResult } from '../../engine/live/poll.ts'
import type { Perch } from '../../engine/perch.ts'
import { sessionCounts } from '../../engine/store/sessions.ts'
import { storeFile } from '../../engine/store/store.ts'
import type { Problem } from '../../model/errors.ts'
import { compareVersions } from '../../model/parse-report.ts'
import { isWithin } from '../../model/paths.ts'
import { statOf } from '../../system/files.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { type Account, accountsOf, unlistedFiles } from './accounts.ts'
import {
  damaged,
  damagedLines,
  empty,
  type Finding,
  lacking,
  missingHooks,
  newerThanRun,
  notChecked,
  notUnderstood,
  passedOver,
  spoolFindings,
  type UnknownRecords,
  unreadable,
} from './findings.ts'
import { type Gap, gapsOf } from './gaps.ts'
import { type SourceReport, sourceReports } from './source-reports.ts'
import { type SideReport, sideReports } from './wsl.ts'

export interface ClientReport {
  client: string
  label: string
  /** False when there is no trace of it, and nothing points perch to one. */
  found: boolean
  roots: { path: string; exists: boolean }[]
  /** Those outside `roots` that exist, such as a desktop app's. */
  otherFolders: string[]
  files: number
  sessions: number
  /** Of `sessions`, those that outlive their transcripts. */
  sourceGone: number
  open: number
  /** The newest version of the client that wrote any of its files. */
  version: string | null
  /** Every file that could hold a conversation is in one of these. */
  accounts: Account[]
  unknownRecords: UnknownRecords[]
  gaps: Gap[]
  damagedLines: number
  findings: Finding[]
}

export interface Diagnosis {
  store: { path: string; bytes: number }
  spool: { path: string; findings: Finding[] }
  /** The other side of WSL. Empty where there is none. */
  wsl: SideReport[]
  clients: ClientReport[]
  /** Only those that are installed. */
  noteTakers: { name: string; path: string; findings: Finding[] }[]
}

/** `problems` are those met while bringing the index up to date. */
export async function diagnose(perch: Perch, polled: PollResult, problems: Problem[]): Promise<Diagnosis> {
  const all = [...problems, ...polled.problems]
  const path = storeFile(perch.store.folder)
  return {
    store: { path, bytes: (statOf(path)?.size ?? 0) + (statOf(`${path}-wal`)?.size ?? 0) },
    spool: { path: spoolFolder(perch.env), findings: spoolFindings(perch) },
    wsl: perch.sides ? sideReports(perch) : [],
    clients: await Promise.all(CLIENTS.map((client) => clientReport(perch, client, polled, all))),
    noteTakers: NOTE_TAKERS.flatMap(({ name }) =>
      sourceReports(perch.store, name).map(({ path, error }) => ({
        name,
        path,
        findings: unreadable(new Map(error ? [[path, error]] : [])),
      })),
    ),
  }
}

async function clientReport(
  perch: Perch,
  client: Client,
  polled: PollResult,
  problems: Problem[],
): Promise<ClientReport> {
  const open = polled.open.filter(({ session }) => session.client === client.name)
  const own = perch.roots.filter((root) => root.client === client && (!root.side || statOf(root.path)))
  const roots = own.map(({ path }) => ({ path, exists: Boolean(statOf(path)) }))
  const sources = sourceReports(perch.store, client.name)
  const { sessions, gone } = sessionCounts(perch.store, client.name)
  const failures = new Map([
    ...problems
      .filter(({ path }) => roots.some((root) => isWithin(root.path, path)))
      .map(({ path, message }) => [path, message] as const),
    ...sources.flatMap(({ path, error }) => (error ? [[path, error] as const] : [])),
  ])
  const accounts = accountsOf(sources, unlistedOf(perch, client, sources))
  const [unknownRecords, version] = [unknownRecordsOf(sources), newestVersion(sources)]
  const gaps = gapsOf(perch.store, client.name)
  const misread = [...notUnderstood(accounts), ...lacking(gaps)]
  const isHere = roots.some(({ exists }) => exists) || open.length > 0
  // Hooks are installed for this side of WSL only.
  const ownOpen = open.filter(({ isOutOfSight }) => !perch.sides?.length || !isOutOfSight)
  const isOnThisSide = ownOpen.length > 0 || own.some(({ side, path }) => !side && statOf(path))
  const isMoved = roots.some(({ path }) => path !== client.defaultRoot(perch.env))
  return {
    client: client.name,
    label: client.label,
    found: isHere || isMoved || sessions + accounts.length + failures.size > 0,
    roots,
    otherFolders: otherFolders(perch, client, own),
    files: sources.length,
    sessions,
    sourceGone: gone,
    open: open.length,
    version,
    accounts,
    unknownRecords,
    gaps,
    damagedLines: damagedLines(sources),
    findings: [
      ...notChecked(polled.unchecked.find((each) => each.client === client.name)?.why),
      ...unreadable(failures),
      ...misread,
      ...passedOver(unknownRecords),
      ...newerThanRun(client, version),
      ...damaged(sources),
      ...(sessions + failures.size + misread.length > 0 ? [] : empty(client, roots, sources)),
      ...(isOnThisSide ? await missingHooks(perch, client, ownOpen) : []),
    ],
  }
}

function unlistedOf({ store, env, roots }: Perch, client: Client, sources: SourceReport[]): string[] {
  // One client's folder may lie within another's.
  const others = [store.folder, ...roots.flatMap((root) => (root.client === client ? [] : root.path))]
  const own = roots.filter((root) => root.client === client)
  return unlistedFiles(own, env, [...sources.map(({ path }) => path), ...others])
}

/** The commonest first. */
function unknownRecordsOf(sources: SourceReport[]): UnknownRecords[] {
  const all = new Map<string, UnknownRecords>()
  for (const { path, parseReport } of sources) {
    for (const each of parseReport.unknown ?? []) {
      const key = `${each.name} ${each.version}`
      const sum = all.get(key) ?? { ...each, count: 0, paths: [] }
      all.set(key, sum)
      sum.count += each.count
      sum.paths.push(path)
    }
  }
  return [...all.values()].sort((a, b) => b.count - a.count)
}

/** The newest version of the client that wrote any of these files, where they say. */
function newestVersion(sources: SourceReport[]): string | null {
  const versions = new Set(sources.flatMap(({ parseReport }) => parseReport.version ?? []))
  return [...versions].sort(compareVersions).at(-1) ?? null
}

function otherFolders({ env }: Perch, client: Client, own: Perch['roots']): string[] {
  const folders = own.flatMap(({ path, side }) => client.survey?.(path, side?.env ?? env).folders ?? [])
  return [...new Set(folders)].filter((folder) => !own.some(({ path }) => isWithin(path, folder)) && statOf(folder))
}
