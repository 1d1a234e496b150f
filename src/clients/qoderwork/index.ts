// A desktop app on Qoder's engine: the same transcripts and hooks, with the titles in a database of its own.
import { join } from 'node:path'
import { platformConfigFolder } from '../../system/places.ts'
import type { Client } from '../client.ts'
import { hooksExcept } from '../qoder/hooks.ts'
import { sidecar, transcript } from '../qoder/records.ts'
import { projectSources, UNRELATED } from '../qoder/sources.ts'
import { chats } from './chats.ts'

export const qoderwork: Client = {
  name: 'qoderwork',
  label: 'QoderWork',
  defaultRoot: (env) => join(env.home, '.qoderwork'),
  sources: (root, list, env) => [
    ...projectSources(join(root, 'projects'), list),
    { path: join(platformConfigFolder(env), 'QoderWork', 'data', 'agents.db'), format: 'chats' },
  ],
  formats: { transcript, sidecar, chats },
  readerVersion: 1,
  survey: (root) => ({ folders: [join(root, 'projects')], unrelated: UNRELATED }),
  // It is not known to leave any sign of which chats are open.
  presence: async () => [],
  hooks: { ...hooksExcept(/[/\\]\.(?:claude|qoder(?:-cn)?)[/\\]/), sharesProcess: true },
  wiring: () => import('./wiring.ts'),
  resume: () => null,
  start: null,
  support: { withoutHooks: [], withHooks: ['open', 'working', 'outcome'], ran: [] },
}
