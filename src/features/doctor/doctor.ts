// Per client: where perch looked, what it found and skipped, and what to do about it.
import type { Client } from '../../clients/client.ts'
import { capabilitiesAddedByHooks, inWords } from '../../clients/diagnostics.ts'
import { CLIENTS, NOTE_TAKERS } from '../../clients/index.ts'
import { isWired } from '../../engine/hooks/install.ts'
import { userTargets } from '../../engine/hooks/targets.ts'
import type { Live } from '../../engine/live/live-session.ts'
import type { PollResult } from '../../engine/live/poll.ts'
import type { Perch } from '../../engine/perch.ts'
import { sessionCounts } from '../../engine/store/sessions.ts'
import { type SourceReport, sourceReports } from '../../engine/store/source-reports.ts'
import { storeFile } from '../../engine/store/store.ts'
import type { Problem } from '../../model/errors.ts'
import { hooksFragment } from '../../model/merge.ts'
import { isWithin } from '../../model/paths.ts'
import { plural } from '../../model/text.ts'
import { statOf } from '../../system/files.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { type Account, accountsOf } from './accounts.ts'
import { causeOf, type Finding } from './finding.ts'
import {
  lacking,
  newerThanRun,
  newestVersion,
  notUnderstood,
  passedOver,
  type UnknownRecords,
  unknownRecordsOf,
} from './formats.ts'
import { type Gap, gapsOf } from './gaps.ts'
import { spoolFindings } from './spool.ts'
import { unlistedFiles } from './unlisted.ts'

export interface ClientReport {
  client: string
  label: string
  /** False when there is no trace of it, and nothing points perch to one. */
  found: boolean
  roots: { path: string; exists: boolean }[]
  files: number
  sessions: number
  /** Of `sessions`, those that outlive their transcripts. */
  sourceGone: number
  open: number
  /** The newest that wrote any of its files. */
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
  clients: ClientReport[]
  /** Only those that are installed. */
  noteTakers: { name: string; path: string; findings: Finding[] }[]
}

/** `problems` are those met while bringing the index up to date. */
export async function diagnose(perch: Perch, observation: PollResult, problems: Problem[]): Promise<Diagnosis> {
  const all = [...problems, ...observation.problems]
  const path = storeFile(perch.store.folder)
  return {
    store: { path, bytes: (statOf(path)?.size ?? 0) + (statOf(`${path}-wal`)?.size ?? 0) },
    spool: { path: spoolFolder(perch.env), findings: spoolFindings(perch) },
    clients: await Promise.all(CLIENTS.map((client) => clientReport(perch, client, observation, all))),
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
  observation: PollResult,
  problems: Problem[],
): Promise<ClientReport> {
  const open = observation.open.filter(({ session }) => session.client === client.name)
  const roots = perch.roots
    .filter((root) => root.client === client)
    .map(({ path }) => ({ path, exists: Boolean(statOf(path)) }))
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
  const isMoved = roots.some(({ path }) => path !== client.defaultRoot(perch.env))
  return {
    client: client.name,
    label: client.label,
    found: isHere || isMoved || sessions + accounts.length + failures.size > 0,
    roots,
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
      ...unreadable(failures),
      ...misread,
      ...passedOver(unknownRecords),
      ...newerThanRun(client, version),
      ...damaged(sources),
      ...(sessions + failures.size + misread.length > 0 ? [] : empty(client, roots, sources)),
      ...(isHere ? await missingHooks(perch, client, open) : []),
    ],
  }
}

function unlistedOf({ store, env, roots }: Perch, client: Client, sources: SourceReport[]): string[] {
  // One client's folder may lie within another's.
  const others = [store.folder, ...roots.flatMap((root) => (root.client === client ? [] : root.path))]
  const own = roots.filter((root) => root.client === client)
  return unlistedFiles(own, env, [...sources.map(({ path }) => path), ...others])
}

async function missingHooks({ env }: Perch, client: Client, open: Live[]): Promise<Finding[]> {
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

function unreadable(failures: Map<string, string>): Finding[] {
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

const damagedLines = (sources: SourceReport[]): number => sources.reduce((sum, { damaged }) => sum + damaged, 0)

function damaged(sources: SourceReport[]): Finding[] {
  const files = sources.filter((source) => source.damaged > 0)
  if (files.length === 0) return []
  const says = `skipped ${plural(damagedLines(files), 'line')}, damaged or too long, in ${plural(files.length, 'file')}`
  return [
    { level: 'note', says, advice: 'Nothing to do: every other line was read.', paths: files.map(({ path }) => path) },
  ]
}

function empty(client: Client, roots: ClientReport['roots'], sources: SourceReport[]): Finding[] {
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
