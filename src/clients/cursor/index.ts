import { join } from 'node:path'
import { statOf } from '../../system/files.ts'
import type { Client } from '../client.ts'
import { isPlainId } from '../shared/records.ts'
import { allSources, chatFolders, defaultRoot, isResumable, ROOT_VARIABLE, survey, transcriptsOf } from './sources.ts'

const CAPABILITIES = ['open', 'working', 'outcome'] as const

export const cursor: Client = {
  name: 'cursor',
  label: 'Cursor CLI',
  defaultRoot,
  rootVariable: ROOT_VARIABLE,
  sources: allSources,
  formats: {
    transcript: { kind: 'lines', parser: async () => (await import('./transcript.ts')).transcript },
    text: { kind: 'snapshot', parser: async () => (await import('./text.ts')).text },
    chat: { kind: 'snapshot', companions: ['-wal'], parser: async () => (await import('./chats.ts')).chat },
    chatName: {
      kind: 'snapshot',
      hasOutput: true,
      companions: ['-wal'],
      parser: async () => (await import('./chats.ts')).chatName,
    },
    meta: { kind: 'snapshot', parser: async () => (await import('./chats.ts')).meta },
  },
  readerVersion: 4,
  survey,
  async presence(root, machine, env) {
    if (!chatFolders(root, env).some(statOf)) return []
    return (await import('./presence.ts')).openSessions(root, machine, env)
  },
  isSeenByProcess: true,
  hooks: {
    parser: async () => (await import('./hooks.ts')).readHook,
    follow: ({ id }, root) => ({ sources: isPlainId(id) ? transcriptsOf(id, [join(root, 'projects')]) : [] }),
  },
  wiring: () => import('./wiring.ts'),
  resume: ({ id, source }, env) => (isResumable(id, source, env) ? ['cursor-agent', '--resume', id] : null),
  options: {
    flags: {
      model: { names: ['--model'], takes: 'word' },
      mode: { names: ['--mode'], takes: 'word', safe: ['plan', 'ask'], restricts: true },
      sandbox: { names: ['--sandbox'], takes: 'word', safe: ['enabled'], restricts: true },
      force: { names: ['--force', '-f', '--yolo'], loosens: true },
    },
    shorthands: { '--plan': { mode: ['plan'] } },
    skips: /^--(?:resume|continue)$/,
  },
  start: ['cursor-agent'],
  support: { withoutHooks: CAPABILITIES, withHooks: CAPABILITIES, ran: [] },
}
