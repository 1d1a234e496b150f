import { join } from 'node:path'
import { lister, statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { options } from './options.ts'
import { allSources, OPEN_SESSIONS, SESSIONS, sourcesAmong, survey } from './sources.ts'

export const copilot: Client = {
  name: 'copilot',
  label: 'GitHub Copilot CLI',
  defaultRoot: (env) => join(env.home, '.copilot'),
  rootVariable: 'COPILOT_HOME',
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    workspace: { kind: 'snapshot', parser: async () => (await import('./workspace.ts')).workspace },
    todos: { kind: 'snapshot', companions: ['-wal'], parser: async () => (await import('./todos.ts')).todos },
    timeline: { kind: 'snapshot', parser: async () => (await import('./timeline.ts')).timeline },
  },
  readerVersion: 4,
  survey,
  async presence(root, machine) {
    return statOf(join(root, SESSIONS)) ? (await import('./presence.ts')).openSessions(root, machine) : []
  },
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    // A version that lists its open sessions also locks them.
    follow: ({ id }, root) =>
      statOf(join(root, OPEN_SESSIONS)) ? null : { sources: sourcesAmong(lister()(join(root, SESSIONS, id))) },
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id }) => ['copilot', `--resume=${id}`],
  options,
  start: ['copilot'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['1.0.102'] },
}
