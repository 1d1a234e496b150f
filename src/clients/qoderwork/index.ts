// A desktop app on Qoder's engine: the same transcripts and hooks, with the titles in a database of its own.
import { join } from 'node:path'
import { platformConfigFolder } from '../../system/places.ts'
import type { Client } from '../client.ts'
import { followHooked, projectSources, UNRELATED } from '../qoder/sources.ts'

const FOREIGN_TRANSCRIPT = /[/\\]\.(?:claude|qoder(?:-cn)?)[/\\]/

export const qoderwork: Client = {
  name: 'qoderwork',
  label: 'QoderWork',
  defaultRoot: (env) => join(env.home, '.qoderwork'),
  sources: (root, list, env) => [
    ...projectSources(join(root, 'projects'), list),
    { path: join(platformConfigFolder(env), 'QoderWork', 'data', 'agents.db'), format: 'chats' },
  ],
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    sidecar: { kind: 'snapshot', parser: async () => (await import('../qoder/transcript.ts')).sidecar },
    chats: {
      kind: 'snapshot',
      shared: true,
      companions: ['-wal'],
      parser: async () => (await import('./chats.ts')).chats,
    },
  },
  readerVersion: 4,
  survey: (root) => ({ folders: [join(root, 'projects')], unrelated: UNRELATED }),
  // No file of its is known to show which chats are open.
  presence: async () => [],
  hooks: {
    parser: async () => (await import('../qoder/hooks.ts')).hookParser(FOREIGN_TRANSCRIPT),
    follow: followHooked,
    sharesProcess: true,
  },
  wiring: () => import('./wiring.ts'),
  resume: () => null,
  start: null,
  support: { withoutHooks: [], withHooks: ['open', 'working', 'outcome'], ran: [] },
}
