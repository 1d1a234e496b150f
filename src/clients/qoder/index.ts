import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import { outputFolder } from '../claude/sources.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { options } from './options.ts'
import { allSources, defaultRoot, followHooked, isOfIde, ROOT_VARIABLE, survey } from './sources.ts'

/** The edition for China has a program of its own. */
const OTHER_EDITION = /[/\\]\.qoder-cn[/\\]/
const FOREIGN_TRANSCRIPT = /[/\\]\.(?:claude|qoderwork(?:cn)?)[/\\]/

export const qoder: Client = {
  name: 'qoder',
  label: 'Qoder',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    sidecar: { kind: 'snapshot', parser: async () => (await import('./transcript.ts')).sidecar },
    history: { kind: 'lines', parser: async () => (await import('./history.ts')).history },
  },
  readerVersion: 4,
  survey,
  outputFolder,
  presence: async (root, machine) => (statOf(root) ? (await import('./presence.ts')).openSessions(root, machine) : []),
  extraWatchDirs: (root) => [join(root, 'sessions')],
  isSeenByProcess: true,
  hooks: { parser: async () => (await import('./hooks.ts')).hookParser(FOREIGN_TRANSCRIPT), follow: followHooked },
  wiring: () => import('./wiring.ts'),
  // Not `qoder`, which hands some arguments to the IDE.
  resume: ({ id, source }) => (isOfIde(source) || OTHER_EDITION.test(source) ? null : ['qodercli', '--resume', id]),
  options,
  start: ['qodercli'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: [] },
}
