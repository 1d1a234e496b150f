import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import { type Client, EVERY_CAPABILITY } from '../client.ts'
import { hooks } from './hooks.ts'
import { allSources, SESSIONS, survey } from './sources.ts'
import { timeline } from './timeline.ts'
import { todos } from './todos.ts'
import { transcript } from './transcript.ts'
import { workspace } from './workspace.ts'

export const copilot: Client = {
  name: 'copilot',
  label: 'GitHub Copilot CLI',
  defaultRoot: (env) => join(env.home, '.copilot'),
  rootVariable: 'COPILOT_HOME',
  sources: allSources,
  formats: { transcript, workspace, todos, timeline },
  readerVersion: 1,
  survey,
  async presence(root, machine) {
    return statOf(join(root, SESSIONS)) ? (await import('./presence.ts')).openSessions(root, machine) : []
  },
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id }) => ['copilot', `--resume=${id}`],
  start: ['copilot'],
  support: { withoutHooks: EVERY_CAPABILITY, withHooks: EVERY_CAPABILITY, ran: ['1.0.102'] },
}
