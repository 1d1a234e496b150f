// Kiro has three engines, each with a store of its own. One install can write all three.
import { basename, join } from 'node:path'
import { statOf } from '../../system/files.ts'
import type { Client } from '../client.ts'
import { facts } from './facts.ts'
import { hooks } from './hooks.ts'
import { allSources, defaultRoot, MESSAGES, ROOT_VARIABLE, survey } from './sources.ts'
import { v1 } from './v1.ts'
import { v2 } from './v2.ts'
import { v3 } from './v3.ts'

export const kiro: Client = {
  name: 'kiro',
  label: 'Kiro',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: { v1, v2, v3, facts },
  readerVersion: 1,
  survey,
  async presence(root, machine) {
    return statOf(join(root, 'sessions')) ? (await import('./presence.ts')).openSessions(root, machine) : []
  },
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) => [
    'kiro-cli',
    'chat',
    ...(basename(source) === MESSAGES ? ['--v3'] : []),
    '--resume-id',
    id,
  ],
  start: ['kiro-cli', 'chat'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: ['open', 'working', 'outcome'], ran: [] },
}
