import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { followPlugin } from '../shared/plugin.ts'
import { allSources, messagesSignature, ROOT_VARIABLE, rootIn, sourcesOf, UNRELATED } from './sources.ts'

const PROGRAM = /^\.?opencode2?(\.exe)?$/

export const opencode: Client = {
  name: 'opencode',
  label: 'OpenCode',
  defaultRoot: (env) => rootIn({ ...env, variables: {} }),
  rootVariable: ROOT_VARIABLE,
  rootName: 'opencode',
  sources: allSources,
  formats: {
    database: { kind: 'snapshot', companions: ['-wal'], parser: async () => (await import('./database.ts')).database },
    files: {
      kind: 'snapshot',
      signatureOfOthers: messagesSignature,
      parser: async () => (await import('./files.ts')).files,
    },
  },
  readerVersion: 3,
  survey: (root) => ({ folders: [root], unrelated: UNRELATED }),
  async presence(root, machine, env) {
    const running = statOf(root) ? machine.processes().filter(({ name }) => PROGRAM.test(name)) : []
    return running.length > 0 ? (await import('./presence.ts')).openSessions(running, root, machine, env) : []
  },
  extraWatchDirs: (root) => [join(root, 'storage', 'part')],
  isSeenByProcess: true,
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: (session, root, machine) => ({
      ...followPlugin(session, machine),
      sources: sourcesOf(session, root, machine),
    }),
    sharesProcess: true,
    overrulesPresence: true,
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id }) => ['opencode', '--session', id],
  // It takes the model and the agent from the session's last prompt.
  options: {
    flags: { pure: { names: ['--pure'], restricts: true }, auto: { names: ['--auto'], loosens: true } },
    skips: /^(?:-[scm]|--(?:session|continue|model|agent))$/,
  },
  start: ['opencode'],
  support: {
    withoutHooks: ['open', 'working', 'outcome'],
    withHooks: EVERY_CAPABILITY,
    ran: ['1.1.65', '1.19.5', '2.2.5'],
  },
}
