// What a bug report needs. It is built from counts, versions and shapes alone, and takes nothing else from a diagnosis.

import { release } from 'node:os'
import { clientNamed, READER_VERSIONS } from '../../engine/ingest/roots.ts'
import { MIGRATIONS } from '../../engine/store/schema.ts'
import type { UnknownRecord } from '../../model/parse-report.ts'
import { plural } from '../../model/text.ts'
import type { Environment } from '../../system/environment.ts'
import type { Account } from './accounts.ts'
import { STATUS_WORDS } from './accounts.ts'
import type { ClientReport, Diagnosis } from './doctor.ts'
import { typeName } from './findings.ts'
import type { Gap } from './gaps.ts'

export interface BugReport {
  perch: string
  node: string
  system: string
  storeFormat: number
  clients: ClientFacts[]
}

export interface ClientFacts
  extends Pick<ClientReport, 'client' | 'version' | 'sessions' | 'sourceGone' | 'open' | 'damagedLines'> {
  reader: number
  ran: readonly string[]
  accounts: (Omit<Account, 'paths'> & { files: number })[]
  gaps: Omit<Gap, 'paths'>[]
  unknownRecords: (UnknownRecord & { files: number })[]
}

export function bugReport({ clients }: Diagnosis, env: Environment): BugReport {
  return {
    ...versionsOf(env),
    storeFormat: MIGRATIONS.length,
    clients: clients.filter(({ found }) => found).map(factsOf),
  }
}

export function versionsOf(env: Environment): Pick<BugReport, 'perch' | 'node' | 'system'> {
  return {
    perch: env.version ?? 'unknown',
    node: process.versions.node,
    // Only the numbers: a kernel's own name can be that of a person or a company.
    system: `${process.platform} ${/^[\d.]*/.exec(release())?.[0]} ${process.arch}`,
  }
}

function factsOf(report: ClientReport): ClientFacts {
  const { client, version, sessions, sourceGone, open, damagedLines, accounts, unknownRecords } = report
  return {
    ...{ client, version, reader: READER_VERSIONS[client] ?? 0, ran: clientNamed(client)?.support.ran ?? [] },
    ...{ sessions, sourceGone, open, damagedLines },
    accounts: accounts.map(({ paths, ...account }) => ({ ...account, files: paths.length })),
    gaps: report.gaps.map(({ lacks, sessions, shapes }) => ({ lacks, sessions, shapes })),
    unknownRecords: unknownRecords.map(({ paths, ...records }) => ({ ...records, files: paths.length })),
  }
}

export function reportLines({ perch, node, system, storeFormat, clients }: BugReport): string[] {
  return [
    `perch ${perch}, store format ${storeFormat}, Node ${node}, ${system}`,
    ...clients.flatMap((facts) => [
      '',
      `${facts.client} ${facts.version ?? '(version unknown)'}, reader ${facts.reader}, run with ${facts.ran.join(', ') || 'none'}`,
      `  ${plural(facts.sessions, 'session')}, ${facts.sourceGone} with no transcript, ${facts.open} open, ${plural(facts.damagedLines, 'damaged line')}`,
      ...facts.accounts.flatMap(({ status, reason, files, shapes }) => [
        `  ${plural(files, 'file')} ${STATUS_WORDS[status]}${status === 'read' ? '' : `: ${reason}`}`,
        ...shapes.map((shape) => `    ${shape}`),
      ]),
      ...facts.gaps.flatMap(({ lacks, sessions, shapes }) => [
        `  no ${lacks} in the latest ${sessions} sessions that should have some`,
        ...shapes.map((shape) => `    ${shape}`),
      ]),
      ...facts.unknownRecords.flatMap(({ name, version, count, files, shape }) => [
        `  ${plural(count, 'unknown record')} in ${plural(files, 'file')}: ${typeName(name, version)}`,
        `    ${shape}`,
      ]),
    ]),
  ]
}
