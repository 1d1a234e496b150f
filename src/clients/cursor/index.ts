import { statOf } from '../../system/files.ts'
import type { Client } from '../client.ts'
import { chat, chatName, meta } from './chats.ts'
import { hooks } from './hooks.ts'
import { allSources, chatFolders, defaultRoot, isResumable, ROOT_VARIABLE, survey } from './sources.ts'
import { text } from './text.ts'
import { transcript } from './transcript.ts'

const SIGNS = ['open', 'working', 'outcome'] as const

export const cursor: Client = {
  name: 'cursor',
  label: 'Cursor CLI',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: { transcript, text, chat, chatName, meta },
  readerVersion: 1,
  survey,
  async presence(root, machine, env) {
    if (!chatFolders(root, env).some(statOf)) return []
    return (await import('./presence.ts')).openSessions(root, machine, env)
  },
  hooks,
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }, env) => (isResumable(id, source, env) ? ['cursor-agent', '--resume', id] : null),
  start: ['cursor-agent'],
  support: { withoutHooks: SIGNS, withHooks: SIGNS, ran: [] },
}
