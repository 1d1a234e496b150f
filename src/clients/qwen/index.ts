import { basename, dirname, join } from 'node:path'
import { lister, statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { promptLogSignature } from '../gemini/sources.ts'
import { options } from './options.ts'
import { allSources, sessionSources, survey, transcribedIds } from './sources.ts'

export const qwen: Client = {
  name: 'qwen',
  label: 'Qwen Code',
  defaultRoot: (env) => join(env.home, '.qwen'),
  rootVariable: 'QWEN_HOME',
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    document: { kind: 'snapshot', parser: async () => (await import('../gemini/transcript.ts')).document },
    promptLog: {
      kind: 'snapshot',
      shared: true,
      signatureOfOthers: promptLogSignature,
      parser: async () => (await import('../gemini/prompt-log.ts')).promptLog(transcribedIds),
    },
  },
  readerVersion: 3,
  survey,
  async presence(root, machine) {
    const files = lister()(join(root, 'sessions'))
    return files.length > 0 ? (await import('./presence.ts')).openSessions(root, files, machine) : []
  },
  extraWatchDirs: (root) => [join(root, 'sessions')],
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: ({ pid, transcript }, root) =>
      pid && statOf(join(root, 'sessions', `${pid}.json`)) ? null : { sources: sessionSources(transcript) },
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) =>
    basename(dirname(source)) === 'archive' || source.endsWith('.json') ? null : ['qwen', '--resume', id],
  options,
  start: ['qwen'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: ['0.24.4'] },
}
