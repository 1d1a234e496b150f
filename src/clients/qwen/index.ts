import { basename, dirname, join } from 'node:path'
import { lister } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { promptLog } from '../gemini/prompt-log.ts'
import { document } from '../gemini/transcript.ts'
import { hooks } from './hooks.ts'
import { allSources, survey, transcribedIds } from './sources.ts'
import { transcript } from './transcript.ts'

export const qwen: Client = {
  name: 'qwen',
  label: 'Qwen Code',
  defaultRoot: (env) => join(env.home, '.qwen'),
  rootVariable: 'QWEN_HOME',
  sources: allSources,
  formats: { transcript, document, promptLog: promptLog(transcribedIds) },
  readerVersion: 1,
  survey,
  async presence(root, machine) {
    const files = lister()(join(root, 'sessions'))
    return files.length > 0 ? (await import('./presence.ts')).openSessions(root, files, machine) : []
  },
  extraWatchDirs: (root) => [join(root, 'sessions')],
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }) =>
    basename(dirname(source)) === 'archive' || source.endsWith('.json') ? null : ['qwen', '--resume', id],
  start: ['qwen'],
  support: { withoutHooks: ['open', 'working', 'outcome'], withHooks: EVERY_CAPABILITY, ran: ['0.24.4'] },
}
