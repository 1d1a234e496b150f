import { join } from 'node:path'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { LOCKS, locksOutOfSight, mayBeRunning } from './presence/running.ts'
import { allSources, survey } from './sources.ts'

export const codex: Client = {
  name: 'codex',
  label: 'Codex',
  defaultRoot: (env) => join(env.home, '.codex'),
  rootVariable: 'CODEX_HOME',
  sources: allSources,
  formats: {
    rollout: { kind: 'lines', parser: async () => (await import('./records/rollout.ts')).rollout },
    document: { kind: 'snapshot', parser: async () => (await import('./records/rollout.ts')).document },
    threads: {
      kind: 'snapshot',
      shared: true,
      companions: ['-wal'],
      parser: async () => (await import('./records/catalogs.ts')).threads,
    },
    names: { kind: 'lines', shared: true, parser: async () => (await import('./records/catalogs.ts')).names },
    history: { kind: 'lines', shared: true, parser: async () => (await import('./records/catalogs.ts')).history },
  },
  readerVersion: 1,
  survey,
  async presence(root, machine, env) {
    const locks = locksOutOfSight(root, machine)
    const unseen = locks.length > 0 ? (await import('./presence/out-of-sight.ts')).threadsOutOfSight(root, locks) : []
    if (!mayBeRunning(root, machine, env.platform)) return unseen
    return [...(await (await import('./presence/sessions.ts')).openSessions(root, machine, env)), ...unseen]
  },
  extraWatchDirs: (root) => [join(root, LOCKS), join(root, 'shell_snapshots')],
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    // Where the process and the rollout are in reach, locks and open files have told already.
    follow: ({ pid, transcript }) =>
      pid && transcript ? null : { sources: transcript ? [{ path: transcript, format: 'rollout' }] : [] },
    sharesProcess: true,
  },
  wiring: () => import('./wiring.ts'),
  // No version can reopen what the TypeScript CLI wrote.
  resume: ({ id, source }) => (source.endsWith('.json') ? null : ['codex', 'resume', id]),
  endings: () => import('./endings.ts'),
  start: ['codex'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['0.118.0', '0.177.3'] },
}
