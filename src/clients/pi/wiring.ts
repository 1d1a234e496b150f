import { join } from 'node:path'
import { pluginPrelude } from '../../system/spool/command.ts'
import { spoolFolder } from '../../system/spool/folder.ts'
import { OWN_FILE_MARK, type Wiring } from '../wiring.ts'

// It stays off `tool_call`, where a fault would block the tool, and every handler returns nothing.
const EXTENSION = `
const BUILT_IN = ['bash', 'edit', 'write', 'read', 'grep', 'find', 'ls']

export default function (pi) {
  let typed, last, running = false
  const calls = new Map()
  const on = (name, handle) =>
    pi.on(name, (event, ctx) => {
      try {
        const told = handle(event)
        const { sessionManager: sessions, cwd } = ctx
        if (told) spool({ session: sessions.getSessionId(), transcript: sessions.getSessionFile(), cwd, ...told })
      } catch {}
    })

  on('session_start', () => ({ event: 'opened' }))
  on('session_shutdown', () => ({ event: 'closed' }))
  on('input', ({ text }) => void (typed = running ? undefined : text))
  on('agent_start', () => {
    // Each retry starts the agent again.
    if (running) return
    const text = typed
    running = true
    typed = last = undefined
    return { event: 'started', text }
  })
  on('agent_end', ({ messages }) => void (last = messages.findLast((each) => each?.role === 'assistant')))
  on('agent_settled', ({ aborted }) => {
    running = false
    calls.clear()
    return { event: 'stopped', stopReason: aborted ? 'aborted' : last?.stopReason, errorMessage: last?.errorMessage }
  })
  on('tool_execution_start', (call) => void calls.set(call.toolCallId, call))
  on('tool_execution_end', ({ toolCallId }) => void calls.delete(toolCallId))
  // pi's own tools never ask, so a dialog during one of them is some extension's gate.
  on('ui_prompt_start', ({ title }) => {
    const call = [...calls.values()].at(-1)
    return running && { event: BUILT_IN.includes(call?.toolName) ? 'permission' : 'question', text: title ?? call?.args?.question }
  })
  on('ui_prompt_end', () => running && { event: 'answered' })
}
`

export const wiring: Wiring = {
  kind: 'own',
  program: 'pi',
  file: (root) => join(root, 'extensions', 'perch.js'),
  text: ({ env }) => `// ${OWN_FILE_MARK}\n${pluginPrelude(spoolFolder(env), 'pi')}${EXTENSION}`,
  instructions: () => ({
    groups: [['AGENTS.override.md'], ['AGENTS.md'], ['AGENTS.MD'], ['CLAUDE.md'], ['CLAUDE.MD']],
    creates: ['AGENTS.md', 'CLAUDE.md'],
  }),
}
