import { statOf } from '../../system/files.ts'
import type { ProcessInfo } from '../../system/machine.ts'
import { runsScript } from '../../system/processes/find.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { followPlugin } from '../shared/plugin.ts'
import { allSources, defaultRoot, ROOT_VARIABLE, survey } from './sources.ts'

const WINDOWS_SCRIPT = /[/\\]pi-coding-agent[/\\]dist[/\\](?:bundle[/\\])?cli\.js$/i

export const pi: Client = {
  name: 'pi',
  label: 'pi',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
  },
  readerVersion: 3,
  survey,
  async presence(root, machine, env) {
    const isPi = (process: ProcessInfo): boolean =>
      process.name === 'pi' || (env.platform === 'win32' && runsScript(process, WINDOWS_SCRIPT, machine))
    const running = statOf(root) ? machine.processes().filter(isPi) : []
    return running.length > 0 ? (await import('./presence.ts')).openSessions(running, root, machine, env) : []
  },
  isSeenByProcess: true,
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: (session, _, machine) => ({
      ...followPlugin(session, machine),
      sources: session.transcript ? [{ path: session.transcript, format: 'transcript' }] : [],
    }),
    overrulesPresence: true,
  },
  wiring: () => import('./wiring.ts'),
  // By its id, pi would offer to fork a session of another folder.
  resume: ({ source }) => ['pi', '--session', source],
  start: ['pi'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: ['1.10.0'] },
}
