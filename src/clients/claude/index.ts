import { join } from 'node:path'
import { string } from '../../model/json.ts'
import { readObject } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { tasksWithStatus } from './desktop/folders.ts'
import { isEmbedded } from './entrypoints.ts'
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
    transcript: { kind: 'lines', parser: async () => (await import('./app-transcript.ts')).transcript },
    history: { kind: 'lines', shared: true, parser: async () => (await import('./records/history.ts')).history },
    record: { kind: 'snapshot', parser: async () => (await import('./desktop/record.ts')).record },
  },
  readerVersion: 4,
  survey,
  outputFolder,
  async presence(root, machine, env) {
    const sessions = await presence(root, machine, env)
    for (const task of root === defaultRoot(env) ? tasksWithStatus(env) : [])
      sessions.push(...(await (await import('./desktop/presence.ts')).taskPresence(task, machine, env)))
    return sessions
  },
  extraWatchDirs: (root) => [join(root, 'sessions'), join(root, 'todos')],
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    // A status file that has a state, or that names this session, is all that `presence` needs.
    follow({ id, pid, transcript }, root) {
      const file = pid ? readObject(join(root, 'sessions', `${pid}.json`)) : undefined
      const namesItsSession = file?.status || (file?.sessionId === id && isEmbedded(string(file.entrypoint)))
      return namesItsSession
        ? null
        : { sources: sessionSources(transcript?.endsWith('.jsonl') ? transcript : undefined) }
    },
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) => (isAppSession(source) ? null : ['claude', '--resume', id]),
  endings: () => import('./endings.ts'),
  options,
  start: ['claude'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['2.0.76', '2.1.100', '2.1.358'] },
}
