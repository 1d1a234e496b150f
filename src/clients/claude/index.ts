import { join } from 'node:path'
import { readObject } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { options } from './options.ts'
import { presence } from './presence.ts'
import { allSources, defaultRoot, isAppSession, outputFolder, sessionSources, survey } from './sources.ts'

export const claude: Client = {
  name: 'claude',
  label: 'Claude Code',
  defaultRoot,
  rootVariable: 'CLAUDE_CONFIG_DIR',
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./records/transcript.ts')).transcript },
    history: { kind: 'lines', shared: true, parser: async () => (await import('./records/history.ts')).history },
  },
  readerVersion: 3,
  survey,
  outputFolder,
  presence,
  extraWatchDirs: (root) => [join(root, 'sessions'), join(root, 'todos')],
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    // A version that writes its state to a status file is already listed by `presence`.
    follow({ pid, transcript }, root) {
      const namesItsSession = pid && readObject(join(root, 'sessions', `${pid}.json`))?.status
      return namesItsSession
        ? null
        : { sources: sessionSources(transcript?.endsWith('.jsonl') ? transcript : undefined) }
    },
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }, env) => (isAppSession(source, env) ? null : ['claude', '--resume', id]),
  endings: () => import('./endings.ts'),
  options,
  start: ['claude'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['2.0.76', '2.1.100', '2.1.358'] },
}
