import { join } from 'node:path'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { history } from './history.ts'
import { hooks } from './hooks.ts'
import { defaultRoot, isAppSession, survey } from './other-folders.ts'
import { presence } from './presence.ts'
import { allSources } from './sources.ts'
import { transcript } from './transcript.ts'

export const claude: Client = {
  name: 'claude',
  label: 'Claude Code',
  defaultRoot,
  rootVariable: 'CLAUDE_CONFIG_DIR',
  sources: allSources,
  formats: { transcript, history },
  readerVersion: 1,
  survey,
  presence,
  extraWatchDirs: (root) => [join(root, 'sessions'), join(root, 'todos')],
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }, env) => (isAppSession(source, env) ? null : ['claude', '--resume', id]),
  endings: () => import('./endings.ts'),
  start: ['claude'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['2.0.76', '2.1.100', '2.1.358'] },
}
