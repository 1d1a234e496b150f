// Kiro has three engines, each with a store of its own. One install can write all three.

import { basename, join } from 'node:path'
import { lister, statOf } from '../../system/files.ts'
import type { Client } from '../client.ts'
import {
  allSources,
  defaultRoot,
  MESSAGES,
  outputFolder,
  ROOT_VARIABLE,
  survey,
  v3Folders,
  v3Sources,
} from './sources.ts'

export const kiro: Client = {
  name: 'kiro',
  label: 'Kiro',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: {
    v1: { kind: 'snapshot', shared: true, companions: ['-wal'], parser: async () => (await import('./v1.ts')).v1 },
    v2: { kind: 'lines', parser: async () => (await import('./v2.ts')).v2 },
    v3: { kind: 'lines', parser: async () => (await import('./v3.ts')).v3 },
    facts: { kind: 'snapshot', parser: async () => (await import('./facts.ts')).facts },
  },
  readerVersion: 4,
  survey,
  outputFolder,
  async presence(root, machine) {
    return statOf(join(root, 'sessions')) ? (await import('./presence.ts')).openSessions(root, machine) : []
  },
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: ({ id }, root) => ({
      sources: v3Folders(root, lister()).flatMap(({ name, path }) => (name === id ? v3Sources(path, lister()) : [])),
    }),
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) => [
    'kiro-cli',
    'chat',
    ...(basename(source) === MESSAGES ? ['--v3'] : []),
    '--resume-id',
    id,
  ],
  options: {
    flags: {
      model: { names: ['--model'], takes: 'word' },
      agent: { names: ['--agent'], takes: 'word', restricts: true },
      // With no value, it trusts no tool.
      trusted: { names: ['--trust-tools'], takes: 'rule', safe: [''] },
      trustAll: { names: ['--trust-all-tools', '-a'], loosens: true },
    },
    skips: /^(?:chat|--(?:resume|resume-id|v3))$/,
  },
  start: ['kiro-cli', 'chat'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: ['open', 'working', 'outcome'], ran: [] },
}
