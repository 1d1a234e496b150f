import { join } from 'node:path'
import { xdgConfigFolder } from '../../system/places.ts'
import { pluginPrelude } from '../../system/spool/command.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { OWN_FILE_MARK, type Wiring } from '../wiring.ts'

// It stays off `tool.execute.before`, where a fault would block the tool, and changes nothing that it is given.
const PLUGIN = `
export const Perch = async ({ directory }) => {
  const parents = new Map()
  // Those that were prompted here: { typed, running, last, dialogs }
  const sessions = new Map()
  const tell = (session, event, more) => spool({ session, event, cwd: directory, ...more })
  const topOf = (id) => (parents.has(id) ? topOf(parents.get(id)) : id)
  const close = (id) => sessions.delete(id) && tell(id, 'closed')

  function prompted({ sessionID: id }, { parts }) {
    if (parents.has(id)) return
    // Nothing tells that a session was left, until another is prompted.
    for (const [other, { running, typed }] of sessions) if (other !== id && !running && typed === undefined) close(other)
    if (!sessions.has(id)) {
      sessions.set(id, { dialogs: new Map() })
      tell(id, 'opened')
    }
    const session = sessions.get(id)
    if (!session.running) session.typed = parts.filter((part) => part.type === 'text' && !part.synthetic).map((part) => part.text).join('\\n')
  }

  function statusChanged(id, session, isBusy) {
    if (isBusy && session.typed !== undefined) {
      tell(id, 'started', { text: session.typed })
      Object.assign(session, { running: true, typed: undefined, last: {} })
    } else if (!isBusy && session.running) {
      const { error, finish, time } = session.last
      const data = { message: error?.data?.message, statusCode: error?.data?.statusCode }
      tell(id, 'stopped', { error: error && { name: error.name, data }, finish, time })
      session.running = false
      session.dialogs.clear()
    }
  }

  function heard({ event: { type, properties: about } }) {
    if (/^session\\.(created|updated)$/.test(type) && about.info.parentID) parents.set(about.info.id, about.info.parentID)
    if (type === 'session.deleted') close(about.info.id)
    const from = about.sessionID ?? about.info?.sessionID
    const id = topOf(from)
    const session = sessions.get(id)
    if (!session) return
    if (/^(permission|question)\\.(asked|replied|rejected)$/.test(type)) {
      const text = about.questions?.[0]?.question ?? about.permission + ': ' + (about.metadata?.command ?? about.patterns)
      if (type.endsWith('asked')) session.dialogs.set(about.id, [type.split('.')[0], { text }])
      else session.dialogs.delete(about.requestID)
      const [shown = ['answered']] = session.dialogs.values()
      tell(id, ...shown)
    }
    if (from !== id) return
    if (type === 'message.updated' && about.info.role === 'assistant') session.last = about.info
    if (type === 'session.error') session.last = { error: about.error }
    if (type === 'session.status') statusChanged(id, session, about.status.type !== 'idle')
  }

  const safely = (handle) => async (...given) => {
    try {
      handle(...given)
    } catch {}
  }
  return {
    'chat.message': safely(prompted),
    event: safely(heard),
    dispose: safely(() => [...sessions.keys()].forEach(close)),
  }
}

// The server of version 2 counts a plugin of any other shape as failed, and early versions call every export.
const isVersion2 = process.argv.includes('--service') || process.argv.includes('--stdio')
export default isVersion2 ? { id: 'perch', setup() {} } : Perch
`

export const wiring: Wiring = {
  kind: 'own',
  program: 'opencode',
  file: (_, env) => join(xdgConfigFolder(env), 'opencode', 'plugins', 'perch.js'),
  text: ({ env }) => `// ${OWN_FILE_MARK}\n${pluginPrelude(spoolFolder(env), 'opencode')}${PLUGIN}`,
  instructions: () => ({
    groups: [['AGENTS.md'], ['CLAUDE.md'], ['CONTEXT.md']],
    hides: 'repository',
    creates: ['AGENTS.md', 'CLAUDE.md'],
  }),
}
