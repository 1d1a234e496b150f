import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { options } from './options.ts'
import { allSources, isFromSandbox, outputFolder, promptLogSignature, sessionSources, survey } from './sources.ts'
import { statusOf } from './status.ts'

export const gemini: Client = {
  name: 'gemini',
  label: 'Gemini CLI',
  defaultRoot: (env) => join(env.home, '.gemini'),
  rootVariable: 'GEMINI_CLI_HOME',
  rootName: '.gemini',
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    document: { kind: 'snapshot', parser: async () => (await import('./transcript.ts')).document },
    promptLog: {
      kind: 'snapshot',
      shared: true,
      signatureOfOthers: promptLogSignature,
      parser: async () => (await import('./prompt-log.ts')).promptLog(),
    },
  },
  readerVersion: 3,
  survey,
  outputFolder,
  async presence(root, machine) {
    return statOf(join(root, 'tmp')) ? (await import('./presence.ts')).openSessions(root, machine) : []
  },
  isSeenByProcess: true,
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: ({ id, pid, transcript }, _, machine) => ({
      sources: transcript && /\.jsonl?$/.test(transcript) ? sessionSources(id, transcript) : [],
      ...(pid && { status: statusOf(pid, transcript, machine) }),
    }),
    overrulesPresence: true,
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) => ['gemini', ...(isFromSandbox(source) ? ['--sandbox'] : []), '--resume', id],
  options,
  start: ['gemini'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: ['0.20.0', '0.72.0'] },
}
