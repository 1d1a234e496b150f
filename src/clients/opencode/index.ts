import { join } from 'node:path'
import { string } from '../../model/json.ts'
import { statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { followPlugin, readPluginEvent } from '../shared/plugin.ts'
import { database } from './database.ts'
import { files } from './files.ts'
import { outcomeOf } from './messages.ts'
import { allSources, ROOT_VARIABLE, rootIn, sourcesOf, UNRELATED } from './sources.ts'
import { typedIn, unquoted } from './typed.ts'

const PROGRAM = /^\.?opencode2?(\.exe)?$/

export const opencode: Client = {
  name: 'opencode',
  label: 'OpenCode',
  defaultRoot: (env) => rootIn({ ...env, variables: {} }),
  rootVariable: ROOT_VARIABLE,
  rootName: 'opencode',
  sources: allSources,
  formats: { database, files },
  readerVersion: 1,
  survey: (root) => ({ folders: [root], unrelated: UNRELATED }),
  async presence(root, machine, env) {
    const running = statOf(root) ? machine.processes().filter(({ name }) => PROGRAM.test(name)) : []
    return running.length > 0 ? (await import('./presence.ts')).openSessions(running, root, machine, env) : []
  },
  extraWatchDirs: (root) => [join(root, 'storage', 'part')],
  hooks: {
    read(payload, context) {
      const text = string(payload.text) ?? ''
      // The plugin sees a prompt with its wrappers. What was typed in such a one is left to the records.
      const isWrapped =
        payload.event === 'started' &&
        typedIn({ root: context.root, directory: string(payload.cwd) }, unquoted(text)) !== text
      return readPluginEvent(
        isWrapped ? { ...payload, text: '' } : payload,
        context,
        outcomeOf(payload) ?? 'interrupted',
      )
    },
    follow: (session, root, machine) => ({
      ...followPlugin(session, machine),
      sources: sourcesOf(session, root, machine),
    }),
    sharesProcess: true,
    overrulesPresence: true,
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id }) => ['opencode', '--session', id],
  start: ['opencode'],
  support: {
    withoutHooks: ['open', 'working', 'outcome'],
    withHooks: EVERY_CAPABILITY,
    ran: ['1.1.65', '1.19.5', '2.2.5'],
  },
}
