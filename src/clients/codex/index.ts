import { join } from 'node:path'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { options } from './options.ts'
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
  readerVersion: 4,
  survey,
  async presence(root, machine, env) {
    const locks = locksOutOfSight(root, machine)
    const isRunning = mayBeRunning(root, machine, env.platform)
    if (!isRunning && locks.length === 0) return []
    const { openSessions, threadsOutOfSight } = await import('./presence/sessions.ts')
    return [...(isRunning ? await openSessions(root, machine, env) : []), ...threadsOutOfSight(root, locks)]
  },
  extraWatchDirs: (root) => [join(root, LOCKS), join(root, 'shell_snapshots')],
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    // When both the process and the rollout can be seen, `presence` has found the session by locks and open files.
    follow: ({ pid, transcript }) =>
      pid && transcript ? null : { sources: transcript ? [{ path: transcript, format: 'rollout' }] : [] },
    sharesProcess: true,
  },
  wiring: () => import('./wiring.ts'),
  // No version can reopen what the TypeScript CLI wrote.
  resume: ({ id, source }) => (source.endsWith('.json') ? null : ['codex', 'resume', id]),
  endings: () => import('./endings.ts'),
  options,
  start: ['codex'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['0.118.0', '0.177.3'] },
}
