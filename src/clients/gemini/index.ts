import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { hooks } from './hooks.ts'
import { promptLog } from './prompt-log.ts'
import { allSources, isFromSandbox, survey } from './sources.ts'
import { document, transcript } from './transcript.ts'

export const gemini: Client = {
  name: 'gemini',
  label: 'Gemini CLI',
  defaultRoot: (env) => join(env.home, '.gemini'),
  rootVariable: 'GEMINI_CLI_HOME',
  rootName: '.gemini',
  sources: allSources,
  formats: { transcript, document, promptLog: promptLog() },
  readerVersion: 1,
  survey,
  async presence(root, machine, env) {
    return statOf(join(root, 'tmp')) ? (await import('./presence.ts')).openSessions(root, machine, env) : []
  },
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) => ['gemini', ...(isFromSandbox(source) ? ['--sandbox'] : []), '--resume', id],
  start: ['gemini'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: ['0.20.0', '0.72.0'] },
}
