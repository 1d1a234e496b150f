import { join } from 'node:path'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { hooks } from './hooks.ts'
import { LOCKS, locksOutOfSight, mayBeRunning } from './presence/running.ts'
import { history, names, threads } from './records/catalogs.ts'
import { document, rollout } from './records/rollout.ts'
import { allSources, survey } from './sources.ts'

export const codex: Client = {
  name: 'codex',
  label: 'Codex',
  defaultRoot: (env) => join(env.home, '.codex'),
  rootVariable: 'CODEX_HOME',
  sources: allSources,
  formats: { rollout, document, threads, names, history },
  readerVersion: 1,
  survey,
  async presence(root, machine, env) {
    const locks = locksOutOfSight(root, machine)
    const unseen = locks.length > 0 ? (await import('./presence/out-of-sight.ts')).threadsOutOfSight(root, locks) : []
    if (!mayBeRunning(root, machine, env.platform)) return unseen
    return [...(await (await import('./presence/sessions.ts')).openSessions(root, machine, env)), ...unseen]
  },
  extraWatchDirs: (root) => [join(root, LOCKS), join(root, 'shell_snapshots')],
  hooks,
  wiring: () => import('./wiring.ts'),
  // No version can reopen what the TypeScript CLI wrote.
  resume: ({ id, source }) => (source.endsWith('.json') ? null : ['codex', 'resume', id]),
  endings: () => import('./endings.ts'),
  start: ['codex'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['0.118.0', '0.177.3'] },
}
